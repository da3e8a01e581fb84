"""Priors on the weights. Minus the log-prior, up to a constant, is the penalty."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.validation import check_positive


@dataclass(frozen=True)
class Gaussian:
    """Independent weights wⱼ ~ N(0, scale²): the L2 penalty. scikit-learn's C is scale²."""

    scale: float = 1.0

    def __post_init__(self) -> None:
        check_positive("scale", self.scale)

    def penalty(self, w: ArrayLike) -> Array:
        """‖w‖² / (2·scale²) over the last axis."""
        return np.sum(np.divide(w, self.scale) ** 2, axis=-1) / 2


@dataclass(frozen=True)
class Laplace:
    """Independent weights with density ∝ exp(−|wⱼ| / scale): the L1 penalty. C is scale."""

    scale: float = 1.0

    def __post_init__(self) -> None:
        check_positive("scale", self.scale)

    def penalty(self, w: ArrayLike) -> Array:
        """‖w‖₁ / scale over the last axis."""
        return np.sum(np.abs(w), axis=-1) / self.scale


Prior = Gaussian | Laplace


def check_prior(prior: object) -> None:
    """Refuse anything but a prior or None."""
    if not isinstance(prior, Prior | None):
        raise TypeError(f"prior must be Gaussian(scale), Laplace(scale) or None, got {prior!r}")
