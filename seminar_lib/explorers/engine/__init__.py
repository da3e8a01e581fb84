"""What a lesson's module needs to define an explorer."""

from .artists import Contour, Handle, Plane, Points, Shading, StraightLine, curve, label, legend
from .controls import Choice, Position, Preset, Slider, Switch, log_steps, steps
from .explorer import Explorer
from .still import Still, still
from .style import signed

__all__ = [
    "Choice",
    "Contour",
    "Explorer",
    "Handle",
    "Plane",
    "Points",
    "Position",
    "Preset",
    "Shading",
    "Slider",
    "Still",
    "StraightLine",
    "Switch",
    "curve",
    "label",
    "legend",
    "log_steps",
    "signed",
    "steps",
    "still",
]
