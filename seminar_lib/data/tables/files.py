"""From a path or an upload to a grid, by what the file holds and not by what it is called."""

import os
from itertools import islice
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from seminar_lib.language import tr, tr_later

from .delimited import read_delimited
from .limits import MAX_BYTES
from .messages import TableError
from .reading import Reading
from .workbook import read_workbook

PathOrFile = str | os.PathLike[str] | BinaryIO
BLOCK = 2**16
ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
# The system's words for why a file does not open. Rarer ones are shown as they are.
CAUSES = (
    tr_later("No such file or directory"),
    tr_later("Permission denied"),
    tr_later("Is a directory"),
)


def read_bytes(source: PathOrFile) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser().absolute()
        try:
            with path.open("rb") as file:
                return read_bytes(file)
        except OSError as error:
            cause = tr(str(error.strerror))
            raise TableError(tr("Cannot open {path}: {cause}.", path=path, cause=cause)) from None
    if not (hasattr(source, "read") and isinstance(source.read(0), bytes)):
        raise TableError(tr("The table must be a path, or a file opened with 'rb'."))
    if source.seekable():
        source.seek(0)  # one upload is read again whenever an argument changes
    # In blocks, because `read(MAX_BYTES)` would reserve that much for the smallest file.
    data = b"".join(islice(iter(lambda: source.read(BLOCK), b""), MAX_BYTES // BLOCK + 1))
    if len(data) > MAX_BYTES:
        limit = MAX_BYTES // 10**6
        raise TableError(
            tr("The file is over the limit of {limit} MB. Save part of it.", limit=limit)
        )
    return data


def read_grid(data: bytes, reading: Reading) -> pd.DataFrame:
    if data.startswith(OLD_OFFICE):
        raise TableError(tr("This is an old .xls file, or has a password. Save it as xlsx or CSV."))
    return (read_workbook if data.startswith(ZIP) else read_delimited)(data, reading)
