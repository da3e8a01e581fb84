"""The methods that are compared, where each applies, and how a fit's warnings become remarks."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from seminar_lib import models
from seminar_lib.maths.arrays import Array, Indices
from seminar_lib.maths.bases import RBF
from seminar_lib.maths.priors import Gaussian, Laplace
from seminar_lib.maths.separation import SeparationWarning

KERNEL_ROWS = 500
MAX_WEIGHTS = 1000  # a Newton step or a covariance matrix costs the cube of this
# The Laplace prior solves only for the weights that are not zero, and few rows allow few.
FEW_ROWS, MAX_SPARSE_WEIGHTS = 200, 2500
MAX_SOFTMAX_CLASSES = 30  # the Hessian has a term for every pair of classes

REMARKS = {
    SeparationWarning: "Separated: no finite optimum, so the probabilities are overconfident",
    models.SingularCovarianceWarning: "Singular covariance: the probabilities may be extreme",
    models.ZeroModelWarning: "The evidence kept no direction, so every probability is ½",
    ConvergenceWarning: "Did not converge",
}


@dataclass(frozen=True)
class Method:
    """`make(design)` gives the estimator for prepared training rows (ℓ, N)."""

    name: str
    family: str
    make: Callable[[Array], BaseEstimator]
    binary: bool = False
    softmax: bool = False  # with K > 2 classes, it solves for K weight vectors at once
    kernel: bool = False  # its cost is not linear in the rows, so it trains on a subsample
    isotropic: bool = False  # it sees only inner products, so `row_span` can stand in
    sparse: bool = False
    max_weights: float = MAX_WEIGHTS

    def obstacle(self, n_rows: int, n_columns: int, n_classes: int) -> str | None:
        """Why the method is not run on a prepared table of this size, if it is not."""
        if self.binary and n_classes > 2:
            return f"Does not apply: it is for two classes, and there are {n_classes}."
        if self.softmax and n_classes > MAX_SOFTMAX_CLASSES:
            return f"Not run: {n_classes} classes, and its limit here is {MAX_SOFTMAX_CLASSES}."
        n_weights = min(n_rows, n_columns) if self.isotropic else n_columns
        if self.softmax and n_classes > 2:
            n_weights *= n_classes
        limit = MAX_SPARSE_WEIGHTS if self.sparse and n_rows <= FEW_ROWS else self.max_weights
        if n_weights > limit:
            return f"Not run: {n_weights:,} weights, and its limit here is {limit:,}."
        return None

    def fit(self, design: Array, labels: Indices) -> tuple[BaseEstimator, list[str]]:
        """The fitted estimator, and a remark for each kind of warning that it gave."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            model = self.make(design).fit(design, labels)
        remarks = (REMARKS.get(each.category, str(each.message).rstrip(".")) for each in caught)
        return model, list(dict.fromkeys(remarks))


def _width(design: Array) -> float:
    """The width at which a bump falls to 1/e at the typical distance of a row from the mean."""
    return float(np.sqrt(design.var(axis=0).sum() / 2)) or 1.0


DISCRIMINANT, GENERATIVE = "discriminant", "generative"
DISCRIMINATIVE, PRIORS, KERNELS = "discriminative", "with a prior", "with a kernel"

MAJORITY = Method("Majority class", "baseline", lambda _: DummyClassifier(), max_weights=np.inf)
METHODS = (
    MAJORITY,
    Method("Perceptron", DISCRIMINANT, lambda _: models.Perceptron(20), max_weights=np.inf),
    Method("Least squares", DISCRIMINANT, lambda _: models.LeastSquaresClassifier()),
    Method("LDA", GENERATIVE, lambda _: models.LinearDiscriminant()),
    Method("QDA", GENERATIVE, lambda _: models.QuadraticDiscriminant()),
    Method("Naive Bayes", GENERATIVE, lambda _: models.GaussianNaiveBayes(), max_weights=np.inf),
    Method(
        "Logistic, no prior", DISCRIMINATIVE, lambda _: models.LogisticRegression(), softmax=True
    ),
    Method("Probit, no prior", DISCRIMINATIVE, lambda _: models.ProbitRegression(), binary=True),
    Method(
        "Gaussian prior",
        PRIORS,
        lambda _: models.LogisticRegression(Gaussian(1.0)),
        softmax=True,
        isotropic=True,
    ),
    Method(
        "Laplace prior",
        PRIORS,
        lambda _: models.LogisticRegression(Laplace(1.0)),
        softmax=True,
        sparse=True,
    ),
    Method("Evidence prior", PRIORS, lambda _: models.EvidenceRidge(), binary=True, isotropic=True),
    Method("IREVM", PRIORS, lambda _: models.IREVM(), binary=True),
    Method(
        "SVM, RBF kernel",
        KERNELS,
        lambda design: SVC(gamma=1 / (2 * _width(design) ** 2), break_ties=True),
        kernel=True,
        max_weights=np.inf,
    ),
    Method(
        "RVM, RBF basis",
        KERNELS,
        lambda design: models.RVM(basis=RBF(_width(design)), tol=1e-3),
        binary=True,
        kernel=True,
        max_weights=np.inf,
    ),
)
