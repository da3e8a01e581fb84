"""CSV and its relatives, through `csv`: pandas pads a short row and loses the lines' numbers."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any

import chardet
import pandas as pd

from seminar_lib.language import tr, tr_later

from .cells import as_grid, is_number, tidy
from .limits import MAX_BYTES, MAX_COLUMNS, check_shape
from .messages import TableError, sentences
from .reading import Reading

UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# Each with what to try next. Not KOI8-R: its small letters are the capitals of Windows-1251.
LEGACY = {"cp1251": "cp1252", "cp1252": "cp1251"}
detect = partial(
    chardet.detect, include_encodings=[*UNICODE, *LEGACY], max_bytes=MAX_BYTES, compat_names=False
)
SEPARATORS = "\t;,| "  # the earlier wins a tie
SAMPLE_LINES = 200
END_MARK = "\x1a"  # of a file from DOS
CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
# The start of a document. Any other tag may be part of a column's name.
MARKUP = re.compile(
    r"\s*(?:<[?!]|<(?:html|head|body|meta|style|div|table)\b|[\[{]\s*[\[{]|\{\s*\"|%PDF|\{\\rtf)",
    re.IGNORECASE,
)
ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))""", re.IGNORECASE)
QUOTED = re.compile(r"(?<![^,\s])'((?:[^'\\]|\\.)*)'")
DECLARATION = re.compile(r'"?sep=([,;\t |:])"?[,;\t ]*$', re.IGNORECASE)
FOREIGN_WORD = re.compile(r"[A-Za-z]{0,20}+[^\0-\x7f]\w*")
UNSPLIT = re.compile(r"[;,|]|\d \d")
NOT_A_TABLE = tr_later(
    "This is not a CSV, TSV or xlsx table. If it holds one, save it as one of those."
)


def read_delimited(data: bytes, reading: Reading) -> pd.DataFrame:
    lines = _lines(_decode(data, reading))
    separator = reading.separator
    if declared := DECLARATION.match(lines[0]):
        separator, lines[0] = separator or declared[1], ""
    opening = next((line for line in lines if line.strip()[:1] not in "%"), "")
    if opening.lower().split()[:1] == ["@relation"] and reading.header is not None:
        separator, lines = separator or ",", _from_arff(lines)
    for row in reading.skip:
        if 0 < row <= len(lines) and lines[row - 1].count('"') % 2:
            lines[row - 1] = lines[row - 1].replace('"', "")  # lest it swallow the next rows
    separator = reading.split_at = separator or _find_separator(lines)
    if separator == " ":
        lines = [line.replace("\t", " ").strip() for line in lines]
    records = _split(lines, separator, reading)
    written = [row for row, cells in records.items() if any(cells) and row not in reading.skip]
    # Beside commas, rows that are one cell too long are more often split by a decimal comma.
    if written[1:] and (separator != "," or lines[written[1] - 1].startswith('"')):
        header, *rest = (records[row] for row in written)
        if reading.header in ("auto", written[0]) and _is_from_r(header, rest):
            header.insert(0, "row.names")
    return as_grid(records)


def _from_arff(lines: list[str]) -> list[str]:
    """Weka's format as CSV, line for line: the attributes' names take the place of @data."""
    names = ['"' + "".join(m.groups("")) + '"' for m in map(ATTRIBUTE.match, lines) if m]
    rows = ["" if line.lstrip()[:1] in "%@#" else line for line in lines]
    start = next((n for n, row in enumerate(rows) if row), 0)
    if not start or rows[start].lstrip().startswith("{"):
        raise TableError(tr("This ARFF file is sparse, or has no data. In Weka, save it as CSV."))
    rows[start - 1] = ",".join(names)
    return [QUOTED.sub(lambda m: '"' + m[1].replace('"', '""') + '"', row) for row in rows]


def _is_from_r(header: list[str], rest: list[list[str]]) -> bool:
    """R's write.table starts each row with a name of its own, and has no header for those."""
    fits = all(len(row) == len(header) + 1 > 2 for row in rest) and any(row[-1] for row in rest)
    named = fits and not header[0].startswith("#") and not any(map(is_number, header))
    return named and any(map(is_number, rest[0])) and len({row[0] for row in rest}) == len(rest)


def _decode(data: bytes, reading: Reading) -> str:
    encoding = reading.encoding or detect(data.rstrip(END_MARK.encode()))["encoding"]
    if encoding is None:
        raise TableError(tr(NOT_A_TABLE))
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        words = tr("The file cannot be read as {name} (unknown encoding).")
        if isinstance(error, UnicodeError):
            words = tr("The file cannot be read as {name} (at byte {place}).")
        fix = tr("To have the encoding found, pass {encoding}.") if reading.encoding else ""
        fields = {"name": encoding, "place": getattr(error, "start", 0), "encoding": None}
        raise reading.error(sentences(words, fix), **fields) from None
    if encoding in LEGACY and not reading.encoding and (word := FOREIGN_WORD.search(text)):
        words = tr(
            "The text is read as {name}, which gives {word}. If that is wrong, try {encoding}."
        )
        reading.note(words, name=encoding, word=word[0], encoding=LEGACY[encoding])
    return text


def _lines(text: str) -> list[str]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip(END_MARK)
    if MARKUP.match(text):
        raise TableError(tr(NOT_A_TABLE))
    if control := CONTROL.search(text):
        row = text.count("\n", 0, control.start()) + 1
        words = tr("Row {row} holds the invisible character {sign!r}. Delete it.")
        raise TableError(words.format(row=row, sign=control[0]))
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
    sample = [line[: 30 * MAX_COLUMNS] for line in written[:SAMPLE_LINES]]
    scores = {}
    for separator in SEPARATORS:
        records = [next(_records([line.strip(" ")], separator)) for line in sample]
        if split := [record for record in records if len(record) > 1]:
            alike = max(Counter(map(len, split)).values()) / len(records)
            cells = [cell for record in split[-20:] for cell in record[:100]]
            texts = [cell for cell in cells if "\t" in cell or not is_number(tidy(cell))]
            unsplit = sum("\t" in cell or bool(UNSPLIT.search(tidy(cell))) for cell in texts)
            most = len(split) > len(records) / 2
            scores[separator] = (min(alike, 0.5), most, -unsplit / len(cells))
    return max(scores, key=lambda separator: scores[separator], default=";")


def _split(lines: list[str], separator: str, reading: Reading) -> dict[int, list[Any]]:
    """The records, each under the number of its first line."""
    reader = _records([*lines, ""], separator)
    tidied = lru_cache(2**11)(tidy)  # a category's cells then share one string
    records, row = {}, 1
    try:
        while row <= len(lines):
            record = next(reader)
            if reader.line_num > len(lines):
                raise csv.Error
            spans = [cell for cell in record if "\n" in cell] if reader.line_num > row else []
            if any(cell.count(separator) >= len(record) - 1 for cell in spans):
                words = tr("Row {row} runs on to line {end}. If those are rows, delete the quotes.")
                reading.warn(words, row=row, end=reader.line_num)
            check_shape(len(lines), len(record))
            records[row], row = list(map(tidied, record)), reader.line_num + 1
    except csv.Error:
        words = tr(
            "Row {row} opens a quotation mark and never closes it. Correct it, or pass {skip}."
        )
        if reader.line_num == row:
            most = csv.field_size_limit()
            words = tr(
                "Row {row} has a cell of over {n:,} characters. Shorten it.", row=row, n=most
            )
        raise reading.error(words, row=row, skip=[row]) from None
    return records
