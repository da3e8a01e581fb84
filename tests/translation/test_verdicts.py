"""In another language a check judges as in English, and says nothing in English."""

import re

import pytest

from seminar_lib import hint
from seminar_lib.checks.catalogue import taught_in
from seminar_lib.checks.engine import Formula, Outcome
from seminar_lib.checks.report import verdict_box
from seminar_lib.language import tr
from tests.checks.sheets import answers_of, each


@each()
@pytest.mark.slow
def test_every_verdict_and_hint_is_translated(exercise, translation, capsys):
    answers = answers_of(exercise).ANSWERS[exercise.id]
    for name, (answer, *_) in answers.items():
        verdict = exercise.judge(answer, seed=0)
        assert (verdict.outcome is Outcome.CORRECT) == (name == "correct")
        assert name in ("correct", "wrong", verdict.mistake)  # The English name stays the key.
        box = verdict_box(exercise.id, verdict)
        prose = re.sub(r"\([\w, ]+\)", "", box.message)  # Arguments keep their names.
        assert not translation.english_in(box.heading, prose)
    for _ in exercise.hints:
        hint(exercise.id)
    measured = tr(exercise.measured) if isinstance(exercise, Formula) else ""
    shown = capsys.readouterr().out, tr(exercise.title), taught_in(exercise), measured
    assert not translation.english_in(*shown)
