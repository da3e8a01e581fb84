import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression

from seminar_lib.explorers.lesson00 import FirstLine
from seminar_lib.explorers.lesson01 import APPROACHES, DATA, ThreePanels, TooCorrect


@pytest.mark.parametrize("data", DATA)
def test_what_a_method_can_answer_depends_on_its_approach_alone(data):
    can = {
        "Discriminant": (False, False),
        "Discriminative": (True, False),
        "Generative": (True, True),
    }
    for approach, methods in APPROACHES.items():
        for method in methods:
            (answers,) = ThreePanels.compute("a class", data, method=method).answers
            assert (answers.log_odds is not None, answers.new_points is not None) == can[approach]
            overlap = data != "a clear gap"
            unsettled = (
                overlap if method == "perceptron" else not overlap and approach == "Discriminative"
            )
            assert answers.settled != unsettled


def test_the_three_opening_lines_nearly_coincide():
    sides = np.array([answers.score > 0 for answers in ThreePanels().result.answers])
    assert np.mean(sides == sides[0], axis=1).min() > 0.95


def test_far_points_pull_least_squares_and_lda_only():
    near, far = TooCorrect().result, TooCorrect("Far away").result
    squares, lda, svm, logistic = far.thresholds - near.thresholds
    assert min(squares, lda) > 0.5 and max(abs(svm), abs(logistic)) < 0.02
    gaussian = LinearDiscriminantAnalysis(solver="lsqr")  # The default's divisor varies by release.
    peers = LinearRegression(), gaussian, LogisticRegression(C=1e12, tol=1e-10)
    cuts = [-peer.fit(*far.sample).intercept_ / peer.coef_.item() for peer in peers]
    assert far.thresholds[[0, 1, 3]] == pytest.approx(np.hstack(cuts), abs=1e-5)


def test_reversing_the_first_line_swaps_right_and_wrong():
    lines = FirstLine("A good line"), FirstLine("The same line, reversed")
    good, bad = (int(line.readout(line.result).split()[3]) for line in lines)
    assert good <= 7 and good + bad == 100
