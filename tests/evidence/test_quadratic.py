"""The evidence under the paper's expansion, its true maximiser, and the clipped one."""

from decimal import Decimal, localcontext

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import integrate, optimize, stats

from seminar_lib.maths.evidence import (
    best_covariance,
    best_variance,
    clipped_direction,
    one_weight_evidence,
    quadratic_evidence,
)

pytestmark = pytest.mark.filterwarnings("error")
seeds = given(seed=st.integers(0, 10**6))


def problem(seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(2, 5)
    root = rng.normal(size=(n + 2, n))
    return rng.normal(size=n) * rng.choice([0.2, 1]), root.T @ root, rng


def clipped_covariance(w, H):
    u, d = clipped_direction(w, H)
    return d * np.outer(u, u)


@seeds
def test_f_is_a_gaussian_density_of_w(seed):
    w, H, rng = problem(seed)
    G = rng.normal(size=(len(w), rng.integers(len(w) + 1)))
    noise = np.linalg.inv(H)
    density = stats.multivariate_normal(cov=noise + G @ G.T).logpdf(w)
    peak = stats.multivariate_normal(cov=noise).logpdf(0 * w)
    assert quadratic_evidence(w, H, G @ G.T) == pytest.approx(density - peak)


@pytest.mark.parametrize(("w", "h"), [(2.0, 3.0), (-0.5, 4.1), (0.5, 3.9), (0.0, 1.0)])
def test_one_weight(w, h):
    area = integrate.quad(lambda v: np.exp(-h * (v - w) ** 2 / 2) * stats.norm.pdf(v, 0, 2), -9, 9)
    assert one_weight_evidence(w, h, 4) == pytest.approx(np.log(area[0]))
    best = optimize.minimize_scalar(lambda s: -one_weight_evidence(w, h, s), bounds=(0, 9))
    assert best_variance(w, h) == pytest.approx(best.x, abs=1e-4)
    assert (best_variance(w, h) == 0) == (h * w**2 <= 1)


@pytest.mark.parametrize("seed", range(8))
def test_numerical_optimisation_reaches_the_best_covariance_and_no_further(seed):
    w, H, rng = problem(seed)

    def cost(entries):
        G = entries.reshape(H.shape)
        total = np.linalg.inv(H) + G @ G.T
        return (np.linalg.slogdet(H @ total)[1] + w @ np.linalg.solve(total, w)) / 2

    found = optimize.minimize(cost, rng.normal(size=H.size))
    best, G = best_covariance(w, H), found.x.reshape(H.shape)
    assert -1e-10 < quadratic_evidence(w, H, best) + found.fun < 1e-6
    assert_allclose(best, G @ G.T, atol=5e-3)


@pytest.mark.parametrize(
    ("c", "clipped", "angle"),
    [
        (0.01, -2.802, 71.5),
        (0.1, -2.727, 70.0),
        (1, -2.029, 35.4),
        (10, -1.694, 0.0),
        (100, -1.699, 1.7),
    ],
)
def test_clipping_loses_and_depends_on_the_units(c, clipped, angle):
    w, H = np.array([1, 3 / c]), np.diag([10, 0.1 * c**2])
    assert quadratic_evidence(w, H, clipped_covariance(w, H)) == pytest.approx(clipped, abs=5e-4)
    assert quadratic_evidence(w, H, best_covariance(w, H)) == pytest.approx(-(1 + np.log(10.9)) / 2)
    u = clipped_direction(w, H)[0] * [1, c]
    assert np.degrees(np.arctan(3) - np.arctan2(u[1], u[0])) ** 2 == pytest.approx(
        angle**2, abs=0.1 * angle + 1e-9
    )


@seeds
def test_clipping_agrees_with_a_full_decomposition(seed):
    w, H, _ = problem(seed)
    values, vectors = np.linalg.eigh(np.outer(w, w) - np.linalg.inv(H))
    assert_allclose(clipped_covariance(w, H), vectors * values.clip(0) @ vectors.T, atol=1e-8)
    u, d = clipped_direction(w, H)
    assert (d > 0) == (u @ w > 0) == (w @ H @ w > 1)


def test_clipping_is_accurate_when_h_is_ill_conditioned():
    # This rotation and these powers of two make H exact in floating point.
    rotation = np.eye(4) - 0.5
    h, z = 2.0 ** np.array([3, 0, -20, -46]), np.array([1.0, 2, 3, 4])
    u, d = clipped_direction(rotation @ z, rotation * h @ rotation)
    with localcontext(prec=50):
        pairs = [(Decimal(a), Decimal(b)) for a, b in zip(z, h, strict=True)]
        low, high = Decimal(0), Decimal(30)
        for _ in range(100):
            middle = (low + high) / 2
            above = sum(a * a / (middle + 1 / b) for a, b in pairs) > 1
            low, high = (middle, high) if above else (low, middle)
    assert d == pytest.approx(float(low), rel=1e-9)
    expected = rotation @ (z / (float(low) + 1 / h))
    assert_allclose(u, expected / np.linalg.norm(expected), atol=1e-9)


@pytest.mark.parametrize("excess", [1e-10, 1e-6, 1e12])
def test_clipping_near_the_threshold_and_far_from_it(excess):
    _, d = clipped_direction(np.array([1.0, 5.0]), np.diag([1 + excess, 0]))
    assert d == pytest.approx(excess / (1 + excess), rel=1e-3, abs=0)
