import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import PolynomialFeatures

from seminar_lib.maths.bases import RBF, Polynomial, with_constant
from seminar_lib.maths.priors import Gaussian, Laplace

X = np.random.default_rng(0).normal(size=(6, 3))


def test_penalties():
    assert Gaussian(2).penalty([3, -4]) == 25 / 8
    assert_array_equal(Laplace(2).penalty([[3, -4], [0, 1]]), [3.5, 0.5])


def test_the_constant_comes_last():
    assert_array_equal(with_constant([2, 3]), [[2, 1], [3, 1]])


def test_rbf_matches_scikit_learn_whatever_the_offset():
    expected = rbf_kernel(X, X[:4], gamma=1 / (2 * 0.7**2))
    assert_allclose(RBF(0.7).expand(X + 1e8, X[:4] + 1e8), expected, rtol=1e-6)


def test_polynomial_matches_scikit_learn():
    expected = PolynomialFeatures(3, include_bias=False).fit_transform(X)
    assert_allclose(Polynomial(3).expand(X), expected)


def test_polynomial_names_an_overflow():
    with pytest.raises(ValueError, match="overflows"):
        Polynomial(4).expand(1e100 * X)


@pytest.mark.parametrize(
    ("kind", "name"),
    [(Gaussian, "scale"), (Laplace, "scale"), (RBF, "width"), (Polynomial, "degree")],
)
@pytest.mark.parametrize("value", [0, -1, np.nan, np.inf, "1", None, True])
def test_a_bad_argument_is_named(kind, name, value):
    with pytest.raises((TypeError, ValueError), match=name):
        kind(value)


def test_they_are_values():
    assert len({Gaussian(1), Gaussian(1.0), Laplace(1), RBF(1), Polynomial(1)}) == 4
    with pytest.raises(AttributeError):
        Gaussian(1).scale = 2
