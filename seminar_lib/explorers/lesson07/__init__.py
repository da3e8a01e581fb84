"""Pictures for lesson 7: priors and penalties."""

from .paths import Paths
from .product import LikelihoodTimesPrior
from .stills import mode_and_mean, tumour_paths

__all__ = ["LikelihoodTimesPrior", "Paths", "mode_and_mean", "tumour_paths"]
