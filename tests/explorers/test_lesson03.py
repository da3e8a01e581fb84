"""The surprises of lesson 3, and its explorers' numbers against independent answers."""

from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, hinge_loss, log_loss

from seminar_lib.explorers.lesson03 import BeTheOptimiser, Costs, costs
from seminar_lib.explorers.lesson03.be_the_optimiser import ARROW, X, Y


def reference_fit(X, y):
    return LogisticRegression(C=1e12, solver="newton-cholesky", tol=1e-10).fit(X, y)


def drag_to(explorer, handle, point):
    ring = explorer.handles[handle]
    explorer.drag(handle, (ring.get_transform() - ring.figure.transFigure).transform(point))


def test_stretching_w_keeps_the_errors_while_the_loss_falls_and_then_rises():
    start, double, eight = (
        BeTheOptimiser(name).result for name in (None, "Double w", "Eight times w")
    )
    assert np.allclose([double.w, eight.w], [2 * start.w, 8 * start.w])
    assert start.errors == double.errors == eight.errors == 7
    assert double.charges.sum() < start.charges.sum() < eight.charges.sum()


def test_the_least_loss_preset_is_the_maximum_likelihood_fit():
    explorer, model = BeTheOptimiser("Least loss"), reference_fit(X, Y)
    least = log_loss(Y, model.predict_proba(X), normalize=False)
    assert explorer.result.errors == np.sum(model.predict(X) != Y) == 6
    assert f"is {least:.2f}; the least possible is {least:.2f}" in explorer.readout(explorer.result)


def test_no_line_beats_the_fewest_errors_preset_and_yet_its_loss_is_higher():
    # A best line can be moved until it touches two objects, and then tilted to get both right.
    X1, counts = np.column_stack([X, np.ones(len(X))]), []
    for pair in combinations(range(len(X)), 2):
        margins = np.delete(Y * (X1 @ np.cross(*X1[list(pair)])), pair)
        counts += [np.sum(margins < 0), np.sum(margins > 0)]
    fewest, least = BeTheOptimiser("Fewest errors").result, BeTheOptimiser("Least loss").result
    assert fewest.errors == min(counts) == 3
    assert fewest.charges.sum() > least.charges.sum() + 1


@pytest.mark.parametrize(
    ("loss", "total"),
    [
        ("logistic", lambda a: log_loss(Y, expit(a), normalize=False)),
        ("probit", lambda a: log_loss(Y, norm.cdf(a), normalize=False)),
        ("hinge", lambda a: len(Y) * hinge_loss(Y, a)),
        ("squared", lambda a: np.sum((Y - a) ** 2)),
    ],
)
def test_each_loss_agrees_with_its_textbook_form(loss, total):
    result = BeTheOptimiser.compute(angle=90, length=1.5, through=(0.7, -0.4), loss=loss)
    assert result.charges.sum() == pytest.approx(total(1.5 * (X[:, 1] + 0.4)))


def test_one_ring_moves_the_line_and_the_other_turns_and_stretches_it():
    explorer = BeTheOptimiser()
    drag_to(explorer, 0, (0.5, -0.3))
    drag_to(explorer, 1, (0.5, -0.3 + 2 * ARROW))
    assert np.allclose(explorer.result.w, [0, 4, 1.2])


def test_a_dear_miss_shifts_the_boundary_for_more_errors_at_half_the_cost():
    equal, dear = Costs().result, Costs("A miss costs 10").result
    assert np.allclose(dear.boundary - equal.boundary, [0, 0, np.log(10)])
    assert dear.misses + dear.false_alarms > 2 * (equal.misses + equal.false_alarms)
    assert dear.cost_at_half == 10 * equal.misses + equal.false_alarms
    assert dear.cost == 10 * dear.misses + dear.false_alarms < dear.cost_at_half / 2


@pytest.mark.parametrize("ratio", [0.01, 0.1, 1, 10, 100])
def test_the_table_is_that_of_the_cheaper_answer(ratio):
    p = reference_fit(costs.X, costs.Y).predict_proba(costs.X)[:, 1]
    table = confusion_matrix(costs.Y, np.where(ratio * p > 1 - p, 1, -1), labels=[1, -1])
    assert [int(text.get_text()) for text in Costs(ratio=ratio).counts] == table.ravel().tolist()


def test_dragging_the_boundary_sets_the_costs_that_would_put_it_there():
    explorer = Costs()
    explorer.drag(0, Costs(ratio=10).handles[0].place())
    assert explorer.values == {"ratio": 10}
