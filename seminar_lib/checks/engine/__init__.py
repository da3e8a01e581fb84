"""What a lesson's module needs to define its exercises."""

from .exercise import Exercise, Mistake, Outcome, Verdict
from .formula import Case, Formula
from .questions import Choice, Matching

__all__ = ["Case", "Choice", "Exercise", "Formula", "Matching", "Mistake", "Outcome", "Verdict"]
