"""Finds the table in the grid: not the title, the empty rows, the totals or the margin notes."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .cells import is_number
from .grid import Grid
from .header import SAMPLE_ROWS, is_plainly_header, name_columns, starts_with_header
from .messages import Notes, TableError, listing, quote, rows
from .options import Options

TITLE_ROWS = 30
TOTAL = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|mean|average|median|(?:общий )?итого?|всего|сумма|среднее)"
    r"(?:\W.*)?",
    re.IGNORECASE,
)


@dataclass
class Body:
    cells: pd.DataFrame  # the rows of data, under distinct column names
    unnamed: set[str]  # the columns whose names we made up
    separator: str | None


def find_body(grid: Grid, options: Options, notes: Notes) -> Body:
    cells = _written_rows(grid, options, notes)
    width = _width(cells, grid)
    start = _first_row(cells, grid, width, options)
    above, cells = cells.loc[: start - 1], cells.loc[start:]
    if options.header == "auto":
        has_header = starts_with_header(cells.iloc[:, :width], options)
    else:
        has_header = options.header is not None
    _report_title(above, start, has_header, options, notes)
    cells = _without_remarks(cells, grid.lengths[cells.index].to_numpy() < width, notes)
    _refuse_ragged(cells, grid, width, options)
    used = np.flatnonzero((cells != "").any())
    cells = cells.iloc[:, used[0] : used[-1] + 1]
    if has_header:
        header, cells = cells.iloc[0].tolist(), cells.iloc[1:]
        again = (cells == header).all(axis=1)
        if again.any():
            notes.warn(f"The header is repeated in {rows(cells.index[again])}: left out.")
        cells = cells[~again]
    else:
        header = [""] * cells.shape[1]
        notes.add(f"There is no header: row {start} is data. If not, pass header={start}.")
    if cells.empty:
        raise TableError(f"There are no rows of data under the header in row {start}.")
    names = name_columns(header, notes)
    unnamed = {name for name, cell in zip(names, header, strict=True) if cell == ""}
    cells = cells.set_axis(names, axis=1)
    if has_header:
        cells = _without_margin(cells, unnamed, notes)
    return Body(cells, unnamed, grid.separator)


def _written_rows(grid: Grid, options: Options, notes: Notes) -> pd.DataFrame:
    written = (grid.cells != "").any(axis=1)
    cells = grid.cells[written]
    if len(empty := written.index[~written]):
        notes.add(f"Left out as empty: {rows(empty)}.")
    if skipped := cells.index.intersection(options.skip).tolist():
        notes.add(f"Left out as asked: {rows(skipped)}.")
    cells = cells.drop(index=skipped)
    if cells.empty:
        raise TableError("The file is empty.")
    return cells


def _width(cells: pd.DataFrame, grid: Grid) -> int:
    """The last column that rows of the usual length fill."""
    several = cells.index[(cells != "").sum(axis=1) > 1]
    if several.empty:
        raise TableError(
            "Each row is a single cell, but a table needs a feature and a label. Check the "
            "separator argument, or split the cells with the spreadsheet's Text to Columns."
        )
    lengths = grid.lengths[several]
    usual = cells.loc[several[lengths == lengths.mode().max()]]
    return int(np.flatnonzero((usual != "").any())[-1]) + 1


def _first_row(cells: pd.DataFrame, grid: Grid, width: int, options: Options) -> int:
    """The header that was asked for, or the first row that is about as full as the rest."""
    if options.header not in ("auto", None):
        if options.header not in cells.index:
            raise TableError(f"header={options.header} points to an empty or skipped row.")
        return int(options.header)
    filled = (cells != "").sum(axis=1)
    full = filled > 1
    if options.header == "auto":
        # Lines such as "Author:, Ann" are nearly as full as the rows of a narrow table.
        fullest = filled.iloc[:TITLE_ROWS].idxmax()
        below = cells.loc[fullest:].iloc[:SAMPLE_ROWS]
        if filled[fullest] == width and is_plainly_header(below):
            return int(fullest)
        usual = filled[full].iloc[:SAMPLE_ROWS].median()
        full &= (filled > usual / 2) & (grid.lengths[cells.index] >= width)
    return int(full.idxmax())


def _report_title(
    above: pd.DataFrame, start: int, has_header: bool, options: Options, notes: Notes
) -> None:
    if above.empty:
        return
    written = [[cell for cell in row if cell != ""] for row in above.to_numpy()]
    last, row = written[-1], int(above.index[-1])
    if not has_header and len(last) > 1 and not str(last[0]).startswith("# "):
        raise TableError(
            f"Row {row} ({listing(last)}) has fewer cells than the rows below it. If it is the "
            "header, give every column a name, and check that decimal commas have not split the "
            f"numbers. If it is a title, pass {options.adding('skip', row)}; if data, header=None."
        )
    wide = options.header == "auto" and any(len(row) > 2 for row in written)
    doubtful = not has_header or wide or any(is_number(row[0]) for row in written)
    (notes.warn if doubtful else notes.add)(
        f"The table starts in row {start}. Left out as a title: {rows(above.index)} "
        f"({quote(written[0][0])})."
    )


def _without_remarks(cells: pd.DataFrame, short: np.ndarray, notes: Notes) -> pd.DataFrame:
    """Without comment lines, and without the totals and footnotes at the end."""
    filled = cells != ""
    count = filled.sum(axis=1).to_numpy()
    position = filled.to_numpy().argmax(axis=1)
    opening = cells.to_numpy()[np.arange(len(cells)), position]
    remark = ((count == 1) | short) & np.array([str(cell).startswith("#") for cell in opening])
    for i in range(len(cells) - 1, max(len(cells) - SAMPLE_ROWS, 0), -1):
        footnote = (count[i] == 1 or short[i]) and not is_number(opening[i])
        if not footnote and not TOTAL.fullmatch(str(opening[i])):
            break
        if (cells.iloc[:, position[i]] == opening[i]).sum() > 1:
            break  # a category like any other
        remark[i] = True
    remark[0] = False
    if remark.any():
        notes.warn(
            f"Left out as totals or comments: {rows(cells.index[remark])} "
            f"({listing(opening[remark], 3)})."
        )
    return cells[~remark]


def _refuse_ragged(cells: pd.DataFrame, grid: Grid, width: int, options: Options) -> None:
    """In a row that is too short or too long, there is no telling which cells have moved."""
    lengths = grid.lengths[cells.index]
    ragged = cells.index[(lengths < width) | (cells.iloc[:, width:] != "").any(axis=1)].tolist()
    if ragged:
        remedy = options.adding("skip", *ragged) if len(ragged) <= 20 else "another separator"
        raise TableError(
            f"Most rows have {width} cells, but not {rows(ragged)}: row {ragged[0]} has "
            f"{lengths[ragged[0]]}. Look there for a {grid.separator!r} too many or too few, "
            f"and correct it, or pass {remedy}."
        )


def _without_margin(cells: pd.DataFrame, unnamed: set[str], notes: Notes) -> pd.DataFrame:
    """Without nameless, mostly empty columns to the right, which would pass for the label."""
    while cells.shape[1] > 2 and (name := cells.columns[-1]) in unnamed:
        written = cells.index[cells[name] != ""]
        if 2 * len(written) >= len(cells):
            break
        if len(written):
            notes.warn(f"Left out: the cells to the right of the table in {rows(written)}.")
        cells = cells.drop(columns=name)
    return cells
