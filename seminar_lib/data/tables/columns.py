"""Whether a column holds numbers or text, and which of its cells are gaps or slips."""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from seminar_lib.language import tr, tr_later

from .cells import BROKEN, GAPS, is_gap, is_number
from .messages import TableError, sentences
from .numerals import proven_mark, to_floats
from .reading import Reading

MOST_SLIPS = 3  # with more kinds of text among its numbers, a column holds codes
MAY_BE_GAP = tr_later(
    "Column {column}, {rows}: if {cells} marks a gap, pass {missing}; if not, {keep}."
)


class Columns:
    """The cells that are not dropped, and what their columns have in common."""

    def __init__(self, cells: pd.DataFrame, reading: Reading) -> None:
        self.names, self.reading = list(cells), reading
        lists = {name: getattr(reading, name) for name in ("drop", "keep", "categorical")}
        for keyword, given in lists.items():
            if lost := [column for column in given if not self.find(column)]:
                words = tr("There is no column {lost}. The columns, counted from 0, are {names}.")
                raise TableError(reading.fill(words, lost=lost, names=self.names)[0], wrong=keyword)
        drop, self.keep, self.categorical = (list(map(self.find, c)) for c in lists.values())
        if drop:
            reading.note(tr("Left out as asked: {names}."), names=drop)
        self.cells = cells = cells.drop(columns=drop)
        if cells.shape[1] < 2:
            raise TableError(
                tr("A table needs a feature and a label, but has fewer than two columns.")
            )
        self.label = cells.columns[-1] if reading.label is None else self.find(reading.label)
        self.has_numbers = any(map(is_number, cells.head(200).to_numpy().flat))
        self.marks = {mark for name in cells if (mark := proven_mark(cells[name].tolist()))}
        # The mark on which the columns agree. Beside commas or spaces, the point is the custom.
        likely = self.marks or ({"."} if reading.split_at in (",", " ") else set())
        self.usual_mark = min(likely) if len(likely) == 1 else None

    def find(self, column: str | int) -> str:
        """The name of a column given by name, in any letter case, or by position; else ""."""
        if isinstance(column, Integral):
            return self.names[column] if -len(self.names) <= column < len(self.names) else ""
        wanted = " ".join(str(column).split())
        alike = [name for name in self.names if name.casefold() == wanted.casefold()]
        alike = alike or [name for n, name in enumerate(self.names, 1) if wanted == f"column {n}"]
        return wanted if wanted in alike else alike[0] if len(alike) == 1 else ""

    def values(self, name: str) -> pd.Series:
        """The cells that are not gaps, by row: all floats, or all text."""
        cells, reading = self.cells[name], self.reading
        cells = cells[~cells.isin(["", *reading.missing])]
        numbers, others = split(cells, is_number)
        words = split(others, is_gap)[1]
        if len(broken := split(words, BROKEN.fullmatch)[0]):
            said = tr("Column {column}, {rows}: {cell} is an error. Correct it, or pass {missing}.")
            if any(cell.startswith("=") for cell in broken):
                said = tr("Column {column}, {rows}: {cell} has no stored result. Save it in Excel.")
            raise reading.error(said, broken)
        if words.empty and name not in self.categorical:
            return to_floats(numbers, self.marks, self.usual_mark, reading)
        slips = words.nunique() <= MOST_SLIPS and mostly_numbers(numbers, words)
        if slips and name not in self.categorical:
            said = tr(
                "Column {column} holds numbers, but not in {rows}: {cells}. Correct any slip."
            )
            gap = tr("For marks of a gap, pass {missing}.")
            fixes = [gap, tr("For categories, pass {categorical}.")]
            # The likelier comes first: 1, 2 and 3+ are categories.
            graded = numbers.nunique() < 10 and len(words) > 2 and words.str.contains(r"\w").all()
            raise reading.error(sentences(said, *(reversed(fixes) if graded else fixes)), words)
        cells = cells[~cells.isin(["?"] if name in self.keep else GAPS)]
        return pd.Series(list(map(str, cells)), index=cells.index, dtype=object, name=name)

    def report_gaps(self, values: pd.Series) -> None:
        gaps = self.cells[values.name].drop(index=values.index)
        urgent = values.name == self.label
        unlabelled = tr("Rows without a label are left out.") if urgent else ""
        words = sentences(unlabelled, tr("Column {column} has no value in {rows}."))
        marks = [mark for mark in gaps.unique() if mark not in ("", "?", *self.reading.missing)]
        if marks and values.dtype != float:
            words = sentences(words, tr("If {mark} is a value, pass {keep}."))
            # Among EU and AS, NA may well be North America.
            urgent |= "NA" in marks and values.str.fullmatch("[A-Z]{2}").all()
        if len(gaps):
            (self.reading.warn if urgent else self.reading.note)(words, gaps, mark=marks[:1])


def split(cells: pd.Series, test: Callable[[Any], object]) -> tuple[pd.Series, pd.Series]:
    """The cells that pass a test, and the others. Each distinct cell is tested once."""
    codes, distinct = pd.factorize(cells)
    passes = np.array([bool(test(cell)) for cell in distinct.tolist()], dtype=bool)[codes]
    return cells[passes], cells[~passes]


def mostly_numbers(numbers: pd.Series, words: pd.Series) -> bool:
    return len(numbers) >= len(words) or numbers.nunique() >= words.nunique()
