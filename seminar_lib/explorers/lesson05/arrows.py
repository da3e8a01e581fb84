"""Softmax sees only the differences between its weight vectors."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.losses import softmax

from ..engine import (
    Explorer,
    Handle,
    Plane,
    Position,
    Preset,
    Shading,
    Slider,
    curve,
    legend,
    signed,
    steps,
)
from ..engine.style import GREY, INK, PALE, PURPLE
from .common import COLOURS, Regions, ThreeClasses, listed

Pair = tuple[float, float]

REACH = (-2.0, 2.0)
WEIGHTS = Plane((-4.3, 4.3), (-4.3, 4.3))
OBJECTS = Plane((-2.2, 2.2), (-2.2, 2.2), size=50)
LEVELS = [0.5, 0.7, 0.9, 1.1]
TINTS = [0.12, 0.24, 0.38]


class Softmax(NamedTuple):
    arrows: Array
    shift: Array
    probe: Array
    scale: float

    @property
    def weights(self) -> Array:
        return self.arrows + self.shift

    def scores(self, x: Array) -> Array:
        return self.scale * x @ self.weights.T


def _arrow(tip: Array) -> Array:
    """A polyline (2, n) from the origin, whose head stops at the ring around `tip`."""
    end = complex(*tip)
    if abs(end) < 0.8:
        return np.outer(tip, [0, 1])
    barb = -0.3 + 0.16j
    line = (abs(end) - 0.42 + np.array([barb, 0, barb.conjugate(), 0])) * end / abs(end)
    return np.column_stack([[0, 0], [line[1].real, line[1].imag], [line.real, line.imag]])


class MoveAllArrows(Explorer[Softmax]):
    """Three weight vectors without intercepts, their regions, and the posterior at one point."""

    question = "Drag one arrow. Then drag the diamond, which moves all three. What changes?"
    alt = (
        "Left: three weight vectors as arrows, their tips joined in a triangle. Middle: the plane "
        "of objects, cut into three regions, with a probe point. Right: the probe's three "
        "probabilities as bars."
    )
    controls = (
        Position("first", "Arrow 1", REACH, REACH, start=(1.8, 0.6)),
        Position("second", "Arrow 2", REACH, REACH, start=(-1.2, 1.7)),
        Position("third", "Arrow 3", REACH, REACH, start=(-0.6, -1.9)),
        Position("shift", "Add to all, c", REACH, REACH, start=(0, 0)),
        Position("probe", "Probe x", REACH, REACH, start=(0.4, 0.5)),
        Slider("scale", "Multiply the scores by", steps(0.2, 5, 0.2), start=1),
    )
    presets = (
        Preset("Shift them all", shift=(2.0, 1.2)),
        Preset("Class 3 as the reference", shift=(0.6, 1.9)),
        Preset("Move only arrow 3", third=(1.0, 2.0)),
        Preset("Sharpen", scale=4),
    )

    @staticmethod
    def compute(
        first: Pair, second: Pair, third: Pair, shift: Pair, probe: Pair, scale: float
    ) -> Softmax:
        return Softmax(np.array([first, second, third]), np.array(shift), np.array(probe), scale)

    def draw(self, figure: Figure) -> None:
        grid = {"wspace": 0.24, "left": 0.055}
        left, middle, right = figure.subplots(1, 3, width_ratios=[5, 5, 3.6], gridspec_kw=grid)
        self._draw_weights(left)
        self._draw_objects(middle)
        right.set(xlim=(0.4, 3.6), ylim=(0, 1), xticks=[1, 2, 3], title=tr("Probe's probabilities"))
        right.set(xlabel=tr("class $k$"), ylabel="$p(k \\mid x)$")
        self.bars = right.bar([1, 2, 3], 0, width=0.7, color=COLOURS, animated=True)
        entries = {
            tr("shift c"): self.shift,
            tr("before the shift"): self.ghost,
            tr("probe x"): self.cross,
        }
        legend(figure, self.tips.key() | entries)

    def _draw_weights(self, ax: Axes) -> None:
        WEIGHTS.frame(ax, tr("weight of $x_1$"), tr("weight of $x_2$"))
        ax.set(title=tr("The weight vectors"), xticks=range(-4, 5, 2), yticks=range(-4, 5, 2))
        ax.axhline(0, color=PALE, lw=1)
        ax.axvline(0, color=PALE, lw=1)
        self.ghost = curve(ax, color=GREY, lw=1, ls=":")
        self.triangle = curve(ax, color=GREY, lw=1)
        self.arrows = [curve(ax, color=colour) for colour in COLOURS]
        self.tips = ThreeClasses(ax, ms=9)
        self.rings = [Handle(ax, partial(self._unshift, each.name)) for each in self.controls[:3]]
        self.shift = Handle(ax, lambda x, y: {"shift": (x, y)}, marker="D", ms=10, mec=PURPLE)

    def _draw_objects(self, ax: Axes) -> None:
        OBJECTS.frame(ax)
        ax.set(title=tr("Shaded: $p$ > 0.5, 0.7, 0.9"), xticks=range(-2, 3), yticks=range(-2, 3))
        self.shadings = [
            Shading(ax, OBJECTS, LEVELS, [(colour, tint) for tint in TINTS]) for colour in COLOURS
        ]
        self.regions = Regions(ax)
        self.cross = curve(ax, marker="+", ms=10, mew=1.8, ls="", color=INK, zorder=6)
        self.probe = Handle(ax, lambda x, y: {"probe": (x, y)})

    def _unshift(self, name: str, x: float, y: float) -> dict[str, Any]:
        return {name: tuple((x, y) - self.result.shift)}

    def update(self, result: Softmax) -> None:
        for arrow, ring, tip in zip(self.arrows, self.rings, result.weights, strict=True):
            arrow.set_data(_arrow(tip))
            ring.show(*tip)
        self.tips.show(result.weights, np.arange(3))
        self.ghost.set_data(result.arrows[[0, 1, 2, 0]].T)
        self.triangle.set_data(result.weights[[0, 1, 2, 0]].T)
        self.shift.show(*result.shift)

        for shading, p in zip(self.shadings, softmax(result.scores(OBJECTS.points)).T, strict=True):
            shading.show(p)
        self.regions.show(np.column_stack([result.weights, np.zeros(3)]))
        self.cross.set_data(result.probe[:, None])
        self.probe.show(*result.probe)
        for bar, p in zip(self.bars, softmax(result.scores(result.probe)), strict=True):
            bar.set_height(p)

    def readout(self, result: Softmax) -> str:
        vectors = [
            f"w{k} = ({listed(w, '.1f')})" for k, w in zip("₁₂₃", result.weights, strict=True)
        ]
        scores = result.scores(result.probe)
        model = ", ".join(vectors)
        probe = {"scores": listed(scores), "probabilities": listed(softmax(scores))}
        if result.scale == 1:
            sentence = tr(
                "With {vectors}, the probe's scores are {scores} "
                "and its probabilities are {probabilities}.",
                vectors=model,
                **probe,
            )
        else:
            sentence = tr(
                "With {vectors}, all times {scale:g}, the probe's scores are {scores} "
                "and its probabilities are {probabilities}.",
                vectors=model,
                scale=result.scale,
                **probe,
            )
        if result.shift.any():
            gain = signed(result.scale * float(result.shift @ result.probe))
            sentence += " " + tr(
                "The shift adds {gain} to every score, and that cancels.", gain=gain
            )
        return sentence
