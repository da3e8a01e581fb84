"""What the reader raises, and how it writes lists, numbers and sentences."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

from seminar_lib.language import tr, tr_as

Remedy = dict[str, Any]  # keywords for `read_table`


class TableError(ValueError):
    """The file cannot be read without guessing. The message gives each cause and its remedies."""

    def __init__(
        self, message: str, remedies: Sequence[Remedy] = (), wrong: str = "", prose: bool = False
    ) -> None:
        super().__init__(message)
        self.prose = prose  # the file holds running text, which no remedy makes a table
        self.remedies = list(remedies)  # those that the message offers, in its order
        # The keywords that can help: those of the remedies, or the one whose value is `wrong`.
        self.keywords = [wrong] if wrong else list(dict.fromkeys(chain(*remedies)))
        self.columns: list[str] = []  # the file's columns, if the reader got that far


class LabelError(TableError):
    """The table is good, and only needs its label chosen."""


class TableWarning(UserWarning):
    """Something was left out, merged or assumed, and the user should check it."""


def quote(cell: object) -> str:
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return repr(text if len(text) <= 60 else text[:59] + "…")


def listing(items: Sequence[Any], most: int = 6, write: Any = quote) -> str:
    """As in "'a', 'b' and 3 more"."""
    words = [write(item) for item in items[:most]]
    if len(items) > most:
        return tr_as("list", "{first} and {n:,} more", first=", ".join(words), n=len(items) - most)
    if len(words) < 2:
        return "".join(words)
    return tr_as("list", "{first} and {last}", first=", ".join(words[:-1]), last=words[-1])


def with_thousands(n: int) -> str:
    return tr("{n:,}", n=n)


def sentences(*each: str) -> str:
    """Whole sentences, of which some may be empty, as one text."""
    return " ".join(filter(None, each))


def as_arguments(remedy: Remedy) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in remedy.items())
