"""Enough features separate any labels, even coin tosses."""

from functools import cache
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from scipy.special import bdtr

from seminar_lib.data.separable import coin_tosses
from seminar_lib.experiments.separation import (
    SAMPLES,
    SIZES,
    accidental_separator,
    recorded_accidents,
)
from seminar_lib.language import tr, tr_n
from seminar_lib.maths.arrays import Array
from seminar_lib.maths.bases import with_constant
from seminar_lib.maths.fitting import fit_linear

from ..engine import Explorer, Points, Preset, Slider, curve, label, legend
from ..engine.style import GREEN, GREY, INK, PALE, PURPLE

MOST_WEIGHTS = 70


def cover(n_objects: int, n_weights: Array) -> Array:
    """The share of separable labellings: fewer than `n_weights` heads in ℓ − 1 tosses."""
    return bdtr(np.minimum(n_weights, n_objects) - 1, n_objects - 1, 0.5)


@cache
def _scores(n_objects: int, n_weights: int, seed: int) -> Array:
    """One sample's scores, scaled into [−1, 1]: a separator's, or else the best fit's."""
    X, y = coin_tosses(n_objects, n_weights - 1, seed)
    w = accidental_separator(n_objects, n_weights, seed)
    scores = with_constant(X) @ (fit_linear(X, y).weights if w is None else w)
    return scores / np.abs(scores).max()


class Accidents(NamedTuple):
    n_weights: Array  # from 2 up to the number chosen
    simulated: Array
    formula: Array
    scores: Array
    y: Array

    @property
    def errors(self) -> int:
        return int(np.sum(self.y * self.scores <= 0))


class ByAccident(Explorer[Accidents]):
    """Labels from a coin, features from a random number generator, and more and more features."""

    question = "The labels are random. How many weights do we need to separate them?"
    alt = (
        "Left: one sample with random labels, each object placed by its fitted score. Right: the "
        "share of such samples that are separable against the number of weights, by simulation and "
        "by Cover's formula."
    )
    controls = (
        Slider("n_weights", "Weights N", range(2, MOST_WEIGHTS + 1), start=5),
        Slider("n_objects", "Objects ℓ", SIZES, start=40),
        Slider("sample", "Sample", range(1, 21), start=1),
    )
    presets = (
        Preset("Half as many weights as objects", n_weights=20),
        Preset("Ten more", n_weights=30),
        Preset("A hundred objects", n_objects=100, n_weights=MOST_WEIGHTS),
    )

    @staticmethod
    def compute(n_weights: int, n_objects: int, sample: int) -> Accidents:
        counts = np.arange(2.0, n_weights + 1)
        simulated = np.mean(recorded_accidents()[n_objects] <= counts[:, None], axis=1)
        _, y = coin_tosses(n_objects, 0, sample)
        scores = _scores(n_objects, n_weights, sample)
        return Accidents(counts, simulated, cover(n_objects, counts), scores, y.astype(float))

    def draw(self, figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[2, 3], gridspec_kw={"left": 0.04})
        left.set(xlim=(-1.1, 1.1), ylim=(-0.05, 1.05), xticks=[-1, 0, 1], yticks=[])
        left.set(xlabel=tr("fitted score, rescaled"), ylabel=tr("the objects, in order"))
        left.axvline(0, color=INK, lw=1.2)
        self.points = Points(left, ms=7.5)
        self.verdict = label(left, 0.5, 1.03, ha="center", size=12, weight="bold")
        right.set(xlim=(0, MOST_WEIGHTS + 1), ylim=(-0.04, 1.04), yticks=[0, 0.25, 0.5, 0.75, 1])
        right.set(
            xlabel=tr("number of weights $N$"),
            ylabel=tr("share separable"),
            title=tr("Share of samples that are separable"),
        )
        right.grid(axis="y", color=PALE)
        self.half = curve(right, color=GREY, lw=1.2, ls=":")
        self.formula = curve(right, lw=1.6)
        self.simulated = curve(right, color=PURPLE, ls="", marker="D", ms=4.5)
        samples = tr_n("{n} sample", "{n} samples", SAMPLES)
        entries = {samples: self.simulated, tr("Cover's formula"): self.formula}
        legend(figure, self.points.key() | entries | {"N = ℓ / 2": self.half})

    def update(self, result: Accidents) -> None:
        heights = np.linspace(0, 1, len(result.y))
        self.points.show(np.column_stack([result.scores, heights]), result.y)
        if result.errors:
            self.verdict.set(text=tr("One sample: overlap"), color=GREEN)
        else:
            self.verdict.set(text=tr("One sample: separated"), color=PURPLE)
        self.half.set_data([len(result.y) / 2] * 2, [-1, 2])
        self.formula.set_data(result.n_weights, result.formula)
        self.simulated.set_data(result.n_weights, result.simulated)

    def readout(self, result: Accidents) -> str:
        shares = tr(
            "With {objects} objects and {weights:.0f} weights, {simulated:.1%} of {samples} random "
            "samples are separable; Cover's formula says {formula:.1%}.",
            objects=len(result.y),
            weights=result.n_weights[-1],
            simulated=result.simulated[-1],
            samples=SAMPLES,
            formula=result.formula[-1],
        )
        shown = tr("The sample on the left is separated perfectly, although its labels are random.")
        if result.errors:
            shown = tr(
                "The sample on the left is not separable: its best fit gets {errors} wrong.",
                errors=result.errors,
            )
        return f"{shares} {shown}"
