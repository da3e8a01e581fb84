"""Frees what a cell showed when that cell is run again.

ipywidgets keeps every widget until it is closed, and IPython keeps every cell's result. Without
this, each rerun would leave a whole figure behind.
"""

import gc
from collections.abc import Callable

from IPython import get_ipython
from ipywidgets import Widget

# For each thing's `close`: the cell that last used the thing, and which run of that cell it was.
_owners: dict[Callable[[], None], tuple[str, str]] = {}


def close_on_rerun(close: Callable[[], None]) -> None:
    """Call `close` when a later run of the current cell registers something in its turn."""
    request = getattr(get_ipython(), "parent_header", None) or {}
    metadata = request.get("metadata", {})
    cell = metadata.get("cellId") or metadata.get("colab", {}).get("cell_id")
    if cell is None:  # No kernel, a widget's callback, or a front end that does not name cells.
        return
    run = request["header"]["msg_id"]
    _owners[close] = cell, run
    stale = [each for each, owner in _owners.items() if owner[0] == cell and owner[1] != run]
    for each in stale:
        del _owners[each]
        each()
    if stale:
        gc.collect()  # A figure is full of cycles, which reference counting cannot free.


def forget_result(thing: object) -> None:
    """Drop IPython's hold on a cell's result, which it keeps as `Out[7]` and as `_7`."""
    if shell := get_ipython():
        results = shell.user_ns.get("Out", {})
        for number in [number for number, result in results.items() if result is thing]:
            del results[number]
            for names in shell.user_ns, shell.user_ns_hidden:
                names.pop(f"_{number}", None)


def close_widget(widget: Widget) -> None:
    """Close a widget with its children, its layout and its style, which `close` leaves open."""
    for key in widget.keys:
        value = getattr(widget, key)
        for part in value if isinstance(value, tuple) else (value,):
            if isinstance(part, Widget):
                close_widget(part)
    widget.close()
