"""One precision for all the weights, chosen by the Laplace approximation to the evidence."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize_scalar

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.evidence.laplace import Posterior, laplace_approximation
from seminar_lib.maths.fitting import MAX_ITER
from seminar_lib.maths.objectives import BinaryObjective

DECADE = np.log(10)
# The precisions tried, as multiples of the largest and the smallest sum of squares of a column.
STRONGEST, WEAKEST = 1e4, 1e-16


class RidgeSearch(NamedTuple):
    """The best fit found, and what the search cost."""

    posterior: Posterior
    n_iter: int  # Newton's steps, over all the precisions tried
    bracketed: bool  # false if the evidence was still rising at the weakest prior


def best_ridge(design: Array, y: Array, max_iter: int = MAX_ITER) -> RidgeSearch:
    """Maximise ln E over the precision, which is infinite if no weights at all do best.

    The evidence can have several peaks, so a scan by factors of ten comes before Brent's method.
    """
    fits = [laplace_approximation(design, y, np.inf)]

    def best() -> Posterior:
        return max(fits, key=lambda fit: fit.log_evidence)

    def cost(log_precision: float) -> float:
        nearest = min(fits, key=lambda fit: abs(np.log(fit.precisions[0]) - log_precision))
        fits.append(
            laplace_approximation(design, y, np.exp(log_precision), nearest.weights, max_iter)
        )
        return -fits[-1].log_evidence

    likelihood = BinaryObjective(design, y)
    for log_precision in _scan(design):
        occam_factor = -cost(log_precision) + likelihood.value(fits[-1].weights)
        # A weaker prior pays more than this, and even a perfect fit would not make up for it.
        if occam_factor < best().log_evidence:
            break
    bracketed = best() is not fits[-1]
    if best().log_evidence <= fits[0].log_evidence + 1e-9:  # a tie, up to rounding error
        return RidgeSearch(fits[0], sum(fit.n_iter for fit in fits), True)
    centre = np.log(best().precisions[0])
    minimize_scalar(cost, bounds=(centre - DECADE, centre + DECADE), options={"xatol": 1e-3})
    return RidgeSearch(best(), sum(fit.n_iter for fit in fits), bracketed)


def _scan(design: Array) -> Array:
    """Log-precisions, from one that silences every column to one that restrains none."""
    sizes = (design**2).sum(axis=0)
    sizes = sizes[sizes > 0] if sizes.any() else np.ones(1)
    return np.arange(
        np.log(STRONGEST * sizes.max()), np.log(WEAKEST) + np.log(sizes.min()), -DECADE
    )
