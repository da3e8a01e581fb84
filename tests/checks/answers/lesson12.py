from math import inf, log, nan
from operator import attrgetter, ge, gt

import numpy as np
from scipy.optimize import brentq
from sklearn import metrics

from seminar_lib.maths.metrics import confusion


def by_scikit_learn(above=gt, undefined=nan):
    def measures(scores, y, threshold):
        answers = np.where(above(scores, threshold), 1, -1)
        precision = metrics.precision_score(y, answers, zero_division=undefined)
        return [precision, metrics.recall_score(y, answers), metrics.f1_score(y, answers)]

    return measures


def rearranged(change):
    return lambda *case: change(*np.array(by_scikit_learn()(*case)))


def by_places(ranks, n_objects, first=1):
    """The k-th lowest object of class +1 is above rank − k objects of class −1."""
    below = [rank - k for k, rank in enumerate(sorted(ranks), first)]
    return np.mean(below) / (n_objects - len(ranks))


def precision_at(prevalence, sensitivity, specificity):
    found = prevalence * sensitivity
    return found / (found + (1 - prevalence) * (1 - specificity))


def by_bisection(sensitivity, specificity, target):
    return brentq(lambda p: precision_at(p, sensitivity, specificity) - target, 0, 1)


def equal_costs(old, kept, new, miss, false_alarm):
    """The score at which the two answers have the same expected cost."""

    def difference(score):
        density_ratio = np.exp(score) * kept * (1 - old) / old
        return miss * new * density_ratio - false_alarm * (1 - new)

    return brentq(difference, -30, 30)


def by_roc_curve(scores, y, miss, false_alarm):
    fpr, tpr, _ = metrics.roc_curve(y, scores)
    return min(miss * sum(y == 1) * (1 - tpr) + false_alarm * sum(y == -1) * fpr)


def by_search(above, extra=()):
    def least_cost(scores, y, miss, false_alarm):
        wrong = [above(scores, cut) != (y == 1) for cut in [*scores, *extra]]
        return min(wrong @ np.where(y == 1, miss, false_alarm))

    return least_cost


def one_by_one(downwards):
    def least_cost(scores, y, miss, false_alarm):
        changes = np.where(np.array(downwards(scores, y)) == 1, -miss, false_alarm)
        return miss * sum(y == 1) + min(0, *np.cumsum(changes))

    return least_cost


ANSWERS = {
    "12.1": {
        "correct": [by_scikit_learn()],
        "precision-and-recall-swapped": [rearranged(lambda p, r, f: (r, p, f))],
        "threshold-included": [by_scikit_learn(above=ge)],
        "ordinary-mean": [rearranged(lambda p, r, f: (p, r, (p + r) / 2))],
        "f1-undefined": [rearranged(lambda p, r, f: (p, r, 2 * p * r / (p + r)))],
        "precision-without-alarms": [by_scikit_learn(undefined=0), by_scikit_learn(undefined=1)],
        "ready-made": [lambda *case: attrgetter("precision", "recall", "f1")(confusion(*case))],
        "wrong": [
            by_scikit_learn(above=lambda scores, threshold: scores > threshold + 0.01),
            by_scikit_learn(above=lambda scores, threshold: scores > threshold + 1e-9),
            rearranged(lambda p, r, f: (p or nan, r, f)),
            rearranged(lambda p, r, f: (inf if np.isnan(p) else p, r, f)),
        ],
    },
    "12.2": {
        "correct": [by_places],
        "own-class-counted": [lambda ranks, n: np.mean(ranks - 1) / (n - len(ranks))],
        "ranks-from-zero": [lambda ranks, n: by_places(ranks, n, first=0)],
        "wrong-number-of-pairs": [lambda ranks, n: by_places(ranks, n + len(ranks))],
        "order-reversed": [lambda ranks, n: by_places(n + 1 - ranks, n)],
        "wrong": [
            lambda ranks, n: by_places(ranks.astype(int), n),
            lambda ranks, n: by_places(np.unique(ranks), n),
            lambda ranks, n: max(by_places(ranks, n), 1 - by_places(ranks, n)),
        ],
    },
    "12.3": {
        "correct": [by_bisection],
        "specificity-as-fpr": [lambda se, sp, target: by_bisection(se, 1 - sp, target)],
        "odds-not-probability": [lambda *case: 1 / (1 / by_bisection(*case) - 1)],
        "formula-not-inverted": [lambda se, sp, target: precision_at(target, se, sp)],
        "rates-swapped": [lambda se, sp, target: by_bisection(sp, se, target)],
        "wrong": [
            lambda se, sp, target: by_bisection(1, sp, target),
            lambda se, sp, target: min(by_bisection(se, sp, target), target),
            lambda se, sp, target: np.ceil(by_bisection(se, sp, target) * 1e4) / 1e4,
        ],
    },
    "12.4": {
        "correct": [equal_costs],
        "sampling-ignored": [lambda old, kept, *rest: equal_costs(old, 1, *rest)],
        "new-prevalence-ignored": [lambda old, s, new, *costs: equal_costs(old, s, old, *costs)],
        "correction-reversed": [lambda old, s, new, *costs: equal_costs(new, 1 / s, old, *costs)],
        "costs-swapped": [lambda *case: equal_costs(*case[:3], case[4], case[3])],
        "prevalence-not-odds": [lambda old, s, new, miss, fa: log(fa * old / (miss * s * new))],
        "constant-factor": [lambda *case: equal_costs(*case) / log(2)],
        "wrong": [
            lambda *case: np.exp(equal_costs(*case)),
            lambda old, kept, *rest: equal_costs(0.5, 1, *rest),
        ],
    },
    "12.5": {
        "correct": [by_roc_curve, by_search(ge, [inf])],
        "all-alarms-not-tried": [by_search(gt)],
        "no-alarm-not-tried": [by_search(ge)],
        "ties-split": [
            one_by_one(lambda s, y: y[np.argsort(-s, kind="stable")]),
            one_by_one(lambda s, y: y[np.argsort(-s)]),
            one_by_one(lambda s, y: y[s.argsort()[::-1]]),
            one_by_one(lambda s, y: [label for _, label in sorted(zip(s, y, strict=True))][::-1]),
        ],
        "costs-swapped": [lambda scores, y, miss, fa: by_roc_curve(scores, y, fa, miss)],
        "wrong": [
            lambda *case: int(by_roc_curve(*case)),
            lambda scores, *rest: by_roc_curve(scores.round(2), *rest),
            lambda scores, y, *costs: by_roc_curve(scores, y, *costs) / len(y),
            by_search(gt, [-100]),
            by_search(lambda scores, cut: scores > cut - 1e-9, [inf]),
        ],
    },
    "12.6": {
        "correct": ["(A)"],
        "auc-as-precision": ["b"],
        "auc-beats-the-baseline": ["c"],
        "auc-as-calibration": ["d"],
        "auc-depends-on-prevalence": ["e"],
    },
}

SIGNS = "The labels are ±1."
SEARCH = (
    "return min((miss * np.sum(scores[{}] <= cut) + false_alarm * np.sum(scores[{}] > cut) "
    "for cut in np.append(scores, -np.inf)))"
)
SURVIVORS = {
    "12.1": {
        "alarms, positives = (np.sum(scores > threshold), np.sum(y >= 1))": SIGNS,
        "found = np.sum((scores > threshold) & (y >= 1))": SIGNS,
    },
    "12.2": {
        "return (ranks.sum() - n_plus * (n_plus + 1) // 2) / (n_plus * (n_objects - n_plus))": (
            "One of two consecutive numbers is even."
        )
    },
    "12.5": {SEARCH.format("y >= 1", "y == -1"): SIGNS, SEARCH.format("y == 1", "y <= -1"): SIGNS},
}
