"""Pictures for lesson 8: the evidence, and the priors that it chooses."""

from .area import AreaNotHeight
from .one_weight import RelevanceSwitch
from .two_weights import TwoSwitches
from .vectors import RelevanceVectors

__all__ = ["AreaNotHeight", "RelevanceSwitch", "RelevanceVectors", "TwoSwitches"]
