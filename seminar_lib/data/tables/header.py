"""Whether the table's first row names the columns, and what they are called."""

from collections import Counter

import pandas as pd

from .cells import Cell, is_gap, is_number
from .messages import Notes, TableError, listing, quote
from .options import Options

SAMPLE_ROWS = 200


def starts_with_header(cells: pd.DataFrame, options: Options) -> bool:
    row, first = int(cells.index[0]), cells.iloc[0].tolist()
    if len(cells) == 1:
        return not any(map(is_number, first))
    votes = _votes(cells)
    names, data = votes["word"] + votes["unique"], votes["number"] + votes["repeated"]
    if data and not names and not _counts_columns(first):
        return False
    _refuse_second_header(cells.iloc[1:], row, options)
    if not data or (not votes["number"] and votes["word"] > votes["repeated"]):
        return True
    raise TableError(
        f"Row {row} ({listing(first)}) could be names or data. Pass header={row} if it names the "
        "columns, or header=None if it is data."
    )


def is_plainly_header(cells: pd.DataFrame) -> bool:
    votes = _votes(cells)
    return votes["word"] > votes["repeated"] and not votes["number"]


def _votes(cells: pd.DataFrame) -> Counter[str]:
    """What each cell of the first row is to the column below it.

    A "word" above numbers and a text that is "unique" among categories speak for a header.
    A "number" above numbers and a "repeated" text speak for data.
    """
    votes: Counter[str] = Counter()
    for column in cells.to_numpy().T:
        top = column[0]
        if is_gap(top):
            continue
        sample = [cell for cell in column[1:SAMPLE_ROWS] if not is_gap(cell)]
        if sample and 2 * sum(map(is_number, sample)) >= len(sample):
            votes["number" if is_number(top) else "word"] += 1
            continue
        kinds = {str(cell).casefold() for cell in set(column[1:]) if not is_gap(cell)}
        if str(top).casefold() in kinds:
            votes["repeated"] += 1
        elif 0 < 3 * len(kinds) < len(column):
            votes["unique"] += 1
    return votes


def _counts_columns(row: list[Cell]) -> bool:
    """0, 1, 2, ... is what pandas writes for columns without names."""
    written = [cell for cell in row if cell != ""]
    return len(written) > 2 and any(
        written == [str(start + n) for n in range(len(written))] for start in (0, 1)
    )


def _refuse_second_header(cells: pd.DataFrame, upper: int, options: Options) -> None:
    votes, row = _votes(cells), int(cells.index[0])
    if votes["word"] + votes["unique"] > 1 and not votes["number"] + votes["repeated"]:
        raise TableError(
            f"Rows {upper} and {row} both look like headers. If row {row} "
            f"({listing(cells.iloc[0])}) names the columns, pass header={row}; if it holds units "
            f"or comments, {options.adding('skip', row)}; if it is data, header={upper}."
        )


def name_columns(header: list[Cell], notes: Notes) -> list[str]:
    """Distinct names: "column 3" for an empty one, "age (2)" for a repeated one."""
    names: list[str] = []
    taken = {str(cell) for cell in header}
    for position, cell in enumerate(header, 1):
        name = base = str(cell) or f"column {position}"
        copy = 1
        while name in names or (name != str(cell) and name in taken):
            copy += 1
            name = f"{base} ({copy})"
        if cell != "" and copy > 1:
            notes.warn(f"The name {quote(base)} is repeated: column {position} is {quote(name)}.")
        names.append(name)
    return names
