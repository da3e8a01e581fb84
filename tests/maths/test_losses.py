import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from seminar_lib.maths import losses


def test_losses_match_their_definitions():
    m = np.array([-2.0, 0.0, 0.5, 3.0])
    assert_allclose(losses.sigmoid(m), 1 / (1 + np.exp(-m)))
    assert_allclose(losses.logistic_loss(m), np.log(1 + np.exp(-m)))
    assert_allclose(losses.probit_loss(m), -np.log(stats.norm.cdf(m)))
    assert_array_equal(losses.hinge_loss(m), [3, 1, 0.5, 0])
    assert_array_equal(losses.squared_loss(m), [9, 1, 0.25, 4])
    assert_array_equal(losses.zero_one_loss(m), [1, 1, 0, 0])


def test_logistic_loss_is_accurate_in_both_tails():
    assert_allclose(losses.logistic_loss([-800, 40]), [800, 4.2483543e-18], rtol=1e-7)
    assert_allclose(losses.logistic_curvature([-40, 40]), 4.2483543e-18, rtol=1e-7)


def test_probit_loss_is_accurate_in_both_tails():
    assert_allclose(losses.probit_loss([-40, 10]), [804.6084420137538, 7.6198530241605e-24])
    assert_allclose(losses.probit_slope([-1e8, 50]), [-1e8, 0])
    assert_allclose(losses.probit_curvature([-1e12, -1e5, 50]), [1, 1 - 1e-10, 0], rtol=1e-14)


@pytest.mark.parametrize("loss", [losses.LOGISTIC, losses.PROBIT], ids=["logistic", "probit"])
def test_derivatives_match_finite_differences(loss):
    m, h = np.array([-3.0, -0.4, 0.0, 1.3, 6.0, 20.0]), 1e-5
    assert_allclose(loss.slope(m), (loss.value(m + h) - loss.value(m - h)) / (2 * h), rtol=1e-7)
    assert_allclose(loss.curvature(m), (loss.slope(m + h) - loss.slope(m - h)) / (2 * h), rtol=1e-7)


def test_probit_curvature_is_continuous_where_the_series_takes_over():
    assert_allclose(*losses.probit_curvature([-100 - 1e-9, -100 + 1e-9]), rtol=1e-11)


def test_softmax_does_not_overflow():
    assert_allclose(losses.softmax([1000, 1001, 999]), [0.244728, 0.665241, 0.090031], atol=1e-6)


def test_softmax_works_on_the_last_axis_and_with_ties():
    scores = np.random.default_rng(0).integers(3, size=(2, 5, 4)) + 1e4 * np.arange(5)[:, None]
    assert_allclose(losses.softmax(scores), special.softmax(scores, axis=-1))


def test_log_softmax_keeps_a_probability_next_to_one():
    assert_allclose(losses.log_softmax([40, 0]), [-4.2483543e-18, -40], rtol=1e-7)
