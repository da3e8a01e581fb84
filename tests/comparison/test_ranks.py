"""The statistics, against SciPy and published tables."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import chi2, friedmanchisquare

from seminar_lib.comparison.ranks import critical_difference, friedman, ranks

shapes = st.tuples(st.integers(2, 8), st.integers(3, 6))
tables = arrays(int, shapes, elements=st.integers(0, 5), fill=st.nothing())


@given(tables)
def test_friedman_agrees_with_scipy_ties_included(errors):
    assume(np.ptp(errors, axis=1).any())
    assert friedman(errors) == pytest.approx(tuple(friedmanchisquare(*errors.T)), abs=1e-9)


@given(tables)
def test_a_rank_counts_the_better_methods_and_half_of_the_equal_ones(errors):
    own, others = errors[:, :, None], errors[:, None, :]
    assert np.array_equal(ranks(errors), (others < own).sum(2) + ((others == own).sum(2) + 1) / 2)


def test_for_two_methods_friedman_is_the_sign_test_by_its_normal_approximation():
    statistic = (6 - 1) ** 2 / 7
    assert friedman([[1, 2]] * 6 + [[2, 1]]) == pytest.approx((statistic, chi2.sf(statistic, 1)))


def test_rounding_error_breaks_no_tie_and_all_ties_are_no_evidence():
    assert ranks([[0.1 + 0.2, 0.3]]).tolist() == [[1.5, 1.5]]
    assert friedman(np.ones((3, 4))) == (0, 1)


@pytest.mark.parametrize(("k", "studentised_range"), [(2, 2.772), (5, 3.858), (10, 4.474)])
def test_critical_difference_matches_the_tables(k, studentised_range):
    expected = studentised_range / np.sqrt(2) * np.sqrt(k * (k + 1) / (6 * 7))
    assert critical_difference(7, k) == pytest.approx(expected, rel=2e-4)


@pytest.mark.parametrize("errors", [[1, 2], [[1, np.nan]], np.empty((0, 3))])
def test_what_is_not_a_full_table_is_refused(errors):
    with pytest.raises(ValueError, match="table of finite numbers"):
        friedman(errors)
