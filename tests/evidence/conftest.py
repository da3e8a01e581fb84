import numpy as np
import pytest

from seminar_lib.maths.bases import with_constant


@pytest.fixture(scope="session")
def logistic_sample():
    """A design with the constant last, and labels ±1 drawn from the given weights."""

    def draw(weights, n_objects=60, seed=0):
        rng = np.random.default_rng(seed)
        design = with_constant(rng.normal(size=(n_objects, len(weights) - 1)))
        return design, np.sign(design @ weights + rng.logistic(size=n_objects))

    return draw


@pytest.fixture
def ripley(reference_file):
    """The 250 training points and the 1,000 test points, each as (X, y)."""
    tables = (
        np.loadtxt(reference_file(name), delimiter=",", skiprows=1)
        for name in ("synth_tr.csv", "synth_te.csv")
    )
    return [(rows[:, :2], rows[:, 2]) for rows in tables]
