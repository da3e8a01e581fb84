from itertools import permutations

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale


def places(errors, axis=1, **options):
    return pd.DataFrame(errors).rank(axis=axis, **options)


def by_enumeration(n, k):
    return n * np.var([a - b for a, b in permutations(range(k), 2)])


def accuracy(model, X, y, splits):
    return cross_val_score(model, X, y, cv=splits)


def scaled_accuracy(model, X, y, splits):
    return accuracy(make_pipeline(StandardScaler(), model), X, y, splits)


def gains(of_model=scaled_accuracy, of_baseline=None, sign=1):
    def answer(model, X, y, splits):
        baseline = accuracy(DummyClassifier(), X, y, splits)
        if of_baseline:
            baseline = np.array([of_baseline(y, test) for _, test in splits])
        return sign * (of_model(model, X, y, splits) - baseline)

    return answer


def with_sample_deviation(model, X, y, splits):
    scores = []
    for train, test in splits:
        Z = (X - X[train].mean(axis=0)) / X[train].std(axis=0, ddof=1)
        scores.append(model.fit(Z[train], y[train]).score(Z[test], y[test]))
    return np.array(scores)


def larger_share(y):
    return max(np.mean(y == 1), np.mean(y == -1))


ANSWERS = {
    "10.1": {
        "correct": [lambda e: places(e).sum(), lambda e: list(places(e).sum())],
        "ranked-descending": [lambda e: places(e, ascending=False).sum()],
        "wrong-axis": [lambda e: places(e, axis=0).sum(), lambda e: places(e).sum(axis=1)],
        "mean-vs-sum": [lambda e: places(e).mean()],
        "ties-not-shared": [
            lambda e: places(e, method="first").sum(),
            lambda e: (1 + (e[:, None, :] < e[:, :, None]).sum(2)).sum(0),
        ],
        "order-not-rank": [lambda e: np.argsort(e).sum(0) + len(e)],
    },
    "10.2": {
        "correct": [by_enumeration],
        "ranks-independent": [lambda n, k: 2 * n * np.var(range(k))],
        "covariance-sign": [lambda n, k: 2 * n * (np.var(range(k)) - (k + 1) / 12)],
        "one-sum": [lambda n, k: n * np.var(range(k))],
        "half-the-variance": [lambda n, k: by_enumeration(n, k) / 2],
        "mean-vs-sum": [lambda n, k: by_enumeration(n, k) / n**2],
        "deviation-returned": [lambda n, k: by_enumeration(n, k) ** 0.5],
    },
    "10.3": {
        "correct": ["D"],
        "nonsignificant-means-equal": ["a"],
        "rejection-names-the-winner": ["(b)"],
        "baseline-ignored": ["c"],
    },
    "10.4": {
        "correct": [gains(), gains(with_sample_deviation)],
        "scaler-leak": [gains(lambda model, X, y, splits: accuracy(model, scale(X), y, splits))],
        "not-scaled": [gains(accuracy)],
        "different-splits": [gains(of_baseline=lambda y, test: larger_share(y))],
        "baseline-peeks": [gains(of_baseline=lambda y, test: larger_share(y[test]))],
        "gain-reversed": [gains(sign=-1)],
    },
    "10.5": {
        "correct": ["b"],
        "not-optimal-means-useless": ["A"],
        "rerun-refutes": ["c"],
        "evidence-means-accuracy": ["d"],
    },
}
