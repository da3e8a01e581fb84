"""The project's algorithms. An option that is not at its default makes a student's mistake."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.objectives import BinaryObjective, Penalised

READY_MADE = [
    "scipy.optimize.*",
    "scipy.differentiate.*",
    "sklearn.*",
    "statsmodels.*",
    "seminar_lib.models.*",
    *(
        f"seminar_lib.maths.{module}.*"
        for module in ("fitting", "losses", "objectives", "optimisers", "priors", "solvers")
    ),
]
ROUNDING, SWEEPS = 1e-9, 20


def sample(rng: np.random.Generator, n_objects: int, n_features: int) -> tuple[Array, Array]:
    """Correlated features with the constant column last, and noisy labels of both classes."""
    X = rng.normal(size=(n_objects, n_features)) + rng.normal(size=(n_objects, 1))
    scores = X @ rng.normal(size=n_features) + rng.logistic(size=n_objects)
    return with_constant(X.round(1)), np.where(scores > np.quantile(scores, 0.6), 1, -1)


def tumours() -> tuple[Array, Array]:
    """The breast-cancer data, standardised, with the constant column last."""
    from seminar_lib.data.real import breast_cancer  # It loads scikit-learn, which is slow.

    X, y = breast_cancer()
    return with_constant((X - X.mean(axis=0)) / X.std(axis=0)), y.astype(float)


def ridge(X: Array, y: Array, lam: float, free: int | None = -1) -> Penalised:
    """The loss plus the L2 penalty on every weight but the `free` one."""
    precision = np.full(X.shape[1], float(lam))
    if free is not None:
        precision[free] = 0
    return Penalised(BinaryObjective(X, y), precision)


def soft(z: float, lam: float, h: float) -> float:
    return np.sign(z) * max(0, abs(z) - lam / h)


def sweep(
    w: Array,
    gradient: Array,
    H: Array,
    lam: float,
    sweeps: int,
    threshold: Callable[[float, float, float], float] = soft,
    free_intercept: bool = True,
    slope_at: Callable[[Array, Array, Array], Array] = lambda w, before, now: now,
) -> Array:
    """Coordinate descent. `slope_at` picks the start, the last sweep's end, or the latest point."""
    u = w.copy()
    for _ in range(sweeps):
        before = u.copy()
        for j, h in enumerate(np.diag(H)):
            z = u[j] - (gradient[j] + H[j] @ (slope_at(w, before, u) - w)) / h
            u[j] = z if free_intercept and j == len(w) - 1 else threshold(z, lam, h)
    return u


@dataclass(frozen=True, repr=False)
class Solver:
    """Damped Newton's method, called like the student's. It is the proximal one if `sparse`."""

    sparse: bool = False
    penalty: Callable[[Array], float] = lambda w: np.sum(w[:-1] ** 2) / 2  # In the line search.
    halvings: float = np.inf
    resets: bool = True
    direction: Callable[[Array, Array], Array] = lambda w, target: target - w
    size: Callable[[Array, float], float] = lambda d, t: np.abs(d).max()
    takes_last_step: bool = True
    ridge_too: bool = False

    def __call__(
        self, w: Array, X: Array, y: Array, lam: float, steps: int = 100, tol: float = 1e-9
    ) -> Array:
        loss, t = BinaryObjective(X, y), 1.0
        smooth = loss if self.sparse and not self.ridge_too else ridge(X, y, lam)

        def value(v: Array) -> float:
            return loss.value(v) + lam * self.penalty(v)

        for _ in range(steps):
            d = self.direction(w, self._target(w, smooth.gradient(w), smooth.hessian(w), lam))
            t, ceiling = 1.0 if self.resets else t, value(w) + ROUNDING
            while t > 0.5**self.halvings and value(w + t * d) > ceiling:
                t /= 2
            if self.size(d, t) < tol:
                return w + t * d if self.takes_last_step else w
            w = w + t * d
        return w

    def _target(self, w: Array, gradient: Array, H: Array, lam: float) -> Array:
        if self.sparse:
            return sweep(w, gradient, H, lam, SWEEPS)
        return w - np.linalg.solve(H, gradient)


NEWTON = Solver()
LASSO = replace(NEWTON, sparse=True, penalty=lambda w: np.abs(w[:-1]).sum())
