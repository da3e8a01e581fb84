from math import inf, log

import numpy as np
from scipy.optimize import linprog, minimize_scalar


def ray(positive=0.0, tie=1.0, reached=lambda margins: set(margins) == {0}):
    def answer(margins):
        terms = [positive if m > 0 else tie * log(2) if m == 0 else inf for m in margins]
        return [sum(terms), reached(margins)]

    return answer


def two_programmes(constant=True, bounds=(None, None), total=1, tie="quasi-complete"):
    def separation(X, y):
        rows = y[:, None] * (np.c_[np.ones(len(X)), X] if constant else X)
        common = {"c": np.zeros(rows.shape[1]), "A_ub": -rows, "bounds": bounds}
        if linprog(b_ub=-np.ones(len(X)), **common).success:
            return "complete"
        weak = linprog(b_ub=np.zeros(len(X)), A_eq=[rows.sum(0)], b_eq=[total], **common)
        return tie if weak.success else "none"

    return separation


def in_a_box(X, y):
    rows = y[:, None] * np.c_[X, np.ones(len(X))]
    zeros, ones = np.zeros(len(X)), np.ones(len(X))
    least = linprog([0] * rows.shape[1] + [-1], np.c_[-rows, ones], zeros, bounds=(-1, 1))
    total = linprog(-rows.sum(0), -rows, zeros, bounds=(-1, 1))
    return "complete" if least.fun < -1e-7 else "quasi-complete" if total.fun < -1e-7 else "none"


def by_search(ill, well, marked):
    best = minimize_scalar(lambda w: ill * np.logaddexp(0, -w) + well * np.logaddexp(0, w))
    return best.x, best.fun


def by_formula(ill, well, marked):
    return log(ill) - log(well), ill * log(1 + well / ill) + well * log(1 + ill / well)


RESULTS = {"a": "Penalised", "b": "stopped", "c": "MLE", "d": "stopped", "e": "penalised"}

ANSWERS = {
    "6.1": {
        "correct": [ray()],
        "loss-to-minus-infinity": [ray(positive=-inf)],
        "infimum-attained": [ray(reached=lambda margins: min(margins) >= 0)],
        "ties-cost-nothing": [ray(tie=0)],
        "constant-ray-overlooked": [ray(reached=lambda margins: False)],
    },
    "6.2": {
        "correct": [two_programmes(), in_a_box],
        "zero-vector-accepted": [two_programmes(total=0)],
        "intercept-forgotten": [two_programmes(constant=False)],
        "quasi-missed": [two_programmes(tie="none")],
        "tie-called-complete": [two_programmes(tie="complete")],
        "weights-non-negative": [two_programmes(bounds=(0, None))],
    },
    "6.3": {
        "correct": [RESULTS],
        "default-penalty-overlooked": [RESULTS | {"a": "stopped"}, RESULTS | {"e": "mle"}],
        "tolerance-is-convergence": [RESULTS | {"b": "mle"}],
        "large-means-separated": [RESULTS | {"c": "stopped"}],
        "errors-mean-overlap": [RESULTS | {"d": "mle"}],
        "penalty-imagined": [RESULTS | {"b": "penalised"}],
    },
    "6.4": {
        "correct": ["(D)"],
        "weights-vs-direction": ["a"],
        "newton-is-max-margin": ["b"],
        "limit-is-the-svm": ["c"],
        "slow-means-stopped": ["e"],
    },
    "6.5": {
        "correct": [by_search, by_formula],
        "infimum-is-zero": [lambda *counts: (by_formula(*counts)[0], 0.0)],
        "ties-cost-ln-2": [lambda ill, well, marked: (0.0, log(2 ** (ill + well)))],
        "marked-pull-the-intercept": [lambda ill, well, marked: by_formula(ill + marked, well, 0)],
        "likelihood-not-loss": [lambda *counts: np.multiply(by_formula(*counts), [1, -1])],
    },
}
