"""The maximum-margin separator, and how far another direction is from it."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import nnls

from seminar_lib.maths.arrays import Array


def max_margin(design: Array, y: Array) -> Array:
    """The shortest w (N,) whose margins on a design (ℓ, N) are all at least 1.

    Every weight counts in the norm, the intercept too; an SVM leaves the intercept out.
    """
    rows = y[:, None] * design
    # The dual problem is non-negative least squares, and its support names the margins equal to 1.
    target = np.r_[np.zeros(rows.shape[1]), 1]
    support = nnls(np.vstack([rows.T, np.ones(len(y))]), target)[0] > 0
    w = np.linalg.lstsq(rows[support], np.ones(support.sum()))[0].astype(float)
    if (rows @ w).min() < 1 - 1e-6:
        raise ValueError("There is no maximum margin: no hyperplane separates the classes.")
    return w


def angle(u: ArrayLike, v: ArrayLike) -> Array:
    """The angle in degrees between non-zero vectors, along the last axis."""
    a, b = (np.divide(x, np.linalg.norm(x, axis=-1, keepdims=True)) for x in (u, v))
    # The arccosine of ⟨a, b⟩ would lose half the digits of a small angle.
    return np.degrees(2 * np.arctan2(*(np.linalg.norm(x, axis=-1) for x in (a - b, a + b))))
