"""The reference for the student's class. Only a running check imports this, and scikit-learn."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant

from .reference import NEWTON


class Reference(ClassifierMixin, BaseEstimator):
    """The right class, or one with the named `flaw`."""

    def __init__(self, solver: Callable[..., Array], lam: float, flaw: str = "") -> None:
        self.solver, self.lam, self.flaw = solver, lam, flaw

    def fit(self, X: Array, y: Array) -> Any:
        self.classes_ = np.unique(y)
        if len(self.classes_) != 2 and self.flaw != "labels-not-counted":
            raise ValueError("There must be two classes.")
        signs = np.where(y == self.classes_[-1], 1, -1)
        start = np.zeros(X.shape[1] + 1)
        if self.flaw == "fit-remembered":
            start = getattr(self, "weights_", start)
        solver = NEWTON if self.flaw == "solver-ignored" else self.solver
        self.weights_: Array = solver(start, with_constant(X), signs, self.lam)
        return None if self.flaw == "fit-returns-nothing" else self

    def _second(self, X: Array) -> Array:
        a = with_constant(X) @ self.weights_
        return np.exp(a) / (1 + np.exp(a)) if self.flaw == "overflow" else expit(a)

    def predict_proba(self, X: Array) -> Array:
        p = self._second(X)
        if self.flaw == "one-column":
            return p
        return np.column_stack([p, 1 - p] if self.flaw == "columns-swapped" else [1 - p, p])

    def predict(self, X: Array) -> Array:
        second = (self._second(X) > 0.5).astype(int)
        labels = {"signs-predicted": [-1, 1], "positions-predicted": [0, 1]}
        return np.array(labels.get(self.flaw, self.classes_))[second]
