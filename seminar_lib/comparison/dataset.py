"""A table with its classes numbered."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Indices
from seminar_lib.maths.validation import encode_labels

Progress = Callable[[float, str], None]  # the share that is done, and what is being done


class AnalysisError(ValueError):
    """An analysis cannot be done on this table. The message says why."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """Features X (ℓ, M), numeric or categorical and with gaps; `labels` (ℓ,) index `classes`."""

    X: pd.DataFrame
    labels: Indices
    classes: tuple[str, ...]

    @classmethod
    def of(cls, X: pd.DataFrame, y: ArrayLike) -> Self:
        classes, labels = encode_labels(y, len(X))
        return cls(X, labels, tuple(map(str, classes.tolist())))

    @property
    def counts(self) -> Indices:
        """The size of each class, (K,)."""
        return np.bincount(self.labels)

    def take(self, rows: Indices) -> Self:
        """Some of the rows, with only the classes that occur among them."""
        present, labels = np.unique(self.labels[rows], return_inverse=True)
        return type(self)(self.X.iloc[rows], labels, tuple(self.classes[k] for k in present))

    def without_singletons(self) -> Self:
        """The rows that can be cross-validated: a class of one cannot be learnt and tested."""
        if np.count_nonzero(self.counts > 1) < 2:
            raise AnalysisError(
                tr("Cross-validation needs two classes with at least two rows each.")
            )
        rows = np.flatnonzero(self.counts[self.labels] > 1)
        return self if len(rows) == len(self.labels) else self.take(rows)
