"""The Laplace approximation beside the exact posterior, on separable data."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from seminar_lib.data.separable import ten_points
from seminar_lib.language import tr, tr_as
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.evidence import laplace_approximation
from seminar_lib.maths.losses import sigmoid
from seminar_lib.maths.predictive import averaged_sigmoid, posterior_masses, score_deviation

from ..engine import (
    Explorer,
    Handle,
    Plane,
    Points,
    Preset,
    Shading,
    Slider,
    curve,
    legend,
    log_steps,
    signed,
    steps,
)
from ..engine.style import GREEN, GREY, INK, PALE, PURPLE

X, Y = ten_points(0.8)
# The weights in units of the prior's standard deviation, so that one grid serves every prior.
PLANE = Plane((-1.5, 4.5), (-3.0, 2.5), size=120)
QUERIES = steps(-4, 4, 0.1)
LEVELS = [0.02, 0.1, 0.3, 0.6, 1.01]  # shares of the greatest density
TINTS = ["#F3E1EB", "#E3B9D0", "#CF87AF", PURPLE]
NEGLIGIBLE = 1e-8  # a node's mass; all such nodes together change no digit that is shown
CIRCLE = np.array([np.cos(angles := np.linspace(0, 2 * np.pi, 61)), np.sin(angles)])


class Posteriors(NamedTuple):
    """The exact `masses` on PLANE, the Gaussian in the same units, and p(+1 | x) at QUERIES."""

    masses: Array
    mode: Array
    factor: Array
    plug_in: Array
    laplace: Array
    exact: Array
    at: int = 0  # the query that the readout describes


@cache
def _posteriors(precision: float) -> Posteriors:
    design, y, queries = with_constant(X), Y.astype(float), with_constant(QUERIES)
    unit, gaussian = precision**-0.5, laplace_approximation(design, y, precision)
    nodes, scores = unit * PLANE.points, queries @ gaussian.weights
    masses = posterior_masses(nodes, design, y, precision)
    used = masses > NEGLIGIBLE
    return Posteriors(
        masses,
        gaussian.weights / unit,
        gaussian.factor / unit,
        plug_in=sigmoid(scores),
        laplace=averaged_sigmoid(scores, score_deviation(queries, gaussian.factor)),
        exact=sigmoid(queries @ nodes[used].T) @ masses[used],
    )


class BellOnAWedge(Explorer[Posteriors]):
    """Under a weak prior the posterior is a wedge, and the Gaussian sits on its tip."""

    question = "Lower the precision λ of the prior. Does the Gaussian still match the posterior?"
    alt = (
        "Left: the exact posterior of two weights, which becomes a wedge under a weak prior, and "
        "the ellipses of its Laplace approximation. Right: ten separable points, and the "
        "probabilities of the best fit, of the Laplace approximation and of the exact posterior."
    )
    controls = (
        Slider("precision", "Precision λ", log_steps(1e-4, 1, 4), start=1),
        Slider("x", "New object x", QUERIES, start=3),
    )
    presets = (
        Preset("A very weak prior", precision=1e-4),
        Preset("A weak prior", precision=0.01),
        Preset("In the gap", precision=1e-4, x=0.6),
    )

    @staticmethod
    def compute(precision: float, x: float) -> Posteriors:
        return _posteriors(precision)._replace(at=QUERIES.index(x))

    def draw(self, figure: Figure) -> None:
        grid = figure.add_gridspec(1, 2, width_ratios=[2, 3], left=0.06, bottom=0.23, wspace=0.18)
        weights, objects = figure.add_subplot(grid[0]), figure.add_subplot(grid[1])
        PLANE.frame(
            weights, tr("slope $w_1 \\sqrt{\\lambda}$"), tr("intercept $w_0 \\sqrt{\\lambda}$")
        )
        weights.set(title=tr("The posterior of the weights"), xticks=[0, 2, 4], yticks=[-2, 0, 2])
        self.density = Shading(weights, PLANE, LEVELS, TINTS)
        curve(weights, color=GREY, lw=0.8).set_data([0, 0], PLANE.ylim)
        self.ellipses = curve(weights, color=GREEN, lw=2)
        self.mode = curve(weights, marker="o", ms=6, ls="")
        objects.set(title=tr("The probability of class +1"), xlim=(-4, 4), ylim=(-0.12, 1.12))
        objects.set(xlabel="$x$", ylabel="$p(+1 \\mid x)$")
        objects.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
        self.query = curve(objects, color=PALE, lw=2)
        self.exact = curve(objects, color=TINTS[2], lw=5)
        self.plug_in = curve(objects, color=INK, lw=1.6)
        self.laplace = curve(objects, color=GREEN, lw=2.6)
        points = Points(objects, ms=9)
        points.show(np.column_stack([X, np.where(Y > 0, 1.06, -0.06)]), Y)
        self.ring = Handle(objects, lambda x, _: {"x": x})
        kinds = {
            tr_as("posterior", "exact"): Patch(color=TINTS[2]),
            tr("Laplace approximation"): self.laplace,
        }
        legend(figure, points.key() | kinds | {tr("the best fit"): self.plug_in})

    def update(self, result: Posteriors) -> None:
        self.density.show(result.masses / result.masses.max())
        ellipse, gap = result.factor @ CIRCLE, np.full((2, 1), np.nan)
        self.ellipses.set_data(result.mode[:, None] + np.hstack([ellipse, gap, 2 * ellipse]))
        self.mode.set_data(result.mode[:, None])
        self.plug_in.set_data(QUERIES, result.plug_in)
        self.laplace.set_data(QUERIES, result.laplace)
        self.exact.set_data(QUERIES, result.exact)
        self.query.set_data([QUERIES[result.at]] * 2, [0, 1])
        self.ring.show(QUERIES[result.at], result.laplace[result.at])

    def readout(self, result: Posteriors) -> str:
        at = result.at
        return tr(
            "At x = {x}, the best fit gives class +1 the probability {plug_in:.2f}. The average "
            "over the exact posterior is {exact:.2f}. The average over the Laplace approximation "
            "is {laplace:.2f}.",
            x=signed(QUERIES[at], ".1f"),
            plug_in=result.plug_in[at],
            exact=result.exact[at],
            laplace=result.laplace[at],
        )
