"""What a lesson's module needs to define its exercises."""

from .exercise import Exercise, Mistake, Outcome, Verdict
from .formula import Case, Formula
from .questions import Matching, MultipleChoice, option_meant

__all__ = [
    "Case",
    "Exercise",
    "Formula",
    "Matching",
    "Mistake",
    "MultipleChoice",
    "Outcome",
    "Verdict",
    "option_meant",
]
