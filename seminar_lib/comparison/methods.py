"""The nine methods. All but the majority class use the same Gaussian bumps."""

from collections.abc import Callable
from math import nan, sqrt

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.svm import SVC

from seminar_lib.comparison.protocol import Protocol
from seminar_lib.maths.bases import RBF
from seminar_lib.maths.priors import Gaussian
from seminar_lib.models import (
    IREVM,
    RVM,
    EvidenceOptimum,
    EvidenceRidge,
    LogisticRegression,
    VariationalRVM,
)

# Each is built from a width, C and the floor, and uses those that it needs.
METHODS: dict[str, Callable[[float, float, float], BaseEstimator]] = {
    "SVM": lambda width, C, floor: SVC(C=C, gamma=1 / (2 * width**2)),
    "RVM": lambda width, C, floor: RVM(basis=RBF(width)),
    "LogReg": lambda width, C, floor: LogisticRegression(Gaussian(sqrt(C)), RBF(width)),
    "IREVM": lambda width, C, floor: IREVM(basis=RBF(width), floor=floor),
    "VRVM": lambda width, C, floor: VariationalRVM(basis=RBF(width)),
    "Majority": lambda width, C, floor: DummyClassifier(),
    "FloorRidge": lambda width, C, floor: EvidenceRidge(basis=RBF(width), precision=floor),
    "EvidenceRidge": lambda width, C, floor: EvidenceRidge(basis=RBF(width)),
    "EvidenceOptimum": lambda width, C, floor: EvidenceOptimum(basis=RBF(width), floor=floor),
}


def settings(method: str, protocol: Protocol) -> list[tuple[float, float]]:
    """The pairs (width, C) to search, with NaN for what the method does not have."""
    widths = (nan,) if method == "Majority" else protocol.widths
    Cs = protocol.Cs if method in ("SVM", "LogReg") else (nan,)
    return [(width, C) for width in widths for C in Cs]


def functions_kept(model: BaseEstimator) -> int:
    """How many bumps a fitted model relies on. The constant is not counted."""
    if isinstance(model, SVC):
        return len(model.support_)
    if isinstance(model, RVM | VariationalRVM):
        return len(model.relevance_)
    return int(np.count_nonzero(getattr(model, "coef_", 0)))
