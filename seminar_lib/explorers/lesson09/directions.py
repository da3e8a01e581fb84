"""The eigenvalues of the paper's solution, and the prior that clipping leaves."""

from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from seminar_lib.language import tr, tr_as, tr_later
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.evidence import clipped_direction

from ..engine import (
    Explorer,
    Handle,
    Plane,
    Position,
    Preset,
    Slider,
    curve,
    label,
    legend,
    log_steps,
    signed,
)
from ..engine.style import GREY, INK, PURPLE
from .common import HESSIAN, LikelihoodAndPrior, pair, weight_plane

VIEW = Plane((-7, 7), (-5.5, 6.5))
TICKS = [-10, -3, 0, 3, 10, 30]


class Spectrum(NamedTuple):
    """`eigenvalues` are those of wwᵀ − H⁻¹, the greater first; u and d are IREVM's."""

    w: Array
    hessian: Array
    eigenvalues: Array
    u: Array
    d: float


class Directions(Explorer[Spectrum]):
    """Drag the likelihood, and count the directions in which the prior keeps some variance."""

    question = "In how many directions does the paper's prior leave the weights free?"
    alt = (
        "The plane of two weights, with the likelihood as an ellipse that can be dragged, and the "
        "prior as a segment through the origin. Two bars show the eigenvalues before clipping."
    )
    controls = (
        Position("peak", "Peak of the likelihood", (-5, 5), (-5, 5), start=(1, 3)),
        Slider("curvature", "Curvature along w₂", log_steps(0.1, 10), start=0.1),
    )
    presets = (
        Preset("Both weights certain", peak=(4, 4), curvature=10),
        Preset("Weak data", peak=(0.2, 1.5)),
    )

    @staticmethod
    def compute(peak: tuple[float, float], curvature: float) -> Spectrum:
        w, hessian = np.array(peak, dtype=float), np.diag([HESSIAN[0, 0], curvature])
        eigenvalues = np.linalg.eigvalsh(np.outer(w, w) - np.linalg.inv(hessian))[::-1]
        return Spectrum(w, hessian, eigenvalues, *clipped_direction(w, hessian))

    def draw(self, figure: Figure) -> None:
        figure.subplots_adjust(left=0.03, wspace=0.15)
        plane, bars = figure.subplots(1, 2)
        weight_plane(plane, VIEW)
        plane.set_title(tr("Likelihood and clipped prior"))
        self.gaussians = LikelihoodAndPrior(plane)
        curve(plane, color=PURPLE, marker="o", zorder=4).set_data([0], [0])  # all that S = 0 leaves
        self.handle = Handle(plane, lambda x, y: {"peak": (x, y)})

        bars.set_yscale("asinh", linear_width=3)
        bars.set(xlim=(0, 2), ylim=(-22, 110))
        bars.set_xticks([0.5, 1.5], [tr_as("eigenvalue", "larger"), tr_as("eigenvalue", "smaller")])
        bars.set_yticks(TICKS, [signed(tick, "g") for tick in TICKS])
        bars.minorticks_off()
        bars.set_title(tr(r"Eigenvalues of $w_\mathrm{ML} w_\mathrm{ML}^\top - H^{-1}$"))
        bars.axhline(0, color=INK, lw=1)
        self.bars = [curve(bars, lw=55, solid_capstyle="butt") for _ in range(2)]
        self.numbers = [
            label(bars, 0, 0, transform=bars.transData, ha="center", va="bottom", size=13)
            for _ in self.bars
        ]
        legend(figure, self.gaussians.key())

    def update(self, result: Spectrum) -> None:
        self.gaussians.show(result.w, result.hessian, np.outer(result.u, [np.sqrt(result.d), 0]))
        self.handle.show(*result.w)
        for x, value, bar, number in zip(
            (0.5, 1.5), result.eigenvalues, self.bars, self.numbers, strict=True
        ):
            kept = value > 0 and result.d > 0
            bar.set(data=([x, x], [0, value]), color=PURPLE if kept else GREY)
            fate = tr_later("{value}, kept") if kept else tr_later("{value}, clipped to 0")
            number.set_text(tr(fate, value=signed(value)))
            number.set_position((x, 1.1 * max(value, 0) + 0.3))

    def readout(self, result: Spectrum) -> str:
        q = result.w @ result.hessian @ result.w
        if result.d == 0:
            return tr(
                "Here q = wᵀHw = {q:.2f}, and no eigenvalue is positive. The prior has shrunk "
                "to the point w = 0, so every probability is one half.",
                q=q,
            )
        return tr(
            "Here q = wᵀHw = {q:.2f}, and one eigenvalue is positive. The prior has the "
            "variance d = {d:.2f} along u = {u}, and none across it.",
            q=q,
            d=result.d,
            u=pair(result.u),
        )
