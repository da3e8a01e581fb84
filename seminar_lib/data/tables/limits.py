"""How much is read. Each limit is checked before the work that it bounds."""

from .messages import TableError

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 100_000_000  # an xlsx file is a zip archive
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 5_000_000
MAX_CATEGORIES = 100  # in one column, the label included


def check_shape(height: int, width: int) -> None:
    for count, limit, noun in [
        (width, MAX_COLUMNS, "columns"),
        (height, MAX_ROWS, "rows"),
        (height * width, MAX_CELLS, "cells"),
    ]:
        if count > limit:
            raise TableError(
                f"The table has at least {count:,} {noun}, and the limit is {limit:,}. "
                "Save a part of it as a new file, without any stray cells far from the rest."
            )
