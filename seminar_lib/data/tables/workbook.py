"""xlsx, through openpyxl: `pandas.read_excel` turns errors and uncalculated formulas into gaps."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries

from seminar_lib.language import tr

from .cells import Cell, as_grid, tidy
from .limits import MAX_CELLS, MAX_UNPACKED_BYTES, check_shape
from .messages import TableError
from .reading import Reading

SHEET_ROWS = 2**20  # all that Excel allows
STRICT = b"purl.oclc.org/ooxml"
# openpyxl lists the merged cells only if it holds every cell in memory at once.
MERGED_DOWN = re.compile(rb'mergeCell ref="(([A-Z]+)\d+:\2\d+)"')
FORMULA = re.compile(rb"[<:]f[ >/]")
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, LookupError, SyntaxError, TypeError, ValueError)


class _Book(ExcelReader):
    def __init__(self, data: bytes, results: bool) -> None:
        super().__init__(io.BytesIO(data), read_only=True, data_only=results)
        self.read()

    def read_chartsheet(self, sheet: Any, rel: Any) -> None:
        """A chart holds no table, and openpyxl fails on an empty one."""


def read_workbook(data: bytes, reading: Reading) -> pd.DataFrame:
    try:
        _check_archive(zipfile.ZipFile(io.BytesIO(data)))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions
            return _read_sheet(data, reading)
    except TableError:
        raise
    except DAMAGE as error:
        words = tr("This is a damaged workbook, or another archive. Save the table as xlsx or CSV.")
        raise TableError(words) from error


def _check_archive(archive: zipfile.ZipFile) -> None:
    if (size := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        sizes = {"size": size / 1e6, "limit": MAX_UNPACKED_BYTES // 10**6}
        words = tr(
            "The workbook unpacks to {size:,.0f} MB, over {limit} MB. Save it as CSV.", **sizes
        )
        raise TableError(words)
    if STRICT in archive.read("_rels/.rels"):
        raise TableError(
            tr("This is Strict Open XML. Save it with the type 'Excel Workbook', or CSV.")
        )


def _read_sheet(data: bytes, reading: Reading) -> pd.DataFrame:
    book = _Book(data, results=True)
    sheet = _choose_sheet(book.wb.worksheets, reading)
    parts = {found.name: rel.target for found, rel in book.parser.find_sheets()}
    xml, grid = book.archive.read(parts[sheet.title]), as_grid(dict(_records(sheet)))
    if FORMULA.search(xml):  # One without a stored result stays in its cell, to be refused there.
        written = as_grid(dict(_records(_Book(data, results=False).wb[sheet.title])))
        results = grid.reindex_like(written).to_numpy()
        formulas = written.notna() & (written != results)
        if set(results[formulas]) == {"0"}:
            reading.warn(tr("Every formula has the result 0. To calculate them, save it in Excel."))
        cells = np.where(pd.isna(results), written, results)
        grid = pd.DataFrame(cells, index=written.index, dtype=object)
    spread = []
    for merged, _ in MERGED_DOWN.findall(xml):  # stored in the first row, but meant for them all
        column, first, _, last = range_boundaries(merged.decode())
        if first in grid.index and column - 1 in grid:
            grid.loc[first:last, column - 1] = grid.at[first, column - 1]
            spread += list(grid.loc[first + 1 : last].index)
    if spread:
        reading.note(
            tr("Merged cells give their value to {rows}."), grid.loc[sorted(set(spread)), 0]
        )
    grid = grid.reindex(range(1, max(grid.index, default=0) + 1))
    return pd.DataFrame(grid.to_numpy(na_value=""), index=grid.index, dtype=object)


def _records(sheet: Any) -> Iterator[tuple[int, list[Cell | None]]]:
    """The rows that hold anything, up to their last cell that does."""
    sheet.reset_dimensions()  # the declared size may be far too large, or too small
    formatted = width = 0
    for row, cells in enumerate(sheet.iter_rows(), 1):
        formatted += len(cells)
        if row > SHEET_ROWS or formatted > 4 * MAX_CELLS:
            raise TableError(tr("The sheet has too many empty, formatted cells. Save it as CSV."))
        record = list(map(_content, cells))
        while record and record[-1] is None:
            record.pop()
        if record:
            check_shape(row, width := max(width, len(record)))
            yield row, record


def _content(cell: Any) -> Cell | None:
    value = cell.value
    if value is None:
        return "" if cell.data_type == "str" else None  # a formula's result can be the empty text
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else value
    if cell.data_type == "f" and not isinstance(value, str):
        return "=ARRAY()"
    return str(value).upper() if isinstance(value, bool) else tidy(str(value))


def _choose_sheet(sheets: list[Any], reading: Reading) -> Any:
    for position, sheet in enumerate(sheets):
        if reading.sheet in (sheet.title, position, position - len(sheets)):
            return sheet
    tables = [sheet for sheet in sheets if _shows_table(sheet)] or sheets[:1]
    titles = [sheet.title for sheet in tables]
    if reading.sheet is not None or len(tables) > 1:
        words = tr("The sheets {titles} all hold tables. Choose one, as in {sheet}.")
        if reading.sheet is not None:
            words = tr("There is no sheet {name}. Choose one of {titles}, as in {sheet}.")
        raise reading.error(words, name=reading.sheet, titles=titles, sheet=titles[0])
    if others := [sheet.title for sheet in sheets if sheet not in tables]:
        words = tr("Sheet {name} is read. Hidden or no table: {others}.")
        reading.note(words, name=titles[0], others=others)
    return tables[0]


def _shows_table(sheet: Any) -> bool:
    """Whether it is visible, and two of its rows have two cells each."""
    wide = (row for row, cells in _records(sheet) if len(cells) - cells.count(None) > 1)
    return sheet.sheet_state == "visible" and len(list(islice(wide, 2))) == 2
