"""Where lesson 4 departs from the seminar's text, and the gradient, where it does not."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, brentq
from scipy.special import logit

from seminar_lib.data.twenty import twenty_points
from seminar_lib.maths.losses import sigmoid
from seminar_lib.maths.objectives import BinaryObjective
from seminar_lib.maths.optimisers import newton, trajectory


def test_the_stray_z_in_the_sigmoids_derivative_can_only_be_a():
    a = np.linspace(-4, 4, 17)
    slope = (sigmoid(a + 1e-5) - sigmoid(a - 1e-5)) / 2e-5
    assert np.allclose(logit(slope / sigmoid(-a)), a, atol=1e-5)


def test_the_seminars_gradient_is_right_as_printed():
    x, y = twenty_points()
    X, w = np.column_stack([x, np.ones(len(y))]), np.array([0.7, -1.2])
    printed = X.T @ (y * sigmoid(-y * (X @ w)))
    assert np.allclose(printed, approx_fprime(w, lambda v: np.log(sigmoid(y * (X @ v))).sum()))
    assert np.allclose(printed, -BinaryObjective(X, y).gradient(w))


def test_newton_is_reliable_only_with_a_line_search():
    pair = BinaryObjective(np.ones((2, 1)), np.array([1.0, -1.0]))

    def distance(start, line_search):
        return abs(trajectory(newton(pair, [start], line_search), 30)[-1, 0])

    edge = brentq(lambda w: np.sinh(w) - 2 * w, 1, 3)
    assert edge == pytest.approx(2.1773, abs=5e-5)
    assert distance(edge - 1e-4, line_search=False) < 1e-9
    assert distance(edge + 1e-4, line_search=False) > 100
    assert all(distance(start, line_search=True) < 1e-9 for start in (edge + 1e-4, 10, 30))
