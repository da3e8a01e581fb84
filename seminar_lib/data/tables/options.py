"""The arguments that settle what a file leaves open."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from .messages import TableError, listing

Column = str | int
SEPARATORS = ",;\t |:"
LISTS = {
    "missing": str | Real,
    "skip": Integral,
    "drop": str | Integral,
    "keep": str | Integral,
    "categorical": str | Integral,
}


@dataclass
class Options:
    """The keywords of `read_table`, checked. A lone value stands for a list of one."""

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

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise TableError(f"decimal={self.decimal!r} is neither decimal='.' nor decimal=','.")
        if self.separator not in (None, *SEPARATORS):
            raise TableError(f"The separator must be one of {listing(SEPARATORS)}.")
        if self.header is False:
            self.header = None
        is_row = isinstance(self.header, Integral) and int(self.header) > 0
        if not is_row and self.header not in ("auto", None):
            raise TableError(
                f"header={self.header!r} is not a row. Rows count from 1, as in a spreadsheet: "
                "pass header=1 for the first, or header=None if the columns have no names."
            )
        for name, kind in LISTS.items():
            given = getattr(self, name)
            many = isinstance(given, Iterable) and not isinstance(given, str)
            values = list(given) if many else [] if given is None else [given]
            if not all(isinstance(value, kind) for value in values):
                wanted = "row numbers" if name == "skip" else "strings or whole numbers"
                raise TableError(f"{name}={given!r} must be a list of {wanted}.")
            setattr(self, name, [str(value) for value in values] if name == "missing" else values)

    def adding(self, name: str, *values: object) -> str:
        """The argument to pass next, with what it holds already: "drop=['id', 'date']"."""
        return f"{name}={list(dict.fromkeys([*getattr(self, name), *values]))!r}"


def find_column(column: Column, names: list[str]) -> str:
    """The name of a column given by name, in any letter case, or by position from 0."""
    if isinstance(column, str):
        wanted = " ".join(column.split())
        alike = [name for name in names if name.casefold() == wanted.casefold()]
        if wanted in names or len(alike) == 1:
            return wanted if wanted in names else alike[0]
    elif isinstance(column, Integral) and -len(names) <= column < len(names):
        return names[column]
    raise TableError(
        f"There is no column {column!r}. The columns are {listing(names, 40)}; "
        f"their positions run from 0 to {len(names) - 1}."
    )
