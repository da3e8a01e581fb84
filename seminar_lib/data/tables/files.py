"""From a path or an upload to a grid, by what the file holds and not by what it is called."""

import os
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from .delimited import read_delimited
from .grid import Grid
from .limits import MAX_BYTES
from .messages import Notes, TableError
from .options import Options
from .workbook import read_workbook

Source = str | os.PathLike[str] | BinaryIO
BLOCK = 2**16
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def read_grid(source: Source, options: Options, notes: Notes) -> Grid:
    data = _read_bytes(source)
    if len(data) > MAX_BYTES:
        raise TableError(
            f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. "
            "Save a part of it as a new file."
        )
    if not data:
        raise TableError("The file is empty.")
    if data.startswith(OLD_OFFICE):
        raise TableError(
            "This is an old .xls workbook, or one with a password. "
            "Save it as .xlsx or CSV, without a password."
        )
    return (read_workbook if data.startswith(ZIP) else read_delimited)(data, options, notes)


def _read_bytes(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser().absolute()
        try:
            with path.open("rb") as file:
                return _up_to_the_limit(file)
        except OSError as error:
            raise TableError(f"Cannot open {path}: {error.strerror}.") from None
    if hasattr(source, "read") and isinstance(source.read(0), bytes):
        if source.seekable():
            source.seek(0)  # one upload is read again whenever an argument changes
        return _up_to_the_limit(source)
    raise TableError(
        f"Expected a path or a file opened with 'rb', but got {type(source).__name__}."
    )


def _up_to_the_limit(file: BinaryIO) -> bytes:
    """In blocks, because `read(MAX_BYTES)` would reserve that much for the smallest file."""
    return b"".join(islice(iter(lambda: file.read(BLOCK), b""), MAX_BYTES // BLOCK + 1))
