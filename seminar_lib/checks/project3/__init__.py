"""Checks for project 3: the RVM and IREVM, from NumPy alone."""

from .classifier import classifier, reading
from .parts import design, laplace, loss, mode, reestimation
from .training import irevm, rvm

EXERCISES = [design, loss, mode, laplace, reestimation, rvm, irevm, classifier, reading]
