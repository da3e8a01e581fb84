"""Array types, and a way through a tall array that does not copy all of it."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

BLOCK_ROWS = 2048


def row_blocks(n_rows: int) -> Iterator[slice]:
    """Cut the rows into runs short enough to stay in the processor's cache."""
    return (slice(start, start + BLOCK_ROWS) for start in range(0, n_rows, BLOCK_ROWS))
