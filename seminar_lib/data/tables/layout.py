"""Finds the table in the grid: not the title, the empty rows, the totals or the margin notes."""

import re
from typing import Any

import numpy as np
import pandas as pd

from seminar_lib.language import tr

from .cells import is_number
from .header import SAMPLE_ROWS, is_plainly_header, name_columns, starts_with_header
from .messages import TableError, sentences
from .reading import Reading

TITLE_ROWS = 30
MOST_SKIPPED = 100  # in a remedy
TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|mean|average|median|(?:общий )?итого?|всего|сумма|среднее)"
    r"(?:\W.*)?",
    re.IGNORECASE,
)


def find_body(grid: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The rows of data, under distinct column names."""
    cells = pd.DataFrame(grid.to_numpy(na_value=""), index=grid.index, dtype=object)
    counts, skipped = (cells != "").sum(axis=1), cells.index.isin(reading.skip)
    if len(empty := counts[(counts == 0) & (counts.cummax() > 0)]):
        reading.note(tr("Left out as empty: {rows}."), empty)
    if len(asked := counts[skipped & (counts > 0)]):
        reading.note(tr("Left out as asked: {rows}."), asked)
    counts = counts[~skipped & (counts > 0)]
    if counts.empty:
        raise TableError(tr("The file is empty."))
    cells, lengths = cells.loc[counts.index], grid.count(axis=1)[counts.index]
    if (counts == 1).all():
        words = tr("Each row is a single cell, but a table needs a feature and a label.")
        if re.search("[,;|]", str(cells.iloc[-1, 0])) and not reading.separator:
            fix = tr("Split the cells with the spreadsheet's Text to Columns, and save again.")
            words = sentences(words, fix)
        raise _not_split(words, cells, reading)
    # The table ends at the last column that rows of the usual length fill.
    usual = (counts > 1) & (lengths == lengths[counts > 1].mode().max())
    width = int(np.flatnonzero((cells[usual] != "").any())[-1]) + 1
    start, has_header = _first_row(cells, counts, lengths, width, reading), bool(reading.header)
    if reading.header == "auto":
        has_header = starts_with_header(cells.loc[start:].iloc[:, :width], reading)
    _report_title(cells.loc[: start - 1], start, has_header, reading)
    cells = _without_remarks(cells.loc[start:], (counts == 1) | (lengths < width), reading)
    _refuse_ragged(cells, lengths[cells.index], width, reading)
    used = np.flatnonzero((cells != "").any())
    cells = cells.iloc[:, used[0] : used[-1] + 1]
    if has_header:
        return _under_header(cells.iloc[1:], cells.iloc[0], reading)
    words = tr("There is no header: row {row} is data. If not, pass {header}.")
    reading.note(words, row=start, header=start)
    return cells.set_axis(name_columns([""] * cells.shape[1], reading), axis=1)


def _not_split(words: str, cells: pd.DataFrame, reading: Reading) -> TableError:
    """With a remedy, if the separator was named, or is the colon, which is never sought."""
    colons = {"".join(map(str, row)).count(":") for row in cells.tail(20).to_numpy()}
    if reading.separator or (reading.split_at and 0 not in colons):
        words = sentences(words, tr("If another sign divides the columns, pass {separator}."))
    return reading.error(words, separator=None if reading.separator else ":")


def _first_row(cells: pd.DataFrame, counts: Any, lengths: Any, width: int, reading: Reading) -> int:
    """The header that was asked for, or the first row that is about as full as the rest."""
    if reading.header not in ("auto", None):
        if reading.header in cells.index:
            return int(reading.header)
        words = tr(
            "The header must be a row with cells, counted from 1. To find it, pass {header}."
        )
        raise reading.error(words, header="auto")
    full = counts > 1
    if reading.header == "auto":
        # Lines such as "Author:, Ann" are nearly as full as the rows of a narrow table.
        fullest = counts.iloc[:TITLE_ROWS].idxmax()
        if counts[fullest] == width and is_plainly_header(cells.loc[fullest:].iloc[:SAMPLE_ROWS]):
            return int(fullest)
        usual = counts[full].iloc[:SAMPLE_ROWS].median()
        full &= (counts > usual / 2) & (lengths >= width)
    return int(full.idxmax())


def _report_title(above: pd.DataFrame, start: int, has_header: bool, reading: Reading) -> None:
    if above.empty:
        return
    written = [[cell for cell in row if cell != ""] for row in above.to_numpy()]
    last, titles = written[-1], pd.Series([row[0] for row in written], index=above.index)
    if not has_header and len(last) > 1 and not str(last[0]).startswith("# "):
        words = tr(
            "Row {row} ({last}) has fewer cells than the rows below. If it is the header, name "
            "every column, and check that decimal commas split no numbers. If a title, pass {skip}."
        )
        raise reading.error(words, titles, row=above.index[-1], last=last)
    wide = reading.header == "auto" and any(len(row) > 2 for row in written)
    say = reading.warn if not has_header or wide or any(map(is_number, titles)) else reading.note
    words = tr("The table starts in row {row}. Left out as a title: {rows} ({cell}).")
    say(words, titles, row=start)


def _without_remarks(cells: pd.DataFrame, partial: pd.Series, reading: Reading) -> pd.DataFrame:
    """Without comment lines, and without the totals and footnotes at the end."""
    partial, position = partial[cells.index].to_numpy(), (cells != "").to_numpy().argmax(axis=1)
    opening = cells.to_numpy()[np.arange(len(cells)), position]
    remark = partial & np.array([str(cell).startswith("#") for cell in opening])
    for i in range(len(cells) - 1, max(len(cells) - SAMPLE_ROWS, 0), -1):
        footnote = partial[i] and not is_number(opening[i])
        if not footnote and not TOTAL.fullmatch(str(opening[i])):
            break
        if (cells.iloc[:, position[i]] == opening[i]).sum() > 1:
            break  # a category like any other
        remark[i] = True
    remark[0] = False
    if remark.any():
        remarks = pd.Series(opening, index=cells.index)[remark]
        reading.warn(tr("Left out as totals or comments: {rows} ({cells})."), remarks)
    return cells[~remark]


def _refuse_ragged(cells: pd.DataFrame, lengths: pd.Series, width: int, reading: Reading) -> None:
    """In a row that is too short or too long, there is no telling which cells have moved."""
    ragged = lengths[(lengths < width) | (cells.iloc[:, width:] != "").any(axis=1)]
    words = tr(
        "Most rows have {width} cells, but not {rows}. Look there for a stray or lost {sign}."
    )
    if len(ragged) > max(2, len(cells) / 4):
        words = tr("This is text, or a damaged table: many rows, from row {row}, differ in length.")
        raise _not_split(words.format(row=ragged.index[0]), cells, reading)
    if len(ragged) <= MOST_SKIPPED and reading.header not in ragged.index:
        words = sentences(words, tr("To leave such rows out, pass {skip}."))
    if len(ragged):
        raise reading.error(words, ragged, width=width, sign=reading.split_at)


def _under_header(cells: pd.DataFrame, header: pd.Series, reading: Reading) -> pd.DataFrame:
    if (again := (cells == header).all(axis=1)).any():
        reading.warn(tr("The header is repeated in {rows}: left out."), again[again])
    if (cells := cells[~again]).empty:
        raise TableError(
            tr("There are no rows of data under the header in row {row}.", row=header.name)
        )
    # Nameless, mostly empty columns on the right are a margin, and would pass for the label.
    width = max([1, *np.flatnonzero((header != "") | ((cells != "").mean() >= 0.5))]) + 1
    if (margin := (cells.iloc[:, width:] != "").any(axis=1)).any():
        reading.warn(tr("Left out: the cells to the right of the table in {rows}."), margin[margin])
    return cells.iloc[:, :width].set_axis(name_columns(list(header)[:width], reading), axis=1)
