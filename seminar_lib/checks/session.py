"""The three functions that students call, and what they remember until the kernel restarts."""

import os
from collections import Counter
from typing import Any

from IPython.display import display

from .catalogue import exercises_of, find
from .engine import Outcome, Verdict
from .report import BLUE, GREEN, LOOKS, Box

_outcomes: dict[str, Outcome] = {}
_hints_given: Counter[str] = Counter()


def check(exercise: str, answer: Any, *, strict: bool = False) -> Verdict:
    """Show what is right or wrong with an answer to an exercise such as "1.2".

    With `strict`, as in the solution notebooks, anything but a correct answer raises. So it does
    under nbgrader, which gives a cell's points unless it raises.
    """
    verdict = find(exercise).judge(answer)
    _outcomes[exercise] = verdict.outcome
    mark, words, colour = LOOKS[verdict.outcome]
    if verdict.mistake:
        words += f" ({verdict.mistake})"
    box = Box(f"{mark} Exercise {exercise}: {words}.", verdict.message, verdict.details, colour)
    if (strict or "NBGRADER_EXECUTION" in os.environ) and not verdict:
        raise AssertionError(box)
    display(box)
    return verdict


def hint(exercise: str) -> None:
    """Show the hints given so far, and one more."""
    hints = find(exercise).hints
    count = _hints_given[exercise] = min(_hints_given[exercise] + 1, len(hints))
    for number, text in enumerate(hints[:count], start=1):
        more = " Run this again for the next hint." if number == count < len(hints) else ""
        display(Box(f"Hint {number} of {len(hints)}.", text + more, {}, BLUE))


def progress(lesson: int) -> None:
    """Show how the latest check of each of a lesson's exercises ended."""
    exercises = exercises_of(lesson)
    outcomes = [_outcomes.get(each.id, Outcome.NOT_ATTEMPTED) for each in exercises]
    table = {
        f"{LOOKS[outcome][0]} {each.id} {each.title}": LOOKS[outcome][1]
        for each, outcome in zip(exercises, outcomes, strict=True)
    }
    solved = outcomes.count(Outcome.CORRECT)
    heading = f"Lesson {lesson}: {solved} of {len(exercises)} solved."
    display(Box(heading, "", table, GREEN if solved == len(exercises) else BLUE))
