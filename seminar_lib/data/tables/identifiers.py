"""Columns that name the rows. In a file sorted by class, such a column gives the answer away."""

import re

import numpy as np
import pandas as pd

ID_NAME = re.compile(
    r"(?i:(?:.*[\W_])?(?:id|uuid|ид)|(?:id|ид)[\W_].*|row\.?names|unnamed: 0|№(?: ?п/?п)?|#)"
    r"|.*[a-z](?:Id|ID)"
)
# These also name measurements, so they count only if no value is repeated.
COUNTER_NAME = re.compile(r"(?i:n|no\.?|nr\.?|number|index|idx|row|name|номер|код|имя|фио)")
ENOUGH_ROWS = 10  # with fewer, values are often all different by chance


def identifier_reason(values: pd.Series, name: str, unnamed_first: bool) -> str | None:
    """Why the column is taken for an identifier, if it is."""
    numeric = values.dtype == float
    if numeric and (values % 1 != 0).any():
        return None
    distinct = values.nunique()
    if ID_NAME.fullmatch(name) and distinct > 2:
        return "its name says so"
    if not numeric and len(values) >= ENOUGH_ROWS and distinct > 0.9 * len(values):
        return "nearly every row has a text of its own"
    if distinct < len(values):
        return None
    steps = np.diff(np.sort(values)) if numeric else None
    counts = steps is not None and (steps == 1).all()
    if counts and (unnamed_first or len(values) >= ENOUGH_ROWS):
        return "it numbers the rows"
    if COUNTER_NAME.fullmatch(name) or (unnamed_first and len(values) >= 3 * ENOUGH_ROWS):
        return "no two rows share a value"
    return None


def might_be_identifier(values: pd.Series, first: bool) -> bool:
    """Whole numbers, nearly all different, that come first, only rise or are equally long."""
    if values.dtype != float or len(values) < 2 * ENOUGH_ROWS or (values % 1 != 0).any():
        return False
    if values.min() < 0 or values.nunique() < 0.9 * len(values):
        return False
    digits = {len(f"{value:.0f}") for value in (values.min(), values.max())}
    return first or values.is_monotonic_increasing or (len(digits) == 1 and min(digits) >= 5)
