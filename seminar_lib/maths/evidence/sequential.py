"""Tipping and Faul's sequential algorithm for the relevance vector machine.

With the other precisions fixed, basis function j poses a one-weight problem: the curvature is its
sparsity sⱼ, and the best weight is its quality qⱼ divided by sⱼ. Each step solves the problem that
promises most, which adds, deletes or re-estimates one function. The model starts empty and stays
small, so no large matrix is ever factorised.

The promise assumes that the likelihood's curvature stays as it is. It moves with the mode, so a
step can overshoot, and the evidence can dip.
"""

from collections.abc import Iterator

import numpy as np

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.evidence.laplace import Posterior, laplace_approximation
from seminar_lib.maths.evidence.quadratic import best_variance, one_weight_evidence
from seminar_lib.maths.losses import logistic_curvature
from seminar_lib.maths.objectives import BinaryObjective

TOL = 1e-6  # in nats
EXPLAINED = 1e-13  # a share of a function's own curvature at which its sparsity is rounding error
INCUMBENCY = 1.01  # a copy of a kept function promises as much as the original, and must lose


def sequential_steps(design: Array, y: Array, tol: float = TOL) -> Iterator[Posterior]:
    """The empty model, then the posterior after each change of one precision.

    The steps end when no function is left to delete and no change promises more than `tol` nats.
    """
    likelihood, squares = BinaryObjective(design, y), design**2
    state = laplace_approximation(design, y, np.inf)
    pace, last_move = np.ones(design.shape[1]), np.zeros(design.shape[1])
    while True:
        yield state
        variances = 1 / state.precisions
        targets, gains = _promises(*sparsity_and_quality(likelihood, squares, state), variances)
        j = _choose(variances, targets, gains, tol)
        if j is None:
            return
        # Overshooting could add and delete one function for ever, so turning back halves its pace.
        move = np.sign(targets[j] - variances[j])
        pace[j] = pace[j] / 2 if move == -last_move[j] else min(1.5 * pace[j], 1)
        last_move[j] = move
        variance = variances[j] + pace[j] * (targets[j] - variances[j])
        precisions = state.precisions.copy()
        precisions[j] = 1 / variance if targets[j] else np.inf
        state = laplace_approximation(design, y, precisions, state.weights)


def sparsity_and_quality(
    likelihood: BinaryObjective, squares: Array, state: Posterior
) -> tuple[Array, Array]:
    """s and q, both (N,), given the `squares` (ℓ, N) of the design's entries.

    sⱼ is the curvature along function j that the other kept functions cannot account for, and qⱼ
    is the slope of the log-likelihood along it when they are fitted without it.
    """
    design, kept = likelihood.design, state.kept
    local = BinaryObjective(design[:, kept], likelihood.y)
    w, factor = state.weights[kept], state.curvature.inverse_root()
    curvatures = logistic_curvature(local.margins(w))
    own = curvatures @ squares
    shared = ((local.design @ factor).T * curvatures) @ design
    sparsity, quality = own - (shared**2).sum(axis=0), -local.residuals(w) @ design
    sparsity[sparsity <= EXPLAINED * own] = 0
    # A kept function is one of those fitted, so its own posterior is the place to read them.
    variances = (factor**2).sum(axis=1)
    sparsity[kept], quality[kept] = 1 / variances - state.precisions[kept], w / variances
    return sparsity, quality


def _promises(sparsity: Array, quality: Array, variances: Array) -> tuple[Array, Array]:
    """Each function's best prior variance, and the gain in log-evidence on moving there, (N,)."""
    h = np.maximum(sparsity, 0)
    w = np.divide(quality, h, out=np.zeros(len(h)), where=h > 1e-150)  # or w² overflows
    targets = best_variance(w, h)
    return targets, one_weight_evidence(w, h, targets) - one_weight_evidence(w, h, variances)


def _choose(variances: Array, targets: Array, gains: Array, tol: float) -> int | None:
    """The function to change: one to delete if there is any, otherwise the most promising."""
    useless = np.flatnonzero((variances > 0) & (targets == 0))
    if len(useless):
        return int(useless[gains[useless].argmax()])
    j = int(np.where(variances > 0, INCUMBENCY * gains, gains).argmax())
    return j if gains[j] > tol else None
