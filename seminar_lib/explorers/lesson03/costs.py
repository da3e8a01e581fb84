"""One fit to real tumours, and the decisions that different costs draw from it."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from seminar_lib.data.real import breast_cancer
from seminar_lib.language import tr, tr_as
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.fitting import fit_linear
from seminar_lib.maths.losses import sigmoid

from ..engine import (
    Explorer,
    Handle,
    Plane,
    Points,
    Preset,
    Slider,
    StraightLine,
    curve,
    label,
    legend,
    log_steps,
    signed,
)
from ..engine.style import GREEN, GREY, PALE

X, Y = breast_cancer("mean radius", "mean texture")
PLANE = Plane((6, 29), (8, 41))
THRESHOLDS = np.linspace(-5, 5, 201)
TOP = 3
HANDLE_TEXTURE = 36  # The ring rides on the boundary up here, clear of most tumours.
ONE_HALF: dict[str, Any] = {"color": GREY, "ls": "--", "lw": 1.3, "zorder": 4}


@cache
def _weights() -> Array:
    return fit_linear(X, Y).weights


def _mistakes(thresholds: ArrayLike) -> tuple[Array, Array]:
    """The numbers of misses and of false alarms at each threshold on the log-odds."""
    alarm = np.less.outer(thresholds, with_constant(X) @ _weights())
    return np.sum(~alarm & (Y == 1), axis=-1), np.sum(alarm & (Y == -1), axis=-1)


def _cost(thresholds: ArrayLike, ratio: float) -> Array:
    """The total cost, with a false alarm as the unit."""
    misses, false_alarms = _mistakes(thresholds)
    return ratio * misses + false_alarms


def _ratio_at(radius: float, _texture: float) -> dict[str, float]:
    """The costs whose boundary passes through a ring dragged to `radius`."""
    threshold = _weights() @ [radius, HANDLE_TEXTURE, 1]
    return {"ratio": float(np.exp(-np.clip(threshold, -10, 10)))}


class Decision(NamedTuple):
    """`boundary` is (w₁, w₂, w₀ − threshold); `cost_at_half` is that of ignoring the costs."""

    ratio: float
    threshold: float
    boundary: Array
    misses: int
    false_alarms: int
    cost: float
    cost_at_half: float


class Costs(Explorer[Decision]):
    """The Bayes classifier for a ratio of costs: its boundary, its errors and their cost."""

    question = "Make a missed cancer cost more than a false alarm. What does the boundary do?"
    alt = (
        "Left: tumours by radius and texture, with the boundary for equal costs and a parallel one "
        "for the chosen costs. Middle: the confusion matrix. Right: the total cost "
        "against the threshold."
    )
    controls = (
        Slider("ratio", "Cost of a miss, in false alarms (λ₊ / λ₋)", log_steps(0.01, 100), start=1),
    )
    presets = (
        Preset("A miss costs 10", ratio=10),
        Preset("A miss costs 100", ratio=100),
        Preset("A false alarm costs 10", ratio=0.1),
    )

    @staticmethod
    def compute(ratio: float) -> Decision:
        threshold = -np.log(ratio)
        misses, false_alarms = map(int, _mistakes(threshold))
        boundary = _weights() - [0, 0, threshold]
        return Decision(
            ratio, threshold, boundary, misses, false_alarms, *_cost([threshold, 0], ratio)
        )

    def draw(self, figure: Figure) -> None:
        left, middle, right = figure.subplots(
            1, 3, width_ratios=[9, 5, 7], gridspec_kw={"left": 0.06, "wspace": 0.36}
        )
        entries = self._draw_plane(left)
        self._draw_table(middle)
        self._draw_costs(right)
        legend(figure, entries | {tr("total cost"): self.curve})

    def _draw_plane(self, ax: Axes) -> dict[str, Any]:
        ax.set(
            xlim=PLANE.xlim, ylim=PLANE.ylim, xlabel=tr("mean radius"), ylabel=tr("mean texture")
        )
        ax.set_title(tr("Decision boundary"))
        points, half = Points(ax, ms=4.5, mew=0.3), StraightLine(ax, **ONE_HALF)
        points.show(X, Y)
        half.show(_weights())
        for still in (*points.lines.values(), half.line):
            still.set_animated(False)
        self.boundary = StraightLine(ax)
        self.handle = Handle(ax, _ratio_at)
        return {
            tr("malignant, +1"): points.lines[+1],
            tr("benign, −1"): points.lines[-1],
            tr("threshold one half"): half.line,
            tr("threshold for these costs"): self.boundary.line,
        }

    def _draw_table(self, ax: Axes) -> None:
        ax.set(xlim=(0, 2), ylim=(0, 2), xlabel=tr("answer"), ylabel=tr("true class"))
        ax.set_title(tr("Confusion matrix"))
        classes = [tr_as("tick label", "malignant"), tr_as("tick label", "benign")]
        ax.set_xticks([0.5, 1.5], classes)
        ax.set_yticks([1.5, 0.5], classes, rotation=90, va="center")
        ax.tick_params(length=0)
        ax.spines[:].set_visible(True)
        ax.pcolormesh([[1, 0], [0, 1]], cmap="Greys", vmax=7, edgecolors=PALE, lw=0.5)
        correct = tr_as("confusion matrix", "correct")
        names = {
            (0, 1): correct,
            (1, 1): tr("misses"),
            (0, 0): tr("false\nalarms"),
            (1, 0): correct,
        }
        self.counts = []
        for (column, row), name in names.items():
            ax.text(column + 0.5, row + 0.42, name, ha="center", va="top", size=10)
            self.counts.append(label(ax, column / 2 + 0.25, row / 2 + 0.26, ha="center", size=15))

    def _draw_costs(self, ax: Axes) -> None:
        ax.set(xlim=THRESHOLDS[[0, -1]], ylim=(0, TOP), xticks=[-4, -2, 0, 2, 4])
        ax.set_title(tr("Total cost"))
        ax.set(yticks=range(TOP + 1), xlabel=tr("threshold on the log-odds $a$"))
        ax.set_ylabel(tr("cost ÷ cost at one half"))
        ax.axhline(1, color=PALE, lw=1)
        ax.axvline(0, **ONE_HALF)
        self.curve = curve(ax, color=GREEN, lw=2.5)
        self.threshold = curve(ax, zorder=5, marker="o", markevery=[1])

    def update(self, result: Decision) -> None:
        self.boundary.show(result.boundary)
        w_radius, w_texture, intercept = result.boundary
        self.handle.show(-(w_texture * HANDLE_TEXTURE + intercept) / w_radius, HANDLE_TEXTURE)
        found, cleared = np.sum(Y == 1) - result.misses, np.sum(Y == -1) - result.false_alarms
        table = found, result.misses, result.false_alarms, cleared
        for text, count in zip(self.counts, table, strict=True):
            text.set_text(str(count))
        self.curve.set_data(THRESHOLDS, _cost(THRESHOLDS, result.ratio) / result.cost_at_half)
        self.threshold.set_data([result.threshold] * 3, [0, result.cost / result.cost_at_half, TOP])

    def readout(self, result: Decision) -> str:
        rule = tr(
            "Answer “malignant” when its probability is above {p:.3f}, that is, when a > {a}.",
            p=sigmoid(result.threshold),
            a=signed(result.threshold),
        )
        outcome = tr(
            "That gives {misses} misses and {false_alarms} false alarms, at a total cost of "
            "{cost:.4g}.",
            misses=result.misses,
            false_alarms=result.false_alarms,
            cost=result.cost,
        )
        if result.ratio == 1:
            return f"{rule} {outcome}"
        at_half = tr("A threshold of one half would cost {cost:.4g}.", cost=result.cost_at_half)
        return f"{rule} {outcome} {at_half}"
