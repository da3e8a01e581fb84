"""Whether the table's first row names the columns, and what they are called."""

from collections import Counter
from itertools import chain, count

import pandas as pd

from seminar_lib.language import tr

from .cells import Cell, is_gap, is_number
from .messages import sentences
from .reading import Reading

SAMPLE_ROWS = 200


def starts_with_header(cells: pd.DataFrame, reading: Reading) -> bool:
    row, first = int(cells.index[0]), cells.iloc[0].tolist()
    if len(cells) == 1:
        return not any(map(is_number, first))
    votes = _votes(cells)
    names, data = votes["word"] + votes["unique"], votes["number"] + votes["repeated"]
    # 0, 1, 2, ... is what pandas writes for columns without names.
    written = [cell for cell in first if cell != ""]
    counting = any(written == [str(start + n) for n in range(len(written))] for start in (0, 1))
    if data and not names and not (counting and len(written) > 2):
        return False
    _refuse_second_header(cells.iloc[1:], row, reading)
    if not data or (not votes["number"] and votes["word"] > votes["repeated"]):
        return True
    words = tr(
        "Row {row} ({first}) could be names or data. For names, pass {header}; else {header_2}."
    )
    raise reading.error(words, row=row, first=first, header=row, header_2=None)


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


def _refuse_second_header(cells: pd.DataFrame, upper: int, reading: Reading) -> None:
    votes, row = _votes(cells), int(cells.index[0])
    if votes["word"] + votes["unique"] > 1 and not votes["number"] + votes["repeated"]:
        lower = tr("To use the lower one, pass {header}.")
        units = tr("If the lower holds units, pass {skip}.")
        words = sentences(
            tr("Rows {upper} and {row} both look like headers."),
            *((lower, units) if all(cells.iloc[0]) else (units, lower)),  # the likelier first
            "" if votes["word"] else tr("If it is data, pass {header_2}."),
        )
        raise reading.error(words, upper=upper, row=row, header=row, skip=[row], header_2=upper)


def name_columns(header: list[Cell], reading: Reading) -> list[str]:
    """Distinct names: "column 3" for an empty one, "age (2)" for a repeated one.

    They are the same in every language, since arguments such as `drop` refer to them.
    """
    names: list[str] = []
    taken = set(map(str, header))
    for position, cell in enumerate(map(str, header), 1):
        base = cell or f"column {position}"
        copies = chain([base], (f"{base} ({n})" for n in count(2)))
        names.append(next(c for c in copies if c not in names and (c == cell or c not in taken)))
        if cell not in ("", names[-1]):
            words = tr("The name {base} is repeated: column {position} is {name}.")
            reading.warn(words, base=base, position=position, name=names[-1])
    return names
