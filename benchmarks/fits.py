"""Memory, scaling and speed of `LogisticRegression`. Run as `python -m benchmarks.fits`."""

import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.priors import Gaussian
from seminar_lib.models import LogisticRegression

SIZES = [(200, 2), (569, 30), (10_000, 50), (100_000, 100)]
SOLVERS = ["lbfgs", "newton-cholesky"]
ACCURACY = 1e-6  # the largest error of a weight at which a peer's time counts


def make_data(n_objects: int, n_features: int) -> tuple[Array, Array]:
    """Features with correlation 0.5, and labels from a logistic model."""
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(n_objects, n_features)) + rng.normal(size=(n_objects, 1))) / np.sqrt(2)
    scores = X @ rng.normal(size=n_features) * 2 / np.sqrt(n_features)
    return X, np.sign(scores + rng.logistic(size=n_objects))


def median_seconds(jobs: list[Callable[[], object]], rounds: int) -> Array:
    """The jobs take turns, so that a change in the machine's load falls on all of them."""
    seconds = np.zeros((rounds, len(jobs)))
    for row in seconds:
        for j, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            row[j] = time.perf_counter() - start
    return np.median(seconds, axis=0)


def peak_memory(X: Array, y: Array) -> float:
    """The most that a fit allocates at once, over the size of X."""
    tracemalloc.start()
    LogisticRegression().fit(X, y)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / X.nbytes


def accurate_peer(solver: str, X: Array, y: Array, target: Array) -> Callable[[], object] | None:
    """scikit-learn's fit at the loosest tolerance that comes close to the target weights."""
    for tolerance in 10.0 ** np.arange(-4, -13, -1):
        peer = linear_model.LogisticRegression(solver=solver, tol=tolerance, max_iter=10_000)
        if np.abs(peer.fit(X, y).coef_ - target).max() < ACCURACY:
            return partial(peer.fit, X, y)
    return None


def compare(n_objects: int, n_features: int) -> str:
    """One line of the table: our time beside each solver's, and the ratio to the quickest."""
    X, y = make_data(n_objects, n_features)
    model = LogisticRegression(Gaussian(1)).fit(X, y)
    peers = {name: job for name in SOLVERS if (job := accurate_peer(name, X, y, model.coef_))}
    rounds = 3 if n_objects > 1000 else 51
    ours, *theirs = 1e3 * median_seconds([partial(model.fit, X, y), *peers.values()], rounds)
    times = ", ".join(f"{name} {ms:.1f} ms" for name, ms in zip(peers, theirs, strict=True))
    return (
        f"{n_objects:,} x {n_features}: ours {ours:.1f} ms, {times}; ratio {ours / min(theirs):.2f}"
    )


def main() -> None:
    warnings.filterwarnings("ignore", category=ConvergenceWarning, module="sklearn")
    X, y = make_data(100_000, 100)
    print(f"Peak memory over data size at 100,000 x 100: {peak_memory(X, y):.2f}")
    collinear = np.column_stack([X[:, :-1], X[:, 0]])
    print(f"The same with a repeated column: {peak_memory(collinear, y):.2f}")
    fits = [partial(LogisticRegression().fit, X[:n], y[:n]) for n in (10_000, 100_000)]
    small, large = median_seconds([*fits], rounds=3)
    print(f"Time for 100,000 rows over time for 10,000: {large / small:.1f}")
    print(f"Gaussian(1) beside scikit-learn, with weights equal to within {ACCURACY:g}:")
    for size in SIZES:
        print(" ", compare(*size))


if __name__ == "__main__":
    main()
