"""Pictures for lesson 6: separable data."""

from .by_accident import ByAccident
from .one_point import OnePoint
from .three_starts import ThreeStarts

__all__ = ["ByAccident", "OnePoint", "ThreeStarts"]
