"""Solve Aw ≥ 0 with as many rows strictly positive as possible, to floating-point accuracy.

The rows that no solution makes positive are called tied. One linear programme finds them in
exact arithmetic. The rest of this file makes up for the solver's tolerance and for tall A.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from seminar_lib.maths.arrays import Array, Mask
from seminar_lib.maths.conditioning import principal_axes

MAX_MAGNIFICATIONS = 6


def linear_programme(rows: Array) -> tuple[Array, Mask]:
    """Maximise Σ tᵢ subject to Aw ≥ t and 0 ≤ t ≤ 1; return w and the rows where t = 1.

    Solutions can be added and stretched, so each tᵢ ends at 1 unless its row is tied.
    """
    n_rows, n_weights = rows.shape
    for method in ("highs-ds", "highs-ipm"):
        result = linprog(
            np.append(np.zeros(n_weights), -np.ones(n_rows)),
            A_ub=sparse.hstack([sparse.coo_array(-rows), sparse.eye_array(n_rows)]),
            b_ub=np.zeros(n_rows),
            bounds=[(None, None)] * n_weights + [(0, 1)] * n_rows,
            method=method,
        )
        if result.success:
            return result.x[:n_weights], result.x[n_weights:] > 0.5
    raise RuntimeError(f"the linear programme for separation failed: {result.message}")


def magnified_programme(rows: Array, axes: Array, extents: Array, real: Mask) -> tuple[Array, Mask]:
    """The programme in coordinates where the rows that `axes` describe have unit extent."""
    coordinates = rows @ axes
    coordinates[(np.abs(coordinates) <= 1) & ~real] = 0
    units = np.where(real, extents, np.abs(coordinates).max(axis=0))
    used = units > 0
    coordinates = coordinates[:, used] / units[used]
    w, strict = linear_programme(coordinates / np.abs(coordinates).max(axis=1, keepdims=True))
    return axes[:, used] @ (w / units[used]), strict


def exact_solution(rows: Array, offsets: Array) -> tuple[Array, Array]:
    """A checked solution w (N,), and the axes (N, free) along which the tied rows vanish.

    The solver takes a gap or an overlap of 1e-9 for a tie. So w is made to vanish on the rows
    it calls tied, and if that spoils the others, those rows are magnified and it tries again.
    """
    axes, extents, real = principal_axes(rows, offsets)
    unseen = axes[:, ~real]
    for _ in range(MAX_MAGNIFICATIONS):
        w, strict = magnified_programme(rows, axes, extents, real)
        if not strict.any():
            break
        axes, extents, real = principal_axes(rows[~strict], offsets)
        free = axes[:, ~real]
        projected = free @ np.linalg.solve(axes, w)[~real]
        if (rows[strict] @ projected > 0.5 * (rows[strict] @ w)).all():
            return projected, free
    return np.zeros(rows.shape[1]), unseen


def most_strict_solution(
    rows: Array, offsets: Array, guess: Array | None = None
) -> tuple[Array, Mask]:
    """For A (R, N), a w (N,) with Aw ≥ 0 that is positive on the most rows, and those rows (R,).

    Few rows of a tall A matter, so the programme starts with a sample, or with the rows where
    a `guess` at Aw is least, and takes in the rows that its solution fails on. `offsets` (N,)
    is as in `principal_axes`.
    """
    batch = 100 + 3 * rows.shape[1]
    working = np.zeros(len(rows), dtype=bool)
    if guess is None:
        working[np.random.default_rng(0).permutation(len(rows))[:batch]] = True
    else:
        working[np.argsort(guess)[:batch]] = True
    while True:
        w, free = exact_solution(rows[working], offsets)
        # A row in the span of tied rows is tied too.
        strict = (np.abs(rows @ free) > 1).any(axis=1)
        margins = rows @ w
        least = margins[strict & working].min(initial=np.inf)
        failed = np.flatnonzero(strict & ~working & (margins <= 1e-3 * least))
        if len(failed) == 0:
            return w, strict & (margins > 0)
        working[failed[np.argsort(margins[failed])[:batch]]] = True
