"""Two weights with a prior variance each, whose basis functions may be similar."""

from typing import NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.evidence import best_variance, one_weight_evidence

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
from ..engine.style import BLUE, GREEN, GREY, PALE

WEIGHTS = Plane((-4.4, 4.4), (-4.4, 4.4))
SCALES = Plane((0, 4.2), (0, 4.2))
CANDIDATES = np.linspace(0, 4.2, 4201) ** 2
LEVELS = [-2, -1, -0.5, -0.2, -0.05, 1]  # nats below the best
TINTS = LinearSegmentedColormap.from_list("evidence", ["white", GREEN])(np.linspace(0.1, 0.75, 5))
_ANGLES = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def _first_given_second(w_ml: Array, hessian: Array, v2: Array) -> tuple[Array, Array]:
    """The peak and the curvature of w₁'s likelihood, once w₂ ~ N(0, v₂) is integrated out."""
    pull = hessian @ w_ml
    share = hessian[0, 1] * v2 / (1 + hessian[1, 1] * v2)
    h = hessian[0, 0] - share * hessian[0, 1]
    return (pull[0] - share * pull[1]) / h, h


def _gain(w_ml: Array, hessian: Array, v1: Array, v2: Array) -> Array:
    """ln Z less its value at S = 0, elementwise: admit the second weight, and then the first."""
    second = (hessian[1] @ w_ml / hessian[1, 1], hessian[1, 1])
    first = _first_given_second(w_ml, hessian, v2)
    before = one_weight_evidence(*second, 0) + one_weight_evidence(*first, 0)
    return one_weight_evidence(*second, v2) + one_weight_evidence(*first, v1) - before


class Pair(NamedTuple):
    """The best `variances`, the `mode` under them, and ln Z over SCALES, 0 at the best."""

    w_ml: Array
    hessian: Array
    variances: Array
    mode: Array
    surface: Array


class TwoSwitches(Explorer[Pair]):
    """A Gaussian likelihood of two weights, and the diagonal prior with the greatest evidence."""

    question = "Make the two basis functions more alike. Are both weights kept?"
    alt = (
        "Left: ellipses for the likelihood of two weights and for the best diagonal prior. Right: "
        "a map of the evidence over the prior's two standard deviations, with its peak marked."
    )
    controls = (
        Slider("overlap", "Similarity ρ", steps(0, 0.9, 0.05), start=0),
        Position("peak", "Peak of the likelihood", (-2, 2), (-2, 2), start=(2, 1.2)),
    )
    presets = (
        Preset("Near copies", overlap=0.9),
        Preset("The other copy", overlap=0.9, peak=(1.2, 2)),
        Preset("One is weak", peak=(2, 0.8)),
        Preset("Both are weak", peak=(0.9, 0.8)),
    )

    @staticmethod
    def compute(overlap: float, peak: tuple[float, float]) -> Pair:
        w_ml, hessian = np.array(peak), np.array([[1, overlap], [overlap, 1]])
        partners = best_variance(*_first_given_second(w_ml, hessian, CANDIDATES))
        gains = _gain(w_ml, hessian, partners, CANDIDATES)
        variances = np.array([partners, CANDIDATES])[:, gains.argmax()]
        # (H + A)⁻¹H·w_ML, written with S = A⁻¹ so that a variance may be zero.
        mode = variances * np.linalg.solve(np.linalg.inv(hessian) + np.diag(variances), w_ml)
        surface = _gain(w_ml, hessian, *SCALES.points.T**2) - gains.max()
        return Pair(w_ml, hessian, variances, mode, surface)

    def draw(self, figure: Figure) -> None:
        figure.subplots_adjust(left=0.12, right=0.9, bottom=0.23)
        weights, scales = figure.subplots(1, 2)
        WEIGHTS.frame(weights, "$w_1$", "$w_2$")
        weights.set(
            title=tr("Likelihood and best prior"),
            xticks=[-4, -2, 0, 2, 4],
            yticks=[-4, -2, 0, 2, 4],
        )
        weights.axhline(0, color=PALE, lw=1)
        weights.axvline(0, color=PALE, lw=1)
        self.likelihood = curve(weights, color=GREY, lw=3)
        self.prior = curve(weights, color=BLUE, lw=3)
        self.mode = curve(weights, marker="x", ms=10, mew=2.5, ls="", zorder=5)
        self.handle = Handle(weights, lambda x, y: {"peak": (x, y)})
        SCALES.frame(scales, tr("prior scale of $w_1$"), tr("prior scale of $w_2$"))
        scales.set(title=tr("Evidence for each prior"), xticks=range(5), yticks=range(5))
        self.shading = Shading(scales, SCALES, LEVELS, TINTS)
        self.best = curve(scales, color=BLUE, marker="o", ms=12, ls="", clip_on=False)
        entries = {tr("likelihood"): self.likelihood, tr("best prior"): self.prior}
        entries |= {tr("posterior mode"): self.mode}
        legend(figure, entries | {tr("greatest evidence"): Patch(color=TINTS[-1])})

    def update(self, result: Pair) -> None:
        spread = np.linalg.cholesky(np.linalg.inv(result.hessian))
        scales = np.sqrt(result.variances)[:, None]
        self.likelihood.set_data(result.w_ml[:, None] + spread @ CIRCLE)
        self.prior.set_data(scales * CIRCLE)
        self.mode.set_data(result.mode[:, None])
        self.handle.show(*result.w_ml)
        self.shading.show(result.surface)
        self.best.set_data(scales)

    def readout(self, result: Pair) -> str:
        verdict = {
            (True, True): tr("Both weights are kept."),
            (True, False): tr("The second weight is pruned."),
            (False, True): tr("The first weight is pruned."),
            (False, False): tr("Both weights are pruned."),
        }[result.variances[0] > 0, result.variances[1] > 0]
        numbers = tr(
            "The best prior's scales are {scales}, and the posterior's mode is {mode}.",
            scales=_pair(np.sqrt(result.variances)),
            mode=_pair(result.mode),
        )
        return f"{verdict} {numbers}"


def _pair(values: Array) -> str:
    return f"({', '.join(signed(value) if value else '0' for value in values)})"
