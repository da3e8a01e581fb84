"""Optimisers as generators of iterates, the start first, so that a trajectory can be drawn.

None has a stopping rule: take as many iterates as you want with `trajectory`. A generator ends
by itself only when it cannot move any more or has blown up, and every iterate is finite.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.linalg import solve_positive
from seminar_lib.maths.objectives import BinaryObjective, Objective


def trajectory(iterates: Iterable[Array], n_steps: int) -> Array:
    """The start and at most n_steps further iterates, (≤ n_steps + 1, N)."""
    return np.array(list(islice(iterates, n_steps + 1)))


def _iterate(update: Callable[[Array], Array], start: ArrayLike) -> Iterator[Array]:
    """w, update(w), update(update(w)), … for as long as they are finite."""
    w = np.array(start, dtype=float)
    while np.isfinite(w).all():
        yield w
        with np.errstate(all="ignore"):
            w = update(w)


def gradient_descent(objective: Objective, start: ArrayLike, step: float) -> Iterator[Array]:
    """w ← w − step·∇Q(w)."""
    return _iterate(lambda w: w - step * objective.gradient(w), start)


def normalised_gradient_descent(
    objective: Objective, start: ArrayLike, step: float
) -> Iterator[Array]:
    """w ← w − step·∇Q / ‖∇Q‖, which keeps its pace where the loss flattens out.

    On separable data it ends when the gradient underflows, at margins of about 700.
    """

    def update(w: Array) -> Array:
        gradient = objective.gradient(w)
        gradient = gradient / np.abs(gradient).max()  # or the squares in the norm underflow
        return w - step * gradient / np.linalg.norm(gradient)

    return _iterate(update, start)


def stochastic_gradient_descent(
    objective: BinaryObjective, start: ArrayLike, step: float, seed: int = 0
) -> Iterator[Array]:
    """w ← w − step·∇Qᵢ(w), with one object i drawn afresh at each step."""
    rng = np.random.default_rng(seed)
    terms = [objective.term(i) for i in range(len(objective.y))]
    return _iterate(lambda w: w - step * terms[rng.integers(len(terms))].gradient(w), start)


class Proposal(NamedTuple):
    """The way to the minimum of a local quadratic model."""

    step: Array
    decrement: float  # the fall that the slope promises over the whole step, gᵀH⁻¹g
    conditioning: float  # of the Hessian: 1 at best, 0 when singular


def newton_step(objective: Objective, w: Array) -> Proposal:
    """−H⁻¹∇Q at w."""
    gradient = objective.gradient(w)
    step, conditioning = solve_positive(objective.hessian(w), -gradient)
    return Proposal(step, -float(gradient @ step), conditioning)


def damped_steps(
    value: Callable[[Array], float],
    propose: Callable[[Array], Proposal],
    start: ArrayLike,
    bold: bool = False,
) -> Iterator[tuple[Array, float, Proposal]]:
    """Follow the proposals, halving each until the value falls enough (Armijo's rule).

    Yields each iterate with its value and the proposal made there. Far from the optimum, a `bold`
    search also tries twice the step: the loss flattens as margins grow, so Newton falls short.
    """
    w = np.array(start, dtype=float)
    current = value(w)
    while True:
        with np.errstate(all="ignore"):
            proposal = propose(w)
        yield w, current, proposal
        step, fall = proposal.step, 1e-4 * proposal.decrement
        if not (np.isfinite(step).all() and np.isfinite(fall)):
            return
        # Near the optimum the true fall is smaller than the rounding error of the value.
        ceiling = current + 1e-12 * abs(current)
        with np.errstate(all="ignore"):
            while not (current := value(w + step)) <= ceiling - fall and step.any():
                step, fall = step / 2, fall / 2
            # A parabola would have fallen by half the decrement.
            if bold and ceiling - current > 0.6 * proposal.decrement > 1:
                further = value(w + 2 * step)
                step, current = (2 * step, further) if further < current else (step, current)
        if (w + step == w).all():
            return
        w = w + step


def newton(objective: Objective, start: ArrayLike, line_search: bool = True) -> Iterator[Array]:
    """Newton–Raphson, w ← w − t·H⁻¹∇Q.

    Without the line search t = 1, and the iterates end when the Hessian becomes singular, as it
    does soon after they blow up.
    """
    if line_search:
        steps = damped_steps(objective.value, lambda w: newton_step(objective, w), start)
        return (w for w, _, _ in steps)

    def update(w: Array) -> Array:
        proposal = newton_step(objective, w)
        return w + (proposal.step if proposal.conditioning > 0 else np.inf)

    return _iterate(update, start)
