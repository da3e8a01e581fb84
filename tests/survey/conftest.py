import numpy as np
import pandas as pd
import pytest

from seminar_lib.survey.dataset import Dataset


@pytest.fixture
def messy():
    """Make a table with gaps, a category, a constant and an empty column."""

    def make(n_rows=120, n_classes=2, seed=0):
        rng = np.random.default_rng(seed)
        y = rng.integers(n_classes, size=n_rows)
        X = pd.DataFrame(
            {
                "colour": pd.Categorical(rng.choice(["red", "green", "blue", None], n_rows)),
                "signal": np.where(rng.random(n_rows) < 0.1, np.nan, rng.normal(1.5 * y)),
                "constant": 0.1,
                "empty": np.nan,
                "noise": rng.exponential(100, n_rows),
            }
        )
        return Dataset.of(X, y)

    return make
