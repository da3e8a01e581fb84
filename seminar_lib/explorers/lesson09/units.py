"""The same sample with one feature in other units, and IREVM's answer converted back."""

from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

from seminar_lib.data.round_numbers import sixty_points
from seminar_lib.language import tr, tr_later
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.evidence import clipped_direction
from seminar_lib.maths.evidence.quadratic import factored_evidence
from seminar_lib.maths.margin import angle

from ..engine import (
    Explorer,
    Plane,
    Points,
    Preset,
    Slider,
    StraightLine,
    Switch,
    curve,
    legend,
    log_steps,
    signed,
)
from ..engine.style import GREY, INK, PURPLE
from .common import HESSIAN, W_ML, LikelihoodAndPrior, weight_plane

VIEW = Plane((-5, 5), (-3.5, 6.5))
X, Y = sixty_points()


class Converted(NamedTuple):
    """In the original units the prior is S = needle·needleᵀ, and `merit` is f(S).

    `disputed`, (ℓ,), marks the objects that it and maximum likelihood classify differently.
    """

    factor: float
    whiten: bool
    needle: Array
    merit: float
    disputed: NDArray[np.bool_]


class ChangeOfUnits(Explorer[Converted]):
    """Multiply the second feature by a number, clip, and convert the prior back."""

    question = "Record x₂ in other units, fit, and convert back. What moves?"
    alt = (
        "On the left, the plane of two weights with the likelihood and IREVM's prior. On the "
        "right, sixty points with the boundaries of IREVM and of maximum likelihood."
    )
    controls = (
        Slider("factor", "Multiply x₂ by", log_steps(0.01, 100), start=1),
        Switch("whiten", "Whiten before clipping"),
    )
    presets = (
        Preset("Metres to centimetres", factor=100),
        Preset("Centimetres to metres", factor=0.01),
        Preset("Equal spreads", factor=10),
    )

    @staticmethod
    def compute(factor: float, whiten: bool) -> Converted:
        # Features Bx go with weights v such that w = Bᵀv; here B is diagonal.
        back = np.diag([1, factor])
        if whiten:
            back = back / np.sqrt((back @ HESSIAN @ back).diagonal())
        u, d = clipped_direction(np.linalg.solve(back, W_ML), back @ HESSIAN @ back)
        needle = np.sqrt(d) * back @ u
        merit = factored_evidence(W_ML, HESSIAN, needle[:, None])
        return Converted(factor, whiten, needle, merit, (X @ needle > 0) != (X @ W_ML > 0))

    def draw(self, figure: Figure) -> None:
        figure.subplots_adjust(left=0.04, wspace=0.2)
        plane, data = figure.subplots(1, 2, width_ratios=[1, 1.5])
        weight_plane(plane, VIEW)
        plane.set_title(tr("The weights, in the original units"))
        self.gaussians = LikelihoodAndPrior(plane)

        data.set(xlim=(-2.1, 2.1), ylim=(-0.18, 0.18), xlabel="$x_1$", ylabel="$x_2$")
        data.set(
            title=tr("The data, in the original units"), xticks=range(-2, 3), yticks=[-0.1, 0, 0.1]
        )
        points = Points(data, ms=8)
        points.show(X, Y)
        likeliest = StraightLine(data, color=INK, ls="--", lw=1.5, zorder=5)
        likeliest.show(np.append(W_ML, 0))
        self.boundary = StraightLine(data, color=PURPLE, lw=3)
        self.rings = curve(data, color=GREY, marker="s", ms=14, mfc="none", mew=1.5, ls="")
        lines = {tr("clipped prior"): self.boundary.line, tr("maximum likelihood"): likeliest.line}
        likelihood = {tr("likelihood"): self.gaussians.key()[tr("likelihood")]}
        legend(figure, likelihood | lines | points.key())

    def update(self, result: Converted) -> None:
        self.gaussians.show(W_ML, HESSIAN, np.outer(result.needle, [1, 0]))
        self.boundary.show(np.append(result.needle, 0))
        self.rings.set_data(X[result.disputed].T)

    def readout(self, result: Converted) -> str:
        prior = tr_later(
            "With x₂ multiplied by {factor:g}: IREVM's prior is {angle:.1f}° from the "
            "likelihood's peak, and its gain is {gain}."
        )
        if result.whiten:
            prior = tr_later(
                "With x₂ multiplied by {factor:g}: the prior clipped after whitening is "
                "{angle:.1f}° from the likelihood's peak, and its gain is {gain}."
            )
        turn, gain = angle(result.needle, W_ML), signed(result.merit, ".3f")
        lines = tr("The two lines disagree on no object.")
        if count := result.disputed.sum():
            lines = tr(
                "The two lines disagree on {count} of the {total} objects, in squares.",
                count=count,
                total=len(X),
            )
        return tr(prior, factor=result.factor, angle=turn, gain=gain) + " " + lines
