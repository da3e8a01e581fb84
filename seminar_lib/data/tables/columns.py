"""Whether a column holds numbers or text, and which of its cells are gaps or slips."""

import re

import numpy as np
import pandas as pd

from .cells import BROKEN, GAPS, is_gap, is_number
from .messages import Notes, TableError, listing, quote, rows
from .numerals import to_floats
from .options import Options

CODE = re.compile("[A-Z]{2}")


def read_column(
    cells: pd.Series, usual_mark: str | None, options: Options, notes: Notes
) -> pd.Series:
    """The cells that are not gaps, by row: all floats, or all text."""
    cells = cells[~cells.isin(["", *options.missing])]
    codes, distinct = pd.factorize(cells)
    distinct = distinct.tolist()
    numeric = np.array([is_number(cell) for cell in distinct], dtype=bool)[codes]
    numbers, others = cells[numeric], cells[~numeric]
    words = others[~others.isin([cell for cell in others.unique() if is_gap(cell)])]
    _refuse_broken(words, options)
    if cells.name not in options.categorical:
        if words.empty:
            return to_floats(numbers, usual_mark, options)
        if len(numbers) >= len(words) or numbers.nunique() >= words.nunique():
            _refuse_slips(words, options)
        if len(numbers):
            notes.warn(
                f"Column {quote(cells.name)} is read as text, though it has numbers in "
                f"{rows(numbers.index)} ({listing(numbers.unique())})."
            )
    if cells.name in options.keep:
        cells = cells[cells != "?"]
    else:
        _refuse_doubtful_gap(others, words, options)
        cells = cells[~cells.isin(GAPS)]
    return pd.Series([str(cell) for cell in cells], index=cells.index, dtype=object)


def describe_gaps(cells: pd.Series, values: pd.Series, options: Options) -> str | None:
    """A sentence on the cells that `read_column` took for gaps, if there are any."""
    if len(values) == len(cells):
        return None
    gaps = cells.drop(index=values.index)
    sentence = f"Column {quote(cells.name)} has no value in {rows(gaps.index)}."
    words = [word for word in gaps.unique() if word not in ("", "?", *options.missing)]
    if words and values.dtype != float:
        sentence += f" If {quote(words[0])} is a value, pass {options.adding('keep', cells.name)}."
    return sentence


def _refuse_broken(words: pd.Series, options: Options) -> None:
    broken = words[words.isin([word for word in words.unique() if BROKEN.fullmatch(word)])]
    formulas = broken[[word.startswith("=") for word in broken]]
    if len(formulas):
        raise TableError(
            f"Column {quote(words.name)}, {rows(formulas.index)}: the formula "
            f"{quote(formulas.iloc[0])} has no stored result. Open the file in a spreadsheet and "
            f"save it again, or pass {options.adding('drop', words.name)}."
        )
    if len(broken):
        raise TableError(
            f"Column {quote(words.name)}, {rows(broken.index)}: {quote(broken.iloc[0])} is a "
            f"spreadsheet's error. Correct it, or pass {_as_missing(broken, options)}."
        )


def _refuse_slips(words: pd.Series, options: Options) -> None:
    raise TableError(
        f"Column {quote(words.name)} holds numbers, but not in {rows(words.index)}: "
        f"{listing(words.unique())}. Correct the file; or, if that marks a missing value, pass "
        f"{_as_missing(words, options)}; or, if the column holds categories, pass "
        f"{options.adding('categorical', words.name)}; or {options.adding('drop', words.name)}."
    )


def _as_missing(words: pd.Series, options: Options) -> str:
    return options.adding("missing", *words.unique()[:6])


def _refuse_doubtful_gap(others: pd.Series, words: pd.Series, options: Options) -> None:
    """Among EU and AS, NA is probably North America."""
    doubtful = others.index[others == "NA"]
    if len(doubtful) and len(words) and all(map(CODE.fullmatch, words.unique())):
        raise TableError(
            f"Column {quote(others.name)}, {rows(doubtful)}: 'NA' could be a missing value, or a "
            f"code like {listing(words.unique(), 3)}. Pass {options.adding('missing', 'NA')} if it "
            f"is missing, or {options.adding('keep', others.name)} if it is a code."
        )
