"""Feedback on exercises: `engine` judges answers, and each lesson has a module of its own."""

from .session import check, hint, progress

__all__ = ["check", "hint", "progress"]
