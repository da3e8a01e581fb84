"""Does a maximum-likelihood fit exist? Not if some direction raises a margin and lowers none."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from seminar_lib.maths.arrays import Array, Indices, Mask
from seminar_lib.maths.conditioning import standardise
from seminar_lib.maths.inequalities import most_strict_solution
from seminar_lib.maths.objectives import reference_coding, rival_classes
from seminar_lib.maths.validation import check_features, encode_labels

# The search for a few responsible features tries this many of the heaviest.
SHORTLISTS = (1, 2, 4, 8)


class SeparationWarning(UserWarning):
    """The classes are separated, so the likelihood has no maximum at finite weights."""


@dataclass(frozen=True, eq=False)
class Separation:
    """The verdict on a data set.

    `direction` is the proof, in the units of X with the constant last: (M+1,) in favour of the
    second of two classes, or (K, M+1). No margin is negative along it, and `separated`
    (ℓ, K−1) marks the positive ones, an object's lead over each of its `rival_classes`.
    """

    direction: Array | None
    separated: Mask = field(repr=False)
    _X: Array = field(repr=False)
    _labels: Indices = field(repr=False)
    _classes: NDArray[Any] = field(repr=False)

    def __repr__(self) -> str:
        return f"Separation(kind={self.kind!r}, direction={self.direction!r})"

    @property
    def kind(self) -> Literal["none", "quasi-complete", "complete"]:
        """Whether none, some or all of the margins can be made positive with none negative."""
        if self.separated.all():
            return "complete"
        return "quasi-complete" if self.separated.any() else "none"

    @property
    def classes(self) -> tuple[Any, ...]:
        """The classes whose probability tends to 1 somewhere, or failing that, to 0."""
        responsible = self._labels[self.separated.all(axis=1)]
        if len(responsible) == 0:
            responsible = rival_classes(self._labels, len(self._classes))[self.separated]
        return tuple(self._classes[np.unique(responsible)].tolist())

    @cached_property
    def features(self) -> tuple[int, ...]:
        """Columns of X that separate as much as all of X does. This solves further programmes.

        If the eight heaviest in `direction` suffice, none of those named can be spared.
        Otherwise all that carry weight are named.
        """
        if self.direction is None:
            return ()
        slopes = np.atleast_2d(self.direction)[:, :-1]
        weight = np.abs(slopes).max(axis=0) * np.ptp(self._X, axis=0)
        ranked = [int(j) for j in np.argsort(-weight) if weight[j] > 1e-12 * weight.max()]
        for size in SHORTLISTS:
            if size >= len(ranked) or self._suffice(ranked[:size]):
                return tuple(sorted(self._without_spares(ranked[:size])))
        return tuple(sorted(ranked))

    def _suffice(self, columns: list[int]) -> bool:
        verdict = find_separation(self._X[:, columns], self._labels, self._classes)
        return bool(verdict.separated[self.separated].all())

    def _without_spares(self, columns: list[int]) -> list[int]:
        for column in columns[::-1]:
            others = [j for j in columns if j != column]
            if others and self._suffice(others):
                columns = others
        return columns


def margin_rows(design: Array, labels: Indices, coding: Array) -> Array:
    """The matrix (ℓ·(K−1), (K−1)·N) that maps flat weights to margins; yᵢxᵢ for two classes."""
    gaps = coding[labels, None] - coding[rival_classes(labels, len(coding))]
    rows = gaps[:, :, :, None] * design[:, None, None, :]
    return rows.reshape(len(design) * gaps.shape[1], -1)


def find_separation(
    X: Array, labels: Indices, classes: NDArray[Any], margins: Array | None = None
) -> Separation:
    """`detect_separation` for checked input. A good fit's `margins` shorten the search."""
    data, coding = standardise(X), reference_coding(len(classes), reference=0)
    rows = margin_rows(data.design, labels, coding)
    w, separated = most_strict_solution(rows, np.tile(data.offsets, len(classes) - 1), margins)
    direction = None
    if separated.any():
        weights = data.original_weights(coding @ w.reshape(len(classes) - 1, -1))
        direction = weights[1] if len(classes) == 2 else weights - weights.mean(axis=0)
        direction /= np.abs(direction[..., :-1]).max()
    return Separation(direction, separated.reshape(len(X), -1), X, labels, classes)


def detect_separation(X: ArrayLike, y: ArrayLike) -> Separation:
    """Decide by linear programming whether hyperplanes separate the classes.

    X is (ℓ, M), without a constant column, and y (ℓ,) holds labels of any type. The verdict does
    not depend on the features' units or offsets.
    """
    table = check_features(X)
    classes, labels = encode_labels(y, len(table))
    return find_separation(table.copy(), labels, classes)
