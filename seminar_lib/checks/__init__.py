"""Feedback on exercises: `engine` judges answers, and each lesson has a module of its own."""

from .catalogue import register
from .engine import Formula, Matching, Mistake, MultipleChoice
from .session import check, hint, progress, solved

__all__ = [
    "Formula",
    "Matching",
    "Mistake",
    "MultipleChoice",
    "check",
    "hint",
    "progress",
    "register",
    "solved",
]
