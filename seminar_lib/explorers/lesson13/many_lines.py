"""Boundaries drawn from the posterior, and the prediction that averages over them."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon

from seminar_lib.data.known_odds import gentle_slope
from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.evidence import Posterior, laplace_approximation
from seminar_lib.maths.losses import sigmoid
from seminar_lib.maths.predictive import (
    PROBIT_SCALE,
    averaged_sigmoid,
    moderated_score,
    score_deviation,
)

from ..engine import (
    Contour,
    Explorer,
    Handle,
    Plane,
    Points,
    Position,
    Preset,
    Shading,
    Slider,
    StraightLine,
    Switch,
    curve,
    legend,
    signed,
)
from ..engine.style import GREEN, GREY, INK, PURPLE

PRECISION = 0.25
PLANE = Plane((-9.0, 9.0), (-4.5, 4.5))
SIZE = Slider("size", "Training objects", [10, 15, 20, 30, 50, 100, 200, 500], start=30)
NEAR, FAR = (0.0, 0.8), (7.6, 2.2)  # the best fit gives them the same probability
# The same random numbers for every posterior, so that the lines move and do not jump.
NOISE = np.random.default_rng(0).standard_normal((2000, 3))
N_LINES = 25
BINS = np.linspace(0, 1, 11)
DISTANCES = np.linspace(0, 30, 91)
RING_DISTANCE = 4


@cache
def _posterior(size: int) -> Posterior:
    X, y = gentle_slope(size)
    return laplace_approximation(with_constant(X), y.astype(float), PRECISION)


def _panels(figure: Figure) -> tuple[Axes, Axes]:
    """The plane of the objects, and a narrower panel to its right."""
    grid = figure.add_gridspec(1, 2, width_ratios=[2, 1], left=0.055, right=0.975, bottom=0.22)
    plane, side = figure.add_subplot(grid[0]), figure.add_subplot(grid[1])
    PLANE.frame(plane)
    plane.set(xticks=[-8, -4, 0, 4, 8], yticks=[-4, 0, 4])
    return plane, side


class Opinions(NamedTuple):
    """Weights (n, 3) drawn from the posterior, and their probabilities (n,) at a point."""

    size: int
    point: tuple[float, float]
    mode: Array
    draws: Array
    plug_in: float
    probabilities: Array


class ManyLines(Explorer[Opinions]):
    """The drawn boundaries agree among the data, and disagree far from them."""

    question = "Drag the ring beside the black line, away from the data. Do the draws agree?"
    alt = (
        "Left: two classes, the best boundary, and 25 boundaries drawn from the posterior, which "
        "spread out away from the data. Right: a histogram of their probabilities at the ring."
    )
    controls = (Position("point", "The ring", PLANE.xlim, PLANE.ylim, start=NEAR), SIZE)
    presets = (
        Preset("Far from the data", point=FAR),
        Preset("Far, with more data", point=FAR, size=500),
        Preset("Near, with more data", size=500),
    )

    @staticmethod
    def compute(point: tuple[float, float], size: int) -> Opinions:
        posterior, x = _posterior(size), np.append(point, 1)
        mode = posterior.weights
        draws = mode + NOISE @ posterior.factor.T
        return Opinions(size, point, mode, draws, float(sigmoid(mode @ x)), sigmoid(draws @ x))

    def draw(self, figure: Figure) -> None:
        plane, side = _panels(figure)
        plane.set_title(tr("{n} boundaries drawn from the posterior", n=N_LINES))
        self.lines = curve(plane, color=GREY, lw=0.8, alpha=0.55)
        self.best = StraightLine(plane, lw=2.6)
        self.points = Points(plane)
        self.ring = Handle(plane, lambda *point: {"point": point}, mew=2.5)
        side.set(
            title=tr("Predictions of {n:,} draws", n=len(NOISE)), xlim=(-0.02, 1.02), ylim=(0, 1.02)
        )
        side.set(xlabel=tr("$p(+1 \\mid x, w)$ at the ring"), ylabel=tr("share of the draws"))
        side.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        side.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
        self.bars = Polygon([(0, 0)], facecolor="#C8C8C8", edgecolor=GREY, animated=True)
        side.add_artist(self.bars)
        self.plug_in, self.mean = curve(side, lw=2.6), curve(side, color=GREEN, lw=2.6, ls="--")
        fits = {
            tr("the best fit"): self.plug_in,
            tr("draws"): self.lines,
            tr("their mean"): self.mean,
        }
        legend(figure, self.points.key() | fits)

    def update(self, result: Opinions) -> None:
        self.points.show(*gentle_slope(result.size))
        self.ring.show(*result.point)
        self.best.show(result.mode)
        w, x = result.draws[:N_LINES], np.append(PLANE.xlim, np.nan)
        self.lines.set_data(np.tile(x, N_LINES), (-(w[:, :1] * x + w[:, 2:]) / w[:, 1:2]).ravel())
        shares = np.histogram(result.probabilities, BINS)[0] / len(NOISE)
        self.bars.set_xy(np.column_stack([BINS.repeat(2), np.pad(shares.repeat(2), 1)]))
        self.plug_in.set_data([result.plug_in] * 2, [0, 1])
        self.mean.set_data([result.probabilities.mean()] * 2, [0, 1])

    def readout(self, result: Opinions) -> str:
        low, high = np.quantile(result.probabilities, [0.05, 0.95])
        return tr(
            "At the ring, the best fit gives class +1 the probability {p:.2f}. Nine draws in ten "
            "give it between {low:.2f} and {high:.2f}. The mean of all the draws is {mean:.2f}.",
            p=result.plug_in,
            low=low,
            high=high,
            mean=result.probabilities.mean(),
        )


class Walk(NamedTuple):
    """Log-odds on PLANE, and p(+1 | x) at DISTANCES from the origin along a unit `direction`."""

    size: int
    direction: Array
    log_odds: Array
    plug_in: Array
    averaged: Array | None
    z: float  # the slope of the score along the direction, over its standard deviation

    @property
    def limit(self) -> float:
        """MacKay's average at an infinite distance."""
        return float(sigmoid(self.z / PROBIT_SCALE))


class FanOut(Explorer[Walk]):
    """Far from the data, the averaged probability depends on the direction alone."""

    question = "Walk away from the data along the purple ray. Where does the probability go?"
    alt = (
        "Left: contours of the probability, which are parallel for the best fit and fan out when "
        "averaged over the posterior. Right: the probability along a ray from the origin."
    )
    controls = (
        Switch("average", "Average over the posterior"),
        Slider("angle", "Angle of the ray", range(-180, 181, 5), start=25, show="{:g}°".format),
        SIZE,
    )
    presets = (
        Preset("Average", average=True),
        Preset("Across the boundary", average=True, angle=100),
        Preset("Along the boundary", average=True, angle=10),
        Preset("More data", average=True, size=500),
    )

    @staticmethod
    def compute(average: bool, angle: float, size: int) -> Walk:
        posterior = _posterior(size)
        w, factor = posterior.weights, posterior.factor
        direction = np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        plane, ray = with_constant(PLANE.points), with_constant(np.outer(DISTANCES, direction))
        z = float(w[:2] @ direction / np.linalg.norm(direction @ factor[:2]))
        if not average:
            return Walk(size, direction, plane @ w, sigmoid(ray @ w), None, z)
        log_odds = moderated_score(plane @ w, score_deviation(plane, factor))
        averaged = averaged_sigmoid(ray @ w, score_deviation(ray, factor))
        return Walk(size, direction, log_odds, sigmoid(ray @ w), averaged, z)

    def draw(self, figure: Figure) -> None:
        plane, side = _panels(figure)
        plane.set_title(tr("Contours of $p(+1 \\mid x)$ at 0.1, 0.3, 0.5, 0.7 and 0.9"))
        self.shading = Shading(plane, PLANE)
        self.contours = Contour(plane, PLANE, color=GREY, lw=1, zorder=2)
        self.points = Points(plane)
        self.ray = curve(plane, color=PURPLE, lw=2.6, zorder=5)
        self.ring = Handle(plane, lambda x, y: {"angle": np.degrees(np.arctan2(y, x))}, mew=2.5)
        side.set(title=tr("Probability along the ray"), xlim=(0, DISTANCES[-1]), ylim=(-0.03, 1.03))
        side.set(xlabel=tr("distance from the origin"), ylabel="$p(+1 \\mid x)$")
        side.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
        self.limit = curve(side, color=GREEN, lw=1.4, ls=":")
        self.plug_in = curve(side, color=INK, lw=2.6)
        self.averaged = curve(side, color=GREEN, lw=2.6, ls="--")
        curves = {
            tr("the best fit"): self.plug_in,
            tr("averaged"): self.averaged,
            tr("its limit"): self.limit,
        }
        legend(figure, self.points.key() | {tr("the ray"): self.ray} | curves)

    def update(self, result: Walk) -> None:
        self.shading.show(result.log_odds)
        self.contours.show(result.log_odds, np.log([1 / 9, 3 / 7, 1, 7 / 3, 9]))
        self.points.show(*gentle_slope(result.size))
        self.ray.set_data(np.outer(result.direction, DISTANCES[[0, -1]]))
        self.ring.show(*RING_DISTANCE * result.direction)
        self.plug_in.set_data(DISTANCES, result.plug_in)
        self.averaged.set_data(
            ([], []) if result.averaged is None else (DISTANCES, result.averaged)
        )
        self.limit.set_data(DISTANCES[[0, -1]], [result.limit] * 2)
        self.limit.set_visible(result.averaged is not None)

    def readout(self, result: Walk) -> str:
        best = tr(
            "At the distance {distance:g}, the best fit gives class +1 the probability {p:.3f}.",
            distance=DISTANCES[-1],
            p=result.plug_in[-1],
        )
        if result.averaged is None:
            return best + " " + tr("Its contours are parallel lines.")
        averaged = tr(
            "The average is {p:.3f} there, and its limit is {limit:.3f}. The slope of the score "
            "along this ray, divided by its standard deviation, is z = {z}.",
            p=result.averaged[-1],
            limit=result.limit,
            z=signed(result.z),
        )
        return f"{best} {averaged}"
