"""Pictures for lesson 4: finding the weights."""

from .cliff import NewtonsCliff
from .race import Race

__all__ = ["NewtonsCliff", "Race"]
