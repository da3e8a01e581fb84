"""The lab of lesson 11: a page that follows whichever table its reader chooses."""

from .boundary import Boundary
from .calibration import Calibration
from .lab import open_lab
from .standings import Standings

__all__ = ["Boundary", "Calibration", "Standings", "open_lab"]
