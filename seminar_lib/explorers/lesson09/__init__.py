"""Pictures for lesson 9: the paper's full-matrix prior."""

from .beat_the_paper import BeatThePaper
from .directions import Directions
from .units import ChangeOfUnits

__all__ = ["BeatThePaper", "ChangeOfUnits", "Directions"]
