"""Pictures for lesson 2: the sigmoid from Bayes' rule."""

from .bayes_to_sigmoid import BayesToSigmoid
from .price_of_assumptions import PriceOfAssumptions, learning_curves
from .tumours import tumour_posteriors

__all__ = ["BayesToSigmoid", "PriceOfAssumptions", "learning_curves", "tumour_posteriors"]
