"""A column as a feature, or the reason for leaving it out."""

import re

import pandas as pd

from .categories import merge_spellings, report_misspellings
from .cells import DATE
from .identifiers import identifier_reason, might_be_identifier
from .limits import MAX_CATEGORIES
from .messages import Notes, TableError, listing, quote, rows
from .options import Options

MEASUREMENT = re.compile(r"[('’]?[-+−<>~≈≤≥]?\d[\d., ]*[-)'’]? ?([^\W\d]{0,8}\.?|°\w?|\w+/\w+)")
DATE_NAME = re.compile(r"(?:.*[\W_])?(?:date|datetime|timestamp|дата)(?:[\W_].*)?", re.IGNORECASE)
GAP_CODE = re.compile(r"-?9{2,}")


def as_feature(
    values: pd.Series, name: str, first: bool, unnamed: bool, options: Options, notes: Notes
) -> pd.Series | None:
    """Floats or a categorical; None if the column is left out."""
    if values.empty:
        notes.warn(f"Column {quote(name)} is left out: it has no values.")
        return None
    asked_for = name in options.keep or name in options.categorical
    if not asked_for and _is_left_out(values, name, first, unnamed, options, notes):
        return None
    if values.dtype == float:
        if not asked_for:
            _report_codes(values, name, options, notes)
        return values
    if name not in options.keep:
        values = merge_spellings(values, name, options, notes)
    if values.nunique() > MAX_CATEGORIES:
        raise TableError(
            f"Column {quote(name)} has {values.nunique():,} categories, and the limit is "
            f"{MAX_CATEGORIES}. Group them, or pass {options.adding('drop', name)}."
        )
    report_misspellings(values, name, notes)
    return values.astype(pd.CategoricalDtype(sorted(values.unique())))


def _is_left_out(
    values: pd.Series, name: str, first: bool, unnamed: bool, options: Options, notes: Notes
) -> bool:
    if values.dtype != float:
        words = values.unique()
        if 2 * sum(bool(DATE.fullmatch(word)) for word in words) > len(words):
            notes.warn(
                f"Column {quote(name)} is left out: it holds dates or times, such as "
                f"{quote(words[0])}. Turn them into numbers in the file, or pass "
                f"{options.adding('categorical', name)}."
            )
            return True
        _refuse_measurements(list(words), name, options)
    if reason := identifier_reason(values, name, first and unnamed):
        notes.warn(
            f"Column {quote(name)} is left out as an identifier: {reason}. "
            f"To use it, pass {options.adding('keep', name)}."
        )
        return True
    if might_be_identifier(values, first):
        notes.warn(
            f"Column {quote(name)} is used, but its values seldom repeat. If it is an "
            f"identifier, pass {options.adding('drop', name)}; "
            f"if not, {options.adding('keep', name)}."
        )
    return False


def _report_codes(values: pd.Series, name: str, options: Options, notes: Notes) -> None:
    """Numbers that may stand for something else: 45296 for a day, -999 for a gap."""
    keep = options.adding("keep", name)
    if DATE_NAME.fullmatch(name):
        notes.warn(
            f"Column {quote(name)} is used as numbers, though its name speaks of dates. If they "
            f"are dates, pass {options.adding('drop', name)}; to use them anyway, {keep}."
        )
    for end in values.min(), values.max():
        if not GAP_CODE.fullmatch(f"{end:.15g}"):
            continue
        rest = values[values != end]
        lone_negative = end < 0 <= rest.min()
        if lone_negative or (rest - end).abs().min() > rest.max() - rest.min():
            notes.warn(
                f"Column {quote(name)}, {rows(values.index[values == end])}: {end:.0f} is used as "
                f"a number, though it is far from the rest. If it marks a missing value, pass "
                f"{options.adding('missing', f'{end:.0f}')}; if not, {keep}."
            )


def _refuse_measurements(words: list[str], name: str, options: Options) -> None:
    """70 kg, 82 kg and 65 kg are not three categories."""
    units = [match[1] for word in words if (match := MEASUREMENT.fullmatch(word))]
    if len(units) > max(2, len(words) / 2) and len(set(units)) <= len(units) / 3:
        raise TableError(
            f"Column {quote(name)} holds numbers with units or other signs: {listing(words, 3)}. "
            f"Leave only the numbers in the file, or pass {options.adding('categorical', name)} "
            f"or {options.adding('drop', name)}."
        )
