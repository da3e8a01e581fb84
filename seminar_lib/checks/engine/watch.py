"""Watches a student's function as it runs: stops an endless loop, and notes what it calls.

It uses Python's trace hook, because Windows has no alarm signal and Pyodide has no threads.
"""

import os
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from itertools import count
from pathlib import Path
from time import monotonic
from types import FrameType
from typing import Any

LIBRARIES = str(Path(os.__file__).parent), str(Path(__file__).parents[2]) + os.sep, "<frozen"
GRACE = 0.2  # Seconds past the limit in which to see which lines still repeat.
LIBRARY_GRACE = 60.0  # Library code gets much longer: in a browser, an import can be slow.


class Endless(BaseException):
    """Not an `Exception`, so that a student's `except Exception` lets it through."""


@cache
def is_library(filename: str) -> bool:
    """Whether code from this file is Python's, a package's or the course's, not the student's."""
    return filename.startswith(LIBRARIES) or "-packages" in filename


class Watch:
    """A context that raises `Endless` in a loop that still runs after `seconds`.

    `called` collects the dotted names of the library functions that ran.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.called: set[str] = set()
        self._frames = count()  # A caller's number is lower than those of its callees.
        self._late: Counter[tuple[int, int]] = Counter()  # Visits to (frame, line) past the limit.

    def __enter__(self) -> "Watch":
        self._deadline, self._debugger = monotonic() + self.seconds, sys.gettrace()
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._debugger)

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Callable[..., Any] | None:
        if is_library(frame.f_code.co_filename):
            if monotonic() > self._deadline + LIBRARY_GRACE:
                raise Endless
            self.called.add(f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}")
            return None
        return partial(self._on_line, next(self._frames))

    def _on_line(self, number: int, frame: FrameType, event: str, _: Any) -> Any:
        if event == "line" and monotonic() > self._deadline:
            self._stop_if_looping((number, frame.f_lineno))
        return frame.f_trace

    def _stop_if_looping(self, place: tuple[int, int]) -> None:
        """Wait for the head of the outermost loop that repeats: that is the one to name.

        A line that was merely slow, such as an import, does not repeat, and is let finish.
        """
        if not self._late:
            self._noticed, self._head = monotonic(), (sys.maxsize, 0)
        self._late[place] += 1
        if self._late[place] > 1:
            self._head = min(self._head, place)
            if monotonic() - self._noticed > (GRACE if place == self._head else 10 * GRACE):
                raise Endless
