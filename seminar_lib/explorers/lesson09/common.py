"""The lesson's running example, and Gaussians drawn as ellipses in the plane of its weights."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Polygon

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array

from ..engine import Plane, curve, signed
from ..engine.style import GREEN, INK, PALE, PURPLE

# The fit of `sixty_points`.
W_ML, HESSIAN = np.array([1.0, 3.0]), np.diag([10.0, 0.1])

PEAK: dict[str, Any] = {"color": INK, "marker": "x", "ms": 8, "mew": 2.2, "ls": "", "zorder": 6}
_TURN = np.linspace(0, 2 * np.pi, 81)
_CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])


def weight_plane(ax: Axes, plane: Plane) -> None:
    """Frame the plane, and cross it at w = 0."""
    plane.frame(ax, "$w_1$", "$w_2$")
    ax.axhline(0, color=PALE, lw=1, zorder=0)
    ax.axvline(0, color=PALE, lw=1, zorder=0)


class Ellipse:
    """The points within one standard deviation of a Gaussian's centre."""

    def __init__(self, ax: Axes, colour: str, lw: float, zorder: int) -> None:
        self.patch = Polygon([[0, 0]], fc=to_rgba(colour, 0.22), ec=colour, lw=lw, zorder=zorder)
        self.patch.set(animated=True, joinstyle="round")
        ax.add_artist(self.patch)

    def show(self, factor: Array, centre: Array | float = 0.0) -> None:
        """The covariance is GGᵀ for the `factor` G, (2, 2); a zero column makes a segment."""
        self.patch.set_xy((factor @ _CIRCLE).T + centre)


class LikelihoodAndPrior:
    """A likelihood with a diagonal Hessian, its peak, and a prior centred at zero."""

    def __init__(self, ax: Axes) -> None:
        self._likelihood = Ellipse(ax, GREEN, lw=1.5, zorder=2)
        self._prior = Ellipse(ax, PURPLE, lw=3, zorder=3)
        self._peak = curve(ax, **PEAK)

    def show(self, w: Array, hessian: Array, prior_factor: Array) -> None:
        self._likelihood.show(np.diag(hessian.diagonal() ** -0.5), centre=w)
        self._peak.set_data(w[:, None])
        self._prior.show(prior_factor)

    def key(self) -> dict[str, Any]:
        """Legend entries."""
        return {
            tr("likelihood"): self._likelihood.patch,
            tr("its peak"): self._peak,
            tr("prior"): self._prior.patch,
        }


def pair(vector: Array) -> str:
    return f"({signed(vector[0])}, {signed(vector[1])})"
