"""Small data sets that a hyperplane separates, or all but separates."""

import numpy as np

from .sample import Sample


def eight_points() -> Sample:
    """Four points of each class in the plane, with a wide gap between the classes."""
    positive = [[1, 2], [2, 1.2], [3, 3], [2.5, 4]]
    negative = [[-1, 0], [0, -1.5], [-2, -1], [-3, 0.5]]
    return np.array(positive + negative), np.repeat([1, -1], 4)
