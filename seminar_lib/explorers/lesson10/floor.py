"""IREVM beside the ridge fit that it starts from, as that ridge is taken away."""

import warnings
from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from seminar_lib.data.real import breast_cancer
from seminar_lib.maths.arrays import Array, Indices
from seminar_lib.maths.bases import RBF, with_constant
from seminar_lib.models import IREVM, ZeroModelWarning

from ..engine import Explorer, Points, Preset, Slider, curve, label, legend
from ..engine.style import GREEN, GREY, PALE, PURPLE

EXPONENTS = range(-9, 1)
SAMPLES = range(1, 6)
TRAINING = 100


class Fit(NamedTuple):
    exponent: int  # of the floor
    q: float
    scores: Array  # (2, ℓ) on the test objects: the ridge fit's, and IREVM's
    y: Indices

    def errors(self) -> Array:
        """In %, (2,). A score of 0 counts as the first class, as in `predict`."""
        return 100 * np.mean((self.scores > 0) != (self.y > 0), axis=1)


def _fits(sample: int) -> list[Fit]:
    X, y = breast_cancer()
    X, X_test, y, y_test = train_test_split(
        X, y, train_size=TRAINING, stratify=y, random_state=sample
    )
    scaler, basis = StandardScaler().fit(X), RBF(np.sqrt(X.shape[1]))
    X, X_test = scaler.transform(X), scaler.transform(X_test)
    design, fits = with_constant(basis.expand(X_test, X)), []
    for exponent in EXPONENTS:
        with warnings.catch_warnings(action="ignore", category=ZeroModelWarning):
            model = IREVM(basis=basis, floor=10.0**exponent).fit(X, y)
        weights = np.array([model.w_ml_, model.theta_ * model.u_])
        fits.append(Fit(exponent, model.q_, weights @ design.T, y_test))
    return fits


@cache
def _all_fits() -> dict[int, list[Fit]]:
    return {sample: _fits(sample) for sample in SAMPLES}


class WhoDoesTheWork(Explorer[list[Fit]]):
    """A hundred tumours to train on, with a bump on each, and the other 469 to test on."""

    question = "What happens to IREVM as the floor goes to zero, its value in the paper?"
    alt = (
        "Left: each test tumour's score under IREVM against its score under the ridge fit. Right: "
        "the test error of both against the floor, from the floor chosen up to 1."
    )
    controls = (
        Slider("exponent", "Floor", EXPONENTS, start=-2, show="1e{}".format, buttons=True),
        Slider("sample", "Sample", SAMPLES, start=1),
    )
    presets = (Preset("Almost no floor", exponent=-8), Preset("On the brink", exponent=-4))

    @staticmethod
    def compute(exponent: int, sample: int) -> list[Fit]:
        """The fit at this floor, and then those at the higher ones."""
        return _all_fits()[sample][EXPONENTS.index(exponent) :]

    def draw(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[2, 3], gridspec_kw={"left": 0.06})
        left.set(xlim=(-1.1, 1.1), ylim=(-1.1, 1.1), xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        left.set(xlabel="the ridge fit's score, rescaled", ylabel="IREVM's score, same scale")
        left.grid(color=PALE)
        left.axline((0, 0), slope=1, color=GREY, lw=1, ls=":")
        self.points = Points(left)
        self.q = label(left, 0.5, 1.03, ha="center", size=12, weight="bold")
        right.set(xlim=(-9.4, 0.4), ylim=(0, 42), xlabel="floor", ylabel="test error, %")
        ticks = range(-8, 1, 2)
        right.set_xticks(ticks, [f"1e{tick}".replace("-", "−") if tick else "1" for tick in ticks])
        right.grid(axis="y", color=PALE)
        self.ridge = curve(right, color=GREEN, lw=3, marker="s", ms=11)
        self.irevm = curve(right, color=PURPLE, marker="D", ms=7, mec="white")
        classes = {"malignant": self.points.lines[+1], "benign": self.points.lines[-1]}
        legend(figure, classes | {"the ridge fit": self.ridge, "IREVM": self.irevm})

    def update(self, result: list[Fit]) -> None:
        fit = result[0]
        self.points.show(fit.scores.T / np.abs(fit.scores).max(), fit.y)
        self.q.set_text(f"q = {fit.q:.3g}")
        errors = np.transpose([each.errors() for each in result])
        for line, values in zip((self.ridge, self.irevm), errors, strict=True):
            line.set_data([each.exponent for each in result], values)

    def readout(self, result: list[Fit]) -> str:
        fit = result[0]
        ridge, irevm = fit.errors()
        differ = np.sum((fit.scores[0] > 0) != (fit.scores[1] > 0))
        why = f"They decide differently on {differ} of the {len(fit.y)} test tumours."
        if fit.q <= 1:
            why = "Since q is below 1, IREVM's weights are all zero: it calls every tumour benign."
        return f"The ridge fit gets {ridge:.1f}% wrong, and IREVM {irevm:.1f}%. {why}"
