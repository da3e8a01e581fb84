"""Changes of coordinates after which offsets, units and collinearity no longer matter."""

from dataclasses import dataclass

import numpy as np

from seminar_lib.maths.arrays import Array, Mask, row_blocks
from seminar_lib.maths.linalg import EPSILON, solve_positive


@dataclass(frozen=True, eq=False)
class Conditioned:
    """The design [(X − centre) / spread, 1], or that times `rotation`, and the way back."""

    design: Array
    centre: Array
    spread: Array
    rotation: Array | None = None

    def original_weights(self, w: Array) -> Array:
        """Weights (..., M+1) that score X as w (..., N) scores this design."""
        if self.rotation is not None:
            w = w @ self.rotation.T
        slopes = w[..., :-1] / self.spread
        return np.concatenate([slopes, w[..., -1:] - slopes @ self.centre[:, None]], axis=-1)

    @property
    def offsets(self) -> Array:
        """What was subtracted from each unrotated column, in that column's units, (M+1,)."""
        return np.append(self.centre / self.spread, 0)


def standardise(X: Array) -> Conditioned:
    """Bring each column of X (ℓ, M) into [−1, 1] around its median, and add the constant."""
    # Subtracting a mean would let one huge outlier wipe out the digits of all the other values.
    # The median of a few hundred rows is central enough.
    sample = X[:: 1 + len(X) // 500]
    centre = np.partition(sample, len(sample) // 2, axis=0)[len(sample) // 2]
    spread = np.maximum(X.max(axis=0) - centre, centre - X.min(axis=0))
    constant = spread == 0
    spread[constant] = np.maximum(np.abs(centre[constant]), 1)
    design = np.ones((len(X), X.shape[1] + 1))
    np.subtract(X, centre, out=design[:, :-1])
    design[:, :-1] /= spread
    return Conditioned(design, centre, spread)


def triangular_factor(rows: Array) -> Array:
    """R of the QR decomposition of rows (ℓ, N), a block at a time: RᵀR is their Gram matrix."""
    factor = rows[:0]
    for block in row_blocks(len(rows)):
        factor = np.linalg.qr(np.vstack([factor, rows[block]]), mode="r")
    return factor


def principal_axes(rows: Array, offsets: Array) -> tuple[Array, Array, Mask]:
    """The axes (N, N) of rows (ℓ, N), the rows' extent along each (N,), and which are real (N,).

    Extents are in units of rounding error: that of the data before `offsets` (N,) were
    subtracted, and that of the decomposition. Along an axis that is not real, the rows are zero
    as far as floating point can tell.
    """
    factor = triangular_factor(rows)
    norms = np.linalg.norm(factor, axis=0)
    noise = EPSILON * (32 * norms + np.sqrt(len(rows)) * np.abs(offsets)) * np.sqrt(len(norms))
    noise[norms == 0] = EPSILON
    _, singular_values, axes = np.linalg.svd(factor / noise)
    extents = np.zeros(len(norms))
    extents[: len(singular_values)] = singular_values
    return axes.T / noise[:, None], extents, extents > 1


def whiten(data: Conditioned) -> Conditioned:
    """Replace nearly or exactly dependent columns by orthonormal ones with the same span."""
    gram = data.design.T @ data.design
    _, conditioning = solve_positive(gram, gram[-1])
    # Huge offsets make rounding errors large enough to hide a dependence from the Gram matrix.
    if conditioning > max(1e-8, (1e3 * EPSILON * np.abs(data.offsets).max()) ** 2):
        return data
    axes, extents, real = principal_axes(data.design, data.offsets)
    rotation = axes[:, real] / extents[real]
    return Conditioned(data.design @ rotation, data.centre, data.spread, rotation)
