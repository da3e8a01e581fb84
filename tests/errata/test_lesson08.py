"""The paper's definition of the evidence, by adaptive quadrature."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import minimize_scalar
from scipy.special import expit

from seminar_lib.maths.evidence import best_variance, quadrature_log_evidence


def area(integrand):
    return quad(integrand, -np.inf, np.inf)[0]


def test_without_the_normaliser_the_weakest_prior_always_wins():
    def printed(lam, heads=8):
        return np.log(
            area(lambda w: expit(w) ** heads * expit(-w) ** (10 - heads) * np.exp(-lam * w * w))
        )

    def normalised(lam):
        return printed(lam) + np.log(lam / np.pi) / 2

    for heads in range(5, 11):
        assert (np.diff([printed(lam, heads) for lam in np.geomspace(1e-3, 100, 11)]) < 0).all()
    best = minimize_scalar(lambda lam: -normalised(lam), bounds=(0.01, 10)).x
    assert best == pytest.approx(0.307, abs=1e-3)
    ours = quadrature_log_evidence(np.ones((10, 1)), np.repeat([1, -1], [8, 2]), 1 / (2 * best))
    assert ours == pytest.approx(normalised(best), abs=1e-6)


@pytest.mark.parametrize(("w_ml", "h"), [(2, 1), (-0.9, 5)])
def test_the_stationary_point_needs_a_half_in_the_penalty(w_ml, h):
    def best_inverse(factor):
        def cost(inverse):
            def prior(w):
                return np.exp(-factor * w * w / inverse)

            return -area(lambda w: np.exp(-h * (w - w_ml) ** 2 / 2) * prior(w)) / area(prior)

        return minimize_scalar(cost, bounds=(0.05, 20)).x

    printed = w_ml**2 - 1 / h
    assert best_variance(w_ml, h) == pytest.approx(printed)
    assert best_inverse(0.5) == pytest.approx(printed, rel=1e-3)
    assert best_inverse(1) == pytest.approx(2 * printed, rel=1e-3)
