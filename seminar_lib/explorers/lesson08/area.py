"""The evidence of ten tosses of a coin, as the area under likelihood × prior."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from scipy.special import logit, logsumexp

from seminar_lib.language import tr, tr_as
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.losses import logistic_curvature, logistic_loss, logistic_slope

from ..engine import (
    Choice,
    Explorer,
    Handle,
    Preset,
    Slider,
    Switch,
    curve,
    legend,
    log_steps,
    signed,
)
from ..engine.style import AMBER, BLUE, GREEN, GREY, PURPLE

TOSSES = 10
STRENGTHS = log_steps(1e-3, 10**1.5)
EXACT, AT_MODE, AT_ML = "quadrature", "Laplace at the mode", "Laplace at the MLE"
W, STEP = np.linspace(-10, 20, 1001, retstep=True)  # The likelihood is negligible beyond.
IN_VIEW = np.abs(W - 1) < 4.1
# All the strengths are handled at once, one to a row, so that no control has to wait for a sweep.
LAMBDA = np.array(STRENGTHS)[:, None]
LOG_NORMALISER = np.log(LAMBDA / (2 * np.pi)) / 2


def _loss(w: Array, heads: int, tails: int) -> Array:
    return heads * logistic_loss(w) + tails * logistic_loss(-w)


def _modes(heads: int, tails: int) -> Array:
    """w_MP at each strength, as a column, by Newton's method."""
    w = np.zeros_like(LAMBDA)
    for _ in range(15):
        slope = heads * logistic_slope(w) - tails * logistic_slope(-w) + LAMBDA * w
        w = w - slope / ((heads + tails) * logistic_curvature(w) + LAMBDA)
    return w


def _log_integrands(heads: int, method: str) -> Array:
    """ln(likelihood × prior) on W, or the parabola that stands in for it; a row a strength."""
    tails = TOSSES - heads
    log_prior = LOG_NORMALISER - LAMBDA * W**2 / 2
    if method == EXACT:
        return log_prior - _loss(W, heads, tails)
    centre = _modes(heads, tails) if method == AT_MODE else logit(heads / TOSSES)
    slope = heads * logistic_slope(centre) - tails * logistic_slope(-centre)
    bend = TOSSES * logistic_curvature(centre) * (W - centre) ** 2 / 2
    return log_prior - (_loss(centre, heads, tails) + slope * (W - centre) + bend)


@cache
def _sweep(heads: int, method: str, normalised: bool) -> tuple[Array, Array]:
    """The integrands in view, (strengths, points), and the logarithms of their whole areas."""
    logs = _log_integrands(heads, method) - (0 if normalised else LOG_NORMALISER)
    return np.exp(logs[:, IN_VIEW]), logsumexp(logs, axis=1) + np.log(STEP)


@cache
def _leave_one_out(heads: int) -> Array:
    """The summed log-probability of each toss under the mode of the other nine, (strengths,)."""
    tails = TOSSES - heads
    loss = _loss(_modes(heads - 1, tails), heads, 0) + _loss(_modes(heads, tails - 1), 0, tails)
    return -loss.ravel()


class Area(NamedTuple):
    """Curves over the weights in view, then curves over STRENGTHS, and the place `at` in those."""

    likelihood: Array  # as a share of its peak
    prior: Array
    product: Array  # on a scale that fits every strength
    stand_in: Array  # the same, for the method chosen
    log_areas: Array
    exact: Array
    leave_one_out: Array
    at: int
    method: str
    normalised: bool
    revealed: bool


class AreaNotHeight(Explorer[Area]):
    """The integrand of the evidence for one weight, and its area against the prior's strength."""

    question = "Which prior gives the product the greatest area?"
    alt = (
        "Left: the likelihood of one weight, and a Gaussian prior. Middle: their product, shaded. "
        "Right: the logarithm of the shaded area against the strength of the prior."
    )
    controls = (
        Slider("strength", "Precision λ", STRENGTHS, start=10),
        Slider("heads", "Heads in ten", range(5, 10), start=8),
        Choice("method", "Area by", [EXACT, AT_MODE, AT_ML]),
        Switch("revealed", "Show every λ"),
        Switch("normalised", "Normalise the prior", start=True),
    )
    presets = (
        Preset("Greatest area", strength=0.63, revealed=True),
        Preset("Too wide", strength=0.01, revealed=True),
        Preset("No normaliser", strength=0.001, revealed=True, normalised=False),
        Preset("At the mode", strength=0.63, revealed=True, method=AT_MODE),
        Preset("At the MLE", strength=4, heads=9, revealed=True, method=AT_ML),
    )

    @staticmethod
    def compute(strength: float, heads: int, method: str, revealed: bool, normalised: bool) -> Area:
        at = STRENGTHS.index(strength)
        products, exact = _sweep(heads, EXACT, normalised)
        stand_ins, log_areas = _sweep(heads, method, normalised)
        loss = _loss(W[IN_VIEW], heads, TOSSES - heads)
        top = max(products.max(), stand_ins[at].max())
        return Area(
            likelihood=np.exp(loss.min() - loss),
            prior=np.exp(normalised * LOG_NORMALISER[at] - strength * W[IN_VIEW] ** 2 / 2),
            product=products[at] / top,
            stand_in=stand_ins[at] / top,
            log_areas=log_areas,
            exact=exact,
            leave_one_out=_leave_one_out(heads),
            at=at,
            method=method,
            normalised=normalised,
            revealed=revealed,
        )

    def draw(self, figure: Figure) -> None:
        figure.subplots_adjust(left=0.035, bottom=0.23)
        factors, product, areas = figure.subplots(1, 3, width_ratios=[1, 1, 1.2])
        factors.set(title=tr("Likelihood and prior"), ylim=(0, 2.35), yticks=[0, 1, 2])
        product.set(title=tr("Likelihood × prior"), ylim=(0, 1.05), yticks=[])
        for ax in factors, product:
            ax.set(xlim=(-3, 5), xlabel=tr("weight $w$"), xticks=[-2, 0, 2, 4])
        self.likelihood = curve(factors, color=GREY, lw=2.5)
        self.prior = curve(factors, color=BLUE, lw=2.5)
        self.shade = Polygon([[0, 0]], color=GREEN, alpha=0.3, lw=0, animated=True)
        product.add_patch(self.shade)
        self.product = curve(product, color=GREEN, lw=2.5)
        self.stand_in = curve(product, color=PURPLE, ls="--", lw=2.5)
        self._draw_areas(areas)
        entries = {
            tr("likelihood / its peak"): self.likelihood,
            tr_as("of the weights", "prior"): self.prior,
        }
        entries |= {tr("exact"): self.exact, tr_as("approximation", "Laplace"): self.stand_in}
        legend(figure, entries | {tr("cross-validation"): self.leave_one_out})

    def _draw_areas(self, ax: Axes) -> None:
        ax.set(title=tr("ln(area)"), xlabel=tr("precision $\\lambda$"), xscale="log")
        ax.set(xlim=(6e-4, 50), ylim=(-12, -2))
        ax.set_xticks([1e-3, 1e-2, 0.1, 1, 10], ["0.001", "0.01", "0.1", "1", "10"])
        ax.minorticks_off()
        self.leave_one_out = curve(ax, color=AMBER, ls=":", lw=2.5)
        self.exact = curve(ax, color=GREEN, lw=2.5)
        self.approximate = curve(ax, color=PURPLE, ls="--", lw=2.5)
        self.handle = Handle(ax, _strength_at)

    def update(self, result: Area) -> None:
        w, approximating = W[IN_VIEW], result.method != EXACT
        self.likelihood.set_data(w, result.likelihood)
        self.prior.set_data(w, result.prior)
        self.product.set_data(w, result.product)
        self.shade.set_xy(np.column_stack([np.r_[w, w[-1], w[0]], np.r_[result.stand_in, 0, 0]]))
        for line, x, y, shown in (
            (self.stand_in, w, result.stand_in, approximating),
            (self.exact, STRENGTHS, result.exact, result.revealed),
            (self.approximate, STRENGTHS, result.log_areas, result.revealed and approximating),
            (self.leave_one_out, STRENGTHS, result.leave_one_out, result.revealed),
        ):
            line.set_data(np.array([x, y]) if shown else np.empty((2, 0)))
        self.handle.show(STRENGTHS[result.at], result.log_areas[result.at])

    def readout(self, result: Area) -> str:
        sentences = [_describe_area(result)]
        if result.revealed:
            sentences += [_greatest_area(result.log_areas), _preference(result.leave_one_out)]
        return " ".join(sentences)


def _describe_area(result: Area) -> str:
    strength, area = STRENGTHS[result.at], signed(result.log_areas[result.at])
    if result.method == EXACT:
        return tr(
            "At λ = {strength:g} the logarithm of the area is {area}.", strength=strength, area=area
        )
    return tr(
        "At λ = {strength:g} the logarithm of the area is {area} by Laplace, and {exact} exactly.",
        strength=strength,
        area=area,
        exact=signed(result.exact[result.at]),
    )


def _greatest_area(log_areas: Array) -> str:
    best = STRENGTHS[log_areas.argmax()]
    if best == STRENGTHS[0]:
        return tr("The area is greatest at the widest prior shown.")
    if best == STRENGTHS[-1]:
        return tr("The area is greatest at the narrowest prior shown.")
    return tr("The area is greatest at λ = {strength:g}.", strength=best)


def _preference(leave_one_out: Array) -> str:
    best = STRENGTHS[leave_one_out.argmax()]
    if best == STRENGTHS[0]:
        return tr("Leave-one-out cross-validation prefers the widest prior shown.")
    if best == STRENGTHS[-1]:
        return tr("Leave-one-out cross-validation prefers the narrowest prior shown.")
    return tr("Leave-one-out cross-validation prefers λ = {strength:g}.", strength=best)


def _strength_at(x: float, _: float) -> dict[str, Any]:
    # Far off the axis, x is so large that all the slider's values would seem equally near.
    return {"strength": min(x, STRENGTHS[-1])}
