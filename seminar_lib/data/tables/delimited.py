"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from bs4 import UnicodeDammit

from .cells import is_number, tidy
from .grid import Grid
from .limits import MAX_COLUMNS, check_shape
from .messages import Notes, TableError
from .options import Options

SEPARATORS = "\t;,| "  # the earlier wins a tie
SAMPLE_LINES = 200
CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
# The start of a document. Any other tag may be part of a column's name.
MARKUP = re.compile(
    r"\s*(?:<[?!]|<(?:html|head|body|meta|style|div|table)\b|[\[{]\s*[\[{]|\{\s*\"|%PDF|\{\\rtf)",
    re.IGNORECASE,
)
DECLARATION = re.compile(r'"?sep=([,;\t |:])"?[,;\t ]*$', re.IGNORECASE)
UNSPLIT = re.compile(r"[;,|]|\d \d")


def read_delimited(data: bytes, options: Options, notes: Notes) -> Grid:
    lines = _lines(_decode(data, options.encoding, notes))
    separator = options.separator
    if declared := DECLARATION.match(lines[0]):
        separator, lines[0] = separator or declared[1], ""
    for row in options.skip:
        if 0 < row <= len(lines) and lines[row - 1].count('"') % 2:
            lines[row - 1] = lines[row - 1].replace('"', "")  # lest it swallow the next rows
    separator = separator or _find_separator(lines)
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    lengths = _measure(lines, separator, options, notes)
    cells = pd.read_csv(
        io.BytesIO("\n".join([*lines, ""]).encode()),
        sep=separator,
        names=range(max(lengths.max(), 1)),
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    ).set_axis(lengths.index)
    tidied = {position: _tidied(cells.pop(position)) for position in cells.columns}
    return Grid(pd.DataFrame(tidied, index=lengths.index, dtype=object), lengths, separator)


def _tidied(column: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(column.to_numpy())
    return np.array([tidy(cell) for cell in distinct], dtype=object)[codes]


def _decode(data: bytes, encoding: str | None, notes: Notes) -> str:
    if encoding is not None:
        try:
            return data.decode(encoding).removeprefix("\ufeff")
        except (LookupError, UnicodeError) as error:
            raise TableError(
                f"Cannot read the file with encoding={encoding!r} ({error}). "
                "Try encoding='utf-8', encoding='cp1251' or encoding='utf-16'."
            ) from None
    # A fixed order, because statistical detectors go wrong on a few Cyrillic words.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1251"])
    if not (decoded.original_encoding or "utf").startswith("utf"):
        notes.add(
            f"The text is read as {decoded.original_encoding}. If its letters look wrong, "
            "name the encoding, as in encoding='cp1252'."
        )
    return decoded.unicode_markup or ""


def _lines(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")  # the end mark of DOS
    controls = CONTROL.finditer(text)
    first = next(controls, None)
    if MARKUP.match(text) or len(list(islice(controls, 5))) == 5:
        raise TableError(
            "This is not a CSV, TSV or xlsx table. Save it as one of those. If it is UTF-16 "
            "text without a byte-order mark, pass encoding='utf-16-le' or encoding='utf-16-be'."
        )
    if first:
        row = text.count("\n", 0, first.start()) + 1
        raise TableError(f"Row {row} holds the invisible character {first[0]!r}. Delete it.")
    # Excel can append a million rows of bare separators.
    end = text.find("\n", len(text.rstrip(SEPARATORS + "\n")))
    text = text if end < 0 else text[:end]
    check_shape(text.count("\n") + 1, 1)
    return text.split("\n")


def _records(lines: Iterable[str], separator: str) -> Any:
    return csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)


def _find_separator(lines: list[str]) -> str:
    """Of those that cut most rows alike, the one that leaves the fewest others inside cells."""
    written = [line for line in lines if line.strip(SEPARATORS) and not line.startswith("#")]
    if not written:
        raise TableError("The file is empty.")
    sample = [line[: 30 * MAX_COLUMNS] for line in written[:SAMPLE_LINES]]
    scores = {}
    for separator in SEPARATORS:
        records = [next(_records([line.strip(" ")], separator)) for line in sample]
        split = [record for record in records if len(record) > 1]
        if not split:
            continue
        alike = max(Counter(map(len, split)).values()) / len(records)
        cells = [cell for record in split[-20:] for cell in record[:100]]
        clean = sum(map(_is_one_cell, cells)) / len(cells)
        scores[separator] = (min(alike, 0.5), len(split) > len(records) / 2, clean)
    if not scores:
        raise TableError(
            "Each row is a single cell, but a table needs a feature and a label. If the rows are "
            "wrapped in quotes, split them with the spreadsheet's Text to Columns and save again. "
            "If another sign separates the columns, name it, as in separator=':'."
        )
    return max(scores, key=lambda separator: scores[separator])


def _is_one_cell(cell: str) -> bool:
    """Tabs are sought before tidying, which would take them for stray spaces."""
    return "\t" not in cell and (is_number(tidy(cell)) or not UNSPLIT.search(tidy(cell)))


def _measure(lines: list[str], separator: str, options: Options, notes: Notes) -> pd.Series:
    """Each record's length, by its first line. pandas reports neither, and pads short rows."""
    reader = _records([*lines, ""], separator)
    lengths: dict[int, int] = {}
    row, widest = 1, 0
    try:
        for record in reader:
            if row > len(lines):
                break
            if reader.line_num > len(lines):
                raise csv.Error
            if reader.line_num > row and _swallows_rows(record, separator):
                notes.warn(
                    f"Row {row} has a quoted cell that runs on to line {reader.line_num}. "
                    "If those lines are rows of their own, delete the quotation marks."
                )
            if len(record) > widest:
                widest = len(record)
                check_shape(len(lines), widest)
            lengths[row], row = len(record), reader.line_num + 1
    except csv.Error:
        raise TableError(
            f"Row {row} opens a quotation mark that it does not close, or holds a cell of more "
            f"than {csv.field_size_limit():,} characters. Correct it, or pass "
            f"{options.adding('skip', row)}."
        ) from None
    return pd.Series(lengths)


def _swallows_rows(record: list[str], separator: str) -> bool:
    """Whether a cell of several lines has a whole row's worth of separators in it."""
    spans = (cell for cell in record if "\n" in cell)
    return any(cell.count(separator) >= len(record) - 1 for cell in spans)
