"""A weight on the rare class moves the intercept, and the probabilities stop being calibrated."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seminar_lib.comparison.calibration import Reliability, reliability
from seminar_lib.data.clouds import rare_clouds
from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.fitting import fit_linear
from seminar_lib.maths.losses import sigmoid
from seminar_lib.maths.metrics import Confusion, auc, confusion

from ..engine import Explorer, Points, Preset, Slider, StraightLine, Switch, curve, legend, signed
from ..engine.style import GREY, PURPLE

X, Y = rare_clouds(200)
X_FRESH, Y_FRESH = rare_clouds(2000, seed=1)


class Refit(NamedTuple):
    """The weights (w₁, w₂, w₀), and how they do on fresh objects."""

    w: Array
    counts: Confusion
    auc: float
    bins: Reliability


@cache
def _fit(weight: int) -> Array:
    """To count an object's loss c times is to have c copies of it."""
    copies = np.where(Y == 1, weight, 1)
    return fit_linear(X.repeat(copies, axis=0), Y.repeat(copies)).weights


class ClassWeight(Explorer[Refit]):
    """Logistic regression on two clouds, with each object of the rare class counted c times."""

    question = "Give the rare class more weight in the loss. What changes, and what does not?"
    alt = (
        "Left: a small class and a large one in the plane, with the boundary of the plain fit and "
        "the nearly parallel boundary of the weighted fit. Right: the observed share of class +1 "
        "against the predicted probability, which leaves the diagonal as the weight grows."
    )
    controls = (
        Slider("weight", "Weight c of class +1", range(1, 31), start=1),
        Switch("corrected", "Subtract ln c from the intercept"),
    )
    presets = (
        Preset("Balance the classes", weight=9),
        Preset("Balance, then correct", weight=9, corrected=True),
        Preset("A weight of 30", weight=30),
    )

    @staticmethod
    @cache
    def compute(weight: int, corrected: bool) -> Refit:
        w = _fit(weight) - [0, 0, np.log(weight) if corrected else 0]
        scores = X_FRESH @ w[:2] + w[2]
        bins = reliability(sigmoid(scores), Y_FRESH == 1, n_bins=8)
        return Refit(w, confusion(scores, Y_FRESH), auc(scores, Y_FRESH), bins)

    def draw(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[3, 2], gridspec_kw={"left": 0.06})
        entries = self._draw_plane(left)
        right.set(xlim=(0, 1), ylim=(0, 1), title=tr("Calibration on fresh objects"))
        right.set(xlabel=tr("predicted $p(+1 \\mid x)$"), ylabel=tr("observed share of class +1"))
        [diagonal] = right.plot([0, 1], [0, 1], color=GREY, ls=":", lw=1.3)
        self.bins = curve(right, color=PURPLE, marker="D", ms=6, clip_on=False)
        legend(figure, entries | {tr("bins of objects"): self.bins, tr("calibrated"): diagonal})

    def _draw_plane(self, ax: Axes) -> dict[str, object]:
        ax.set(xlim=(-4, 4), ylim=(-3.5, 3.5), xlabel="$x_1$", ylabel="$x_2$")
        ax.set_title(tr("The boundary of probability one half"))
        points = Points(ax, labels=(-1, +1), ms=4.5, mew=0.3)
        plain = StraightLine(ax, color=GREY, ls="--", lw=1.6)
        points.show(X, Y)
        plain.show(_fit(1))
        for still in (*points.lines.values(), plain.line):
            still.set_animated(False)
        self.boundary = StraightLine(ax, lw=2.4)
        return points.key() | {tr("plain fit"): plain.line, tr("weighted fit"): self.boundary.line}

    def update(self, result: Refit) -> None:
        self.boundary.show(result.w)
        self.bins.set_data(result.bins.predicted, result.bins.observed)

    def readout(self, result: Refit) -> str:
        w1, w2, w0 = map(signed, result.w)
        mean = np.average(result.bins.predicted, weights=result.bins.counts)
        return tr(
            "The normal is v = ({w1}, {w2}), and the intercept is {w0}. On fresh objects the "
            "recall is {recall:.2f}, the precision is {precision:.2f}, and the AUC is {auc:.3f}. "
            "The model expects {expected:.0%} of them to be of class +1, and {share:.0%} are.",
            w1=w1,
            w2=w2,
            w0=w0,
            recall=result.counts.recall,
            precision=result.counts.precision,
            auc=result.auc,
            expected=mean,
            share=np.mean(Y_FRESH == 1),
        )
