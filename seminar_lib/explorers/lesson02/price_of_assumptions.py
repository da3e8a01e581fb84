"""Learning curves of LDA and logistic regression, where LDA's model is true and where it is not."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch, Polygon

from seminar_lib.data.contaminated import Contaminated
from seminar_lib.experiments.learning_curves import REPEATS, Trials, learning_curves
from seminar_lib.language import tr, tr_as, tr_later

from ..engine import Choice, Explorer, Handle, Preset, Slider, curve, label, legend
from ..engine.style import AMBER, GREEN, GREY, INK, PALE

SIZES = list(REPEATS)
STRAGGLERS = {"none": 0.0, "5%": 0.05, "10%": 0.1}
LOOKS: dict[str, dict[str, Any]] = {
    tr_later("LDA"): {"color": AMBER, "marker": "s"},
    tr_later("logistic regression"): {"color": GREEN, "marker": "D", "ls": (0, (4, 1.5))},
}


class Contest(NamedTuple):
    size: int
    curves: dict[int, Trials]
    least_error: float
    parameters: tuple[int, int]  # of LDA, and of logistic regression


class PriceOfAssumptions(Explorer[Contest]):
    """The expected test error of two linear methods, as the training sample grows."""

    question = "LDA estimates more parameters than logistic regression. Does it need more data?"
    alt = (
        "Left: the test errors of LDA and logistic regression against the sample size, with bands. "
        "Middle: the share of samples that a hyperplane separates. Right: the parameter counts."
    )
    controls = (
        Slider("size", "Objects ℓ", SIZES, start=200),
        Slider("features", "Features M", [2, 5, 10], start=10),
        Choice("stragglers", "Outliers", list(STRAGGLERS), buttons=True),
    )
    presets = (
        Preset("30 objects, 10 features", size=30),
        Preset("Plenty of data", size=1000),
        Preset("LDA's model is wrong", size=1000, stragglers="10%"),
    )

    @staticmethod
    def compute(size: int, features: int, stragglers: str) -> Contest:
        share, M = STRAGGLERS[stragglers], features
        parameters = 2 * M + M * (M + 1) // 2 + 1, M + 1
        least_error = Contaminated(M, share).least_error
        return Contest(size, learning_curves(M, share), least_error, parameters)

    def draw(self, figure: Figure) -> None:
        errors, shares, counts = figure.subplots(
            1, 3, width_ratios=[4, 2.1, 1.5], gridspec_kw={"wspace": 0.3, "left": 0.06}
        )
        errors.set(title=tr("Test error"), ylabel=tr("error, %"), ylim=(12, 46))
        shares.set(title=tr("Separable samples"), ylabel=tr("share, %"), ylim=(-3, 103))
        for ax, ticks in (errors, SIZES), (shares, [20, 100, 1000]):
            ax.set(xscale="log", xlim=(17, 1200), xlabel=tr("training objects $\\ell$"))
            ax.set_xticks(ticks, map(str, ticks))
            ax.minorticks_off()
        self.bands = [
            Polygon([[1, 1]], color=look["color"], alpha=0.2, lw=0, animated=True)
            for look in LOOKS.values()
        ]
        for band in self.bands:
            errors.add_patch(band)
        self.cursors = [curve(ax, color=GREY, lw=1) for ax in (errors, shares)]
        self.least = curve(errors, ls=":", lw=1.3)
        self.means = [curve(errors, ms=5, **look) for look in LOOKS.values()]
        self.separable = curve(shares, marker="o", ms=4)
        self.handle = Handle(errors, lambda x, _: {"size": x})
        self._draw_counts(counts)
        entries: dict[str, Any] = dict(zip(map(tr, LOOKS), self.means, strict=True))
        entries |= {
            tr("middle half of the samples"): Patch(color=PALE),
            tr("Bayes error"): self.least,
        }
        legend(figure, entries)

    def _draw_counts(self, ax: Axes) -> None:
        ax.set(
            title=tr("Parameters"),
            ylabel=tr_as("of parameters", "count"),
            xlim=(-0.6, 1.6),
            ylim=(0, 85),
        )
        ax.set_xticks(
            [0, 1], ["LDA", tr_as("short for logistic regression", "logistic")], color=INK
        )
        colours = [look["color"] for look in LOOKS.values()]
        self.bars = ax.bar([0, 1], [0, 0], 0.7, color=colours, animated=True)
        self.counts = [label(ax, 0, 0, ha="center", transform=ax.transData) for _ in LOOKS]

    def update(self, result: Contest) -> None:
        # Small samples come into view only when asked for, so that they can be predicted.
        sizes = [size for size in SIZES if size >= min(result.size, 200)]
        *methods, separable = zip(*(result.curves[size] for size in sizes), strict=True)
        for errors, mean, band in zip(methods, self.means, self.bands, strict=True):
            mean.set_data(sizes, [100 * each.mean() for each in errors])
            low, high = 100 * np.transpose([np.quantile(each, [0.25, 0.75]) for each in errors])
            band.set_xy(np.column_stack([sizes + sizes[::-1], np.r_[low, high[::-1]]]))
        self.separable.set_data(sizes, [100 * each.mean() for each in separable])
        self.least.set_data([17, 1200], [100 * result.least_error] * 2)
        for cursor in self.cursors:
            cursor.set_data([result.size] * 2, [-3, 103])
        self.handle.show(result.size, 44)
        for i, count in enumerate(result.parameters):
            self.bars[i].set_height(count)
            self.counts[i].set(text=str(count), position=(i, count + 2))

    def readout(self, result: Contest) -> str:
        lda, logistic, separable = result.curves[result.size]
        errors = tr(
            "Over {samples} samples of {size} objects, LDA's mean error is "
            "{lda:.1%} and logistic regression's {logistic:.1%}.",
            samples=len(lda),
            size=result.size,
            lda=lda.mean(),
            logistic=logistic.mean(),
        )
        if not separable.any():
            return errors + " " + tr("No sample is separable.")
        caveat = tr(
            "A hyperplane separates {count} of them: there logistic regression has no "
            "best fit, and we take the line at which its search stops.",
            count=separable.sum(),
        )
        return f"{errors} {caveat}"
