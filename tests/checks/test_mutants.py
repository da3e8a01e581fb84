"""A small change to a worked solution must fail its check, unless it changes nothing.

A sheet's module in `answers/` accounts for the rest: SURVIVORS = {id: {change: why it is right}}.
"""

import pytest

from seminar_lib.checks.engine import Formula
from tests.checks.sheets import answers_of, each
from tools.mutants import survivors


@pytest.mark.slow
@each(Formula)
def test_every_surviving_mutant_is_accounted_for(exercise):
    accounted = getattr(answers_of(exercise), "SURVIVORS", {}).get(exercise.id, {})
    found, tried = survivors(exercise)
    assert found == set(accounted)
    assert all(accounted.values()) and tried > len(found)
