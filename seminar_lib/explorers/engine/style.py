"""The look of every picture: one size, and Okabe and Ito's colour-blind-safe palette."""

from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style

# In CSS pixels: with its controls, an explorer fits JupyterLab on a 1280x720 screen.
WIDTH, HEIGHT = 880, 360
DPI = 100

BLUE, RED, GREEN, PURPLE, AMBER = "#0072B2", "#D55E00", "#009E73", "#B8508A", "#E69F00"
INK, GREY, PALE = "#222222", "#707070", "#DDDDDD"

# Colour and marker, so that classes differ in print too. Three classes are labelled 0, 1, 2.
CLASSES = {+1: (BLUE, "o"), -1: (RED, "^"), 0: (RED, "^"), 2: (GREEN, "s")}

_SETTINGS: dict[Any, Any] = {
    "font.size": 11,
    "text.color": INK,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.labelpad": 2,
    "axes.prop_cycle": f"cycler(color={[BLUE, RED, GREEN, PURPLE, AMBER]})",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 12,
    "axes.titley": 1.0,
    "figure.subplot.bottom": 0.2,
    "figure.subplot.left": 0.075,
    "figure.subplot.right": 0.985,
    "figure.subplot.top": 0.91,
    "figure.subplot.wspace": 0.22,
    "legend.fontsize": 10.5,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "xtick.color": GREY,
    "xtick.labelsize": 10,
    "ytick.color": GREY,
    "ytick.labelsize": 10,
}


def signed(value: float, spec: str = ".2f") -> str:
    """A number for a readout: with a true minus sign, and never −0.00."""
    return format(value, f"z{spec}").replace("-", "−")


def course_style() -> AbstractContextManager[None]:
    """Apply the course's style for a block, leaving the student's own plots as they were."""
    return matplotlib.style.context(["default", _SETTINGS])
