"""Writes the pages: one for the class, one of written work, and one for each student."""

import os
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from seminar_lib.checks.catalogue import taught_in
from seminar_lib.checks.engine import Exercise, Outcome
from seminar_lib.checks.report import LOOKS, aligned, marked_up
from seminar_lib.language import get_language, tr

from .marks import exercises_set
from .result import Result

# A picture of any other kind could hold a script.
PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")


@dataclass(frozen=True)
class CommonMistake:
    """`count` of the `total` notebooks that have the exercise made this mistake in it."""

    exercise: Exercise
    name: str
    why: str
    count: int
    total: int


def common_mistakes(results: list[Result]) -> list[CommonMistake]:
    """The commonest first."""
    found = []
    for exercise in exercises_set(results):
        verdicts = [r.verdicts[exercise.id] for r in results if exercise.id in r.verdicts]
        reasons = {verdict.mistake: verdict.message for verdict in verdicts}
        for name, count in Counter(v.mistake for v in verdicts if v.mistake).items():
            found.append(CommonMistake(exercise, name, reasons[name], count, len(verdicts)))
    return sorted(found, key=lambda mistake: -mistake.count)


def write_pages(results: list[Result], others: list[str], seed: int, output: Path) -> None:
    """`others` are the files that were not notebooks."""
    pages = Environment(loader=PackageLoader(__package__), autoescape=True)
    pages.undefined, pages.trim_blocks, pages.lstrip_blocks = StrictUndefined, True, True
    pages.globals.update(seed=seed, LOOKS=LOOKS, PICTURES=PICTURES, taught_in=taught_in)
    pages.globals.update(tr=tr, language=get_language())
    pages.filters.update(aligned=aligned, marked_up=marked_up)
    pages.filters["link"] = lambda name: quote(os.fsencode(name))

    def write(name: str, template: str, **values: Any) -> None:
        (output / name).parent.mkdir(parents=True, exist_ok=True)
        text = pages.get_template(template).render(values)
        (output / name).write_text(text, encoding="utf-8", errors="backslashreplace")

    exercises = exercises_set(results)
    outcomes = {
        e.id: Counter(r.verdicts[e.id].outcome for r in results if e.id in r.verdicts)
        for e in exercises
    }
    written = [e for e in exercises if e.written or any(e.id in r.writing for r in results)]
    order = [Outcome.CORRECT, Outcome.MISTAKE, Outcome.MISMATCH, Outcome.NOT_ATTEMPTED]
    overview = {"exercises": exercises, "outcomes": outcomes, "order": order, "others": others}
    mistakes = common_mistakes(results)
    write("class.html", "class.html", results=results, mistakes=mistakes, **overview)
    write("writing.html", "writing.html", results=results, exercises=written)
    for result in results:
        write(f"feedback/{result.file}.html", "student.html", result=result)
