"""Columns that name the rows. In a file sorted by class, such a column gives the answer away."""

import re

import pandas as pd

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
    if numeric and values.max() - values.min() == len(values) - 1:
        from_the_start = values.min() in (0, 1) and len(values) >= ENOUGH_ROWS
        if unnamed_first or from_the_start:
            return "it numbers the rows"
    if COUNTER_NAME.fullmatch(name) or (unnamed_first and len(values) >= 3 * ENOUGH_ROWS):
        return "no two rows share a value"
    return None


def might_be_identifier(values: pd.Series, first: bool) -> bool:
    """Mostly different texts, or whole numbers in order, consecutive, first or equally long."""
    count, distinct = len(values), values.nunique()
    if count < ENOUGH_ROWS / 2:
        return False
    if values.dtype != float:
        return distinct == count or distinct > max(count / 2, ENOUGH_ROWS)
    if values.min() < 0 or distinct < 0.9 * count or (values % 1 != 0).any():
        return False
    consecutive = count >= ENOUGH_ROWS and values.max() - values.min() < 1.1 * distinct
    if consecutive or values.is_monotonic_increasing or values.is_monotonic_decreasing:
        return True
    digits = {len(f"{value:.0f}") for value in (values.min(), values.max())}
    return count >= 2 * ENOUGH_ROWS and (first or (len(digits) == 1 and min(digits) >= 5))
