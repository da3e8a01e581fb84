from math import inf, log, nan

import numpy as np
from scipy.optimize import linprog, minimize_scalar

from seminar_lib.maths.separation import detect_separation


def ray(positive=0.0, tie=1.0, negative=inf, reached=lambda margins: set(margins) == {0}):
    def answer(margins):
        terms = [positive if m > 0 else tie * log(2) if m == 0 else negative for m in margins]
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


def in_a_box(X, y, tolerance=1e-7):
    rows = y[:, None] * np.c_[X, np.ones(len(X))]
    zeros, ones = np.zeros(len(X)), np.ones(len(X))
    least = linprog([0] * rows.shape[1] + [-1], np.c_[-rows, ones], zeros, bounds=(-1, 1))
    total = linprog(-rows.sum(0), -rows, zeros, bounds=(-1, 1))
    if least.fun < -1e-7:
        return "complete"
    return "quasi-complete" if total.fun < -tolerance else "none"


def spelled(complete, tie, none):
    words = {"complete": complete, "quasi-complete": tie, "none": none}
    return lambda X, y: words[in_a_box(X, y)]


def by_duplicates(X, y):
    """Finds a tie only where one object has both labels."""
    kind, shared = in_a_box(X, y), set(map(tuple, X[y > 0])) & set(map(tuple, X[y < 0]))
    return "none" if kind == "quasi-complete" and not shared else kind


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
        "infinity-sign": [ray(negative=-inf)],
        "wrong": [
            ray(negative=nan),
            lambda m: ray()(np.where(np.isclose(m, 0), 0, m)),
            lambda m: ray()(np.where(abs(m) < 1e-12, 0, m)),
            ray(negative=1e308),
            ray(positive=inf),
            ray(reached=lambda margins: sum(margins) == 0),
            ray(reached=lambda margins: max(margins) == 0),
            lambda m: (np.logaddexp(0, -1e6 * m).sum() if min(m) >= 0 else inf, not m.any()),
        ],
    },
    "6.2": {
        "correct": [
            two_programmes(),
            in_a_box,
            lambda X, y: in_a_box(X, y, tolerance=1e-4),
            spelled("Complete", "quasi complete", "None"),
            spelled("complete separation", "Quasicomplete", "no separation"),
        ],
        "zero-vector-accepted": [two_programmes(total=0)],
        "intercept-forgotten": [two_programmes(constant=False)],
        "quasi-missed": [two_programmes(tie="none")],
        "tie-called-complete": [two_programmes(tie="complete")],
        "weights-non-negative": [two_programmes(bounds=(0, None))],
        "ready-made": [lambda X, y: detect_separation(X, y).kind],
        "wrong": [
            spelled("complete", "quasi-complete", None),
            spelled("quasi-complete", "complete", "none"),
            two_programmes(bounds=(-1, 1)),
            by_duplicates,
            lambda X, y: in_a_box(X, y, tolerance=0.01),
            lambda X, y: in_a_box(X[:, :2], y),
        ],
    },
    "6.3": {
        "correct": [RESULTS, RESULTS | {"a": "penalized", "e": "Penalized"}],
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
        "parts-swapped": [lambda *counts: by_formula(*counts)[::-1]],
        "wrong": [
            lambda ill, well, marked: by_formula(well, ill, marked),
            lambda ill, well, marked: np.divide(by_formula(ill, well, 0), [1, ill + well]),
        ],
    },
}

SURVIVORS = {
    "6.1": {
        "return (np.sum(margins <= 0) * np.log(2), (margins == 0).all())": (
            "No margin is negative here."
        ),
        "return (np.sum(margins == 0) * np.log(2), (margins <= 0).all())": (
            "No margin is negative here."
        ),
    },
    "6.2": {
        "result = linprog(np.concatenate([np.zeros(n_weights), -np.ones(n_objects)]), "
        "A_ub=np.hstack([signed, np.eye(n_objects)]), b_ub=np.zeros(n_objects), "
        "bounds=[(None, None)] * n_weights + [(0, 1)] * n_objects)": (
            "The programme finds −d in place of d."
        ),
        "return 'none' if count <= 0 else 'complete' if count == n_objects else 'quasi-complete'": (
            "The count is never negative."
        ),
        "return 'none' if count == 0 else 'complete' if count >= n_objects else 'quasi-complete'": (
            "The count is at most the number of objects."
        ),
        "count = int(-result.fun)": "The solver leaves each u at a bound, so their sum is exact.",
    },
}
