"""Times jobs against one another."""

from collections.abc import Callable, Sequence
from time import perf_counter

import numpy as np

from seminar_lib.maths.arrays import Array

Job = Callable[[], object]
BUDGET = 3.0  # seconds for one comparison
ROUNDS = range(5, 202)


def median_seconds(jobs: Sequence[Job]) -> Array:
    """The jobs take turns, so that a change in the machine's load falls on all of them."""
    rounds: list[list[float]] = []
    while len(rounds) < ROUNDS[0] or (np.sum(rounds) < BUDGET and len(rounds) < ROUNDS[-1]):
        rounds.append([seconds(job) for job in jobs])
    return np.median(rounds, axis=0)


def seconds(job: Job) -> float:
    start = perf_counter()
    job()
    return perf_counter() - start
