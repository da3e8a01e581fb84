from itertools import combinations_with_replacement
from math import log

import numpy as np
from scipy.stats import bernoulli, multivariate_normal

from seminar_lib.maths.gaussians import linear_log_odds


def reweighted(p, old, new):
    """The town's two joint probabilities, up to a common factor."""
    return p * new / old, (1 - p) * (1 - new) / (1 - old)


def odds(p, old, new):
    plus, minus = reweighted(p, old, new)
    return plus / minus


def read_off(log_odds, M):
    """The weights of a linear function, from its values at 0 and at the unit vectors."""
    w0 = log_odds(np.zeros(M))
    return [log_odds(unit) - w0 for unit in np.eye(M)], w0


def lda_from_densities(plus, minus, cov, prior):
    first, second = (multivariate_normal(mean, cov).logpdf for mean in (plus, minus))
    return read_off(lambda x: first(x) - second(x) + log(prior / (1 - prior)), len(plus))


def textbook_lda(invert=np.linalg.inv, half=0.5, priors=lambda p: log(p) - log(1 - p)):
    def weights(plus, minus, cov, prior):
        P = invert(cov)
        return P @ (plus - minus), half * (minus @ P @ minus - plus @ P @ plus) + priors(prior)

    return weights


def counts_by_listing(M, K):
    pairs = len(list(combinations_with_replacement(range(M), 2)))
    monomials = len(list(combinations_with_replacement(range(M + 1), 2)))
    return [K * pairs + K * M + K - 1, (K - 1) * monomials]


def qda(M, K):
    return K * M * (M + 3) / 2 + K - 1


def twin(M, K):
    return (K - 1) * (M + 1) * (M + 2) / 2


def words_from_probabilities(plus, minus, prior):
    def log_odds(x):
        ratio = bernoulli.pmf(x, plus).prod() / bernoulli.pmf(x, minus).prod()
        return log(ratio * prior / (1 - prior))

    return read_off(log_odds, len(plus))


ANSWERS = {
    "2.1": {
        "correct": [lambda *args: log(odds(*args))],
        "odds-not-log-odds": [odds],
        "ratio-inverted": [lambda *args: log(1 / odds(*args))],
        "old-prior-kept": [lambda p, old, new: log(p * new / ((1 - p) * (1 - new)))],
        "priors-ignored": [lambda p, old, new: -log(1 / p - 1)],
        "other-prior-forgotten": [lambda p, old, new: log(p * new / old / (1 - p))],
        "posterior-returned": [lambda *args: reweighted(*args)[0] / sum(reweighted(*args))],
        "constant-factor": [lambda *args: np.log2(odds(*args))],
        "wrong": [
            lambda *args: log(odds(*np.clip(args, 0.01, 0.99))),
            lambda p, old, new: log(odds(np.clip(p, 1e-6, 1 - 1e-6), old, new)),
            lambda p, old, new: log(odds(p, old, 0.5)),
        ],
    },
    "2.2": {
        "correct": [lda_from_densities, textbook_lda()],
        "sigma-not-inverted": [textbook_lda(invert=lambda cov: cov)],
        "inverted-entrywise": [textbook_lda(invert=lambda cov: cov**-1)],
        "half-dropped": [textbook_lda(half=1)],
        "log-prior-dropped": [textbook_lda(priors=lambda p: 0), textbook_lda(priors=log)],
        "sign-flipped": [textbook_lda(half=-0.5), textbook_lda(priors=lambda p: log(1 / p - 1))],
        "ready-made": [lambda a, b, cov, p: linear_log_odds(np.array([b, a]), cov, [1 - p, p])],
        "parts-swapped": [lambda *model: textbook_lda()(*model)[::-1]],
        "wrong": [
            textbook_lda(invert=lambda cov: np.diag(1 / np.diag(cov))),
            textbook_lda(invert=lambda cov: np.linalg.inv(abs(cov))),
            textbook_lda(priors=lambda p: log(p / (1 - p)) / 2),
        ],
    },
    "2.3": {
        "correct": [counts_by_listing, lambda M, K: (qda(M, K), twin(M, K))],
        "symmetric-counted-twice": [
            lambda M, K: (K * (M**2 + M) + K - 1, (K - 1) * (M**2 + M + 1)),
            lambda M, K: (qda(M, K), (K - 1) * (M**2 + M + 1)),
        ],
        "k-priors": [lambda M, K: (K * (M * (M + 3) / 2 + 1), twin(M, K))],
        "cross-terms-forgotten": [lambda M, K: (qda(M, K), (K - 1) * (2 * M + 1))],
        "priors-forgotten": [lambda M, K: (K * M * (M + 3) / 2, twin(M, K))],
        "intercept-forgotten": [lambda M, K: (qda(M, K), (K - 1) * M * (M + 3) / 2)],
        "covariance-shared": [lambda M, K: (K * M + M * (M + 1) / 2 + K - 1, twin(M, K))],
        "polynomial-for-every-class": [lambda M, K: (qda(M, K), twin(M, K + 1))],
        "parts-swapped": [lambda M, K: (twin(M, K), qda(M, K))],
        "wrong": [
            lambda M, K: (qda(M, K), twin(M, 2)),
            lambda M, K: (K * M * ((M + 3) // 2) + K - 1, twin(M, K)),
        ],
    },
    "2.4": {
        "correct": ["(C)", ["c"]],
        "lda-marginal-is-one-gaussian": ["a"],
        "lr-assumes-gaussian": ["B"],
        "lda-marginal-is-free": ["d."],
    },
    "2.5": {
        "correct": [words_from_probabilities],
        "absence-ignored": [lambda a, b, p: (np.log(a) - np.log(b), log(p / (1 - p)))],
        "log-prior-dropped": [lambda a, b, p: words_from_probabilities(a, b, 0.5)],
        "ratio-inverted": [lambda a, b, p: words_from_probabilities(b, a, 1 - p)],
        "wrong": [
            lambda a, b, p: words_from_probabilities(a, 1 - a, p),
            lambda a, b, p: (
                np.log(a / b * (1 - b) / (1 - a)),
                np.log((1 - a) / (1 - b)).mean() + log(p / (1 - p)),
            ),
            lambda a, b, p: words_from_probabilities(a.clip(0.01, 0.99), b, p),
        ],
    },
}

SURVIVORS = {"2.3": {"symmetric = M * (M + 1) / 2": "M(M + 1) is even."}}
