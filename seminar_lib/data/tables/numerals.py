"""From written numbers to floats, and the question of what 1,234 means."""

import re
from collections.abc import Iterable
from itertools import islice

import numpy as np
import pandas as pd

from seminar_lib.language import tr

from .cells import NUMBER, UNIT, Cell
from .messages import sentences
from .reading import Reading

OTHER = {".": ",", ",": "."}
SIGNS = {"−": "-", "–": "-", "Е": "e", "е": "e", "%": "e-2"} | dict.fromkeys(" '’$€£¥₽", "")
TO_PYTHON = {mark: str.maketrans(SIGNS | {mark: ".", OTHER[mark]: ""}) for mark in OTHER}
SAMPLE_CELLS = 200


def _proof(cell: Cell) -> str:
    """The only decimal mark under which a cell is a number: "," for 0,25, but "" for 1,234."""
    signed = isinstance(cell, str) and ("." in cell or "," in cell)
    marks = [mark for mark in OTHER if NUMBER[mark].fullmatch(str(cell))] if signed else []
    return marks[0] if len(marks) == 1 else ""


def proven_mark(cells: Iterable[Cell]) -> str | None:
    """The decimal mark that more of the first proofs are for."""
    proofs = list(islice(filter(None, map(_proof, cells)), SAMPLE_CELLS))
    return max(OTHER, key=proofs.count) if proofs else None


def to_floats(cells: pd.Series, marks: set[str], usual: str | None, reading: Reading) -> pd.Series:
    """Cells that are numbers, under one mark. The file's columns prove the `marks`. 12% is 0.12."""
    values = cells.tolist()
    mark = reading.decimal or proven_mark(values) or usual
    is_text = np.array([isinstance(cell, str) for cell in values], dtype=bool)
    written = "\n".join(cells[is_text].tolist())
    if any(sign in written for sign in (OTHER[mark] if mark else ".,")):
        _check_marks(cells, mark, marks, reading)
    floats = np.empty(len(cells))
    floats[is_text] = list(map(float, written.translate(TO_PYTHON[mark or "."]).splitlines()))
    floats[~is_text] = cells[~is_text]
    if UNIT.search(written):
        units = cells[is_text].map(lambda cell: "".join(UNIT.findall(cell)))
        if len(odd := cells[is_text][units != units.mode().iloc[0]]):
            words = tr(
                "Column {column}, {rows}: {cell} is not in the units of the rest. Correct it."
            )
            raise reading.error(words, odd)
    if len(huge := cells[~np.isfinite(floats)]):
        raise reading.error(tr("Column {column}, {rows}: {cell} is too large. Correct it."), huge)
    # missing=[-999] also stands for -999,0.
    gaps = [float(v.translate(TO_PYTHON["."])) for v in reading.missing if NUMBER["."].fullmatch(v)]
    return pd.Series(floats, index=cells.index, name=cells.name)[~np.isin(floats, gaps)]


def _check_marks(cells: pd.Series, mark: str | None, marks: set[str], reading: Reading) -> None:
    """The other mark may group thousands, but only on the user's word or the column's proof."""
    signs = re.compile(f"[{OTHER[mark] if mark else '.,'}]")
    odd = cells[[isinstance(cell, str) and bool(signs.search(cell)) for cell in cells]]
    if mark and len(wrong := odd[[not NUMBER[mark].fullmatch(cell) for cell in odd]]):
        words = tr(
            "Column {column}, {rows}: {cell} does not have the decimal mark {mark}. Correct it."
        )
        raise reading.error(words, wrong, mark=mark)
    if mark and (reading.decimal or mark in map(_proof, odd)):
        return
    sign = "," if "," in odd.iloc[0] else "."
    words = sentences(
        tr("Column {column}, {rows}: the {sign} in {cell} could mark decimals or thousands."),
        # No remedy may contradict another column.
        "" if OTHER[sign] in marks else tr("For decimals, pass {decimal}."),
        "" if sign in marks else tr("For thousands, pass {decimal_2}."),
    )
    raise reading.error(words, odd, sign=sign, decimal=sign, decimal_2=OTHER[sign])
