"""Whether the table's first row names the columns, and what they are called."""

from collections import Counter

import pandas as pd

from .cells import Cell, is_gap, is_number
from .messages import Notes, TableError, listing, quote
from .options import Options

SAMPLE_ROWS = 200


def starts_with_header(cells: pd.DataFrame, options: Options) -> bool:
    """A name is a word above numbers, or a word that its column of categories never repeats."""
    row, first = cells.index[0], cells.iloc[0].tolist()
    if len(cells) == 1:
        return not any(map(is_number, first))
    below = [
        [cell for cell in column if not is_gap(cell)]
        for column in cells.iloc[1:SAMPLE_ROWS].to_numpy().T
    ]
    numeric = [2 * sum(map(is_number, column)) >= max(len(column), 1) for column in below]
    votes: Counter[str] = Counter()
    for position, cell in enumerate(first):
        if is_gap(cell):
            continue
        if numeric[position]:
            votes["number" if is_number(cell) else "word"] += 1
            continue
        values = [value for value in cells.iloc[1:, position] if not is_gap(value)]
        kinds = {str(value).casefold() for value in set(values)}
        if str(cell).casefold() in kinds:
            votes["repeated"] += 1
        elif 0 < 3 * len(kinds) <= len(values):
            votes["unique"] += 1
    names = votes["word"] + votes["unique"]
    data = votes["number"] + votes["repeated"]
    if not data or (not votes["number"] and votes["word"] > votes["repeated"]):
        _refuse_second_header(cells, numeric, options)
        return True
    counts = [[str(start + n) for n in range(len(first))] for start in (0, 1)]
    if not names and first not in counts:
        return False
    raise TableError(
        f"Row {row} ({listing(first)}) could be names or data. Pass header={row} if it names the "
        "columns, or header=None if it is data."
    )


def _refuse_second_header(cells: pd.DataFrame, numeric: list[bool], options: Options) -> None:
    second = cells.iloc[1].tolist()
    over_numbers = [cell for cell in cells.iloc[1, numeric] if not is_gap(cell)]
    if len(over_numbers) > 1 and not any(map(is_number, over_numbers)):
        upper, lower = cells.index[:2].tolist()
        raise TableError(
            f"Rows {upper} and {lower} both look like headers. If row {lower} ({listing(second)}) "
            f"names the columns, pass header={lower}. If it holds units or comments, pass "
            f"{options.adding('skip', lower)}."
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
