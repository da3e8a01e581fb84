"""A cheap way to the neighbourhood of the optimum, for fits whose Hessian is dear.

A rough Hessian sees only some of the rows, and ignores how the classes interact. Near the
optimum, the L-BFGS update corrects it from the gradients already seen. Nothing here is trusted:
Newton's method takes over at the end, and it alone says whether the fit has converged.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

import numpy as np

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.linalg import cholesky, invert_triangular, unit_diagonal, weighted_gram
from seminar_lib.maths.objectives import BinaryObjective, Likelihood, Penalised
from seminar_lib.maths.optimisers import Proposal, damped_steps

DEAR = 1e7  # multiplications in one Hessian
ROWS_PER_WEIGHT = 50  # enough for a rough Hessian
# The fall that a step promises, as a share of the objective.
FAR = 0.1  # after such a step the curvature has changed too
NEAR = 1e-14  # after such a step, one of Newton's is enough
MAX_STEPS, MEMORY = 60, 12
ILL_CONDITIONED = 1e-8

Solve = Callable[[Array], Array]


def head_start(likelihood: Likelihood, precision: Array, start: Array) -> Array:
    """A better `start` under a Gaussian prior, whose `precision` (N,) serves all the classes."""
    if len(likelihood.design) * len(start) ** 2 < DEAR:
        return start
    posterior = Penalised(likelihood, np.resize(precision, len(start)))
    stride = max(1, len(likelihood.design) // (ROWS_PER_WEIGHT * len(precision)))
    rough_solver = partial(_rough_solver, likelihood, likelihood.design[::stride].copy("F"), stride)
    history: deque[tuple[Array, Array]] = deque(maxlen=MEMORY)  # weights and their gradients
    solve: Solve
    far = True

    def propose(w: Array) -> Proposal:
        nonlocal solve
        if far:
            solve = rough_solver(precision, w)
            history.clear()
        gradient = posterior.gradient(w)
        history.append((w, gradient))
        step = -_corrected(solve, history)
        return Proposal(step, -float(gradient @ step), conditioning=1.0)

    steps = damped_steps(posterior.value, propose, start, bold=True)
    for w, value, proposal in islice(steps, MAX_STEPS):
        if not proposal.decrement > NEAR * value:
            return w + proposal.step if proposal.decrement > 0 else w
        far = proposal.decrement > FAR * value
    return w


def _rough_solver(
    likelihood: Likelihood, sample: Array, stride: int, precision: Array, w: Array
) -> Solve:
    """Multiplication by the inverse of a rough Hessian at w, with a block for each class."""
    curvatures = likelihood.curvatures(w).reshape(len(likelihood.design), -1)[::stride]
    blocks = [stride * weighted_gram(sample, column) for column in curvatures.T]
    inverses = np.array([_safe_inverse(block + np.diag(precision)) for block in blocks])
    coding = np.eye(1) if isinstance(likelihood, BinaryObjective) else likelihood.coding

    def solve(v: Array) -> Array:
        by_class = coding @ v.reshape(-1, len(precision))
        return (coding.T @ (inverses @ by_class[:, :, None])[:, :, 0]).ravel()

    return solve


def _safe_inverse(matrix: Array) -> Array:
    """Zeros for a nearly singular matrix: such a fit is left to Newton's more careful steps."""
    scaled, scale = unit_diagonal(matrix)
    root = cholesky(scaled)
    if root is None or root.diagonal().min() ** 2 < ILL_CONDITIONED:
        return np.zeros_like(matrix)
    factor = invert_triangular(root) / scale[:, None]
    return factor @ factor.T


def _corrected(solve: Solve, history: Sequence[tuple[Array, Array]]) -> Array:
    """H⁻¹ times the latest gradient, for an H that fits how the gradient changed along the way."""
    moves, changes = np.diff(np.array(history), axis=0).swapaxes(0, 1)
    bends = np.sum(moves * changes, axis=1)
    v, shares = history[-1][1], np.zeros(len(moves))
    for i in reversed(range(len(moves))):
        shares[i] = moves[i] @ v / bends[i]
        v = v - shares[i] * changes[i]
    v = solve(v)
    for i in range(len(moves)):
        v += (shares[i] - changes[i] @ v / bends[i]) * moves[i]
    return v
