"""A solver or a reader's function cannot report its progress, so a clock runs beside it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

from seminar_lib.comparison.dataset import Progress
from seminar_lib.language import tr

INTERVAL = 1.0  # seconds


@contextmanager
def stopwatch(progress: Progress, task: str) -> Iterator[Progress]:
    """Pass reports on to `progress`, and repeat the latest every second with the time spent.

    The repeats come from another thread, so `progress` must not wait for a lock that the caller
    holds. None comes after the block has ended.
    """
    start, finished, latest = monotonic(), Event(), [(0.0, task)]

    def report(share: float, step: str) -> None:
        latest[0] = share, step
        progress(share, step)

    def tick() -> None:
        while not finished.wait(INTERVAL):
            share, step = latest[0]
            progress(share, tr("{step} ({time:.0f} s so far)", step=step, time=monotonic() - start))

    if sys.platform == "emscripten":  # Python in a browser has no threads
        progress(0, task)
        yield progress
        return
    thread = Thread(target=tick, daemon=True)
    thread.start()
    try:
        yield report
    finally:
        finished.set()
        thread.join()
