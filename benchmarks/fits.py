"""`python -m benchmarks.fits`: `LogisticRegression` beside scikit-learn; its memory and scaling.

Each of scikit-learn's solvers gets the loosest tolerance at which it is accurate enough, and the
ratio is to the quickest. Everything runs on one BLAS thread, and then on the default number.
"""

import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn import datasets, linear_model
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.fitting import regularisation_path
from seminar_lib.maths.objectives import BinaryObjective
from seminar_lib.maths.priors import Gaussian, Laplace
from seminar_lib.models import LogisticRegression

from .timing import Job, median_seconds

SOLVERS = ["lbfgs", "newton-cholesky", "newton-cg"]
# The largest error of a weight; on the L1 path, of the objective, as a share of its value.
ACCURACY = 1e-6

Table = tuple[Array, Array]
Contest = tuple[str, Job, dict[str, Job]]  # the work, our way to do it, and each peer's


@cache
def correlated(n_objects: int, n_features: int) -> Table:
    """Features with correlation 0.5, and labels from a logistic model."""
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(n_objects, n_features)) + rng.normal(size=(n_objects, 1))) / np.sqrt(2)
    scores = X @ rng.normal(size=n_features) * 2 / np.sqrt(n_features)
    return X, np.sign(scores + rng.logistic(size=n_objects))


def standardised(load: Callable[..., Table]) -> Table:
    X, y = load(return_X_y=True)
    return scale(X), y


def loosest(fit: Callable[[float], Any], accurate: Callable[[Any], bool]) -> Job | None:
    """`fit` at the loosest tolerance whose result is accurate, if there is one."""
    tolerances = 10.0 ** np.arange(-3, -12, -1)
    return next((partial(fit, tol) for tol in tolerances if accurate(fit(tol))), None)


def gaussian_fit(name: str, X: Array, y: Array) -> Contest:
    model = LogisticRegression(Gaussian(1)).fit(X, y)

    def theirs(solver: str, tol: float) -> Array:
        peer = linear_model.LogisticRegression(solver=solver, tol=tol, max_iter=10_000)
        return peer.fit(X, y).coef_

    def accurate(weights: Array) -> bool:
        return np.abs(weights - model.coef_).max() < ACCURACY

    peers = {solver: loosest(partial(theirs, solver), accurate) for solver in SOLVERS}
    work = f"{name}, {X.shape[0]:,} x {X.shape[1]}"
    return work, partial(model.fit, X, y), {solver: job for solver, job in peers.items() if job}


def l1_path(X: Array, y: Array) -> Contest:
    """From the strength at which every weight is zero, down to a thousandth of it."""
    signs = 2.0 * y - 1
    scales = 2 / np.abs(signs @ X).max() * np.geomspace(1, 1000, 50)
    priors, loss = [Laplace(s) for s in scales], BinaryObjective(with_constant(X), signs)
    # liblinear penalises the intercept, unless that is given a huge scale.
    l1 = (
        {"penalty": "l1"} if linear_model.LogisticRegression().l1_ratio is None else {"l1_ratio": 1}
    )
    peer = linear_model.LogisticRegression(
        solver="liblinear", intercept_scaling=1e4, max_iter=10_000, random_state=0, **l1
    )

    def ours() -> list[Array]:
        return [fit.weights for fit in regularisation_path(X, y, priors)]

    def theirs(tol: float) -> list[Array]:
        fits = (peer.set_params(C=s, tol=tol).fit(X, y) for s in scales)
        return [np.append(fit.coef_, fit.intercept_) for fit in fits]

    def values(path: list[Array]) -> Array:
        pairs = zip(path, priors, strict=True)
        return np.array([loss.value(w) + prior.penalty(w[:-1]) for w, prior in pairs])

    least = values(ours())
    job = loosest(theirs, lambda path: np.allclose(values(path), least, rtol=ACCURACY))
    return "50-point L1 path, breast cancer", ours, {"liblinear": job} if job else {}


def contests() -> Iterator[Contest]:
    tumours = standardised(datasets.load_breast_cancer)
    yield gaussian_fit("correlated", *correlated(200, 2))
    yield gaussian_fit("breast cancer", *tumours)
    yield gaussian_fit("correlated", *correlated(10_000, 50))
    yield gaussian_fit("correlated", *correlated(100_000, 100))
    yield gaussian_fit("softmax on digits", *standardised(datasets.load_digits))
    yield l1_path(*tumours)


def race(ours: Job, peers: dict[str, Job]) -> str:
    mine, *theirs = 1e3 * median_seconds([ours, *peers.values()])
    best, solver = min(zip(theirs, peers, strict=True))
    return f"{mine / best:.2f} ({mine:.1f} / {best:.1f} ms, {solver})"


def peak_memory(X: Array, y: Array) -> float:
    """The most that a fit allocates at once, over the size of X."""
    tracemalloc.start()
    LogisticRegression().fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / X.nbytes


def main() -> None:
    warnings.filterwarnings("ignore", module="sklearn")  # Its accuracy is measured instead.
    print("| work | one thread | default threads |\n|---|---|---|")
    for work, ours, peers in contests():
        with threadpool_limits(1):
            alone = race(ours, peers)
        print(f"| {work} | {alone} | {race(ours, peers)} |", flush=True)
    X, y = correlated(100_000, 100)
    print(f"Peak memory over data size at 100,000 x 100, no prior: {peak_memory(X, y):.2f}")
    collinear = np.column_stack([X[:, :-1], X[:, 0]])
    print(f"The same with a repeated column: {peak_memory(collinear, y):.2f}")
    fits = [partial(LogisticRegression().fit, X[:n], y[:n]) for n in (10_000, 100_000)]
    small, large = median_seconds(fits)
    print(f"Time for 100,000 rows over time for 10,000: {large / small:.1f}")


if __name__ == "__main__":
    main()
