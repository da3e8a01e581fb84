"""One reading of a file: the keywords that guide it, and what it has to say."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from numbers import Integral, Real
from string import Formatter
from typing import Any

import pandas as pd

from seminar_lib.language import tr

from .cells import is_number
from .messages import Remedy, TableError, as_arguments, listing, quote, with_thousands

SEPARATORS = "\t;,| :"
LISTS: dict[str, Any] = {"missing": str | Real, "skip": Integral}
LISTS |= dict.fromkeys(["drop", "keep", "categorical"], str | Integral)
KEYWORDS = {"label", "encoding", "separator", "decimal", "sheet", "header", *LISTS}


def _rows(cells: pd.Series) -> str:
    rows = listing(cells.index, 10, str)
    # Translators: a sentence takes this as {rows}, and cannot change its case or its number.
    return tr("rows {rows}", rows=rows) if len(cells) > 1 else tr("row {rows}", rows=rows)


# The fields that a sentence takes from the cells at fault.
ABOUT: dict[str, Callable[[Any], Any]] = {
    "cell": lambda cells: quote(cells.iloc[0]),
    "cells": lambda cells: listing(cells.unique(), 4),
    "texts": lambda cells: listing([c for c in cells.unique() if not is_number(c)], 4),
    "column": lambda cells: quote(cells.name),
    "rows": _rows,
    "count": lambda cells: with_thousands(cells.nunique()),
    "skip": lambda cells: cells.index.tolist(),
    "missing": lambda cells: [c if isinstance(c, str) else f"{c:.15g}" for c in cells.unique()],
} | dict.fromkeys(["drop", "keep", "categorical"], lambda cells: [cells.name])


@dataclass
class Reading:
    """The keywords are those of `read_table`. A lone value stands for a list of one."""

    label: str | int | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    header: int | str | None = "auto"
    skip: Any = ()
    missing: Any = ()
    drop: Any = ()
    keep: Any = ()
    categorical: Any = ()
    notes: list[tuple[str, list[Remedy], bool]] = field(default_factory=list)  # True: it warns
    split_at: str | None = None  # the separator in use; None in a workbook

    def __post_init__(self) -> None:
        for name, choices in [("decimal", ".,"), ("separator", SEPARATORS)]:
            if getattr(self, name) not in (None, *choices):
                words = tr("The {name} must be one of {signs}.", name=name, signs=listing(choices))
                raise TableError(words, wrong=name)
        self.header = None if self.header is False else self.header
        for name, kind in LISTS.items():
            given = getattr(self, name)
            many = isinstance(given, Iterable) and not isinstance(given, str)
            values = list(given) if many else [] if given is None else [given]
            if not all(isinstance(value, kind) for value in values):
                words = tr("The argument {name} must be a list of strings or whole numbers.")
                if name == "skip":
                    words = tr("The argument {name} must be a list of row numbers.")
                raise TableError(words.format(name=name), wrong=name)
            setattr(self, name, [str(value) for value in values] if name == "missing" else values)

    def note(self, words: str, cells: pd.Series | None = None, /, **fields: Any) -> None:
        self.notes.append((*self.fill(words, cells, **fields), False))

    def warn(self, words: str, cells: pd.Series | None = None, /, **fields: Any) -> None:
        self.notes.append((*self.fill(words, cells, **fields), True))

    def error(self, words: str, cells: pd.Series | None = None, /, **fields: Any) -> TableError:
        return TableError(*self.fill(words, cells, **fields))

    def fill(self, words: str, cells: Any = None, /, **fields: Any) -> tuple[str, list[Remedy]]:
        """A sentence and its remedies: the fields named for a keyword, as {drop} or {header_2}.

        The `words` have been translated, with their fields left open.
        """
        remedies, written = [], {}
        for name in filter(None, (part[1] for part in Formatter().parse(words))):
            value = fields[name] if name in fields else ABOUT[name](cells)
            if (keyword := name.partition("_")[0]) in KEYWORDS:
                remedies.append(self.adding(keyword, value))
                value = as_arguments(remedies[-1])
            elif name in fields and isinstance(value, str | list):
                value = listing([value] if isinstance(value, str) else value, 20)
            written[name] = value
        return words.format(**written), remedies

    def adding(self, keyword: str, value: Any) -> Remedy:
        """The argument to pass next: a list keeps what it holds already."""
        if keyword in LISTS:
            value = list(dict.fromkeys([*getattr(self, keyword), *value]))
        return {keyword: value}
