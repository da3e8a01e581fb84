"""The finished classifier on real tumours, and what its results show."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.losses import sigmoid

from ..engine import Case, Formula, Mistake, MultipleChoice
from .parts import READY_MADE, rbf_design
from .training import MANY, TOLERANCE, is_clear, train_irevm, train_rvm


@dataclass
class _Classifier:
    method: str
    width: float
    rounds: int
    limit: float
    eps: float

    def scaled(self, X: Array) -> Array:
        return (X - self.X.mean(axis=0)) / self.X.std(axis=0)

    def design(self, X: Array) -> Array:
        return rbf_design(self.scaled(X), self.scaled(self.X), self.width)

    def evidence(self, history: Array) -> float:
        return float(history[-1])

    def fit(self, X: Array, y: Array) -> Self:
        self.X = X
        if self.method == "RVM":
            self.weights_, _, history = train_rvm(self.design(X), y, self.rounds, self.limit)
            self.log_evidence_ = self.evidence(history)
        else:
            self.weights_, self.log_evidence_ = train_irevm(self.design(X), y, self.eps)
        return self

    def predict_proba(self, X: Array) -> Array:
        return sigmoid(np.outer(self.design(X) @ self.weights_, [-1, 1]))


class _Unscaled(_Classifier):
    def scaled(self, X: Array) -> Array:
        return X


class _ScaledAgain(_Classifier):
    def scaled(self, X: Array) -> Array:
        return (X - X.mean(axis=0)) / X.std(axis=0)


class _NewUnscaled(_Classifier):
    def scaled(self, X: Array) -> Array:
        return super().scaled(X) if X is self.X else X


class _BestRound(_Classifier):
    def evidence(self, history: Array) -> float:
        return float(history.max())


class _Swapped(_Classifier):
    def predict_proba(self, X: Array) -> Array:
        return super().predict_proba(X)[:, ::-1]


class _OneColumn(_Classifier):
    def predict_proba(self, X: Array) -> Array:
        return super().predict_proba(X)[:, 1]


def _tumours(rng: np.random.Generator, size: int, features: int) -> Case:
    from seminar_lib.data.real import breast_cancer  # It loads scikit-learn.

    X, y = breast_cancer()
    rows, X = rng.permutation(len(y)), X[:, :features]
    return {"X": X[rows[:size]], "y": y[rows[:size]], "X_new": X[rows[-20:]]}


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def settings(method: str, width: float, rounds: int, limit: float, eps: float) -> Case:
        return {"method": method, "width": width, "rounds": rounds, "limit": limit, "eps": eps}

    X, y = np.array([[0.0], [0.0], [0.0], [4.0], [4.0], [4.0]]), np.repeat([-1, 1], 3)
    for method in "RVM", "IREVM":
        yield settings(method, 1.0, 1, 100.0, 0.5) | {"X": X, "y": y, "X_new": np.array([[3.0]])}
    # So low a limit prunes useful weights, and the evidence falls.
    yield settings("RVM", 1.0, 1, 0.1, 0.5) | {"X": X, "y": y, "X_new": np.array([[3.0]])}
    for size, features, rounds, limit in (20, 2, 4, 3.0), (40, 30, 10, 1000.0):
        width = features**0.5
        while True:
            data = _tumours(rng, size, features)
            scaled = (data["X"] - data["X"].mean(axis=0)) / data["X"].std(axis=0)
            if is_clear(rbf_design(scaled, scaled, width), data["y"], rounds, limit):
                break
        for method in "RVM", "IREVM":
            yield settings(method, width, rounds, limit, 1 / limit) | data
    yield settings("IREVM", 5.0, 1, 100.0, 0.01) | _tumours(rng, MANY, 2)


def _fit_and_predict(kind: Any, *case: Any) -> Any:
    *settings, X, y, X_new = case
    model = kind(*settings)
    returned = model.fit(X, y)
    if returned is ...:
        return ...
    if returned is not model:
        raise TypeError(tr("`fit` must return self."))
    probabilities = model.predict_proba(X_new)
    if probabilities is ...:
        return ...
    return probabilities, model.weights_, model.log_evidence_


classifier = Formula(
    id="P3.8",
    title="Your classifier",
    name="RBFClassifier",
    points=4,
    section="8: The relevance vector machine",
    solution=_Classifier,
    cases=_cases,
    call=_fit_and_predict,
    measured="predict_proba(X_new), weights_ and log_evidence_, after fit(X, y)",
    ready_made=READY_MADE,
    rtol=TOLERANCE,
    atol=TOLERANCE,
    moral="Both of your methods give the right probabilities for tumours that they have not seen.",
    hints=[
        "predict_proba needs four things from fit: the means, the standard deviations, the "
        "centres and the weights. Store them in self.",
        "The centres are the standardised training objects, in fit and in predict_proba alike.",
        "With the scores a = Phi @ weights, the two columns are sigmoid(-a) and sigmoid(a).",
    ],
    mistakes=[
        Mistake(
            "not-standardised",
            "The features are not standardised, so the one with the largest units decides every "
            "distance.",
            _Unscaled,
        ),
        Mistake(
            "standardised-again",
            "The new objects are standardised by their own means and deviations, so the "
            "prediction for one depends on the others. Use those of the training objects.",
            _ScaledAgain,
        ),
        Mistake(
            "new-objects-not-standardised",
            "The centres are standardised, but the new objects are still in their own units.",
            _NewUnscaled,
        ),
        Mistake(
            "greatest-evidence",
            "`log_evidence_` is the greatest ln Z in the history. A round can lower ln Z, and the "
            "weights are those of the last fit, so take the last entry.",
            _BestRound,
        ),
        Mistake(
            "columns-swapped",
            "The columns are exchanged. The first is for the class −1, and the second for +1.",
            _Swapped,
        ),
        Mistake(
            "one-column",
            "These are the probabilities of the class +1. Return two columns, for −1 and for +1.",
            _OneColumn,
        ),
    ],
)

reading = MultipleChoice(
    id="P3.9",
    title="What do the results show?",
    name="conclusion",
    section="8: The relevance vector machine",
    solution="a",
    moral="The evidence of a tuned prior is a training score. Only new objects test a method.",
    hints=[
        "Which columns of the table come from the training objects, and which from held-out ones?",
        "Lesson 8 calls a gap clear only beyond three standard errors. What does a smaller gap "
        "allow you to say?",
    ],
    mistakes=[
        Mistake(
            "evidence-as-test",
            "A Bayes factor compares priors that were fixed before the labels were seen. These "
            "priors were chosen from the same labels, and IREVM chooses from the larger family.",
            "b",
        ),
        Mistake(
            "gap-within-noise",
            "The RVM's held-out loss is lower on these tumours, but by fewer than three standard "
            "errors. Other tumours could reverse the order.",
            "c",
        ),
        Mistake(
            "no-gap-as-proof",
            "A gap within the noise does not show that the true gap is zero. It shows that these "
            "tumours are too few to measure it.",
            "d",
        ),
    ],
)
