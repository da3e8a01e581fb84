"""One threshold on real scores gives a confusion matrix, and traces two curves."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from sklearn.model_selection import cross_val_predict

from seminar_lib.data.real import digits, nines
from seminar_lib.language import tr, tr_as
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.metrics import Confusion, confusion
from seminar_lib.models import LogisticRegression

from ..engine import (
    Explorer,
    Handle,
    Preset,
    Slider,
    Still,
    curve,
    label,
    legend,
    signed,
    steps,
    still,
)
from ..engine.style import BLUE, GREEN, GREY, INK, PALE, RED

X, Y = nines()
LOW, HIGH = -10.5, 4
TOP = 0.22  # the height of a histogram, as a share of its class
UNIT = (-0.03, 1.03)


def some_digits() -> Still:
    """The first two images of each digit, cut into the quarters whose ink is measured."""

    def draw(figure: Figure) -> None:
        pixels, digit = digits()
        margins = {"left": 0.01, "right": 0.99, "bottom": 0.02, "top": 0.98}
        for (row, k), ax in np.ndenumerate(figure.subplots(2, 10, gridspec_kw=margins)):
            image = pixels[digit == k][row].reshape(8, 8)
            ax.imshow(image, cmap="Blues" if k == 9 else "Greys", vmax=16)
            ax.set(xticks=[], yticks=[])
            ax.spines[:].set_visible(True)
            ax.axhline(3.5, color=RED, lw=0.8)
            ax.axvline(3.5, color=RED, lw=0.8)

    alt = tr(
        "Twenty handwritten digits of 8 by 8 pixels, each cut into quarters. The nines are blue."
    )
    return still(draw, alt, height=170)


@cache
def _scores() -> Array:
    """Each digit's log-odds, from a model that has not seen it."""
    return cross_val_predict(LogisticRegression(), X, Y, cv=10, method="decision_function")


class Trace(NamedTuple):
    """The counts as the threshold falls to `threshold`: in the sample, and with the copies."""

    threshold: float
    sample: Confusion
    copied: Confusion

    @property
    def now(self) -> Confusion:
        return Confusion(*(counts[-1] for counts in self.copied))


class TwoCurves(Explorer[Trace]):
    """The nines among the digits: the confusion matrix, the ROC and precision-recall curves."""

    question = "Drag the threshold to the left. What does it cost to find more nines?"
    alt = (
        "Left: histograms of the scores of the nines and of the other digits, which a threshold "
        "cuts into the four counts of the confusion matrix. Middle and right: the ROC curve and "
        "the precision-recall curve, traced as far as that threshold."
    )
    controls = (
        Slider("threshold", "Threshold τ", steps(LOW, HIGH, 0.1), start=0),
        Slider("copies", "Copies of each other digit", (1, 2, 5, 10, 20, 50, 100), start=1),
    )
    presets = (
        Preset("Find most nines", threshold=-2),
        Preset("Always say “nine”", threshold=LOW),
        Preset("Never say “nine”", threshold=HIGH),
        Preset("Make nines rare", threshold=-2, copies=100),
    )

    @staticmethod
    def compute(threshold: float, copies: int) -> Trace:
        passed = np.sort(_scores()[_scores() > threshold])[::-1]
        sample = confusion(_scores(), Y, np.append(passed, threshold))
        copied = sample._replace(fp=copies * sample.fp, tn=copies * sample.tn)
        return Trace(threshold, sample, copied)

    def draw(self, figure: Figure) -> None:
        spacing = {"left": 0.045, "wspace": 0.3}
        left, roc, pr = figure.subplots(1, 3, width_ratios=[10, 7, 7], gridspec_kw=spacing)
        self._draw_scores(left)
        roc.set(title=tr("ROC curve"), xlabel=tr("false positive rate"), ylabel=tr("recall"))
        pr.set(
            title=tr("Precision-recall curve"),
            xlabel=tr("recall"),
            ylabel=tr_as("of a classifier", "precision"),
        )
        for ax in roc, pr:
            ax.set(xlim=UNIT, ylim=UNIT)
            ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
            ax.set_yticks([0, 0.5, 1], ["0", "0.5", "1"])
            ax.grid(color=PALE, lw=0.6)
        roc.plot([0, 1], [0, 1], color=GREY, ls=":", lw=1.3)
        self.chance = curve(pr, color=GREY, ls=":", lw=1.3)
        self.original = curve(pr, color=GREY, lw=1)
        dot = {"marker": "o", "markevery": [-1], "mfc": INK, "mec": INK, "ms": 7}
        self.roc, self.pr = (curve(ax, color=GREEN, lw=2.2, **dot) for ax in (roc, pr))
        entries = {
            tr("all thresholds from the highest down to τ"): self.roc,
            tr("without copies"): self.original,
            tr("random scores"): self.chance,
        }
        legend(figure, entries)

    def _draw_scores(self, ax: Axes) -> None:
        ax.set(xlim=(LOW, HIGH), ylim=(-TOP, TOP), xticks=range(-8, 5, 4), xlabel=tr("score $a$"))
        ax.set_title(tr("Scores, as shares of each class"))
        ax.set_yticks(
            [TOP / 2, -TOP / 2], [tr("nines"), tr("other digits")], rotation=90, va="center"
        )
        ax.tick_params(axis="y", length=0, labelsize=11, labelcolor=INK)
        edges = steps(LOW, HIGH, 0.5)
        for k, colour in (+1, BLUE), (-1, RED):
            counts = np.histogram(_scores()[k == Y], edges)[0]
            ax.stairs(k * counts / counts.sum(), edges, fill=True, color=colour)
        ax.axhline(0, color=GREY, lw=0.8)
        # The digits that raise no alarm are drawn paler.
        self.veil = Rectangle((LOW, -TOP), 0, 2 * TOP, color="white", alpha=0.6, animated=True)
        ax.add_patch(self.veil)
        self.cut = curve(ax, lw=1.6, clip_on=False)
        self.handle = Handle(ax, lambda x, _: {"threshold": x})
        # In the order of `Confusion`, each in the corner on its side of the threshold.
        corners = [(0.98, 0.94, "right"), (0.02, 0.94, "left")]
        corners += [(x, 0.03, side) for x, _, side in corners]
        box = {"fc": "white", "ec": "none", "pad": 1}
        self.counts = [label(ax, x, y, ha=side, bbox=box) for x, y, side in corners]

    def update(self, result: Trace) -> None:
        threshold, sample, copied = result
        self.veil.set_width(threshold - LOW)
        self.cut.set_data([threshold] * 2, [-TOP, TOP])
        self.handle.show(threshold, 0)
        now = result.now
        for text, name, count in zip(self.counts, ("TP", "FN", "FP", "TN"), now, strict=True):
            text.set_text(f"{name} {count:.0f}")
        self.roc.set_data(copied.false_positive_rate, copied.recall)
        self.pr.set_data(copied.recall, copied.precision)
        self.original.set_data(sample.recall, sample.precision)
        self.chance.set_data([0, 1], [(now.tp + now.fn) / sum(now)] * 2)

    def readout(self, result: Trace) -> str:
        now = result.now
        setting = tr(
            "Nines are {share:.1%} of the digits. At the threshold {threshold}, the error rate is "
            "{errors:.1%}.",
            share=(now.tp + now.fn) / sum(now),
            threshold=signed(result.threshold, ".1f"),
            errors=now.error_rate,
        )
        if now.tp + now.fp == 0:
            measures = tr("There is no alarm, so the recall is 0 and precision is undefined.")
        else:
            measures = tr(
                "The recall is {recall:.2f}, the false positive rate is {fpr:.2f}, the precision "
                "is {precision:.3f}, and F₁ is {f1:.2f}.",
                recall=now.recall,
                fpr=now.false_positive_rate,
                precision=now.precision,
                f1=now.f1,
            )
        return f"{setting} {measures}"
