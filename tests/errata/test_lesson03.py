"""What lesson 3 adds to the seminar's account of losses, normals and costs."""

import numpy as np
import pytest
from scipy.optimize import brentq, minimize, minimize_scalar

from seminar_lib.maths import losses


@pytest.mark.parametrize(("miss", "false_alarm"), [(10, 1), (1, 1), (2, 7)])
def test_the_boundarys_constant_is_the_log_ratio_of_the_costs(miss, false_alarm):
    def advantage(a):
        return miss * losses.sigmoid(a) - false_alarm * (1 - losses.sigmoid(a))

    assert brentq(advantage, -10, 10) == pytest.approx(np.log(false_alarm / miss), abs=1e-9)


def test_not_every_loss_is_a_log_likelihood_of_the_labels():
    def total(loss):
        m = np.array([0.0, 1.0, 3.0])
        return np.exp(-loss(m)) + np.exp(-loss(-m))

    assert total(losses.logistic_loss) == pytest.approx(1)
    assert total(losses.probit_loss) == pytest.approx(1)
    assert total(losses.hinge_loss) == pytest.approx([0.736, 1.135, 1.018], abs=5e-4)
    assert np.ptp(total(losses.squared_loss)) > 0.5


def test_the_loss_bounds_the_errors_only_after_division_by_ln_2():
    assert losses.logistic_loss(-0.1) == pytest.approx(0.744, abs=5e-4)
    m = np.arange(-500, 501) / 100
    slack = losses.logistic_loss(m) / np.log(2) - losses.zero_one_loss(m)
    assert slack.min() == pytest.approx(0, abs=1e-12)


def test_the_normal_is_w_without_the_intercept():
    w, x = np.array([3.0, 4.0, -10.0]), np.array([4.0, 2.0])
    on_the_line = {"type": "eq", "fun": lambda z: w @ [*z, 1]}
    step = x - minimize(lambda z: np.sum((z - x) ** 2), [0, 0], constraints=on_the_line).x
    distance = np.linalg.norm(step)
    assert step / distance == pytest.approx(w[:2] / 5, abs=1e-4)
    assert distance == pytest.approx(w @ [*x, 1] / np.linalg.norm(w[:2]), abs=1e-4)
    assert distance > 2 * w @ [*x, 1] / np.linalg.norm(w)


def test_two_objects_lead_to_an_equation_of_the_sixth_degree():
    best = minimize_scalar(lambda w: losses.logistic_loss([-w, 5 * w]).sum(), tol=1e-10)
    u = np.exp(best.x)
    assert u**6 - 4 * u - 5 == pytest.approx(0, abs=1e-5)
