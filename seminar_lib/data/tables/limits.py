"""How much is read. Each limit is checked before the work that it bounds."""

from seminar_lib.language import tr, tr_later

from .messages import TableError, sentences

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 100_000_000  # an xlsx file is a zip archive
MAX_ROWS = 1_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 5_000_000
MAX_CATEGORIES = 100  # in one column, the label included

COLUMNS = tr_later("The table has at least {count:,} columns, and the limit is {limit:,}.")
ROWS = tr_later("The table has at least {count:,} rows, and the limit is {limit:,}.")
CELLS = tr_later("The table has at least {count:,} cells, and the limit is {limit:,}.")


def check_shape(height: int, width: int) -> None:
    for count, limit, words in [
        (width, MAX_COLUMNS, COLUMNS),
        (height, MAX_ROWS, ROWS),
        (height * width, MAX_CELLS, CELLS),
    ]:
        if count > limit:
            fix = tr("Save a part of it as a new file, without any stray cells far from the rest.")
            raise TableError(sentences(tr(words, count=count, limit=limit), fix))
