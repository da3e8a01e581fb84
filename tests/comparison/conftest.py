import numpy as np
import pytest

from seminar_lib.comparison.protocol import Protocol


@pytest.fixture(scope="session")
def tiny():
    return Protocol("tiny", repeats=1, inner_folds=2, widths=(2, 0.5), Cs=(1, 30))


@pytest.fixture(scope="session")
def toy():
    """Two small tasks with features in unlike units, and some values missing."""

    def task(seed):
        rng = np.random.default_rng(seed)
        y = np.repeat([1, -1], [26, 16])
        X = (rng.normal(size=(42, 3)) + 0.7 * y[:, None]) * [1, 100, 0.01]
        X[rng.random(X.shape) < 0.1] = np.nan
        return X, y

    return {"Bupa": task(0), "Heart": task(1)}
