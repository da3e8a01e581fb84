"""Checks for project 1: a softmax, and then a neural network, on handwritten digits."""

from .losses import loss_of_scores, loss_of_weights, numerical_gradient
from .network import backpropagation, forward_pass
from .results import read_the_digits, read_the_gap
from .training import mini_batches, tuning

EXERCISES = [
    loss_of_scores,
    loss_of_weights,
    numerical_gradient,
    mini_batches,
    tuning,
    read_the_digits,
    forward_pass,
    backpropagation,
    read_the_gap,
]
