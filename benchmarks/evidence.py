"""`python -m benchmarks.evidence`: `RVM` beside fastrvm, and `IREVM` beside its own ridge fit.

It reads Ripley's synth_tr.csv and synth_te.csv from the folder that SEMINAR_DATA names. Each
model is fitted on one file and scored on the other.
"""

import os
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import process_time

import numpy as np
from sklearn.base import BaseEstimator

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import RBF
from seminar_lib.models import IREVM, RVM, EvidenceRidge

GAMMA = 4.0  # Tipping's kernel exp(−γd²)
BASIS = RBF(float(np.sqrt(0.5 / GAMMA)))
FILES = ("synth_tr.csv", "synth_te.csv")
ROUNDS = 9

Table = tuple[Array, Array]


def compare(ours: BaseEstimator, peer: BaseEstimator, train: Table, test: Table) -> str:
    """The two take turns, so that a change in the machine's load falls on both."""
    seconds = np.zeros((ROUNDS, 2))
    for row in seconds:
        for j, model in enumerate((ours, peer)):
            start = process_time()
            model.fit(*train)
            row[j] = process_time() - start
    times = " / ".join(f"{1000 * t:.0f}" for t in np.median(seconds, axis=0))
    errors = " / ".join(f"{100 * (1 - model.score(*test)):.1f}" for model in (ours, peer))
    return (
        f"{type(ours).__name__} / {type(peer).__name__}, {len(train[1])} points: "
        f"ratio {np.median(seconds[:, 0] / seconds[:, 1]):.2f}; {times} ms; test error {errors} %"
    )


def main() -> None:
    folder = Path(os.environ.get("SEMINAR_DATA", ""))
    if not all((folder / name).is_file() for name in FILES):
        print(f"Skipped: set SEMINAR_DATA to a folder with {' and '.join(FILES)}.", file=sys.stderr)
        return
    read = partial(np.loadtxt, delimiter=",", skiprows=1)
    small, large = ((rows[:, :2], rows[:, 2]) for rows in (read(folder / name) for name in FILES))
    if find_spec("fastrvm"):
        from fastrvm import RVC

        for train, test in ((small, large), (large, small)):
            print(compare(RVM(basis=BASIS), RVC(gamma=GAMMA, fit_intercept=True), train, test))
    else:
        print('RVM skipped: its peer needs `pip install ".[bench]"`.', file=sys.stderr)
    irevm = IREVM(basis=BASIS)
    print(compare(irevm, EvidenceRidge(basis=BASIS, precision=irevm.floor), large, small))


if __name__ == "__main__":
    main()
