"""Discriminant functions: rules for a boundary that come with no probabilities."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.conditioning import principal_axes, standardise
from seminar_lib.maths.losses import zero_one_loss

LOOK_AHEAD = 32
MISTAKES_PER_EPOCH = 500


def _epoch(rows: Array, w: Array) -> Iterator[Array]:
    """One pass over the rows yᵢxᵢ, yielding the weights after each mistake."""
    position = 0
    while position < len(rows):
        # Nothing changes between mistakes, so a run of objects can be tested at once.
        wrong = rows[position : position + LOOK_AHEAD].dot(w) <= 0
        first = int(wrong.argmax())
        if wrong[first]:
            w = w + rows[position + first]
            yield w
        position += first + 1 if wrong[first] else LOOK_AHEAD


def perceptron(
    design: Array, y: Array, start: ArrayLike | None = None, max_epochs: int = 1000
) -> Iterator[Array]:
    """Rosenblatt's rule: go round the objects in order, and on a mistake set w ← w + yᵢxᵢ.

    Yields the start (zero by default) and the weights after each mistake. It ends after a pass
    with no mistake, or after `max_epochs` passes.
    """
    rows = y[:, None] * design
    w = np.zeros(design.shape[1]) if start is None else np.array(start, dtype=float)
    yield w
    for _ in range(max_epochs):
        updates = list(_epoch(rows, w))
        if not updates:
            return
        yield from updates
        w = updates[-1]


def pocket_perceptron(design: Array, y: Array, max_epochs: int) -> tuple[Array, int, int]:
    """The best weights that a pass from zero ends on, their errors, and the passes made.

    Where classes overlap the perceptron never settles, and its last weights may be its worst.
    So that large data do not make a hopeless run long, it also stops once it has made
    `MISTAKES_PER_EPOCH * max_epochs` mistakes.
    """
    rows = y[:, None] * design
    best = w = np.zeros(design.shape[1])
    fewest, n_epochs = len(y) + 1, 0
    allowance = MISTAKES_PER_EPOCH * max_epochs
    while fewest > 0 and n_epochs < max_epochs and allowance > 0:
        *earlier, w = w, *_epoch(rows, w)
        allowance -= len(earlier)
        n_epochs += 1
        errors = int(zero_one_loss(rows @ w).sum())
        if errors < fewest:
            best, fewest = w, errors
    return best, fewest, n_epochs


def least_squares(X: Array, targets: Array) -> Array:
    """The weights, constant last, that minimise Σᵢ (targetᵢ − ⟨w, xᵢ⟩)².

    X is (ℓ, M), without a constant column. Targets (ℓ,) give (M+1,), and (ℓ, K) give (K, M+1).
    """
    data = standardise(np.asarray(X, dtype=float))
    axes, extents, real = principal_axes(data.design, data.offsets)
    whitening = axes[:, real] / extents[real]
    w = whitening @ np.linalg.lstsq(data.design @ whitening, targets)[0]
    return data.original_weights(w.T)
