"""A column as a feature, or the reason for leaving it out."""

import re

import pandas as pd

from seminar_lib.language import tr, tr_later

from .categories import merge_spellings, report_slips
from .cells import DATE, is_number
from .columns import MAY_BE_GAP, Columns, mostly_numbers, split
from .limits import MAX_CATEGORIES
from .messages import sentences
from .reading import Reading

MEASUREMENT = re.compile(r"[('’]?[-+−<>~≈≤≥]?\d[\d., ]*[-)'’]? ?([^\W\d]{0,8}\.?|°\w?|\w+/\w+)")
DATE_NAME = re.compile(r"(?:.*[\W_])?(?:date|datetime|timestamp|дата)(?:[\W_].*)?", re.IGNORECASE)
ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|uuid|ид)|(?:id|ид)[\W_].*|row\.?names|unnamed: 0|№(?: ?п/?п)?|#)"
    r"|.*[a-z](?:Id|ID)"
)
# These also name measurements, so they count only if no value is repeated.
COUNTER_NAME = re.compile(
    r"n|no\.?|nr\.?|number|index|idx|row|name|номер|код|имя|фио"
    r"|(?:subject|patient|participant|respondent|student|case|sample|record)"
    r"(?:[\W_]*(?:no\.?|number))?|(?:номер )?(?:пациент|участник|респондент|студент)а?",
    re.IGNORECASE,
)
GAP_CODE = re.compile(r"-?9{2,}")
EMPTY = tr_later("Column {column} is left out as empty.")
TOO_MANY = tr_later(
    "Column {column} is left out: it has {count} categories, and the limit is {limit}."
)
ENOUGH_ROWS = 10  # with fewer, values are often all different by chance


def read_feature(columns: Columns, name: str) -> pd.Series | None:
    """Floats or a categorical, without the gaps; None if the column is left out."""
    values, reading = columns.values(name), columns.reading
    asked_for, numeric = name in columns.keep + columns.categorical, values.dtype == float
    reason = None if asked_for or values.empty else _reason_to_leave_out(values)
    if not (numeric or reason):
        values = merge_spellings(values, columns)
    if values.empty or (not numeric and values.nunique() > MAX_CATEGORIES):
        reason = reason or tr(TOO_MANY if len(values) else EMPTY)
    elif reason:
        fix = tr("To use it, pass {keep}.") if numeric else tr("To use it, pass {categorical}.")
        reason = sentences(reason, fix)
    if reason:
        reading.warn(reason, values, limit=MAX_CATEGORIES)
        return None
    if not asked_for:
        _report_doubts(values, name == columns.names[0], reading)
    if not numeric:
        report_slips(values, columns)
    columns.report_gaps(values)
    return values if numeric else values.astype(pd.CategoricalDtype(sorted(values.unique())))


def _reason_to_leave_out(values: pd.Series) -> str | None:
    if values.dtype != float:
        words = values.unique()
        if 2 * sum(bool(DATE.fullmatch(word)) for word in words) > len(words):
            return tr("Column {column} is left out: it holds dates or times, such as {cell}.")
        units = [match[1] for word in words if (match := MEASUREMENT.fullmatch(word))]
        with_units = len(units) > max(2, len(words) / 2) and len(set(units)) <= len(units) / 3
        if with_units or mostly_numbers(*split(values, is_number)):
            return tr(
                "Column {column} is left out: it mixes numbers with units or codes ({texts})."
            )
    if _is_identifier(values):
        return tr("Column {column} is left out as an identifier or free text ({cells}).")
    return None


def _is_identifier(values: pd.Series) -> bool:
    """Whether it only names the rows. In a file sorted by class, that gives the answer away."""
    numeric, count, distinct = values.dtype == float, len(values), values.nunique()
    if numeric and (values % 1 != 0).any():
        return False
    unnamed_first, enough = values.name == "column 1", count >= ENOUGH_ROWS
    consecutive = numeric and values.max() - values.min() == count - 1
    counter = consecutive and (unnamed_first or (enough and values.min() in (0, 1)))
    named = COUNTER_NAME.fullmatch(values.name) or (unnamed_first and count >= 3 * ENOUGH_ROWS)
    return bool(
        (ID_NAME.fullmatch(values.name) and distinct > 2)
        or (not numeric and enough and distinct > 0.9 * count)
        or (distinct == count and (counter or named))
    )


def _report_doubts(values: pd.Series, first: bool, reading: Reading) -> None:
    """Values that may stand for something else: 1042 for a patient, 45296 a day, -999 a gap."""
    numeric, count, distinct = values.dtype == float, len(values), values.nunique()
    doubtful = distinct == count >= ENOUGH_ROWS / 2 or distinct > max(count / 2, ENOUGH_ROWS)
    if numeric:
        low, high = values.min(), values.max()
        whole = distinct >= 0.9 * count and low >= 0 and (values % 1 == 0).all()
        ordered = values.is_monotonic_increasing or values.is_monotonic_decreasing
        dense = count >= ENOUGH_ROWS and high - low < 1.1 * distinct
        placed = count >= 2 * ENOUGH_ROWS and (
            first or (len(f"{low:.0f}") == len(f"{high:.0f}") > 4)
        )
        doubtful = doubtful and whole and (ordered or dense or placed)
        for end in {end for end in (low, high) if GAP_CODE.fullmatch(f"{end:.15g}")}:
            rest = values[values != end]
            if end < 0 <= rest.min() or (rest - end).abs().min() > rest.max() - rest.min():
                reading.warn(tr(MAY_BE_GAP), values[values == end])
    if doubtful or (numeric and DATE_NAME.fullmatch(values.name)):
        words = tr(
            "Column {column} may hold identifiers or dates. If so, pass {drop}; if not, {keep}."
        )
        reading.warn(words, values)
