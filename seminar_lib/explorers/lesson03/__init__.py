"""Pictures for lesson 3: what logistic regression minimises, and how to decide with it."""

from .be_the_optimiser import BeTheOptimiser
from .costs import Costs

__all__ = ["BeTheOptimiser", "Costs"]
