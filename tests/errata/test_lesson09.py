"""Where lesson 9 departs from the paper's section on the full-matrix regulariser."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.linalg import inv
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_expit
from scipy.stats import multivariate_normal

from seminar_lib import IREVM, RBF
from seminar_lib.data.round_numbers import sixty_points
from seminar_lib.data.separable import eight_points
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.evidence import (
    NoExpansionError,
    best_covariance,
    clipped_direction,
    fit_along,
)
from seminar_lib.maths.objectives import BinaryObjective
from seminar_lib.maths.optimisers import newton, trajectory

W, H = np.array([1.0, 3.0]), np.diag([10.0, 0.1])


def merit(S, w=W, H=H):
    """f(S) as a ratio of Gaussian densities, which is not how the library computes it."""
    return multivariate_normal(cov=inv(H) + S).logpdf(w) - multivariate_normal(w, inv(H)).logpdf(w)


def clipped(w, H):
    values, vectors = np.linalg.eigh(np.outer(w, w) - inv(H))
    return vectors * np.maximum(values, 0) @ vectors.T


def problem(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(2, 6)
    root = rng.standard_normal((size + 2, size))
    return 0.5 * rng.standard_normal(size), root.T @ root


def test_clipping_does_not_maximise_the_evidence():
    found = minimize(lambda g: -merit(g.reshape(2, 2) @ g.reshape(2, 2).T), [1, 0, 0, 1])
    assert merit(clipped(W, H)) == pytest.approx(-2.029, abs=5e-4)
    assert -found.fun == pytest.approx(-(1 + np.log(10.9)) / 2, abs=1e-7)
    assert -found.fun == pytest.approx(merit(best_covariance(W, H)), abs=1e-7)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10**6))
def test_clipping_is_optimal_only_for_the_zero_model_or_an_eigenvector_of_h(seed):
    w, H = problem(seed)
    if w @ H @ w > 1:
        assert merit(clipped(w, H), w, H) < merit(best_covariance(w, H), w, H)
    else:
        assert not clipped(w, H).any() and not best_covariance(w, H).any()
    values, vectors = np.linalg.eigh(H)
    w = 2 * vectors[:, 0] / np.sqrt(values[0])
    assert clipped(w, H) == pytest.approx(best_covariance(w, H), abs=1e-8)


def test_the_printed_derivative_has_the_wrong_sign_and_the_wrong_variable():
    A = np.array([[2, 0.5], [0.5, 1]])
    M = H @ inv(H + A) @ A
    printed = -(inv(M) - np.outer(W, W)) / 2
    K = inv(H + A) @ H
    for B in np.diag([1, 0]), np.diag([0, 1]), np.array([[0, 1], [1, 0]]):
        in_m = np.diff([merit(inv(M + t * B) - inv(H)) for t in (-1e-6, 1e-6)])[0] / 2e-6
        in_a = np.diff([merit(inv(A + t * B)) for t in (-1e-6, 1e-6)])[0] / 2e-6
        assert in_m == pytest.approx(-np.sum(printed * B), abs=1e-6)
        assert in_a == pytest.approx(-np.sum(K @ printed @ K.T * B), abs=1e-6)
        assert abs(abs(in_a) - abs(in_m)) > 0.02


def test_the_printed_last_step_is_unbounded_and_the_repaired_one_is_the_librarys():
    X, y = sixty_points()
    u, d = clipped_direction(W, H)

    def objective(theta, penalty):
        return log_expit(theta * y * (X @ u)).sum() + penalty * theta**2

    assert 0 < objective(100, 1 / d) < objective(1000, 1 / d) / 100
    repaired, no_half = (
        minimize_scalar(lambda theta, c=c: -objective(theta, -c / d)).x for c in (0.5, 1)
    )
    assert fit_along(X, y, u, d).weights[0] == pytest.approx(repaired, abs=1e-6)
    assert repaired - no_half > 0.02


def test_the_method_needs_a_finite_peak_and_an_invertible_hessian():
    loss = BinaryObjective(with_constant(eight_points()[0]), eight_points()[1])
    path = trajectory(newton(loss, np.zeros(3), line_search=False), 20)[[2, 5, 10, 20]]
    q = [w @ loss.hessian(w) @ w for w in path]
    assert q == pytest.approx([2.74, 0.79, 0.022, 4.3e-6], rel=0.02)
    X, y = sixty_points()
    with pytest.raises(NoExpansionError, match="separable"):
        IREVM(floor=0).fit(*eight_points())
    with pytest.raises(NoExpansionError, match="singular"):
        IREVM(floor=0).fit(X[:, [0, 0, 1]], y)
    with pytest.raises(NoExpansionError):
        IREVM(floor=0, basis=RBF(0.1)).fit(X[:12], y[:12])


def test_the_expansion_is_poor_at_the_origin():
    X, y = sixty_points()
    expansion = log_expit(y * (X @ W)).sum() + merit(np.zeros((2, 2)))
    assert 1.5 < expansion + len(y) * np.log(2) < 2


def test_there_is_one_positive_eigenvalue_if_q_exceeds_one_and_otherwise_none():
    found = {
        (w @ H @ w > 1, np.sum(np.linalg.eigvalsh(np.outer(w, w) - inv(H)) > 0))
        for w, H in map(problem, range(300))
    }
    assert found == {(True, 1), (False, 0)}
