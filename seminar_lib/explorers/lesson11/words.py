"""The user's names in sentences and in plots, where they must stay plain text."""

from collections.abc import Iterable

from matplotlib.font_manager import findfont, get_font

from seminar_lib.comparison.scores import BALANCED_ERROR, ERROR, LOG_LOSS, decimals
from seminar_lib.data.tables.messages import listing
from seminar_lib.language import tr, tr_as, tr_n


def shorten(text: str, most: int) -> str:
    """One line, cut in the middle: names of columns often differ only at the end."""
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def quoted(name: object) -> str:
    return tr("“{name}”", name=shorten(str(name), 40))


def series(names: Iterable[object], most: int = 40) -> str:
    """As in “a”, “b” and “c”, or the first few and how many more."""
    return listing(list(names), most, quoted)


def row_count(n: int) -> str:
    # Translators: a sentence takes this as {rows}, and cannot change its case.
    return tr_n("{n:,} row", "{n:,} rows", n)


def measure_name(measure: str) -> str:
    return {
        ERROR: tr_as("measure", "error"),
        BALANCED_ERROR: tr_as("measure", "balanced error"),
        LOG_LOSS: tr_as("measure", "log loss"),
    }[measure]


def amount(value: float, measure: str) -> str:
    digits = decimals(value)
    return f"{value:z.{digits}f}" if measure == LOG_LOSS else f"{value:.{digits - 2}%}"


def drawable(text: str, most: int) -> str:
    """For a plot. A letter that the font lacks becomes a box here, or Matplotlib would warn."""
    font = get_font(findfont("DejaVu Sans"))
    return "".join(c if font.get_char_index(ord(c)) else "□" for c in shorten(text, most))
