"""The set-up check of the opening notebook."""

import numpy as np
from matplotlib.figure import Figure

from seminar_lib.data.clouds import two_clouds
from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array

from .engine import (
    Explorer,
    Handle,
    Plane,
    Points,
    Preset,
    Slider,
    StraightLine,
    curve,
    legend,
    steps,
)

X, Y = two_clouds()
PLANE = Plane((-7, 7), (-3.2, 3.2))
ARROW = 2.5


class FirstLine(Explorer[Array]):
    """A line that the reader turns and shifts by hand. The result is (w₁, w₂, w₀)."""

    question = "Turn the line, by its ring or by the slider. How few errors can you make?"
    alt = "Two overlapping classes of points, and a straight line with a ring on its normal."
    controls = (
        Slider("angle", "Direction of w", steps(-180, 180, 2), start=110, show="{:g}°".format),
        Slider("offset", "Intercept w₀", steps(-2, 2, 0.1), start=0),
    )
    presets = (Preset("A good line", angle=30), Preset("The same line, reversed", angle=-150))
    scrolls_into_view = True  # Run All leaves the reader at the end of a long page.

    @staticmethod
    def compute(angle: float, offset: float) -> Array:
        return np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle)), offset])

    def draw(self, figure: Figure) -> None:
        ax = figure.subplots(gridspec_kw={"top": 0.97})
        PLANE.frame(ax, tr("first feature"), tr("second feature"))
        self.line = StraightLine(ax)
        self.normal = curve(ax, ls=":", zorder=5)
        self.handle = Handle(ax, lambda x, y: {"angle": np.degrees(np.arctan2(y, x))})
        points = Points(ax)
        points.show(X, Y)
        entries = {
            tr("boundary"): self.line.line,
            tr("w points to the side called +1"): self.normal,
        }
        legend(figure, points.key() | entries)

    def update(self, w: Array) -> None:
        self.line.show(w)
        self.normal.set_data(np.outer(w[:2], [-w[2], ARROW]))
        self.handle.show(*ARROW * w[:2])

    def readout(self, w: Array) -> str:
        # Not `maths.losses`: in a browser, the first explorer would wait for SciPy to download.
        errors = np.sum(Y * (X @ w[:2] + w[2]) <= 0)
        return tr(
            "This line puts {errors} of the {total} points on the wrong side.",
            errors=errors,
            total=len(Y),
        )
