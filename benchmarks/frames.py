"""`python -m benchmarks.frames [NAME ...]`: a frame beside the same picture through `interact`.

Both sides compute the same numbers and draw the same artists. The peer makes a new figure and
shows it through Jupyter's inline backend. The two take turns, on one seeded walk in which a
random control moves to a random value. Each side has the lesson's caches to itself.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from multiprocessing import get_context
from multiprocessing.connection import Connection
from time import perf_counter
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from ipywidgets import interactive
from matplotlib.artist import Artist
from matplotlib_inline.backend_inline import configure_inline_support

from seminar_lib.explorers import every_explorer
from seminar_lib.explorers.engine import Explorer, Position, Slider
from seminar_lib.explorers.engine.style import DPI, HEIGHT, WIDTH, course_style
from seminar_lib.language import ENGLISH, languages, set_language

MOVES = 40
Move = Callable[[str, Any], None]


def walk(explorer: Explorer[Any]) -> Iterator[tuple[str, Any]]:
    rng, values = np.random.default_rng(0), explorer.values
    for _ in range(MOVES):
        control = explorer.controls[int(rng.integers(len(explorer.controls)))]
        options = control.values if isinstance(control, Slider) else control.extremes()
        if isinstance(control, Position):
            low, high = np.transpose([control.xlim, control.ylim])
            options = [control.nearest(tuple(point)) for point in rng.uniform(low, high, (9, 2))]
        options = [value for value in options if value != values[control.name]]
        values[control.name] = options[rng.integers(len(options))]
        yield control.name, values[control.name]


def ours(explorer: Explorer[Any], density: float) -> Move:
    explorer.picture.density = density
    return lambda name, value: setattr(explorer.widgets[name], "value", value)


def with_interact(explorer: Explorer[Any], density: float = 1) -> interactive:
    """The explorer as it is usually written: the same controls, and a new figure each time."""

    def picture(**values: Any) -> None:
        with course_style():
            figure = plt.figure(figsize=(WIDTH / DPI, HEIGHT / DPI), dpi=DPI * density)
            explorer.draw(figure)
            explorer.update(explorer.compute(**values))
            for artist in figure.findobj(Artist.get_animated):
                artist.set_animated(False)
            plt.show()

    return interactive(picture, **{control.name: control.widget() for control in explorer.controls})


def through_interact(explorer: Explorer[Any], density: float) -> Move:
    backend = "module://matplotlib_inline.backend_inline"
    plt.switch_backend(backend)
    configure_inline_support(InteractiveShell.instance(), backend)
    with capture_output():
        peer = with_interact(explorer, density)
        peer.update()
    widgets = dict(zip(explorer.widgets, peer.kwargs_widgets, strict=True))

    def move(name: str, value: Any) -> None:
        with capture_output() as captured:
            widgets[name].value = value
        if sum("image/png" in output.data for output in captured.outputs) != 1:
            sys.exit(f"interact did not show one picture: {captured.stdout}")

    return move


def serve(side: Callable[[Explorer[Any], float], Move], pipe: Connection) -> None:
    """Time one side's moves. It has a process to itself, so it warms no cache for the other."""
    while job := pipe.recv():
        kind, density, language = job
        set_language(language)
        move = side(kind(), density)
        pipe.send(None)
        for _ in range(MOVES):
            name, value = pipe.recv()
            start = perf_counter()
            move(name, value)
            pipe.send(1000 * (perf_counter() - start))


def ask(pipes: list[Connection], message: Any) -> list[Any]:
    """One side after the other, so that they never compete for a core."""
    replies = []
    for pipe in pipes:
        pipe.send(message)
        replies.append(pipe.recv())
    return replies


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="explorers' classes; default all")
    parser.add_argument("--density", type=float, default=1, help="2 for a high-density screen")
    parser.add_argument("--language", choices=languages(), default=ENGLISH)
    arguments = parser.parse_args()
    context, pipes = get_context("spawn"), []
    for side in ours, through_interact:
        near, far = context.Pipe()
        context.Process(target=serve, args=(side, far), daemon=True).start()
        far.close()
        pipes.append(near)
    print("| explorer | ours, ms | `interact`, ms | ratio of medians | our slowest, ms |")
    print("|---|---|---|---|---|")
    for kind in every_explorer():
        if kind.__name__ in arguments.names or not arguments.names:
            ask(pipes, (kind, arguments.density, arguments.language))
            times = np.array([ask(pipes, move) for move in walk(kind())])
            mine, peer = np.median(times, axis=0)
            row = f"{mine:.0f} | {peer:.0f} | {mine / peer:.2f} | {times[:, 0].max():.0f}"
            print(f"| `{kind.__name__}` | {row} |", flush=True)
    for pipe in pipes:
        pipe.send(None)


if __name__ == "__main__":
    main()
