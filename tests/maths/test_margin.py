import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

from seminar_lib.data.clouds import two_clouds
from seminar_lib.data.separable import eight_points
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.margin import angle, max_margin


def test_max_margin_counts_the_intercept_in_the_norm():
    X, y = eight_points()
    assert max_margin(with_constant(X), y) == pytest.approx([0.6, 0.4, -0.4])


@pytest.mark.parametrize("seed", range(5))
def test_max_margin_agrees_with_a_general_solver(seed):
    rng = np.random.default_rng(seed)
    design = with_constant(rng.normal(size=(25, 4)))
    y = np.sign(design @ rng.normal(size=5))
    margins = LinearConstraint(y[:, None] * design, lb=1)
    shortest = minimize(lambda w: w @ w, np.zeros(5), jac=lambda w: 2 * w, constraints=margins)
    assert max_margin(design, y) == pytest.approx(shortest.x, abs=1e-4)


@pytest.mark.parametrize(
    ("X", "y"), [two_clouds(), ([[-1], [0], [0], [1]], [-1, -1, 1, 1])], ids=["overlap", "tie"]
)
def test_max_margin_refuses_classes_that_are_not_separable(X, y):
    with pytest.raises(ValueError, match="no hyperplane"):
        max_margin(with_constant(np.array(X, dtype=float)), np.array(y))


def test_angle_takes_many_vectors_and_ignores_their_lengths():
    assert angle([[5, 0], [2, 2], [0, 3], [-1, 0]], [7, 0]) == pytest.approx([0, 45, 90, 180])


def test_angle_keeps_its_digits_when_tiny():
    assert angle([1, 1e-10], [1, 0]) == pytest.approx(np.degrees(1e-10), rel=1e-9, abs=0)
