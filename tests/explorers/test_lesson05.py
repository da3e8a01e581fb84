"""Lesson 5's explorers: each surprise, and their numbers by an independent route."""

import numpy as np
import pytest
from matplotlib.path import Path
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.preprocessing import scale

from seminar_lib import detect_separation
from seminar_lib.data.real import wine
from seminar_lib.data.three_classes import three_in_a_row
from seminar_lib.explorers.lesson05 import MiddleClass, MoveAllArrows, ReferenceClass
from seminar_lib.explorers.lesson05.common import region

X, CULTIVAR = wine("alcohol", "flavanoids")
X = scale(X)


def bars(explorer):
    return np.array([bar.get_height() for bar in explorer.bars])


def drag_to(explorer, handle, point):
    place = explorer.canvas.figure.transFigure.inverted().transform(
        handle.axes.transData.transform(point)
    )
    explorer.drag(explorer.handles.index(handle), list(place))


def test_regions_hold_exactly_the_points_where_their_score_is_highest():
    rng = np.random.default_rng(0)
    points = rng.uniform(-7, 7, (500, 2))
    for W in rng.normal(size=(10, 3, 3)):
        winners = np.argmax(points @ W[:, :2].T + W[:, 2], axis=1)
        for k in range(3):
            assert np.array_equal(Path(region(W, k)).contains_points(points), winners == k)


def test_the_bars_are_the_softmax_of_the_scaled_scores():
    explorer = MoveAllArrows(first=(1, 0), second=(0, 2), third=(-1, 1), probe=(1, -0.5), scale=2)
    assert bars(explorer) == pytest.approx(softmax([2, -2, -3]))


def test_a_common_shift_changes_every_weight_and_no_probability():
    before, after = MoveAllArrows(), MoveAllArrows("Shift them all")
    assert np.abs(after.result.weights - before.result.weights).min() > 1
    assert bars(after) == pytest.approx(bars(before))


def test_the_reference_preset_zeroes_the_third_vector():
    assert not MoveAllArrows("Class 3 as the reference").result.weights[2].any()


def test_one_arrow_moves_all_probabilities_but_not_the_ratio_of_the_other_two():
    before, after = bars(MoveAllArrows()), bars(MoveAllArrows("Move only arrow 3"))
    assert np.abs(after - before).min() > 0.1
    assert after[0] / after[1] == pytest.approx(before[0] / before[1])


def test_a_shifted_arrow_and_the_probe_land_where_they_are_dropped():
    explorer = MoveAllArrows("Shift them all")
    drag_to(explorer, explorer.rings[1], (3, 0.5))
    drag_to(explorer, explorer.probe, (-1, 1.5))
    assert explorer.result.weights[1] == pytest.approx([3, 0.5])
    assert explorer.result.probe == pytest.approx([-1, 1.5])


@pytest.mark.parametrize(
    ("preset", "gap"),
    [(None, 0), ("Add a penalty", 0.179), ("As strong, on all K vectors", 0)],
)
def test_the_reference_matters_only_under_a_penalty_on_the_seminars_form(preset, gap):
    assert ReferenceClass(preset).result.gaps(X).max() == pytest.approx(gap, abs=1e-8 + gap / 100)


def test_the_penalised_reference_fit_matches_a_general_optimiser():
    def objective(w):
        W = np.vstack([w.reshape(2, 3), np.zeros(3)])
        log_p = log_softmax(X @ W[:, :2].T + W[:, 2], axis=1)
        return -log_p[np.arange(len(X)), CULTIVAR - 1].sum() + 10 / 2 * np.sum(W[:, :2] ** 2)

    fitted = ReferenceClass("A strong penalty").result.weights[0]
    assert fitted[:2].ravel() == pytest.approx(minimize(objective, np.zeros(6)).x, abs=1e-4)


def test_the_penalty_on_all_vectors_is_scikit_learns():
    theirs = LogisticRegression(C=1 / 10, tol=1e-10).fit(X, CULTIVAR).predict_proba(X)
    for ours in ReferenceClass("As strong, on all K vectors").result.posteriors(X):
        assert ours == pytest.approx(theirs, abs=1e-5)


def test_least_squares_masks_the_middle_class_and_softmax_does_not():
    assert MiddleClass().result.recalls()[1] > 0.9
    assert MiddleClass("In a row").result.recalls()[1] == 0
    assert MiddleClass("Further apart").result.recalls()[1] == 0
    assert MiddleClass("The same, by softmax").result.recalls()[1] > 0.95


def test_both_fits_of_the_row_match_scikit_learn():
    squares, soft = (MiddleClass.compute(method, 0.7, 2) for method in ("least squares", "softmax"))
    points, y = squares.sample
    regression = LinearRegression().fit(points, np.eye(3)[y])
    logistic = LogisticRegression(C=1e12, tol=1e-10).fit(points, y)
    assert squares.outputs(points) == pytest.approx(regression.predict(points))
    assert soft.outputs(points) == pytest.approx(logistic.predict_proba(points), abs=1e-5)


@pytest.mark.parametrize("lift", [0, 1.2, 2.5])
def test_the_row_still_has_a_softmax_fit_at_its_widest(lift):
    assert detect_separation(*three_in_a_row(4, lift, centred=True)).kind == "none"
