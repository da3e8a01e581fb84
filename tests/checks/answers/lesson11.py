from collections import Counter

import numpy as np
import pandas as pd
from scipy.stats import sem
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def steps(strategy="median"):
    return make_pipeline(SimpleImputer(strategy=strategy), StandardScaler())


def fitted_on(rows, strategy="median"):
    def answer(train, test):
        fitted = steps(strategy).fit(rows(train, test))
        return [fitted.transform(train), fitted.transform(test)]

    return answer


def with_pandas(ddof=0, fill_first=True, zero=1):
    def answer(train, test):
        train, test = pd.DataFrame(train), pd.DataFrame(test)
        basis = train.fillna(train.median()) if fill_first else train
        deviation = basis.std(ddof=ddof).replace(0, zero)
        return tuple(
            (part.fillna(train.median()) - basis.mean()) / deviation for part in (train, test)
        )

    return answer


def row_by_row(train):
    def answer(method, X, y, folds):
        return [
            method(X[train(folds, fold)], y[train(folds, fold)], X[[i]])[0]
            for i, fold in enumerate(folds)
        ]

    return answer


def concatenated(method, X, y, folds):
    parts = [method(X[folds != k], y[folds != k], X[folds == k]) for k in range(max(folds) + 1)]
    return np.concatenate(parts)


def differences(b, c, n):
    return [1] * b + [-1] * c + [0] * (n - b - c)


def by_bins(reduce, outcome=lambda y: y > 0):
    def answer(p, y, n_bins):
        bins = np.digitize(p, np.linspace(0, 1, n_bins + 1)[1:-1])
        groups = pd.Series(p - outcome(y)).groupby(bins)
        return reduce(groups.mean(), groups.size() / len(p))

    return answer


honest = row_by_row(lambda folds, fold: folds != fold)

ANSWERS = {
    "11.1": {
        "correct": [lambda y, n: [Counter(y).most_common(1)[0][0]] * n],
        "minority": [lambda y, n: [Counter(y).most_common()[-1][0]] * n],
        "one-label": [lambda y, n: np.median(y)],
        "position-for-label": [lambda y, n: [np.unique(y, return_counts=True)[1].argmax()] * n],
    },
    "11.2": {
        "correct": [fitted_on(lambda train, test: train), with_pandas()],
        "leak": [fitted_on(lambda train, test: np.r_[train, test])],
        "test-prepared-by-itself": [lambda *parts: [steps().fit_transform(x) for x in parts]],
        "mean-imputed": [fitted_on(lambda train, test: train, "mean")],
        "scaled-before-filling": [with_pandas(fill_first=False)],
        "sample-deviation": [with_pandas(ddof=1)],
        "constant-column": [with_pandas(zero=0)],
    },
    "11.3": {
        "correct": [honest],
        "trained-on-everything": [row_by_row(lambda folds, fold: folds >= 0)],
        "trained-on-the-fold": [row_by_row(lambda folds, fold: folds == fold)],
        "fold-order": [concatenated],
        "whole-numbers": [lambda *arguments: np.array(honest(*arguments)).astype(int)],
    },
    "11.4": {
        "correct": [lambda b, c, n: [b / n - c / n, sem(differences(b, c, n))]],
        "gap-sign": [lambda b, c, n: ((c - b) / n, sem(differences(b, c, n)))],
        "deviation-for-error": [
            lambda b, c, n: ((b - c) / n, np.std(differences(b, c, n), ddof=1))
        ],
        "mean-not-subtracted": [lambda b, c, n: ((b - c) / n, ((b + c) / n**2) ** 0.5)],
        "divisor": [lambda b, c, n: ((b - c) / n, sem(differences(b, c, n), ddof=0))],
    },
    "11.5": {
        "correct": [by_bins(lambda gaps, shares: gaps.abs() @ shares)],
        "bins-not-weighted": [by_bins(lambda gaps, shares: gaps.abs().mean())],
        "gaps-cancel": [by_bins(lambda gaps, shares: gaps @ shares)],
        "row-by-row": [lambda p, y, n_bins: np.where(y > 0, 1 - p, p).mean()],
        "labels-as-shares": [by_bins(lambda gaps, shares: gaps.abs() @ shares, lambda y: y)],
    },
    "11.6": {
        "correct": ["C", "(c)"],
        "winner-is-best": ["a"],
        "unclear-means-equal": ["b"],
        "selection-ignored": ["d"],
    },
}
