"""Gradient descent, SGD and Newton's method, from one start on one loss."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seminar_lib.data.twenty import twenty_points
from seminar_lib.language import tr, tr_n
from seminar_lib.maths import optimisers
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.losses import logistic_loss, sigmoid
from seminar_lib.maths.objectives import BinaryObjective

from ..engine import (
    Choice,
    Explorer,
    Handle,
    Plane,
    Position,
    Preset,
    Slider,
    Switch,
    curve,
    legend,
    log_steps,
    steps,
)
from ..engine.style import AMBER, CLASSES, GREEN, PURPLE

PASSES = 25
PLANE = Plane((-2, 5), (-3.5, 3.5))
ARRIVED, LOST = 1e-8, 1e3  # The gaps Q − Q* at which a run counts as finished, or as blown up.
DESCENT, SGD, NEWTON = "gradient descent", "SGD", "Newton"
LOOKS: dict[str, dict[str, Any]] = {
    DESCENT: {"color": PURPLE, "marker": "o", "ms": 4, "lw": 1.6, "zorder": 4},
    SGD: {"color": AMBER, "lw": 1.2, "zorder": 3},
    NEWTON: {"color": GREEN, "marker": "s", "ms": 5, "ls": (0, (3, 1.2)), "zorder": 5},
}

_X, _Y = twenty_points()
LOSS = BinaryObjective(np.column_stack([_X, np.ones(len(_Y))]), _Y.astype(float))
BEST = optimisers.trajectory(optimisers.newton(LOSS, [0, 0]), 20)[-1]


def _gaps(weights: Array) -> Array:
    """Q − Q* for each row of `weights`."""
    return logistic_loss(LOSS.margins(weights)).sum(axis=-1) - LOSS.value(BEST)


class Run(NamedTuple):
    """One method's iterates in the original units, and how many of them make a pass."""

    path: Array
    per_pass: int

    def until(self, passes: int) -> "Run":
        return Run(self.path[: passes * self.per_pass + 1], self.per_pass)

    @property
    def gaps(self) -> Array:
        """Q − Q* at the start and after each pass."""
        return _gaps(self.path[:: self.per_pass])


@lru_cache(maxsize=8)
def _race(start: tuple[float, float], units: float, step: float, guard: bool) -> dict[str, Run]:
    scale = np.array([units, 1])
    loss, w = BinaryObjective(LOSS.design * scale, LOSS.y), start / scale
    # The Hessian is at its largest where every margin is zero.
    eta = step / np.linalg.eigvalsh(loss.hessian(np.zeros(2)))[-1]
    entrants = {
        DESCENT: (optimisers.gradient_descent(loss, w, eta), 1),
        SGD: (optimisers.stochastic_gradient_descent(loss, w, eta), len(loss.y)),
        NEWTON: (optimisers.newton(loss, w, line_search=guard), 1),
    }
    return {
        name: Run(_in_reach(optimisers.trajectory(iterates, PASSES * each), scale), each)
        for name, (iterates, each) in entrants.items()
    }


def _in_reach(path: Array, scale: Array) -> Array:
    """The path in the original units, ended at the first iterate that is too far out to draw."""
    size = np.abs(path * (scale / scale.max())).max(axis=1)
    far = np.flatnonzero(size > 1e6)
    if far.size:
        path = np.vstack([path[: far[0]], path[far[0]] / size[far[0]] * 1e6])
    return path * scale


class RaceState(NamedTuple):
    runs: dict[str, Run]
    passes: int
    shown: str


class Race(Explorer[RaceState]):
    """The paths are mapped back to the original units, so that the contours never move."""

    question = "Three methods, one start (drag it). Which are affected by the feature's units?"
    alt = (
        "Left: the paths of gradient descent, SGD and Newton's method over the contours of the "
        "loss. Middle: how far each is above the minimum after each pass, on a logarithmic scale. "
        "Right: one method's sigmoid, and the twenty objects, sized by their pull on the weights."
    )
    controls = (
        Position("start", "Start", PLANE.xlim, PLANE.ylim, start=(-0.5, 1.5)),
        Slider("units", "Multiply x by", log_steps(0.01, 100, 5), start=1),
        Slider("step", "Learning rate η", log_steps(0.1, 10), start=1, show="{:g} / β".format),
        Slider("passes", "Passes", steps(0, PASSES, 1), start=PASSES, buttons=True),
        Choice("shown", "Fit of", list(LOOKS)),
        Switch("guard", "Newton's line search", start=True),
    )
    presets = (
        Preset("Millimetres: x × 10", units=10),
        Preset("Decimetres: x × 0.1", units=0.1),
        Preset("Too long a step", step=6.3),
        Preset("Who pulls at the start?", passes=0),
    )

    @staticmethod
    def compute(
        start: tuple[float, float], units: float, step: float, passes: int, shown: str, guard: bool
    ) -> RaceState:
        runs = _race(start, units, step, guard)
        return RaceState({name: run.until(passes) for name, run in runs.items()}, passes, shown)

    def draw(self, figure: Figure) -> None:
        layout = {"wspace": 0.38, "left": 0.06}
        plane, gap, data = figure.subplots(1, 3, width_ratios=[7, 5, 5], gridspec_kw=layout)
        self._draw_plane(plane)
        gap.set(
            xlim=(0, PASSES), ylim=(ARRIVED, 200), yscale="log", title=tr("Loss above the minimum")
        )
        gap.set(xlabel=tr("passes over the data"), ylabel="$Q - Q^*$", yticks=np.logspace(-8, 2, 6))
        gap.minorticks_off()
        self.gaps = {name: curve(gap, **look) for name, look in LOOKS.items()}
        self._draw_data(data)
        classes = {tr("class +1"): self.points[+1], tr("class −1"): self.points[-1]}
        methods = {tr(name): line for name, line in self.gaps.items()}
        legend(figure, methods | {tr("minimum"): self.minimum} | classes)

    def _draw_plane(self, ax: Axes) -> None:
        PLANE.frame(ax, tr("weight of $x$, in the original units"), tr("intercept $w_0$"))
        ax.set_title(tr("Paths of the weights"))
        grid = np.column_stack([PLANE.points, _gaps(PLANE.points)]).T.reshape(3, PLANE.size, -1)
        ax.contour(*grid, levels=2.0 ** np.arange(-2, 6), colors="#C8C8C8", linewidths=0.9)
        self.paths = {name: curve(ax, **look) for name, look in LOOKS.items()}
        self.minimum = curve(ax, marker="*", ms=13, mec="white", mew=0.6, ls="", zorder=6)
        self.minimum.set_data(BEST[:, None])
        self.handle = Handle(ax, lambda w, w0: {"start": (w, w0)})

    def _draw_data(self, ax: Axes) -> None:
        ax.set(xlim=(-2, 3.4), ylim=(-0.12, 1.12), yticks=[0, 0.5, 1], xticks=[-1, 0, 1, 2, 3])
        ax.set(xlabel=tr("$x$, in the original units"), ylabel=r"$p(+1 \mid x)$")
        ax.set_title(tr("Posterior; size shows pull"))
        self.fit = curve(ax)
        self.points = {}
        for k in +1, -1:
            (colour, marker), x = CLASSES[k], _X[k == _Y, 0]
            look: dict[str, Any] = {"c": colour, "marker": marker, "ec": "white", "lw": 0.6}
            self.points[k] = ax.scatter(x, np.full(len(x), k > 0), animated=True, zorder=6, **look)

    def update(self, result: RaceState) -> None:
        for name, run in result.runs.items():
            self.paths[name].set_data(run.path.T)
            gaps = run.gaps.clip(ARRIVED / 100)
            self.gaps[name].set_data(np.arange(len(gaps)), gaps)
        path = result.runs[result.shown].path
        self.handle.show(*path[0])
        x = np.linspace(-2, 3.4, 100)
        self.fit.set_data(x, sigmoid(np.polyval(path[-1], x)))
        self.fit.set_color(LOOKS[result.shown]["color"])
        pulls = np.abs(LOSS.residuals(path[-1]))
        for k, points in self.points.items():
            points.set_sizes(14 + 220 * pulls[k == _Y])  # A speck stays where the pull is nil.

    def readout(self, result: RaceState) -> str:
        if result.passes == 0:
            return tr(
                "At the start the loss is {gap:.2f} above its minimum. The objects that the "
                "sigmoid gets most wrong pull hardest: press Step and watch.",
                gap=result.runs[SGD].gaps[0],
            )
        reports = "; ".join(_report(tr(name), run.gaps) for name, run in result.runs.items())
        return tr_n(
            "After {n} pass: {reports}.",
            "After {n} passes: {reports}.",
            result.passes,
            reports=reports,
        )


def _report(method: str, gaps: Array) -> str:
    if gaps[-1] < ARRIVED:
        return tr("{method} arrived at pass {k}", method=method, k=np.argmax(gaps < ARRIVED))
    if gaps[-1] > LOST:
        return tr("{method} has diverged", method=method)
    gap = np.format_float_positional(gaps[-1], precision=2, fractional=False, trim="-")
    return tr("{method} is {gap} above the minimum", method=method, gap=gap)
