import math

import numpy as np


def conventions_from_variance(s, n):
    variance = s * s
    return [1 / variance, variance, 0.5 / variance / n]


def gradient(pull, sign=1, divide=lambda y: 1):
    def answer(w, X, y, s):
        p = 1 / (1 + np.exp(-X @ w))
        total = X.T @ (p - (y == 1)) / divide(y)
        total[:-1] += pull(s) * w[:-1]
        return sign * total

    return answer


def gradient_by_differences(w, X, y, s):
    def objective(v):
        return np.logaddexp(0, -y * (X @ v)).sum() + v[:-1] @ v[:-1] / (2 * s**2)

    return [(objective(w + d) - objective(w - d)) / 2e-5 for d in 1e-5 * np.eye(len(w))]


def gradient_clearing_the_intercept(w, X, y, s):
    of_loss = gradient(lambda s: 0)(w, X, y, s)
    w[-1] = 0
    return of_loss + w / s**2


def threshold_by_classes(X, y):
    return max(abs(column[y > 0].sum() - column[y < 0].sum()) for column in X.T) * 0.5


ANSWERS = {
    "7.1": {
        "correct": [conventions_from_variance, lambda s, n: np.array([1, s**4, 0.5 / n]) / s**2],
        "half-dropped": [
            lambda s, n: (s**-2, s**2, s**-2 / n),
            lambda s, n: (0.5 / s**2, 2 * s**2, 0.5 / s**2 / n),
        ],
        "variance-precision-swapped": [lambda s, n: (s * s, s**-2, s * s / 2 / n)],
        "sum-vs-mean": [
            lambda s, n: (s**-2, s**2, 0.5 / s**2),
            lambda s, n: (s**-2, s**2, 0.5 * n / s**2),
        ],
        "scale-not-squared": [lambda s, n: (1 / s, s, 0.5 / s / n)],
        "parts-swapped": [lambda s, n: conventions_from_variance(s, n)[::-1]],
        "wrong": [
            lambda s, n: (s**-2, s**2, 1 / 2 * n * s**2),
            lambda s, n: (s**-2, s, 0.5 / n / s**2),
        ],
    },
    "7.2": {
        "correct": [gradient(lambda s: s**-2), gradient_by_differences],
        "penalty-sign": [gradient(lambda s: -(s**-2))],
        "intercept-penalised": [lambda w, X, y, s: gradient(lambda s: 0)(w, X, y, s) + w / s**2],
        "scale-as-strength": [gradient(lambda s: s), gradient(lambda s: 1 / s)],
        "half-dropped": [gradient(lambda s: 2 / s**2)],
        "ascent-descent-swapped": [gradient(lambda s: s**-2, sign=-1)],
        "mean-not-sum": [gradient(lambda s: s**-2, divide=len)],
        "mutates-input": [gradient_clearing_the_intercept],
        "wrong": [
            gradient(lambda s: 0),
            lambda w, *rest: gradient_by_differences(np.append(w[:-1], 0), *rest),
            lambda *arguments: [*gradient_by_differences(*arguments)[:-1], 0],
        ],
    },
    "7.3": {
        "correct": [threshold_by_classes, lambda X, y: np.linalg.norm(X.T @ y / 2, np.inf)],
        "derivative-at-kink": [lambda X, y: max(X.T @ y) / 2, lambda X, y: max(-X.T @ y) / 2],
        "half-dropped": [lambda X, y: max(abs(X.T @ y))],
        "slopes-combined": [lambda X, y: math.hypot(*X.T @ y) / 2],
        "mean-not-sum": [lambda X, y: abs((X.T * y).mean(axis=1)).max() / 2],
        "wrong": [
            lambda X, y: abs(X).sum(axis=0).max() / 2,
            lambda X, y: abs(X.T * y).max() / 2,
            lambda X, y: threshold_by_classes(X - X.mean(axis=0), y),
            lambda X, y: threshold_by_classes(np.c_[X, y**2], y),
        ],
    },
    "7.4": {
        "correct": ["(C)", ["c"]],
        "constant-in-hyperparameters-too": ["a"],
        "dropping-is-approximation": ["B"],
        "observed-means-certain": ["d"],
    },
    "7.5": {
        "correct": [lambda s, k: [math.sqrt(k * s * s), s]],
        "variance-returned": [lambda s, k: (k * s * s, s)],
        "priors-treated-alike": [lambda s, k: (k**0.5 * s,) * 2],
        "weight-not-shared": [lambda s, k: (s * k**-0.5, s / k)],
        "parts-swapped": [lambda s, k: (s, s * k**0.5)],
        "wrong": [lambda s, k: ((s * k) ** 0.5, s), lambda s, k: (s * 2**0.5, s)],
    },
}
