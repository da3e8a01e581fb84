"""A column as the classes to predict."""

from contextlib import suppress

import pandas as pd

from seminar_lib.language import tr, tr_later

from .categories import merge_spellings, report_slips
from .cells import is_gap, is_number
from .columns import MAY_BE_GAP, Columns, mostly_numbers, split
from .limits import MAX_CATEGORIES
from .messages import LabelError, TableError, sentences

MOST_NUMBERED_CLASSES = 20  # more whole numbers than this are probably ages or counts
AS_CLASSES = tr_later("If they are classes, pass {categorical}.")
EVEN_SO = tr_later("To use it even so, pass {label_2}.")


def read_labels(columns: Columns) -> pd.Series:
    """Whole numbers or texts, without the gaps."""
    name, reading = columns.label, columns.reading
    if name not in columns.cells:
        raise _ask(tr("There is no column {asked} among those in use: {names}."), "", columns, None)
    values = _classes(columns, name)
    if fault := _fault(values, columns, is_default=reading.label is None):
        raise _ask(*fault, columns, values)
    if (lonely := ~values.duplicated(keep=False)).any():
        words = tr("Column {column}, {rows}: no other row has the label {cells}.")
        if values[~lonely].nunique() > 1:
            words = sentences(words, tr("If it is a slip or a total, correct it or pass {skip}."))
        reading.warn(words, values[lonely])
    if values.dtype != float:
        report_slips(values[~lonely], columns)
        blanks = split(values, lambda word: is_gap(word) or not word.strip("-–—−.?_"))[0]
        if len(blanks) and name not in columns.keep and not (values == "+").any():  # + and −
            reading.warn(tr(MAY_BE_GAP), blanks)
    columns.report_gaps(values)
    return values


def _classes(columns: Columns, name: str) -> pd.Series:
    values = columns.values(name)
    return values if values.dtype == float else merge_spellings(values, columns)


def _fault(values: pd.Series, columns: Columns, is_default: bool) -> tuple[str, str] | None:
    """Why these values are no classes, if they are not, and how to insist that they are."""
    numeric, count = values.dtype == float, values.nunique()
    mostly_empty = is_default and len(values) < len(columns.cells) / 2
    if not 2 <= count <= MAX_CATEGORIES:
        return tr("A label needs 2 to {limit} classes, but column {column} has {count}."), ""
    if values.name not in columns.categorical:
        insist = "" if mostly_empty or count == len(values) else tr(AS_CLASSES)
        if numeric and ((values % 1 != 0) | (values.abs() > 2**53)).any():
            return tr("Column {column} holds measurements, not classes: {cells}."), insist
        most = max(len(values) / 2, 4 if columns.has_numbers else 2)
        if count > most or (numeric and count > MOST_NUMBERED_CLASSES):
            return tr("Column {column} has {count} different values: too many for a label."), insist
        if not numeric and mostly_numbers(*split(values, is_number)):
            return tr("Column {column} mixes numbers with other texts: {cells}."), insist
    return (
        (tr("The last column, {column}, is mostly empty."), tr(EVEN_SO)) if mostly_empty else None
    )


def _ask(fault: str, insist: str, columns: Columns, values: pd.Series | None) -> TableError:
    """A `LabelError` if some column will do, and otherwise a plain refusal."""
    other = _likely_label(columns)
    if not (other or columns.has_numbers):
        words = tr("This looks like text, not a table: it has no numbers and no classes.")
        return TableError(words, prose=True)
    choose = (
        tr("Choose the label, as in {label}.") if other else tr("No other column holds classes.")
    )
    fields = {"asked": columns.reading.label, "names": list(columns.cells), "limit": MAX_CATEGORIES}
    fields |= {"label": other, "label_2": columns.label}
    said = columns.reading.fill(sentences(fault, choose, insist), values, **fields)
    return (LabelError if other else TableError)(*said)


def _likely_label(columns: Columns) -> str | None:
    """Of the other columns that will do, the one with the fewest classes; in a tie, the first."""
    counts = columns.cells.nunique().drop(columns.label, errors="ignore").sort_values(kind="stable")
    for name in counts.index[counts <= min(len(columns.cells) - 1, MAX_CATEGORIES)]:
        with suppress(TableError):
            values = _classes(columns, name)
            if values[values.duplicated()].nunique() > 1 and not _fault(values, columns, True):
                return name
    return None
