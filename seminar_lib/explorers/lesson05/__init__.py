"""Pictures for lesson 5: more than two classes."""

from .arrows import MoveAllArrows
from .middle import MiddleClass
from .reference import ReferenceClass

__all__ = ["MiddleClass", "MoveAllArrows", "ReferenceClass"]
