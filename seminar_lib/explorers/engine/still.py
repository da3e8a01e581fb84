"""Pictures that need no kernel."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from .canvas import Canvas
from .style import HEIGHT, WIDTH, course_style


@dataclass(frozen=True, repr=False)
class Still:
    """A PNG with its description, shown when it is the last expression of a cell."""

    png: bytes
    alt: str

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        data = {"image/png": b64encode(self.png).decode(), "text/plain": self.alt}
        return data, {"image/png": {"width": WIDTH, "alt": self.alt}}


def still(draw: Callable[[Figure], None], alt: str, height: int = HEIGHT) -> Still:
    """Let `draw` fill a figure in the course's style."""
    canvas = Canvas(height)
    with course_style():
        draw(canvas.figure)
    return Still(canvas.png(), alt)
