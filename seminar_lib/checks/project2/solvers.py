"""Newton's method with a line search, for the L2 penalty and for the L1 penalty."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant

from ..engine import Case, Formula, Mistake
from .reference import LASSO, NEWTON, READY_MADE, Solver, ridge, sample, soft, sweep, tumours

STRENGTHS = 0.33, 0.72, 1.27  # At w = 0 the slopes are multiples of 0.05, and must not tie with λ.
ZEROS = "the weights, and which of them are exactly zero"


def _search_mistakes(solver: Solver) -> list[Mistake]:
    return [
        Mistake(
            "no-line-search",
            "The whole step is always taken. From a poor start it can raise the objective, and "
            "must then be shortened.",
            replace(solver, halvings=0),
        ),
        Mistake(
            "halved-once",
            "The step is halved at most once. Go on halving for as long as the objective rises.",
            replace(solver, halvings=1),
        ),
        Mistake(
            "length-not-reset",
            "After one short step, all later steps are short too. Start each search from t = 1.",
            replace(solver, resets=False),
        ),
        Mistake(
            "search-without-penalty",
            "The line search looks at the loss alone. A good step may raise the loss, if it "
            "lowers the penalty by more. Compare values of the whole objective.",
            replace(solver, penalty=lambda w: 0),
        ),
    ]


def _stopping_mistake(solver: Solver) -> Mistake:
    return Mistake(
        "stopping-rule",
        "The steps are right, but the loop ends at the wrong time. Take the step first, and then "
        "stop if the largest absolute value in d is below `tol`.",
        replace(solver, takes_last_step=False),
        replace(solver, size=lambda d, t: np.inf),
        replace(solver, size=lambda d, t: d.max()),
        replace(solver, size=lambda d, t: np.abs(d).min()),
        replace(solver, size=lambda d, t: float(np.linalg.norm(d))),
        replace(solver, size=lambda d, t: t * np.abs(d).max()),
    )


def _far_start(rng: np.random.Generator, solver: Solver) -> Case:
    """Two steps, with no Hessian so nearly singular that rounding could change the result."""
    while True:
        X, y = sample(rng, 10, 2)
        w, lam = rng.normal(0, 1.5, 3).round(2), float(rng.choice(STRENGTHS))
        points = [w, solver(w, X, y, lam, 1), replace(solver, halvings=0)(w, X, y, lam, 1)]
        if np.linalg.eigvalsh([ridge(X, y, 0).hessian(v) for v in points]).min() > 1e-5:
            return {"w": w, "X": X, "y": y, "lam": lam, "steps": 2}


def _early_stop(rng: np.random.Generator) -> Case:
    X, y = sample(rng, 12, 2)
    lam, tol = float(rng.choice(STRENGTHS)), rng.uniform(0.1, 0.6)
    return {"w": np.zeros(3), "X": X, "y": y, "lam": lam, "steps": 5, "tol": tol}


def _exposing(draw: Callable[[], Case], right: Solver, flawed: list[Solver]) -> Iterator[Case]:
    """Draw cases until each flawed solver has been clearly wrong on one, and yield those."""
    while flawed:
        case = draw()
        expected = right(**case)
        hidden = [wrong for wrong in flawed if np.allclose(wrong(**case), expected, atol=1e-3)]
        if len(hidden) < len(flawed):
            yield case
        flawed = hidden


def _solver_cases(
    solver: Solver, flawed: list[Solver], rng: np.random.Generator, lam: float
) -> Iterator[Case]:
    X, y = with_constant(np.array([[1.0], [-2.0], [3.0]])), np.array([1, -1, 1])
    yield {"w": np.zeros(2), "X": X, "y": y, "lam": 0.5, "steps": 1}
    # Lesson 4's cliff, in the intercept. The first d is longer than `tol`, and t·d is shorter.
    X, y = with_constant(np.array([[1.0], [1.0], [-1.0], [-1.0]])), np.array([1, -1, 1, -1])
    yield {"w": np.array([0.0, 4.0]), "X": X, "y": y, "lam": 1.0, "steps": 1}
    yield {"w": np.array([0.0, 3.0]), "X": X, "y": y, "lam": 1.0, "steps": 2, "tol": 8.0}
    searches = [wrong for each in _search_mistakes(solver)[2:] for wrong in each.answers]
    yield from _exposing(partial(_far_start, rng, solver), solver, searches + flawed)
    stops = list(_stopping_mistake(solver).answers[:-1])
    yield from _exposing(partial(_early_stop, rng), solver, stops)
    X, y = sample(rng, 40, 5)
    yield {"w": np.zeros(6), "X": X, "y": y, "lam": rng.uniform(1, 4)}
    X, y = tumours()
    # These features are collinear, so the lasso's first step shows its number of sweeps.
    yield {"w": np.zeros(31), "X": X, "y": y, "lam": lam, "steps": 1}
    yield {"w": np.zeros(31), "X": X, "y": y, "lam": lam}


newton = Formula(
    id="P2.4",
    title="Newton's method with a line search",
    name="newton",
    points=4,
    section="4: Newton's cliff",
    solution=NEWTON,
    cases=partial(_solver_cases, NEWTON, [], lam=1.0),
    ready_made=READY_MADE,
    rtol=1e-7,
    atol=1e-6,
    moral="Far from the minimum the line search keeps it safe. Near it, the whole step is taken.",
    hints=[
        "Write a loop over the steps, with a `while` loop inside it for the line search.",
        "`np.linalg.solve(H, -gradient)` gives d. Compute the objective at `w` once for each step, "
        "before the `while` loop.",
        "In each step: find d, set t = 1, halve t while the objective is too high, set "
        "`w = w + t * d`, and leave the loop if `np.abs(d).max() < tol`.",
    ],
    mistakes=[
        *_search_mistakes(NEWTON),
        _stopping_mistake(NEWTON),
        Mistake(
            "ascent-descent-swapped",
            "The weights hardly move. This happens when d leads uphill, because the line search "
            "then shortens the step to almost nothing. Newton's direction has a minus sign.",
            replace(NEWTON, direction=lambda w, target: w - target),
        ),
    ],
)


def _with_zeros(output: Any, **_: Any) -> tuple[Array, Array]:
    w = np.asarray(output, dtype=float)
    return w, w == 0


def _bowl_cases(rng: np.random.Generator) -> Iterator[Case]:
    w, H = np.array([1.0, 1.0]), np.array([[2.0, 1.0], [1.0, 4.0]])
    for gradient in [-4.0, 1.0], [1.5, -2.0]:
        yield {"w": w, "gradient": np.array(gradient), "H": H, "lam": 1.0, "sweeps": 1}
    for n_features, sweeps in (2, 1), (2, 2), (4, 3), (6, 10):
        X, y = sample(rng, 12, n_features)
        w, loss = rng.normal(0, 0.3, n_features + 1), ridge(X, y, 0)
        bowl = {"w": w, "gradient": loss.gradient(w), "H": loss.hessian(w)}
        yield bowl | {"lam": rng.uniform(0.3, 1.5), "sweeps": sweeps}


coordinate_descent = Formula(
    id="P2.8",
    title="One weight at a time",
    name="coordinate_descent",
    points=5,
    section="A prior with a corner",
    solution=sweep,
    cases=_bowl_cases,
    measure=_with_zeros,
    measured=ZEROS,
    ready_made=READY_MADE,
    moral="The corner of the penalty is a problem in many weights, but not in one at a time.",
    hints=[
        "As a function of one weight uⱼ, the quadratic part is a parabola. Find its curvature, and "
        "its slope at the current u.",
        "The curvature is `h = H[j, j]`, and the slope is `gradient[j] + H[j] @ (u - w)`. The "
        "parabola is lowest at uⱼ − slope / h.",
        "That lowest point plays the part of w_ML in the lesson's formula for soft thresholding. "
        "The intercept goes to the lowest point itself.",
    ],
    mistakes=[
        Mistake(
            "intercept-penalised",
            "The intercept is thresholded too. It has no penalty, so it goes to the lowest point "
            "of its parabola.",
            partial(sweep, free_intercept=False),
        ),
        Mistake(
            "curvature-forgotten",
            "The weight is moved towards zero by λ. The right distance is λ / h, where h is the "
            "curvature in that weight.",
            partial(sweep, threshold=lambda z, lam, h: soft(z, lam, 1)),
        ),
        Mistake(
            "passes-through-zero",
            "A small weight is moved through zero, to the other side. It must stop at zero.",
            partial(sweep, threshold=lambda z, lam, h: z - np.sign(z) * lam / h),
        ),
        Mistake(
            "hard-thresholding",
            "The small weights become zero, but the others are not moved towards zero. The "
            "penalty pulls on those too.",
            partial(sweep, threshold=lambda z, lam, h: z if abs(z) > lam / h else 0),
        ),
        Mistake(
            "old-slope",
            "The slope is out of date. It changes whenever any weight moves, so compute it from "
            "the latest u, just before each update.",
            partial(sweep, slope_at=lambda w, before, now: w),
            partial(sweep, slope_at=lambda w, before, now: before),
        ),
    ],
)

_L2_SEARCH = replace(LASSO, penalty=NEWTON.penalty)
_INTERCEPT_SEARCH = replace(LASSO, penalty=lambda w: np.abs(w).sum())
_SHORT_SEARCHES = [
    replace(LASSO, penalty=lambda w: np.abs(w[:-1]).mean()),
    replace(LASSO, penalty=lambda w: np.abs(w[:-2]).sum()),
]

lasso = Formula(
    id="P2.9",
    title="The lasso",
    name="lasso",
    points=3,
    section="A prior with a corner",
    solution=LASSO,
    cases=partial(
        _solver_cases, LASSO, [_L2_SEARCH, _INTERCEPT_SEARCH, *_SHORT_SEARCHES], lam=10.0
    ),
    measure=_with_zeros,
    measured=ZEROS,
    ready_made=READY_MADE,
    patience=3,
    rtol=1e-7,
    atol=1e-6,
    moral="Your class now has two priors, and this one selects features.",
    hints=[
        "Start from a copy of your `newton`. Only the direction and the objective change.",
        "`derivatives(w, X, y, 0)` and `objective(w, X, y, 0)` are those of the loss alone. Write "
        "a small function that adds the L1 penalty to the loss, for the line search.",
        "`coordinate_descent` returns a point, and the direction is that point minus `w`.",
    ],
    mistakes=[
        *_search_mistakes(LASSO),
        _stopping_mistake(LASSO),
        Mistake(
            "search-with-l2",
            "The line search still uses the L2 penalty. It must use the objective that the "
            "direction was made for.",
            _L2_SEARCH,
        ),
        Mistake(
            "intercept-penalised",
            "The line search counts the intercept in the L1 penalty. The intercept is free.",
            _INTERCEPT_SEARCH,
        ),
        Mistake(
            "penalty-too-small",
            "The penalty in the line search is too small. It is λ times the sum of the absolute "
            "values of all the weights but the last.",
            *_SHORT_SEARCHES,
        ),
        Mistake(
            "both-penalties",
            "The gradient and the Hessian still contain the L2 penalty. Ask for those of the loss "
            "alone, with a strength of 0.",
            replace(LASSO, ridge_too=True),
        ),
        Mistake(
            "point-as-direction",
            "The result of `coordinate_descent` is used as the direction. It is a point: subtract "
            "`w` from it.",
            replace(LASSO, direction=lambda w, target: target),
        ),
    ],
)
