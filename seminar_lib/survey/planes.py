"""A method fitted on two features alone, and its scores on a grid over them."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.feature_selection import f_classif

from seminar_lib.maths.arrays import Array

from .dataset import Dataset, SurveyError, subsample
from .methods import Method
from .preparation import Preparation, is_categorical

PLANE_ROWS, PLANE_KERNEL_ROWS = 2000, 200  # few enough to refit as a menu changes
AXIS_CATEGORIES = 8
GRID = 60
MISSING = "(missing)"


@dataclass(frozen=True, eq=False)
class Axis:
    """A feature laid along [0, 1]: the rows' `places` (ℓ,), NaN if they have none, and the
    feature's values at `GRID` even steps. A number spans `limits`; categories get a strip each.
    """

    places: Array
    grid: pd.Series
    limits: tuple[float, float] = (0, 1)
    categories: tuple[str, ...] = ()


def axis_of(column: pd.Series) -> Axis:
    if is_categorical(column):
        codes = column.cat.codes.to_numpy()
        shown = np.sort(pd.Series(codes).value_counts().index[:AXIS_CATEGORIES])
        places = np.where(np.isin(codes, shown), np.searchsorted(shown, codes) + 0.5, np.nan)
        strips = shown[np.arange(GRID) * len(shown) // GRID]
        grid = pd.Series(pd.Categorical.from_codes(strips, dtype=column.dtype))
        names = tuple(MISSING if k < 0 else str(column.cat.categories[k]) for k in shown)
        return Axis(places / len(shown), grid, categories=names)
    low, high = column.min(), column.max()
    low, high = low - (high - low) / 20, high + (high - low) / 20
    places = (column.to_numpy() - low) / (high - low)
    return Axis(places, pd.Series(np.linspace(low, high, GRID)), (low, high))


@dataclass(frozen=True, eq=False)
class PlaneFit:
    """Each class's score (GRID², K), x running fastest: log-probabilities if `probabilistic`."""

    scores: Array
    probabilistic: bool
    n_rows: int
    training_error: float
    remarks: list[str]


class Planes:
    """A subsample of a table, prepared once, from which any two features can be taken."""

    def __init__(self, data: Dataset) -> None:
        self.data = data.take(subsample(data.labels, PLANE_ROWS))
        self._preparation = Preparation(self.data.X)
        self._names = self.data.X.columns[self._preparation.sources]
        self.axes = {name: axis_of(self.data.X[name]) for name in self._names.unique()}
        # A column is prepared without regard to the others, so one table holds every axis's grid.
        grids = self.data.X.iloc[np.zeros(GRID, dtype=int)].reset_index(drop=True)
        grids = {name: self.axes[name].grid if name in self.axes else grids[name] for name in grids}
        self._grids = self._preparation.apply(pd.DataFrame(grids))

    @cached_property
    def by_promise(self) -> list[str]:
        """The features that vary, first those whose class means differ most for their spread."""
        with warnings.catch_warnings(action="ignore"):  # no spread within classes: F is infinite
            ratios, _ = f_classif(self._preparation.design, self.data.labels)
        return list(self._names[np.argsort(-np.abs(ratios), kind="stable")].unique())

    def fit(self, method: Method, x: str, y: str) -> PlaneFit:
        """If x and y are the same feature, the scores do not change up the grid."""
        across, up = self._names == x, (self._names == y) & (x != y)
        design = np.hstack([self._preparation.design[:, part] for part in (across, up)])
        grid = np.hstack(
            [np.tile(self._grids[:, across], (GRID, 1)), self._grids[:, up].repeat(GRID, axis=0)]
        )
        labels = self.data.labels
        if obstacle := method.obstacle(len(design), design.shape[1], len(self.data.classes)):
            raise SurveyError(obstacle)
        if method.kernel:
            rows = subsample(labels, PLANE_KERNEL_ROWS)
            design, labels = design[rows], labels[rows]
        try:
            model, remarks = method.fit(design, labels)
        except Exception as error:
            raise SurveyError(f"Failed. {type(error).__name__}: {error}") from error
        probabilistic = hasattr(model, "predict_log_proba")
        scores = model.predict_log_proba(grid) if probabilistic else model.decision_function(grid)
        if scores.ndim == 1:
            scores = np.column_stack([np.zeros(len(grid)), scores])
        error_rate = float(np.mean(model.predict(design) != labels))
        return PlaneFit(scores, probabilistic, len(labels), error_rate, remarks)
