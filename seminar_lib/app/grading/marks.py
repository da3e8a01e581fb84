"""Writes marks.csv: a row for each notebook, and a column for each exercise."""

import csv
from io import StringIO
from itertools import count
from pathlib import Path

from seminar_lib.checks.catalogue import exercises_of, sheets
from seminar_lib.checks.engine import Exercise

from .result import Result


def exercises_set(results: list[Result]) -> list[Exercise]:
    """Those that any of the notebooks has, in the order of the course."""
    present = {each.id for result in results for each in result.exercises}
    return [each for sheet in sheets() for each in exercises_of(sheet) if each.id in present]


def write_marks(results: list[Result], path: Path) -> Path | None:
    """Returns where a different file of that name was moved to: it may hold a lecturer's edits."""
    table = StringIO()
    writer = csv.DictWriter(table, ["file", *(e.id for e in exercises_set(results)), "total"])
    writer.writeheader()
    writer.writerows({"file": _as_text(r.file), **r.points(), "total": r.total()} for r in results)
    content = table.getvalue().encode("utf-8-sig", "backslashreplace")  # Excel needs the mark.
    kept = None
    if path.exists() and path.read_bytes() != content:
        names = (path.with_stem(f"{path.stem}-earlier-{number}") for number in count(1))
        kept = path.rename(next(name for name in names if not name.exists()))
    path.write_bytes(content)
    return kept


def _as_text(file: str) -> str:
    """A spreadsheet takes "=name" for a formula. "./=name" is text, and is still the path."""
    return file if file[0].isalnum() else f"./{file}"
