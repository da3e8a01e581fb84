"""Project 1: the worked solution against scikit-learn, and the sheet when it is partly done."""

import ast

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from seminar_lib.checks import session
from seminar_lib.checks.catalogue import exercises_of, find
from seminar_lib.checks.engine import Outcome
from seminar_lib.checks.project1.results import Folds
from seminar_lib.explorers.project1 import show_mistakes
from tools.mutants import definitions
from tools.notebooks import ROOT, notebooks_of


@pytest.fixture(scope="module")
def sheet():
    names = {}
    exec(ast.unparse(ast.Module(definitions(find("P1.1")), [])), names)
    return names


@pytest.fixture(scope="module")
def fold():
    return Folds(1797, 5, seed=0)[0]


def test_the_gradient_vanishes_at_scikit_learns_optimum(sheet, fold):
    X, y, *_ = fold
    model = LogisticRegression(C=1 / 3, solver="newton-cg", tol=1e-10).fit(X[:, :-1], y)
    Q, G = sheet["softmax_loss"](np.column_stack([model.coef_, model.intercept_]), X, y, 3)
    log_p = model.predict_log_proba(X[:, :-1])[range(len(y)), y]
    assert Q - 1.5 * np.sum(model.coef_**2) == pytest.approx(-log_p.sum())
    assert np.abs(G).max() < 1e-4


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_network_takes_the_same_steps_as_scikit_learns(sheet, fold):
    X, y = fold[0][:320], fold[1][:320]
    # scikit-learn divides a batch's loss by its size, and gives every batch the whole penalty.
    theirs = MLPClassifier(
        30, "tanh", solver="sgd", alpha=2 * 32 / 320, batch_size=32, learning_rate_init=0.01 * 32
    ).set_params(momentum=0, shuffle=False, random_state=0)

    def after_an_epoch():
        theirs.partial_fit(X[:, :-1], y, classes=range(10))
        layers = zip(theirs.coefs_, theirs.intercepts_, strict=True)
        return np.concatenate([np.column_stack([w.T, b]).ravel() for w, b in layers])

    start, *expected = (after_an_epoch() for _ in range(4))
    sheet["J"] = 30
    ours = sheet["sgd"](sheet["network_gradient"], start, X, y, 0.01, 2, 32, [np.arange(320)] * 3)
    np.testing.assert_allclose(ours, expected, atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_the_solution_reads_the_digits_with_a_margin(sheet, seed):
    right = np.concatenate(
        [
            np.argmax(X_new @ sheet["fit_digits"](X, y).T, axis=1) == y_new
            for X, y, X_new, y_new in Folds(1797, 5, seed)
        ]
    )
    assert len(right) == 1797
    assert right.mean() - 2 * right.std() / np.sqrt(len(right)) > 0.95


def test_no_held_out_image_is_trained_on():
    for X, _, X_new, _ in Folds(1797, 5, seed=0):
        assert len(np.unique(np.vstack([X, X_new]), axis=0)) == len(X) + len(X_new) == 1797
        np.testing.assert_allclose(X[:, :-1].mean(axis=0), 0, atol=1e-12)


@pytest.mark.parametrize("errors", [0, 3, 25])
def test_any_number_of_errors_can_be_drawn(errors):
    answers = (np.arange(30) < errors).astype(int)
    picture = show_mistakes(np.ones((30, 64)), np.zeros(30, dtype=int), answers)
    assert picture.alt.count("0 → 1") == min(errors, 20)


def as_lists(function):
    def listed(value):
        return tuple(map(listed, value)) if isinstance(value, tuple) else np.array(value).tolist()

    return lambda *arguments: listed(function(*arguments))


@pytest.mark.parametrize("done", [0, 3, 6, pytest.param(8, marks=pytest.mark.slow)])
def test_a_partly_done_sheet_runs_with_answers_that_return_lists(done, sheet, monkeypatch, capsys):
    monkeypatch.setattr(session, "_outcomes", {})
    (_, posed), _ = notebooks_of(ROOT / "sources/project_1_digits")
    answers = {each.name: as_lists(sheet[each.name]) for each in exercises_of("P1")[:done]}
    names = {}
    for cell in posed.cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
            names |= answers
    assert list(session._outcomes.values()).count(Outcome.CORRECT) == done
    assert ("is waiting" in capsys.readouterr().out) == (done < 8)
