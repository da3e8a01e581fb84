"""Finds exercises: those of lesson 6 are `EXERCISES` in the module `lesson06`."""

from importlib import import_module
from pathlib import Path

from .engine import Exercise

LESSONS = sorted(int(path.stem[-2:]) for path in Path(__file__).parent.glob("lesson??.py"))


def exercises_of(lesson: int) -> list[Exercise]:
    if lesson not in LESSONS:
        raise ValueError(f"Lesson {lesson!r} has no exercises; lessons {LESSONS} do.")
    return import_module(f"{__package__}.lesson{lesson:02d}").EXERCISES


def find(exercise: str) -> Exercise:
    lesson = str(exercise).partition(".")[0]
    if not isinstance(exercise, str) or not lesson.isdecimal():
        raise ValueError(f'An exercise id is a string such as "1.2", not {exercise!r}.')
    known = {each.id: each for each in exercises_of(int(lesson))}
    if exercise not in known:
        raise ValueError(
            f"There is no exercise {exercise}; lesson {lesson} has {', '.join(known)}."
        )
    return known[exercise]
