"""One point decides whether the maximum-likelihood fit exists."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, BboxTransformTo, ScaledTranslation

from seminar_lib.data.separable import ten_points
from seminar_lib.language import tr, tr_later, tr_n
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.losses import sigmoid
from seminar_lib.maths.objectives import BinaryObjective
from seminar_lib.maths.optimisers import newton, trajectory
from seminar_lib.maths.separation import detect_separation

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
    steps,
)
from ..engine.style import GREEN, GREY, INK, PURPLE

LAST_STEP = 30
TOP_NORM = 60
PLANE = Plane((-4.0, 4.0), (-0.1, 1.1), size=2)  # The score is linear: its corners fix the bands.
EARLIER = (1, 2, 3, 4, 5, 6, 8, 12)
ARROWHEAD = Path([(1, 0), (-1, 0.7), (-0.5, 0), (-1, -0.7), (1, 0)], closed=True)
CONVERGE, DIVERGE = tr_later("The weights converge"), tr_later("The weights diverge")
VERDICTS = {
    "none": (tr_later("Overlap: a best fit exists"), CONVERGE, GREEN),
    "quasi-complete": (tr_later("A tie: no best fit exists"), DIVERGE, PURPLE),
    "complete": (tr_later("Separated: no best fit exists"), DIVERGE, PURPLE),
}
MORALS = {
    "none": tr_later("While the classes overlap, a steeper curve than the best has a higher loss."),
    "quasi-complete": tr_later("It can fall no lower than 2 ln 2, yet the weights grow for ever."),
    "complete": tr_later("It will fall towards 0 for ever, as the sigmoid turns into a step."),
}


class Descent(NamedTuple):
    """Newton's iterates (w₁, w₀) from zero, with the linear programme's verdict."""

    position: float
    kind: str
    weights: Array
    losses: Array

    @property
    def norms(self) -> Array:
        return np.linalg.norm(self.weights, axis=1)


@cache
def _descend(position: float) -> Descent:
    X, y = ten_points(position)
    loss = BinaryObjective(with_constant(X), y.astype(float))
    path = trajectory(newton(loss, np.zeros(2)), LAST_STEP)
    # Newton ends early when it has arrived.
    path = np.pad(path, [(0, LAST_STEP + 1 - len(path)), (0, 0)], mode="edge")
    return Descent(position, detect_separation(X, y).kind, path, np.array([*map(loss.value, path)]))


def _posterior(w: Array) -> Array:
    """The curve σ(w₁x + w₀) and a gap, sampled evenly in the score so that a step stays sharp."""
    low, high = np.clip(np.polyval(w, PLANE.xlim), -7, 7)
    scores = np.linspace(low, high, 45)
    x = np.r_[PLANE.xlim[0], (scores - w[1]) / w[0], PLANE.xlim[1], np.nan]
    return np.array([x, sigmoid(np.polyval(w, x))])


@cache
def _outline(text: str) -> Path:
    """Bold letters as one shape, in inches, centred above the origin."""
    font = FontProperties(family="DejaVu Sans", weight="bold")
    path = TextPath((0, 0), text, size=13, prop=font)
    width = np.asarray(path.vertices)[:, 0].max()
    return path.transformed(Affine2D().translate(-width / 2, 8).scale(1 / 72))


def _headline(ax: Axes) -> PathPatch:
    """A title that shows an `_outline`. Two bold Texts would cost more than the rest of a frame."""
    place = ax.figure.dpi_scale_trans + ScaledTranslation(0.5, 1, BboxTransformTo(ax.bbox))
    patch = PathPatch(Path([(0, 0)]), transform=place, lw=0, clip_on=False, animated=True)
    ax.add_artist(patch)
    return patch


def _motion(descent: Descent) -> str:
    now, (before, norm) = len(descent.weights) - 1, descent.norms[-2:]
    if abs(norm - before) < 0.005:
        return tr_n(
            "After {n} step the norm of the weights is {norm:.2f}, and has stopped moving.",
            "After {n} steps the norm of the weights is {norm:.2f}, and has stopped moving.",
            now,
            norm=norm,
        )
    return tr_n(
        "After {n} step the norm of the weights is {norm:.2f}, and the last step added {gain:.2f}.",
        "After {n} steps the norm of the weights is {norm:.2f}, and the last step added "
        "{gain:.2f}.",
        now,
        norm=norm,
        gain=norm - before,
    )


class OnePoint(Explorer[Descent]):
    """A point of class +1 leaves the other class's territory, and the weights leave with it."""

    question = "Drag the ringed point right, past the last triangle. Where do the weights go?"
    alt = (
        "Left: ten points on a line, and the fitted sigmoid, which turns into a step when the "
        "classes stop overlapping. Right: the norm of the weights and the loss at each Newton step."
    )
    controls = (
        Slider("position", "Position of the point", steps(-3, 1.2, 0.1), start=-2.2),
        Slider("n_steps", "Newton steps", range(1, LAST_STEP + 1), start=LAST_STEP),
    )
    presets = (
        Preset("Separate the classes", position=0.8),
        Preset("An exact tie", position=0),
        Preset("The slightest overlap", position=-0.1),
        Preset("Separate, and stop early", position=0.8, n_steps=4),
    )

    @staticmethod
    def compute(position: float, n_steps: int) -> Descent:
        whole = _descend(position)
        so_far = slice(n_steps + 1)
        return whole._replace(weights=whole.weights[so_far], losses=whole.losses[so_far])

    def draw(self, figure: Figure) -> None:
        grid = figure.add_gridspec(2, 2, width_ratios=[2, 1], height_ratios=[5, 3], hspace=0.2)
        grid.update(left=0.07, right=0.975, wspace=0.2)
        self._draw_fit(figure.add_subplot(grid[:, 0]))
        self._draw_history(figure.add_subplot(grid[0, 1]), figure.add_subplot(grid[1, 1]))
        fits = {tr("the fit now"): self.fit, tr("at earlier steps"): self.earlier}
        legend(figure, self.points.key() | fits)

    def _draw_fit(self, ax: Axes) -> None:
        ax.set(xlim=PLANE.xlim, ylim=PLANE.ylim, xlabel="$x$", ylabel="$p(+1 \\mid x)$")
        ax.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
        self.shading = Shading(ax, PLANE)
        self.earlier = curve(ax, color=GREY, lw=0.9, alpha=0.6)
        self.fit = curve(ax, color=INK, lw=2.8, zorder=2.5)
        self.points = Points(ax, ms=11, mew=1)
        self.handle = Handle(ax, lambda x, _: {"position": x}, ms=21)
        self.verdict = _headline(ax)

    def _draw_history(self, above: Axes, below: Axes) -> None:
        for ax in above, below:
            ax.set(xlim=(0, LAST_STEP), xticks=range(0, LAST_STEP + 1, 10))
            ax.yaxis.set_label_coords(-0.13, 0.5)
        above.set(ylim=(-4, TOP_NORM), ylabel=tr("norm $\\|w\\|$"))
        self.fate = _headline(above)
        above.tick_params(labelbottom=False)
        below.set(
            ylim=(-0.8, 7.5), yticks=[0, 3, 6], xlabel=tr("Newton step"), ylabel=tr("loss $Q$")
        )
        self.norm, self.loss = (curve(ax, lw=2.6) for ax in (above, below))
        self.norm_end, self.loss_end = (
            curve(ax, marker="o", ms=7, clip_on=False) for ax in (above, below)
        )

    def update(self, result: Descent) -> None:
        X, y = ten_points(result.position)
        self.points.show(np.column_stack([X, y > 0]), y)
        self.handle.show(result.position, 1)
        w, now = result.weights[-1], len(result.weights) - 1
        self.shading.show(np.polyval(w, PLANE.points[:, 0]))
        self.fit.set_data(_posterior(w))
        earlier = [_posterior(result.weights[step]) for step in EARLIER if step <= now]
        self.earlier.set_data(np.hstack(earlier))
        verdict, fate, colour = VERDICTS[result.kind]
        self.verdict.set(path=_outline(tr(verdict)), color=colour)
        self.fate.set(path=_outline(tr(fate)), color=colour)
        self._update_history(result, colour)

    def _update_history(self, result: Descent, colour: str) -> None:
        norms, times = result.norms, np.arange(len(result.weights))
        self.norm.set_data(times, norms)
        self.loss.set_data(times, result.losses)
        self.loss_end.set_data(times[-1:], result.losses[-1:])
        self.norm_end.set(data=(times[-1:], norms[-1:]), marker="o", ms=7)
        if result.kind != "none":
            self._point_onwards(norms)
        for line in self.norm, self.loss, self.norm_end, self.loss_end:
            line.set_color(colour)

    def _point_onwards(self, norms: Array) -> None:
        """End a rising curve of norms in an arrowhead, at the panel's edge if it gets there."""
        top = min(norms[-1], TOP_NORM)
        end = np.interp(top, norms, np.arange(len(norms)))
        ends = self.norm.get_transform().transform(
            [(end - 1, top - np.diff(norms)[-1]), (end, top)]
        )
        dx, dy = ends[1] - ends[0]
        arrowhead = ARROWHEAD.transformed(Affine2D().rotate(np.arctan2(dy, dx)))
        self.norm_end.set(data=([end], [top]), marker=arrowhead, ms=11)

    def readout(self, result: Descent) -> str:
        loss = result.losses[-1]
        amount = tr("The loss is {loss:.3f}.", loss=loss)
        if loss < 1e-3:
            amount = tr("The loss is below 0.001.")
        return f"{_motion(result)} {amount} {tr(MORALS[result.kind])}"
