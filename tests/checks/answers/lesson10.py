from itertools import permutations

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.dummy import DummyClassifier
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale


def places(errors, axis=1, **options):
    return pd.DataFrame(errors).rank(axis=axis, **options)


def by_striking_out(errors):
    """It needs floats, so no case may have an array of integers."""
    sums = np.zeros(errors.shape[1])
    for row in errors.copy():
        while (left := np.isfinite(row)).any():
            best = row == row.min()
            sums[best] += np.sum(~left) + (best.sum() + 1) / 2
            row[best] = np.inf
    return sums


def with_ties(equal):
    def answer(errors):
        own, others = errors[:, :, None], errors[:, None, :]
        return np.where(equal(own, others), 0.5, others < own).sum(axis=(0, 2)) + len(errors) / 2

    return answer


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


def standardised(transform, fitted_on=lambda train, test: train, every_other_row=False):
    """`transform(X, a, b)` scales all the rows, given the training rows a and the test rows b."""

    def answer(model, X, y, splits):
        scores = []
        for train, test in splits:
            Z = transform(X, X[train], X[test])
            rows = np.delete(range(len(y)), test) if every_other_row else fitted_on(train, test)
            scores.append(model.fit(Z[rows], y[rows]).score(Z[test], y[test]))
        return np.array(scores)

    return gains(answer)


def honestly(X, a, b):
    return (X - a.mean(0)) / (a.std(0) + 1e-12)


ANSWERS = {
    "10.1": {
        "correct": [
            lambda e: places(e).sum(),
            lambda e: list(rankdata(e, axis=1).sum(0)),
            by_striking_out,
            with_ties(np.equal),
        ],
        "ranked-descending": [lambda e: places(e, ascending=False).sum()],
        "wrong-axis": [lambda e: places(e, axis=0).sum(), lambda e: places(e).sum(axis=1)],
        "mean-vs-sum": [lambda e: places(e).mean()],
        "ties-not-shared": [
            lambda e: places(e, method="first").sum(),
            lambda e: (1 + (e[:, None, :] < e[:, :, None]).sum(2)).sum(0),
        ],
        "order-not-rank": [lambda e: np.argsort(e).sum(0) + len(e)],
        "wrong": [
            lambda e: places(e.round(2)).sum(),
            with_ties(np.isclose),
            with_ties(lambda a, b: abs(a - b) < 1e-7),
            lambda e: places(e).astype(int).sum(),
            lambda e: (places(e, method="min") + (places(e) > places(e, method="min")) / 2).sum(),
        ],
    },
    "10.2": {
        "correct": [by_enumeration],
        "ranks-independent": [lambda n, k: 2 * n * np.var(range(k))],
        "covariance-sign": [lambda n, k: 2 * n * (np.var(range(k)) - (k + 1) / 12)],
        "one-sum": [lambda n, k: n * np.var(range(k))],
        "half-the-variance": [lambda n, k: by_enumeration(n, k) / 2],
        "mean-vs-sum": [lambda n, k: by_enumeration(n, k) / n**2],
        "deviation-returned": [lambda n, k: by_enumeration(n, k) ** 0.5],
        "rounded": [lambda n, k: n * k * (k + 1) // 6],
        "wrong": [
            lambda n, k: n * (k * (k + 1) // 6),
            lambda n, k: {(2, 2): 2, (3, 4): 10, (1, 4): 10 / 3, (7, 5): 35, (5, 7): 140 / 3}.get(
                (n, k), 300
            ),
        ],
    },
    "10.3": {
        "correct": ["D"],
        "nonsignificant-means-equal": ["a"],
        "rejection-names-the-winner": ["(b)"],
        "baseline-ignored": ["c"],
    },
    "10.4": {
        "correct": [gains(), gains(with_sample_deviation), standardised(honestly)],
        "scaler-leak": [
            gains(lambda model, X, y, splits: accuracy(model, scale(X), y, splits)),
            standardised(lambda X, a, b: (X - X.mean(0)) / a.std(0)),
            standardised(lambda X, a, b: (X - a.mean(0)) / X.std(0)),
            standardised(lambda X, a, b: (X - b.mean(0)) / a.std(0)),
            standardised(lambda X, a, b: (X - a.mean(0)) / b.std(0)),
            standardised(lambda X, a, b: (X - np.r_[a, b].mean(0)) / a.std(0)),
        ],
        "not-centred": [standardised(lambda X, a, b: X / a.std(0))],
        "not-scaled": [gains(accuracy)],
        "different-splits": [gains(of_baseline=lambda y, test: larger_share(y))],
        "baseline-peeks": [gains(of_baseline=lambda y, test: larger_share(y[test]))],
        "gain-reversed": [gains(sign=-1)],
        "constant-factor": [gains(sign=100)],
        "wrong": [
            standardised(lambda X, a, b: (X - a.mean(0)) / a.var(0)),
            standardised(lambda X, a, b: (X - a.mean()) / a.std()),
            standardised(lambda X, a, b: (X - np.median(a, axis=0)) / a.std(0)),
            standardised(lambda X, a, b: (X - a.mean(0)) / np.linalg.norm(a - a.mean(0), axis=0)),
            standardised(lambda X, a, b: (X - a.mean(0)) / np.sqrt(((X - a.mean(0)) ** 2).mean(0))),
            standardised(honestly, fitted_on=lambda train, test: np.r_[train, test]),
            standardised(honestly, every_other_row=True),
            lambda model, X, y, splits: gains()(KNeighborsClassifier(1), X, y, splits),
            gains(of_baseline=lambda y, test: np.mean(y[test] == 1)),
        ],
    },
    "10.5": {
        "correct": ["b"],
        "not-optimal-means-useless": ["A"],
        "rerun-refutes": ["c"],
        "evidence-means-accuracy": ["d"],
    },
}

SURVIVORS = {
    "10.1": {
        "better, equal = ((others < own).sum(axis=2), (others == own).sum(axis=1))": (
            "Equality is symmetric."
        ),
    },
    "10.4": {"commoner = np.sign(y[train].mean())": "The mean has the sign of the sum."},
}
