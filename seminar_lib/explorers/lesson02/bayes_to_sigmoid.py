"""From two class densities to their log-odds, and from the log-odds to the posterior."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from scipy import stats
from scipy.special import logit

from seminar_lib.language import tr, tr_as, tr_later
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.losses import sigmoid

from ..engine import Choice, Explorer, Handle, Preset, Slider, curve, legend, signed, steps
from ..engine.style import CLASSES, GREY, INK, PALE

# Of class −1. They are equal so that all three families can have them.
MEAN = VARIANCE = 4.0
XLIM = (-3, 17)
GRIDS = {
    "Gaussian": np.linspace(*XLIM, 401),
    "Poisson": np.arange(XLIM[1] + 1.0),
    "gamma": np.linspace(0.02, XLIM[1], 401),
}
VARIANCES = [1, 1.25, 1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 9, 10, 12, 14, 16]
# By whether the log-odds are straight, and by the number of thresholds.
SHAPES = {
    (True, 0): tr_later("The log-odds are straight, with no threshold in view."),
    (True, 1): tr_later("The log-odds are straight, with one threshold in view, at x = {a}."),
    (False, 0): tr_later("The log-odds are bent, with no threshold in view."),
    (False, 1): tr_later("The log-odds are bent, with one threshold in view, at x = {a}."),
    (False, 2): tr_later("The log-odds are bent, with two thresholds, at x = {a} and {b}."),
}
REASONS = {
    ("Gaussian", True): tr_later("With equal variances the squares cancel."),
    ("Gaussian", False): tr_later("With unequal variances a term in x² is left over."),
    ("Poisson", True): tr_later(
        "A Poisson variance equals the mean, so that slider has no effect."
    ),
    ("gamma", True): tr_later("The two gamma classes have the same shape, mean² / variance."),
    ("gamma", False): tr_later(
        "The gamma shapes, mean² / variance, differ: a term in ln x is left over."
    ),
}


def _log_density(family: str, mean: float, variance: float) -> Array:
    x = GRIDS[family]
    if family == "Poisson":
        return stats.poisson.logpmf(x, mean)
    if family == "gamma":
        return stats.gamma.logpdf(x, mean**2 / variance, scale=variance / mean)
    return stats.norm.logpdf(x, mean, np.sqrt(variance))


def _zeros(x: Array, a: Array) -> Array:
    """Where the broken line through the points (x, a) changes sign."""
    i = np.flatnonzero(np.diff(a > 0))
    return x[i] - a[i] * (x[i + 1] - x[i]) / (a[i + 1] - a[i])


class Odds(NamedTuple):
    family: str
    mean: float
    x: Array
    joint: dict[int, Array]
    prior_term: float
    log_odds: Array
    thresholds: Array
    straight: bool


class BayesToSigmoid(Explorer[Odds]):
    """Class −1 is fixed, while class +1 changes its mean, its variance and its prior."""

    question = "What moves the log-odds, and what bends them?"
    alt = (
        "Three plots against one feature x: the joint densities of two classes, the logarithm of "
        "their ratio, and its sigmoid, the posterior. Dotted lines mark where the densities cross."
    )
    controls = (
        Slider("mean", "Mean of +1", steps(4, 10, 0.25), start=8),
        Slider("variance", "Variance of +1", VARIANCES, start=VARIANCE),
        Slider("prior", "Prior of +1", steps(0.05, 0.95, 0.05), start=0.5),
        Choice("family", "Family", list(GRIDS), buttons=True),
    )
    presets = (
        Preset("A narrower class", variance=1),
        Preset("A rare class", prior=0.1),
        Preset("Counts", family="Poisson"),
        Preset("Gamma, equal variances", family="gamma"),
        Preset("Gamma, equal shapes", family="gamma", variance=16),
    )

    @staticmethod
    def compute(mean: float, variance: float, prior: float, family: str) -> Odds:
        x = GRIDS[family]
        plus = _log_density(family, mean, variance)
        minus = _log_density(family, MEAN, VARIANCE)
        joint = {+1: prior * np.exp(plus), -1: (1 - prior) * np.exp(minus)}
        prior_term = float(logit(prior))
        a = plus - minus + prior_term
        straight = bool(np.abs(np.diff(a, 2)).max() < 1e-9)
        return Odds(family, mean, x, joint, prior_term, a, _zeros(x, a), straight)

    def draw(self, figure: Figure) -> None:
        axes = figure.subplots(1, 3, gridspec_kw={"wspace": 0.33})
        left, middle, right = axes
        left.set(title=tr("Joint densities"), ylabel="$p(x \\mid y)\\, p(y)$", ylim=(0, 0.28))
        left.set_yticks([0, 0.1, 0.2])
        middle.set(title=tr("Log-odds"), ylabel=tr("log-odds $a$"), ylim=(-9, 9))
        middle.set_yticks([-8, -4, 0, 4, 8])
        right.set(
            title=tr_as("of a class", "Posterior"), ylabel="$p(+1 \\mid x)$", ylim=(-0.03, 1.03)
        )
        right.set_yticks([0, 0.5, 1])
        for ax in axes:
            ax.set(xlim=XLIM, xticks=[0, 4, 8, 12, 16], xlabel="$x$")
        middle.axhline(0, color=PALE, lw=1)
        right.axhline(0.5, color=PALE, lw=1)

        self.cuts = [curve(ax, color=GREY, ls=":", lw=1.3) for ax in axes]
        self.densities = {
            k: curve(left, color=CLASSES[k][0], marker=CLASSES[k][1], ms=5) for k in (+1, -1)
        }
        self.even = curve(middle, color=GREY, ls="--", lw=1.2)
        self.log_odds, self.posterior = (curve(ax, color=INK, ms=4) for ax in (middle, right))
        self.handle = Handle(left, lambda x, _: {"mean": x})
        entries: dict[str, Any] = {
            tr("class +1"): self.densities[+1],
            tr("class −1"): self.densities[-1],
        }
        entries |= {tr("threshold"): self.cuts[0], tr("log-odds under equal priors"): self.even}
        legend(figure, entries)

    def update(self, result: Odds) -> None:
        x, a, counts = result.x, result.log_odds, result.family == "Poisson"
        for k, line in self.densities.items():
            line.set(data=(x, result.joint[k]), markevery=1 if counts else 40)
        for line, values in (self.log_odds, a), (self.posterior, sigmoid(a)):
            line.set(data=(x, values), marker="o" if counts else "")
        # Between the counts there is no x: a thin line only guides the eye.
        for line in *self.densities.values(), self.log_odds, self.posterior:
            line.set_linewidth(0.7 if counts else 2)
        self.even.set_data(x, a - result.prior_term)
        heights = np.tile([-9, 9, np.nan], len(result.thresholds))
        for line in self.cuts:
            line.set_data(np.repeat(result.thresholds, 3), heights)
        height = float(np.interp(result.mean, x, result.joint[+1]))
        self.handle.show(result.mean, min(height, 0.27))

    def readout(self, result: Odds) -> str:
        if np.ptp(result.log_odds) < 1e-9:
            return tr("The classes have the same distribution, so the posterior equals the prior.")
        places = [signed(x, ".1f") for x in result.thresholds]
        shape = tr(SHAPES[result.straight, len(places)], **dict(zip("ab", places, strict=False)))
        sentences = [shape, tr(REASONS[result.family, result.straight])]
        if result.prior_term:
            sentences.append(
                tr("The prior adds {term} at every x.", term=signed(result.prior_term))
            )
        return " ".join(sentences)
