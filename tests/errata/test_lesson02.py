"""The slips and gaps of the seminar that lesson 2 points out."""

import numpy as np
import pytest
from scipy import stats

from seminar_lib.maths.gaussians import log_densities, posterior
from seminar_lib.maths.losses import sigmoid


def test_equation_1_needs_the_logarithm_of_the_posterior_odds():
    p = np.linspace(0.05, 0.95, 19)
    assert sigmoid(np.log(p / (1 - p))) == pytest.approx(p)
    assert (sigmoid(p / (1 - p)) > np.maximum(p, 0.5)).all()
    assert sigmoid(0.8 / 0.2) == pytest.approx(0.982, abs=5e-4)


def test_exponential_families_are_linear_only_in_a_shared_sufficient_statistic():
    x = np.arange(1.0, 12)

    def linear_in(a, *features):
        design = np.column_stack([*features, np.ones(len(x))])
        return np.allclose(design @ np.linalg.lstsq(design, a)[0], a)

    assert linear_in(stats.poisson.logpmf(x, 7) - stats.poisson.logpmf(x, 3), x)
    assert linear_in(stats.gamma.logpdf(x, 3, scale=2) - stats.gamma.logpdf(x, 3), x)
    shapes = stats.gamma.logpdf(x, 5, scale=2) - stats.gamma.logpdf(x, 2)
    assert not linear_in(shapes, x) and linear_in(shapes, x, np.log(x))
    variances = stats.norm.logpdf(x, 7, 1) - stats.norm.logpdf(x, 3, 2)
    assert not linear_in(variances, x) and linear_in(variances, x, x**2)


@pytest.mark.parametrize(("M", "K"), [(2, 2), (10, 2), (3, 4), (10, 5)])
def test_a_linear_posterior_of_k_classes_has_k_minus_1_times_m_plus_1_parameters(M, K):
    """Move each of LDA's parameters, and count the directions in which p(x, y), p(y | x) move."""
    rng, upper = np.random.default_rng(0), np.triu_indices(M)
    X = rng.normal(size=(150, M))

    def log_laws(theta):
        means, triangle, first = np.split(theta, [K * M, len(theta) - K + 1])
        half = np.zeros((M, M))
        half[upper] = triangle
        densities = log_densities(X, means.reshape(K, M), np.array([half + half.T] * K))
        priors = np.r_[first, 1 - first.sum()]
        return np.reshape(
            [densities + np.log(priors), np.log(posterior(densities, priors))], (2, -1)
        )

    theta = np.r_[rng.normal(size=K * M), np.eye(M)[upper], np.full(K - 1, 1 / K)]
    moves = [log_laws(theta + h) - log_laws(theta - h) for h in 1e-5 * np.eye(len(theta))]
    joint, conditional = np.linalg.matrix_rank(np.swapaxes(moves, 0, 1), rtol=1e-6)
    assert joint == M * K + M * (M + 1) // 2 + K - 1
    assert conditional == (K - 1) * (M + 1)
