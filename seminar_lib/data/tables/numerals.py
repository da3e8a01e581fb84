"""From written numbers to floats, and the question of what 1,234 means."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from .cells import NUMBER, UNIT, Cell
from .messages import TableError, quote, rows
from .options import Options

OTHER = {".": ",", ",": "."}
MARK_NAME = {".": "point", ",": "comma"}
SIGNS = {"−": "-", "–": "-", "Е": "e", "е": "e", "%": "e-2"} | dict.fromkeys(" '’$€£¥₽", "")
TO_PYTHON = {mark: str.maketrans(SIGNS | {mark: ".", OTHER[mark]: ""}) for mark in OTHER}
SAMPLE_CELLS = 200


def _proves(cell: Cell, mark: str) -> bool:
    """Whether a cell is a number under this decimal mark only: 0,25 is, but 1,234 is not."""
    return (
        isinstance(cell, str)
        and NUMBER[OTHER[mark]].fullmatch(cell) is None
        and NUMBER[mark].fullmatch(cell) is not None
    )


def proven_mark(cells: Iterable[Cell]) -> str | None:
    """The decimal mark that more of these cells prove, in the first stretch that proves any."""
    marked = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    while sample := list(islice(marked, SAMPLE_CELLS)):
        points, commas = (sum(_proves(cell, mark) for cell in sample) for mark in ".,")
        if points or commas:
            return "." if points >= commas else ","
    return None


def file_mark(cells: pd.DataFrame, separator: str | None) -> str | None:
    """The mark on which the columns agree. Beside commas or spaces, the point is the custom."""
    marks = {proven_mark(column.tolist()) for _, column in cells.items()} - {None}
    if not marks and separator in (",", " "):
        return "."
    return marks.pop() if len(marks) == 1 else None


def to_floats(cells: pd.Series, usual_mark: str | None, options: Options) -> pd.Series:
    """Cells that are each a number under some mark, read under one. 12% is 0.12."""
    values = cells.tolist()
    mark = options.decimal or proven_mark(values) or usual_mark
    is_text = np.array([isinstance(cell, str) for cell in values], dtype=bool)
    written = "\n".join(cells[is_text].tolist())
    if any(sign in written for sign in (OTHER[mark] if mark else ".,")):
        _check_marks(cells, mark, options)
    floats = np.empty(len(cells))
    floats[is_text] = list(map(float, written.translate(TO_PYTHON[mark or "."]).splitlines()))
    floats[~is_text] = cells[~is_text]
    if UNIT.search(written):
        _check_units(cells[is_text], options)
    if not np.isfinite(floats).all():
        _refuse(cells[~np.isfinite(floats)], "is too large for a number.", options)
    # missing=[-999] also stands for -999,0.
    gaps = [float(v.translate(TO_PYTHON["."])) for v in options.missing if NUMBER["."].fullmatch(v)]
    return pd.Series(floats, index=cells.index, dtype=float)[~np.isin(floats, gaps)]


def _check_marks(cells: pd.Series, mark: str | None, options: Options) -> None:
    """The other mark may group thousands, but only on the user's word or the column's proof."""
    signs = re.compile(f"[{OTHER[mark] if mark else '.,'}]")
    odd = cells[[isinstance(cell, str) and bool(signs.search(cell)) for cell in cells]]
    if mark:
        wrong = odd[[not NUMBER[mark].fullmatch(cell) for cell in odd]]
        if len(wrong):
            source = f"decimal={mark!r} asks for" if options.decimal else "the rest has"
            _refuse(wrong, f"is not a number with the {MARK_NAME[mark]} that {source}.", options)
        if options.decimal or any(_proves(cell, mark) for cell in odd):
            return
    cell = odd.iloc[0]
    sign = "," if "," in cell else "."
    raise TableError(
        f"Column {quote(cells.name)}, {rows(odd.index)}: the {MARK_NAME[sign]} in {quote(cell)} "
        f"could mark decimals or thousands. Pass decimal={sign!r} for decimals or "
        f"decimal={OTHER[sign]!r} for thousands; if it is a slip, correct it."
    )


def _check_units(text: pd.Series, options: Options) -> None:
    units = pd.Series(["".join(UNIT.findall(cell)) for cell in text], index=text.index)
    odd = text[units != units.mode().iloc[0]]
    if len(odd):
        _refuse(odd, "is not in the same units as the rest.", options)


def _refuse(cells: pd.Series, fault: str, options: Options) -> None:
    raise TableError(
        f"Column {quote(cells.name)}, {rows(cells.index)}: {quote(cells.iloc[0])} {fault} "
        f"Correct it, or pass {options.adding('drop', cells.name)}."
    )
