"""The evidence by Laplace and on a grid, against adaptive quadrature and finite differences."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats
from sklearn.linear_model import LogisticRegression

from seminar_lib.maths.evidence import (
    best_ridge,
    fit_along,
    laplace_approximation,
    laplace_log_evidence,
    quadrature_log_evidence,
)

pytestmark = pytest.mark.filterwarnings("error")

COIN = np.ones((10, 1)), np.repeat([1.0, -1.0], [8, 2])


def log_likelihood(design, y, w):
    return -np.logaddexp(0, -y * (design @ w)).sum()


def integrated(column, y, variance):
    def integrand(w):
        return np.exp(log_likelihood(column, y, [w])) * stats.norm.pdf(w, scale=variance**0.5)

    halves = [integrate.quad(integrand, *ends, epsabs=0)[0] for ends in [(-np.inf, 0), (0, np.inf)]]
    return np.log(sum(halves))


@pytest.mark.parametrize("variance", [0.01, 1, 1e4])
def test_one_weight(variance):
    exact = integrated(*COIN, variance)
    assert quadrature_log_evidence(*COIN, variance) == pytest.approx(exact, abs=1e-7)
    assert laplace_log_evidence(*COIN, variance) == pytest.approx(exact, abs=0.05)


def test_the_grid_follows_the_long_tail_of_separable_data():
    column, y = np.array([[-2.0], [-1], [1], [3]]), np.array([-1.0, -1, 1, 1])
    exact = integrated(column, y, 400)
    assert quadrature_log_evidence(column, y, 400) == pytest.approx(exact, abs=1e-3)
    assert abs(laplace_log_evidence(column, y, 400) - exact) > 0.1


def test_two_correlated_weights(logistic_sample):
    design, y = logistic_sample([1.5, -0.5], 40)
    S = np.array([[2.0, -0.6], [-0.6, 0.5]])
    A = np.linalg.inv(S)

    def integrand(*w):
        return np.exp(log_likelihood(design, y, w) - w @ A @ w / 2)

    area = integrate.dblquad(integrand, -6, 8, -6, 8, epsabs=0, epsrel=1e-7)[0]
    exact = np.log(area / (2 * np.pi * np.linalg.det(S) ** 0.5))
    assert quadrature_log_evidence(design, y, S) == pytest.approx(exact, abs=1e-6)
    assert laplace_log_evidence(design, y, S) == pytest.approx(exact, abs=0.03)


def test_a_singular_prior_is_a_problem_in_fewer_dimensions(logistic_sample):
    design, y = logistic_sample([1.0, -1.0, 0.5])
    u = np.array([2.0, -2, 1]) / 3
    exact = integrated(design @ u[:, None], y, 3)
    assert quadrature_log_evidence(design, y, 3 * np.outer(u, u)) == pytest.approx(exact, abs=1e-7)
    assert laplace_log_evidence(design, y, 3 * np.outer(u, u)) == pytest.approx(exact, abs=0.02)
    assert fit_along(design, y, u, 3).log_evidence == pytest.approx(exact, abs=0.02)
    for log_evidence in (quadrature_log_evidence, laplace_log_evidence):
        assert log_evidence(design, y, 0) == pytest.approx(-60 * np.log(2))


def test_the_normalised_evidence_of_a_coin_peaks_at_a_finite_precision():
    peak = optimize.minimize_scalar(
        lambda a: -quadrature_log_evidence(*COIN, 1 / a), bounds=(0.1, 9)
    )
    assert peak.x / 2 == pytest.approx(0.307, abs=2e-3)  # the paper's λ is half the precision


def test_the_gaussian_has_the_posteriors_mode_and_curvature(logistic_sample):
    design, y = logistic_sample([1.0, 2.0, -1.0, 0.5])
    fit = laplace_approximation(design, y, [0.5, np.inf, 2, 3])
    assert fit.kept.tolist() == [0, 2, 3]
    assert fit.weights[1] == 0

    def slope(function, w):
        return np.array([function(w + h) - function(w - h) for h in 1e-4 * np.eye(3)]) / 2e-4

    def log_joint(w):
        return log_likelihood(design[:, fit.kept], y, w) - w**2 @ [0.5, 2, 3] / 2

    mode = fit.weights[fit.kept]
    assert_allclose(slope(log_joint, mode), 0, atol=1e-5)
    hessian = slope(lambda w: slope(log_joint, w), mode)
    assert_allclose(fit.covariance, np.linalg.inv(-hessian), atol=1e-6)


def test_the_constant_is_penalised_like_any_weight(logistic_sample):
    design, y = logistic_sample([1.0, 2.0])
    peer = LogisticRegression(C=1 / 4, fit_intercept=False, tol=1e-10).fit(design, y)
    assert_allclose(laplace_approximation(design, y, 4).weights, peer.coef_[0], atol=1e-6)


def test_twin_columns_under_a_prior_that_rounding_would_lose(logistic_sample):
    design, y = logistic_sample([1.0, 0.5])
    twins = laplace_approximation(design[:, [0, 0, 1]], y, 1e-15)
    merged = laplace_approximation(design, y, [0.5e-15, 1e-15])
    assert twins.converged
    assert twins.log_evidence == pytest.approx(merged.log_evidence, abs=1e-5)


def test_the_step_along_a_direction(logistic_sample):
    design, y = logistic_sample([2.0, 1.0])
    u = np.array([0.6, 0.8])
    best = optimize.minimize_scalar(lambda t: t**2 / (2 * 0.3) - log_likelihood(design, y, t * u))
    assert fit_along(design, y, u, 0.3).weights[0] == pytest.approx(best.x, abs=1e-6)


@pytest.mark.parametrize("units", [(1, 1, 1), (1e4, 1, 1), (1e-3, 1e3, 1)])
def test_no_precision_on_a_fine_grid_beats_the_best_ridge(logistic_sample, units):
    design, y = logistic_sample([1.0, -3.0, 0.5], 100)
    design = design * units
    grid = [laplace_approximation(design, y, a).log_evidence for a in np.logspace(-9, 12, 150)]
    assert max(grid) - 1e-6 <= best_ridge(design, y).posterior.log_evidence <= max(grid) + 0.05


@pytest.mark.parametrize(
    "S", [-1, np.inf, [1, 2, 3], [[1, 2], [2, 1]], [[1, 0.5], [0, 1]]], ids=str
)
def test_what_is_not_a_covariance_is_refused(logistic_sample, S):
    with pytest.raises(ValueError, match="covariance"):
        laplace_log_evidence(*logistic_sample([1.0, 0.0]), S)


def test_an_improper_prior_and_a_grid_in_three_dimensions_are_refused(logistic_sample):
    with pytest.raises(ValueError, match="must be positive"):
        laplace_approximation(*COIN, 0)
    with pytest.raises(ValueError, match="one or two dimensions"):
        quadrature_log_evidence(*logistic_sample([1.0, 0.0, 0.0]), 1)
