"""scikit-learn estimators, each a thin layer over `seminar_lib.maths`."""

from seminar_lib.models.discriminant import LeastSquaresClassifier, Perceptron
from seminar_lib.models.discriminative import LogisticRegression, ProbitRegression
from seminar_lib.models.generative import (
    GaussianNaiveBayes,
    LinearDiscriminant,
    QuadraticDiscriminant,
    SingularCovarianceWarning,
)

__all__ = [
    "GaussianNaiveBayes",
    "LeastSquaresClassifier",
    "LinearDiscriminant",
    "LogisticRegression",
    "Perceptron",
    "ProbitRegression",
    "QuadraticDiscriminant",
    "SingularCovarianceWarning",
]
