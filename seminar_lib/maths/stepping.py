"""Newton steps for a standardised design, in coordinates where the Hessian can be trusted.

Forming a Hessian squares the design's condition number, so columns that agree to eight digits
make it singular. Newton's path is the same in all coordinates; when the Hessian degrades, the
path simply goes on in better ones.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.conditioning import (
    Standardised,
    independent_axes,
    triangular_factor,
    uncorrelating_rotation,
)
from seminar_lib.maths.lasso import Lasso
from seminar_lib.maths.objectives import Likelihood, Penalised
from seminar_lib.maths.optimisers import damped_steps, newton_step

ILL_CONDITIONED = 1e-10


class Iterate(NamedTuple):
    """A point on the way, with the step proposed there."""

    w: Array
    step: Array
    value: float
    decrement: float
    degraded: bool  # the Hessian has become nearly singular since the start


def newton_iterates(
    likelihood: Likelihood, data: Standardised, strength: Array, start: Array
) -> Iterator[Iterate]:
    """Damped Newton on the loss plus ½‖strength·w‖², with one `strength` (M+1,) for all classes."""
    posterior = Penalised(likelihood, np.resize(strength**2, len(start)))
    bold = bool(strength.any())  # With no prior, there may be nothing to hurry towards.
    # The rounding error of a column with a huge offset can pass for information.
    limit = max(ILL_CONDITIONED, (1e3 * data.noise) ** 2)
    steps = damped_steps(posterior.value, partial(newton_step, posterior), start, bold)
    for n_steps, (w, value, proposal) in enumerate(steps):
        if proposal.conditioning < limit:
            yield from _rotated_iterates(likelihood, data, strength, w, degraded=n_steps > 0)
            return
        yield Iterate(w, proposal.step, value, proposal.decrement, degraded=False)


def _rotated_iterates(
    likelihood: Likelihood, data: Standardised, strength: Array, start: Array, degraded: bool
) -> Iterator[Iterate]:
    """Go on with redundant columns dropped, and the rest uncorrelated where it now matters."""
    axes = independent_axes(data, strength)
    local = replace(likelihood, design=data.design @ axes)
    v = start.reshape(-1, len(axes))
    if axes.shape[1] < len(axes):
        root = triangular_factor(data.design)  # It has the design's geometry, in far fewer rows.
        v = np.array(np.linalg.lstsq(root @ axes, root @ v.T)[0].T, dtype=float)
    while True:
        # Objects that are already fitted well have no say in the Hessian.
        say = np.abs(local.residuals(v.ravel())).reshape(len(data.design), -1).sum(axis=1)
        factor = np.vstack([triangular_factor(local.design, say), strength[:, None] * axes])
        rotation, inverse = uncorrelating_rotation(factor)
        axes, v = axes @ rotation, v @ inverse.T
        local = replace(local, design=np.matmul(data.design, axes, out=local.design))
        root = strength[:, None] * axes
        posterior = Penalised(local, block_diag(*[root.T @ root] * len(v)))
        steps = damped_steps(posterior.value, partial(newton_step, posterior), v.ravel())
        for n_steps, (flat, value, proposal) in enumerate(steps):
            v = flat.reshape(v.shape)
            degraded |= proposal.conditioning < ILL_CONDITIONED
            if n_steps > 0 and proposal.conditioning < ILL_CONDITIONED:
                break
            w, step = (v @ axes.T).ravel(), (proposal.step.reshape(v.shape) @ axes.T).ravel()
            yield Iterate(w, step, value, proposal.decrement, degraded)
        else:
            return


def lasso_iterates(likelihood: Likelihood, strength: Array, start: Array) -> Iterator[Iterate]:
    """Proximal Newton on the loss plus ‖strength·w‖₁. The penalty allows no rotation."""
    thresholds = np.resize(strength, len(start))
    if len(start) > len(strength):
        thresholds[-1] = 1e100  # only differences of the classes' intercepts matter: pin one
    lasso = Lasso(likelihood, thresholds)
    for w, value, proposal in damped_steps(lasso.value, lasso.proximal_step, start):
        yield Iterate(w, proposal.step, value, proposal.decrement, degraded=False)
