"""A table with its classes numbered, and the ways to split its rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from seminar_lib.maths.arrays import Indices
from seminar_lib.maths.validation import encode_labels

N_FOLDS = 5


class SurveyError(ValueError):
    """A part of the survey cannot be done on this table. The message says why."""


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

    def without_lone_classes(self) -> Self:
        """The rows that can be cross-validated: a class of one cannot be learnt and tested."""
        if np.count_nonzero(self.counts > 1) < 2:
            raise SurveyError("Cross-validation needs two classes with at least two rows each.")
        rows = np.flatnonzero(self.counts[self.labels] > 1)
        return self if len(rows) == len(self.labels) else self.take(rows)


def _by_class(labels: Indices) -> Indices:
    """The rows, class after class, and within a class in a random order that never changes."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    return shuffled[np.argsort(labels[shuffled], kind="stable")]


def deal_folds(labels: Indices) -> Indices:
    """Each row's fold (ℓ,). A class is dealt out like cards, so any fold leaves some of it."""
    folds = np.empty(len(labels), dtype=np.intp)
    folds[_by_class(labels)] = np.arange(len(labels)) % N_FOLDS
    return folds


def subsample(labels: Indices, size: int) -> Indices:
    """`size` random rows in the classes' proportions, and one more for a class that got none."""
    order = _by_class(labels)
    spread = np.linspace(0, len(labels), min(size, len(labels)), endpoint=False).astype(np.intp)
    counts = np.bincount(labels)
    missed = np.setdiff1d(labels, labels[order[spread]])
    return np.sort(order[np.append(spread, (np.cumsum(counts) - counts)[missed])])
