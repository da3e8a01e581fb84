"""The linear algebra in a Newton step: building the Hessian and solving with it."""

import sys

import numpy as np
from scipy.linalg import lapack

from seminar_lib.maths.arrays import Array, row_blocks

EPSILON = float(np.finfo(float).eps)
MIN_THREADED_SIZE = 64  # a smaller matrix is factored on one thread


def weighted_gram(design: Array, weights: Array) -> Array:
    """Σᵢ weightᵢ xᵢxᵢᵀ, (N, N), for a design (ℓ, N) and non-negative weights (ℓ,)."""
    gram = np.zeros((design.shape[1], design.shape[1]))
    for rows in row_blocks(len(design)):
        block = design[rows] * np.sqrt(weights[rows])[:, None]
        gram += block.T @ block  # NumPy sees the symmetry and does half the work
    return gram


def unit_diagonal(matrix: Array) -> tuple[Array, Array]:
    """Jacobi scaling, which takes the units out: Aᵢⱼ / (sᵢsⱼ), and s = √diag A (1 for a zero)."""
    scale = np.sqrt(matrix.diagonal())
    scale[scale == 0] = 1
    return matrix / scale / scale[:, None], scale


def cholesky(matrix: Array) -> Array | None:
    """The upper triangular R with RᵀR = A, or None if A is not positive definite."""
    # In a browser NumPy does not raise when it fails: it returns NaN.
    if len(matrix) < MIN_THREADED_SIZE or sys.platform == "emscripten":
        root, failed = lapack.dpotrf(matrix)
        return None if failed else root
    # NumPy's call costs more, but SciPy has its own threads, which would fight NumPy's for cores.
    try:
        return np.asarray(np.linalg.cholesky(matrix)).T
    except np.linalg.LinAlgError:
        return None


def invert_triangular(root: Array) -> Array:
    """R⁻¹ for an upper triangular R. A large one is halved, which keeps the work in NumPy."""
    if len(root) < MIN_THREADED_SIZE:
        return lapack.dtrtri(root)[0] if root.size else root
    half, inverse = len(root) // 2, np.zeros_like(root)
    inverse[:half, :half] = top = invert_triangular(root[:half, :half])
    inverse[half:, half:] = bottom = invert_triangular(root[half:, half:])
    inverse[:half, half:] = -top @ root[:half, half:] @ bottom
    return inverse


def solve_positive(matrix: Array, vector: Array) -> tuple[Array, float]:
    """Solve Az = b for a positive semi-definite A; return z and about 1 / (condition number).

    A singular A gets the least ridge that lets Cholesky's method through, and reports 0.
    """
    scaled, scale = unit_diagonal(matrix)
    factor, conditioning, ridge = cholesky(scaled), 0.0, 4 * EPSILON
    if factor is not None:
        conditioning = lapack.dpocon(factor, np.abs(scaled).sum(axis=0).max())[0]
    while factor is None:
        factor, ridge = cholesky(scaled + ridge * np.eye(len(scaled))), 10 * ridge
    return lapack.dpotrs(factor, vector / scale)[0] / scale, conditioning
