"""The report on sheet 11 works with any answers that pass their checks, and waits for them."""

import pytest

from seminar_lib.checks import session
from seminar_lib.checks.catalogue import exercises_of
from seminar_lib.checks.engine import Formula
from tests.checks.answers.lesson11 import ANSWERS
from tools.markers import exercise_text
from tools.notebooks import ROOT, parse

STEPS = [exercise for exercise in exercises_of(11) if isinstance(exercise, Formula)]
SOURCE = (ROOT / "sources/11_your_data/problems.md").read_text(encoding="utf-8")
CELLS = [cell.source for cell in parse(exercise_text(SOURCE, "")).cells if cell.cell_type == "code"]


@pytest.fixture
def report(monkeypatch, capsys):
    """What the report's cell prints, after these answers have been checked."""
    monkeypatch.setattr(session, "_outcomes", {})

    def run(answers):
        names = {}
        exec(CELLS[0], names)
        for step in STEPS:
            names[step.name] = answers.get(step.id, step.solution)
            session.check(step.id, names[step.name], seed=0)
        capsys.readouterr()
        exec(next(cell for cell in CELLS if "def report(" in cell), names)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.id)
def test_every_correct_answer_gives_the_same_report(report, step):
    expected = report({})
    assert "Calibration error" in expected
    for answer in ANSWERS[step.id]["correct"]:
        assert report({step.id: answer}) == expected


@pytest.mark.parametrize("answer", [lambda *_: ..., lambda *_: 1 / 0, lambda *_: [0.5]])
def test_the_report_waits_for_a_step_that_is_not_right(report, answer):
    assert report({"11.3": answer}) == "This cell is waiting for a correct answer to: 11.3.\n"
