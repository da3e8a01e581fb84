"""A file's cells before any meaning is given to them."""

from dataclasses import dataclass

import pandas as pd


@dataclass
class Grid:
    cells: pd.DataFrame  # tidied, "" where empty; the index is the row that the user sees
    lengths: pd.Series  # the number of cells written in each row, empty ones included
    separator: str | None = None  # None in a workbook
