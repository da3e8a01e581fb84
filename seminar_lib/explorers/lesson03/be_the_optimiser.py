"""The reader moves a line by hand, and watches its errors and its loss."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from seminar_lib.data.clouds import two_clouds
from seminar_lib.language import tr, tr_n
from seminar_lib.maths import losses
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.fitting import fit_linear

from ..engine import (
    Choice,
    Explorer,
    Handle,
    Plane,
    Points,
    Position,
    Preset,
    Shading,
    Slider,
    StraightLine,
    curve,
    label,
    legend,
    signed,
    steps,
)
from ..engine.style import GREEN, GREY, PALE

X, Y = two_clouds(each=20, seed=15, gap=0.7)
PLANE = Plane((-3, 3), (-2.65, 2.65), size=30)
MARGINS = np.linspace(-6.5, 8, 291)
TOP = 6.5
ARROW = 0.6  # The arrow is ARROW·√‖v‖ long: a short v can still be grabbed, and a long one fits.

LOSSES: dict[str, Callable[[Array], Array]] = {
    "logistic": losses.logistic_loss,
    "probit": losses.probit_loss,
    "hinge": losses.hinge_loss,
    "squared": losses.squared_loss,
}
LIKELIHOODS = {"logistic": losses.LOGISTIC, "probit": losses.PROBIT}


def _margins(w: Array) -> Array:
    return Y * (with_constant(X) @ w)


@cache
def _least(loss: str) -> float:
    """The loss of the maximum-likelihood fit."""
    w = fit_linear(X, Y, loss=LIKELIHOODS[loss]).weights
    return float(LOSSES[loss](_margins(w)).sum())


class Attempt(NamedTuple):
    """A weight vector (w₁, w₂, w₀), and the loss of each object."""

    through: Array
    w: Array
    loss: str
    margins: Array
    charges: Array
    errors: int


class BeTheOptimiser(Explorer[Attempt]):
    """A line on the left; on the right, each object's margin on the curve of a loss."""

    question = "Drag the rings: one moves the line, one sets v. How low can your loss go?"
    alt = (
        "Left: two classes of points, a line with its normal v, and bands of probability. Right: "
        "the same points on the curve of loss against margin, over the step that counts errors."
    )
    controls = (
        Slider("angle", "Direction of v", steps(-180, 180, 1), start=40, show="{:g}°".format),
        Slider("length", "Length of v", steps(0.2, 8, 0.1), start=1),
        Position("through", "Line through", (-1, 1), (-1, 1), start=(0, 0)),
        Choice("loss", "Loss", list(LOSSES), buttons=True),
    )
    leading = "length"
    presets = (
        Preset("Double w", length=2),
        Preset("Eight times w", length=8),
        Preset("Least loss", angle=20, length=2.9, through=(0, 0.2)),
        Preset("Fewest errors", angle=29, length=2.6, through=(0.3, 0.1)),
    )

    @staticmethod
    def compute(angle: float, length: float, through: tuple[float, float], loss: str) -> Attempt:
        normal = length * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        w = np.append(normal, -normal @ through)
        margins = _margins(w)
        errors = int(losses.zero_one_loss(margins).sum())
        return Attempt(np.array(through), w, loss, margins, LOSSES[loss](margins), errors)

    def draw(self, figure: Figure) -> None:
        left, right = figure.subplots(
            1, 2, width_ratios=[2, 3], gridspec_kw={"left": 0.055, "wspace": 0.13}
        )
        self._draw_plane(left)
        step = self._draw_losses(right)
        entries = {tr("errors"): self.wrong, tr("0–1 loss"): step, tr("chosen loss"): self.curve}
        legend(figure, self.charged.key() | Shading.key() | entries)

    def _draw_plane(self, ax: Axes) -> None:
        PLANE.frame(ax)
        ax.set(title=tr("Your line, and its normal $v$"), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        self.shading = Shading(ax, PLANE)
        self.line = StraightLine(ax)
        Points(ax).show(X, Y)
        self.wrong = curve(ax, ls="", marker="s", ms=10, mfc="none", mew=0.9, zorder=2)
        self.arrow = curve(ax, markevery=[1], ms=8, zorder=5)
        self.pivot = Handle(ax, lambda x, y: {"through": (x, y)}, ms=14)
        self.tip = Handle(ax, self._aim, ms=14)

    def _draw_losses(self, ax: Axes) -> Line2D:
        ax.set(xlim=MARGINS[[0, -1]], ylim=(-0.2, TOP), title=tr("Loss of each object"))
        ax.set(
            yticks=[0, 1, 2, 4, 6],
            xlabel=tr(r"margin $m = y\langle w, x\rangle$"),
            ylabel=tr("loss"),
        )
        ax.axhline(0, color=PALE, lw=1)
        (step,) = ax.plot([MARGINS[0], 0, 0, MARGINS[-1]], [1, 1, 0, 0], "--", color=GREY, lw=1.5)
        self.stems = curve(ax, color=GREY, lw=0.7, zorder=1)
        self.curve = curve(ax, color=GREEN, zorder=2)
        self.charged = Points(ax)
        plate = {"facecolor": "white", "edgecolor": PALE, "boxstyle": "round,pad=0.35"}
        self.score = label(ax, 0.97, 0.94, ha="right", va="top", size=14, bbox=plate)
        return step

    def _aim(self, x: float, y: float) -> dict[str, Any]:
        dx, dy = np.array([x, y]) - self.result.through
        return {"angle": np.degrees(np.arctan2(dy, dx)), "length": (np.hypot(dx, dy) / ARROW) ** 2}

    def update(self, result: Attempt) -> None:
        self._update_plane(result)
        m, charges = result.margins, result.charges
        self.curve.set_data(MARGINS, LOSSES[result.loss](MARGINS))
        self.charged.show(np.column_stack([m, charges]), Y)
        self.stems.set_data(np.repeat(m, 3), np.outer(charges, [0, 1, np.nan]).ravel())
        score = tr_n(
            "{n} error, loss {loss:.2f}",
            "{n} errors, loss {loss:.2f}",
            result.errors,
            loss=charges.sum(),
        )
        self.score.set_text(score)

    def _update_plane(self, result: Attempt) -> None:
        log_odds = None
        if result.loss in LIKELIHOODS:
            loss, scores = LOSSES[result.loss], with_constant(PLANE.points) @ result.w
            log_odds = loss(-scores) - loss(scores)
        self.shading.show(log_odds)
        self.line.show(result.w)
        self.wrong.set_data(X[result.margins <= 0].T)
        normal = result.w[:2]
        tip = result.through + ARROW * normal / np.sqrt(np.hypot(*normal))
        self.arrow.set_data(np.column_stack([result.through, tip]))
        self.arrow.set_marker((3, 0, np.degrees(np.arctan2(-normal[0], normal[1]))))
        self.pivot.show(*result.through)
        self.tip.show(*tip)

    def readout(self, result: Attempt) -> str:
        errors = tr(
            "With w = ({w}), {errors} of the {total} objects are on the wrong side.",
            w=", ".join(map(signed, result.w)),
            errors=result.errors,
            total=len(Y),
        )
        sentences, m = [errors, _total(result)], result.margins
        if hidden := np.sum((m < MARGINS[0]) | (m > MARGINS[-1]) | (result.charges > TOP)):
            outside = tr_n(
                "Outside the plot, but counted: {n} object.",
                "Outside the plot, but counted: {n} objects.",
                hidden,
            )
            sentences.append(outside)
        return " ".join(sentences)


def _total(result: Attempt) -> str:
    name, total = tr(result.loss), result.charges.sum()
    if result.loss in LIKELIHOODS:
        return tr(
            "The {name} loss, the total length of the vertical lines, is {total:.2f}; the least "
            "possible is {least:.2f}.",
            name=name,
            total=total,
            least=_least(result.loss),
        )
    return tr(
        "The {name} loss, the total length of the vertical lines, is {total:.2f}. This loss gives "
        "no probabilities.",
        name=name,
        total=total,
    )
