"""The helper library of the course on linear classification."""

from .checks import check, hint, progress
from .maths.bases import RBF, Polynomial
from .maths.priors import Gaussian, Laplace
from .maths.separation import SeparationWarning, detect_separation
from .models import (
    GaussianNaiveBayes,
    LeastSquaresClassifier,
    LinearDiscriminant,
    LogisticRegression,
    Perceptron,
    ProbitRegression,
    QuadraticDiscriminant,
    SingularCovarianceWarning,
)

__all__ = [
    "RBF",
    "Gaussian",
    "GaussianNaiveBayes",
    "Laplace",
    "LeastSquaresClassifier",
    "LinearDiscriminant",
    "LogisticRegression",
    "Perceptron",
    "Polynomial",
    "ProbitRegression",
    "QuadraticDiscriminant",
    "SeparationWarning",
    "SingularCovarianceWarning",
    "check",
    "detect_separation",
    "hint",
    "progress",
]
