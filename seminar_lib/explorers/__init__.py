"""Interactive figures: `engine` is the machinery, and each lesson has a module of its own."""

from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from .engine import Explorer


def every_explorer() -> list[type[Explorer[Any]]]:
    """The explorers of all lessons, so that tests and benchmarks miss none."""
    for module in walk_packages(__path__, f"{__name__}."):
        import_module(module.name)
    ours = [
        kind for kind in Explorer.__subclasses__() if kind.__module__.startswith(f"{__name__}.")
    ]
    return sorted(ours, key=lambda kind: kind.__module__)
