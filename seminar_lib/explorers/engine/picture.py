"""The widget that shows an explorer's frames and reports drags."""

from pathlib import Path

import anywidget
import traitlets

from .style import HEIGHT, WIDTH


class Picture(anywidget.AnyWidget):
    """An image with handles. The browser sets `density` and sends {handle, place} messages."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("explorer.css").read_text(encoding="utf-8")

    frame = traitlets.Bytes().tag(sync=True)
    alt = traitlets.Unicode().tag(sync=True)
    size = traitlets.List(traitlets.Int(), [WIDTH, HEIGHT]).tag(sync=True)
    handles = traitlets.List(traitlets.List(traitlets.Float())).tag(sync=True)
    density = traitlets.Float(1).tag(sync=True)
