import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import multivariate_normal

from seminar_lib.maths import gaussians
from seminar_lib.maths.losses import sigmoid, softmax

MEANS = np.array([[0.0, 1.0], [2.0, -1.0], [3.0, 3.0]])
COVARIANCES = np.array([[[2, 0.9], [0.9, 1]], [[1, -0.5], [-0.5, 4]], [[0.3, 0], [0, 0.2]]])
PRIORS = np.array([0.2, 0.5, 0.3])
X = np.random.default_rng(0).normal(size=(7, 2))


@pytest.mark.parametrize("covariance", [COVARIANCES[0], np.array([2.0, 0.3])])
def test_log_density_matches_scipy(covariance):
    expected = multivariate_normal(MEANS[0], covariance).logpdf(X)
    assert_allclose(gaussians.log_density(X, MEANS[0], covariance), expected)


def test_bayes_rule_survives_densities_that_underflow():
    assert_allclose(gaussians.posterior(np.log([3, 1]) - 2000, [0.25, 0.75]), 0.5)


def test_a_shared_covariance_gives_linear_log_odds():
    log_p = gaussians.log_densities(X, MEANS, COVARIANCES[[0, 0, 0]])
    w, w0 = gaussians.linear_log_odds(MEANS, COVARIANCES[0], PRIORS)
    assert_allclose(softmax(X @ w.T + w0), gaussians.posterior(log_p, PRIORS))
    w, w0 = gaussians.linear_log_odds(MEANS[:2], COVARIANCES[0], [0.3, 0.7])
    assert_allclose(sigmoid(X @ w + w0), gaussians.posterior(log_p[:, :2], [0.3, 0.7])[:, 1])


@pytest.mark.parametrize("diagonal", [False, True])
def test_a_large_sample_gives_back_its_parameters(diagonal):
    covariances = COVARIANCES.diagonal(axis1=1, axis2=2) if diagonal else COVARIANCES
    sample = gaussians.sample_mixture(100_000, PRIORS, MEANS, covariances, np.random.default_rng(0))
    estimates = gaussians.class_statistics(*sample, diagonal=diagonal)
    for got, expected in zip(estimates, (PRIORS, MEANS, covariances), strict=True):
        assert_allclose(got, expected, atol=0.06)


def test_the_floor_touches_only_singular_covariances_and_names_their_features():
    floored, singular = gaussians.floor_covariance(COVARIANCES[0], X)
    assert_array_equal(floored, COVARIANCES[0])
    assert not singular.any()
    table = np.column_stack([X, 1e-9 * X[:, 0]])
    floored, singular = gaussians.floor_covariance(np.cov(table.T), table)
    assert_array_equal(singular, [True, False, True])
    assert_allclose(floored, np.cov(table.T), rtol=1e-9)
    assert np.isfinite(gaussians.log_density(table, table[0], floored)).all()
