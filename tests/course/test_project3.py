"""Project 3's worked solution beside the library, and its sheet when only partly done."""

import ast
import re

import nbformat
import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel

from seminar_lib import RBF, RVM
from seminar_lib.checks import session
from seminar_lib.checks.catalogue import find
from seminar_lib.checks.engine import Outcome
from seminar_lib.data.real import breast_cancer
from tests.checks.answers import project3 as answers
from tools.mutants import definitions
from tools.notebooks import ROOT


@pytest.fixture(scope="module")
def sheet():
    names = {}
    exec(ast.unparse(ast.Module(definitions(find("P3.1")), [])), names)
    return names


def tumours(seed):
    X, y = breast_cancer()
    train, test = np.split(np.random.default_rng(seed).permutation(len(y)), [120])
    return X[train], y[train], X[test]


def design_of(X):
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    return standard, np.c_[rbf_kernel(standard, gamma=1 / 60), np.ones(len(X))]


def cells(folder, kind="code"):
    notebook = nbformat.read(ROOT / folder / "project_3_relevance.ipynb", as_version=4)
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def test_the_mode_is_scikit_learns(sheet):
    X, y, _ = tumours(0)
    _, Phi = design_of(X)
    theirs = LogisticRegression(C=10, fit_intercept=False, solver="newton-cholesky", tol=1e-12)
    ours = sheet["posterior_mode"](np.zeros(121), Phi, y, np.full(121, 0.1))
    assert ours == pytest.approx(theirs.fit(Phi, y).coef_[0], abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_irevm_is_the_librarys(sheet, seed):
    X, y, X_new = tumours(seed)
    ours = sheet["RBFClassifier"]("IREVM", 30**0.5).fit(X, y)
    theirs = sheet["library_model"]("IREVM", 30**0.5).fit(X, y)
    assert ours.predict_proba(X_new) == pytest.approx(theirs.predict_proba(X_new), abs=1e-6)
    assert ours.log_evidence_ == pytest.approx(theirs[-1].log_evidence_, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_the_librarys_rvm_is_a_fixed_point_of_the_rule_with_the_same_evidence(sheet, seed):
    X, y, _ = tumours(seed)
    standard, Phi = design_of(X)
    theirs = RVM(basis=RBF(30**0.5), tol=1e-10).fit(standard, y)
    kept = theirs.precisions_ < np.inf
    lam = theirs.precisions_[kept]
    w = sheet["posterior_mode"](np.zeros(len(lam)), Phi[:, kept], y, lam)
    log_evidence, Sigma = sheet["laplace"](w, Phi[:, kept], y, lam)
    assert log_evidence == pytest.approx(theirs.log_evidence_, abs=1e-5)
    assert sheet["reestimate"](w, Sigma, lam, np.inf)[1] == pytest.approx(lam, rel=0.01)


def test_every_decimal_result_in_the_prose_is_printed_by_a_cell():
    outputs = [output for cell in cells("solutions") for output in cell.outputs]
    printed = " ".join(output.get("text", "") for output in outputs)
    prose = " ".join(cell.source for cell in cells("solutions", "markdown"))
    quoted = re.findall(r"−(\d+\.\d+)|(\d+\.\d+) standard errors", prose)
    assert len(quoted) >= 4
    for evidence, gap in quoted:
        assert (f"ln Z = -{evidence}" if evidence else f"{gap} standard errors") in printed


@pytest.mark.parametrize("method", ["fit", "predict_proba"])
def test_a_class_with_one_method_left_to_write_is_not_attempted(method):
    unfinished = answers.variant(**{method: lambda *_: ...})
    assert find("P3.8").judge(unfinished).outcome is Outcome.NOT_ATTEMPTED


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("done", [2, 5, 6, 8])
def test_the_sheet_runs_with_other_right_answers_that_return_lists(done, monkeypatch, capsys):
    def as_lists(function):
        def answer(*arguments):
            result = function(*arguments)
            if isinstance(result, tuple):
                return [np.asarray(part).tolist() for part in result]
            return np.asarray(result).tolist()

        return function if isinstance(function, type) else answer

    monkeypatch.setattr(session, "_outcomes", {})
    names = {}
    for cell in cells("exercises"):
        if (posed := re.match(r'check\("(P3\.(\d))"', cell.source)) and int(posed[2]) <= done:
            names[find(posed[1]).name] = as_lists(answers.ANSWERS[posed[1]]["correct"][0])
        with np.errstate(divide="ignore", invalid="ignore"):  # These answers divide first.
            exec(cell.source, names)
    printed = capsys.readouterr().out
    assert f"{done} of 9 solved" in printed
    assert ("is waiting" in printed) == (done < 8)
