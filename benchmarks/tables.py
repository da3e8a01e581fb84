"""`python -m benchmarks.tables`: `read_table` at ten times the rows, and beside plain pandas.

The peer is told the file's dialect and checks nothing. Time is the processor's, the least of three
runs. Memory is the peak that tracemalloc sees in a run of its own, which leaves out the buffers of
pandas' tokeniser on both sides.
"""

import tempfile
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

from seminar_lib import TableError, read_table
from seminar_lib.data.tables import limits

RUSSIAN = {"sep": ";", "decimal": ",", "encoding": "cp1251"}
# The file's name, the keywords that pandas needs for it, and the numbers of rows.
CASES: list[tuple[str, dict[str, Any], tuple[int, ...]]] = [
    ("plain.csv", {}, (1_000, 10_000, 100_000)),
    ("russian.csv", RUSSIAN, (1_000, 10_000, 100_000)),
    ("book.xlsx", {}, (1_000, 10_000)),
]


def survey(rows: int) -> pd.DataFrame:
    """Twelve measurements with gaps, four counts, three categories and a label."""
    rng = np.random.default_rng(0)
    measured = rng.normal(50, 10, (rows, 12)).round(4)
    measured[rng.random(measured.shape) < 0.02] = np.nan
    frame = pd.DataFrame(np.hstack([measured, rng.integers(0, 90, (rows, 4))])).add_prefix("x")
    for name in ("дом", "работа", "учёба"):
        frame[name] = rng.choice(["Москва", "Тверь", "Казань"], rows)
    return frame.assign(label=rng.choice(["да", "нет"], rows))


def seconds(read: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = process_time()
        read()
        times.append(process_time() - start)
    return min(times)


def megabytes(read: Callable[[], object]) -> float:
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def scaling(folder: Path) -> None:
    print("| file | rows | s | growth | × pandas | MB | growth | × pandas |\n" + "|---" * 8 + "|")
    for name, keywords, sizes in CASES:
        path, before = folder / name, None
        is_book = path.suffix == ".xlsx"
        for rows in sizes:
            frame = survey(rows)
            (frame.to_excel if is_book else frame.to_csv)(path, index=False, **keywords)
            ours = partial(read_table, path)
            peer = partial(pd.read_excel if is_book else pd.read_csv, path, **keywords)
            pd.testing.assert_frame_equal(ours().X.iloc[:, :16], frame.iloc[:, :16])
            cost = np.array([seconds(ours), megabytes(ours)])
            ratio = cost / [seconds(peer), megabytes(peer)]
            growth = ["", ""] if before is None else [f"{g:.1f}" for g in cost / before]
            print(
                f"| {name} | {rows:,} | {cost[0]:.2f} | {growth[0]} | {ratio[0]:.1f} "
                f"| {cost[1]:.1f} | {growth[1]} | {ratio[1]:.1f} |"
            )
            before = cost


def refuse(path: Path) -> None:
    with suppress(TableError):
        read_table(path)
        raise AssertionError(f"{path} was read")


def refusals(folder: Path) -> None:
    print("\n| past the limit on | s to refuse |\n|---|---|")
    towns = range(limits.MAX_CATEGORIES + 1)
    for name, text in {
        "bytes": "1" * (limits.MAX_BYTES + 1),
        "rows": "1,2\n" * (limits.MAX_ROWS + 1),
        "columns": ("1," * limits.MAX_COLUMNS + "1\n") * 1_000,
        "cells": ("1," * 99 + "1\n") * (limits.MAX_CELLS // 100 + 1),
        "categories": "town,y\n" + "".join(f"town{n},{n % 2}\n" for n in towns) * 1_000,
    }.items():
        path = folder / "large.csv"
        path.write_text(text, encoding="utf-8")
        print(f"| {name} | {seconds(partial(refuse, path)):.2f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        scaling(Path(scratch))
        refusals(Path(scratch))
