"""What the checks of project 1 have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array

from ..engine import Case

# A function that a check hands to the answer may itself use the library's losses.
READY_MADE_FITS = ["scipy.*", "sklearn.*", "seminar_lib.maths.optimisers.*", "seminar_lib.models.*"]
NUMPY_ALONE = [*READY_MADE_FITS, "seminar_lib.maths.*"]


@dataclass(frozen=True, repr=False)
class Described:
    """A function among a case's arguments, shown to the student as `text`."""

    text: str
    function: Callable[..., Any]

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.function(*arguments, **named)

    def __repr__(self) -> str:
        return self.text


class DescribedInWords(Described):
    """The same, where `text` is not code, and so is translated."""

    def __repr__(self) -> str:
        return tr(self.text)


def with_constant(X: Array) -> Array:
    return np.column_stack([X, np.ones(len(X))])


def without_intercepts(W: Array) -> Array:
    """W with zeros in its last column."""
    return np.column_stack([W[:, :-1], np.zeros(len(W))])


def sample(rng: np.random.Generator, count: int, M: int, K: int) -> Case:
    """X, of shape (count, M + 1), and the labels y."""
    return {"X": with_constant(rng.normal(size=(count, M))), "y": rng.integers(K, size=count)}
