"""xlsx, through openpyxl: `pandas.read_excel` turns errors and uncalculated formulas into gaps."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

import openpyxl
import pandas as pd
from openpyxl.utils import column_index_from_string

from .cells import Cell, tidy
from .grid import Grid
from .limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_shape
from .messages import Notes, TableError, listing, quote, rows
from .options import Options

SHEET_ROWS = 2**20  # all that Excel allows
MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):\1(\d+)"')
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, LookupError, SyntaxError, TypeError, ValueError)


def read_workbook(data: bytes, options: Options, notes: Notes) -> Grid:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
            table = _read_sheet(data, options, notes)
    except TableError:
        raise
    except DAMAGE as error:
        raise TableError(
            "This is a damaged workbook, or another kind of archive (.ods, .numbers, .zip). "
            "Save the table as .xlsx or CSV."
        ) from error
    width = max(map(len, table.values()), default=0)
    numbers = range(1, max(table, default=0) + 1)
    padded = [(table.get(row, []) + [""] * width)[:width] for row in numbers]
    cells = pd.DataFrame(padded, index=numbers, dtype=object)
    return Grid(cells, pd.Series(width, index=cells.index))


def _read_sheet(data: bytes, options: Options, notes: Notes) -> dict[int, list[Cell]]:
    unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
    if unpacked > MAX_UNPACKED_BYTES:
        raise TableError(
            f"The workbook unpacks to {unpacked / 1e6:,.0f} MB, and the limit is "
            f"{MAX_UNPACKED_BYTES // 10**6} MB. Save the sheet as CSV, or a part of it."
        )
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    sheet = _choose_sheet(book, options.sheet, notes)
    table: dict[int, list[Cell]] = {}
    formulas, width = set(), 0
    for cell in _filled(sheet):
        row = table.setdefault(cell.row, [])
        row += [""] * (cell.column - len(row))
        row[cell.column - 1] = _content(cell.value)
        if cell.data_type == "f":
            formulas.add((cell.row, cell.column))
            row[cell.column - 1] = cell.value if isinstance(cell.value, str) else "=ARRAY()"
        width = max(width, cell.column)
        check_shape(cell.row, width)
    if formulas:
        results = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        _fill_in(table, formulas, results[sheet.title], notes)
    _spread_merged(table, sheet, notes)
    return table


def _spread_merged(table: dict[int, list[Cell]], sheet: Any, notes: Notes) -> None:
    """A cell merged down a column is stored in its first row only, but belongs to them all."""
    with sheet._get_source() as xml:  # openpyxl lists merges only if it loads every cell at once
        merges = MERGED_DOWN.findall(xml.read())
    height, spread = max(table, default=0), set()
    for letters, first, last in merges:
        column = column_index_from_string(letters.decode())
        value = table.get(int(first), [])[column - 1 : column]
        for number in range(int(first) + 1, min(int(last), height) + 1) if value else ():
            if row := table.get(number):
                row += [""] * (column - len(row))
                row[column - 1] = value[0]
                spread.add(number)
    if spread:
        notes.add(f"Merged cells give their value to {rows(sorted(spread))}.")


def _fill_in(
    table: dict[int, list[Cell]], formulas: set[tuple[int, int]], results: Any, notes: Notes
) -> None:
    """Replace each formula by its stored result. One that has none stays, and is reported."""
    for cell in _filled(results):
        if (cell.row, cell.column) in formulas:
            table[cell.row][cell.column - 1] = _content(cell.value)
    if all(table[row][column - 1] == "0" for row, column in formulas):
        notes.warn(
            f"Every formula ({rows(sorted({row for row, _ in formulas}))}) has the result 0, as "
            "when a program writes a workbook. To calculate them, open it and save it again."
        )


def _filled(sheet: Any) -> Iterator[Any]:
    sheet.reset_dimensions()  # the declared size may be far too large, or too small
    formatted = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        formatted += len(row)
        if number > SHEET_ROWS or formatted > 4 * MAX_CELLS:
            raise TableError(
                f"Sheet {quote(sheet.title)} has too many empty, formatted cells. "
                "Copy the table alone to a new workbook."
            )
        # The type "str" without a value is a formula whose result is the empty text.
        yield from (cell for cell in row if cell.value is not None or cell.data_type == "str")


def _content(value: object) -> Cell:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else value
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else tidy(str(value))


def _choose_sheet(book: Any, wanted: str | int | None, notes: Notes) -> Any:
    sheets = book.worksheets
    if wanted is not None:
        for position, sheet in enumerate(sheets):
            if wanted in (sheet.title, position, position - len(sheets)):
                return sheet
        titles = listing((sheet.title for sheet in sheets), 20)
        raise TableError(f"There is no sheet {wanted!r}. The workbook has {titles}.")
    tables = [sheet for sheet in sheets if sheet.sheet_state == "visible" and _has_table(sheet)]
    if len(tables) > 1:
        raise TableError(
            f"The sheets {listing((sheet.title for sheet in tables), 20)} all hold tables. "
            f"Choose one, as in sheet={tables[0].title!r}."
        )
    chosen = (tables or sheets)[0]
    if others := [sheet.title for sheet in sheets if sheet is not chosen]:
        notes.add(f"Sheet {quote(chosen.title)} is read. Hidden or no table: {listing(others)}.")
    return chosen


def _has_table(sheet: Any) -> bool:
    """Whether two rows have two cells each."""
    wide, previous = set(), None
    for cell in _filled(sheet):
        if cell.row == previous:
            wide.add(cell.row)
        if len(wide) == 2:
            return True
        previous = cell.row
    return False
