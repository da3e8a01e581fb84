"""Table 1 with its colours back, and what its ranks can and cannot tell apart."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.collections import PathCollection, PolyCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from seminar_lib.comparison import summary
from seminar_lib.comparison.paper import table_1
from seminar_lib.comparison.ranks import LEVEL, critical_difference, friedman, ranks
from seminar_lib.comparison.results import recorded
from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array

from ..engine import Choice, Explorer, Preset, Switch, curve, label, legend
from ..engine.style import BLUE, INK, PALE

TASKS, METHODS = list(table_1().index), list(table_1().columns)
PLACES = ListedColormap(["#6DB5E0", "#C3E0F1", "#F7F7F7", "#F9DCC5", "#F0A873"])
PAPER, RERUN, OPTIMISTIC = "the paper", "our rerun", "our rerun, optimistic"


@cache
def _tables() -> dict[str, pd.DataFrame]:
    results = recorded()
    rerun, optimistic = summary.errors(results), summary.optimistic_errors(results)
    return {PAPER: table_1(), RERUN: rerun, OPTIMISTIC: optimistic}


@cache
def _outline(text: str) -> Path:
    """Text as a shape about the origin, in points. Shapes draw many times faster than text."""
    shape = TextPath((0, 0), text, size=11)
    centre = (shape.vertices.max(axis=0) + shape.vertices.min(axis=0)) / 2
    return Path(shape.vertices - centre, shape.codes)


class RankTest(NamedTuple):
    errors: pd.DataFrame  # the tasks and the methods that take part
    places: Array  # of the same shape
    p: float
    critical: float

    def apart(self) -> list[tuple[str, str]]:
        """The pairs (better, worse) that Nemenyi's test tells apart."""
        mean = dict(zip(self.errors.columns, self.places.mean(axis=0), strict=True))
        return [(a, b) for a in mean for b in mean if mean[b] - mean[a] > self.critical]


def _verdicts(test: RankTest) -> Iterator[str]:
    """What Friedman's test says, and then Nemenyi's."""
    pairs = ", ".join(f"{better}–{worse}" for better, worse in test.apart())
    if test.p < LEVEL:
        yield tr("At the 5% level the ranks are too uneven for chance (p = {p:.2g}).", p=test.p)
        if pairs:
            yield tr("Nemenyi's test separates {pairs}.", pairs=pairs)
        else:
            yield tr("Nemenyi's test separates no pair, so we cannot say which differ.")
    else:
        yield tr("At the 5% level the ranks may be due to chance (p = {p:.2g}).", p=test.p)
        if pairs:
            yield tr(
                "The bars separate {pairs}, but Nemenyi's test counts only after Friedman's has "
                "found a difference.",
                pairs=pairs,
            )


class TableOne(Explorer[RankTest | None]):
    """The five methods of the paper, ranked on its figures or on ours."""

    question = "Which differences in Table 1 are more than chance?"
    alt = (
        "Left: the errors of five methods on seven tasks, each cell coloured by its place in the "
        "row. Right: each method's mean rank, with a bar as long as the critical difference."
    )
    controls = (
        *(Switch(method, method, start=True) for method in METHODS),
        Choice("without", "Leave out", ("no task", *TASKS)),
        Choice("source", "Errors from", (PAPER, RERUN, OPTIMISTIC), buttons=True),
    )
    presets = (
        Preset("Without LogReg", LogReg=False),
        Preset("Without Bupa", without="Bupa"),
        Preset("Our rerun", source=RERUN),
    )

    @staticmethod
    def compute(source: str, without: str, **ticked: bool) -> RankTest | None:
        methods = [method for method in METHODS if ticked[method]]
        if len(methods) < 2:
            return None
        errors = _tables()[source].loc[[task for task in TASKS if task != without], methods]
        critical = critical_difference(*errors.shape)
        return RankTest(errors, ranks(errors), friedman(errors).p, critical)

    def draw(self, figure: Figure) -> None:
        margins = {"left": 0.105, "wspace": 0.24}
        left, right = figure.subplots(1, 2, width_ratios=[5, 4], gridspec_kw=margins)
        left.set(xlim=(-0.5, 4.5), ylim=(6.5, -0.5), xlabel=tr("test error, %"))
        left.set_xticks(range(len(METHODS)), METHODS, size=11, color=INK)
        left.set_yticks(range(len(TASKS)), TASKS, size=11, color=INK)
        left.tick_params(length=0, labeltop=True, labelbottom=False)
        left.spines[:].set_visible(False)
        self.cells = PolyCollection([], edgecolors="white", linewidths=2, animated=True)
        self.numbers = PathCollection(
            [], facecolors=INK, linewidths=0, offset_transform=left.transData, animated=True
        )
        self.numbers.set_transform(Affine2D().scale(1 / 72) + figure.dpi_scale_trans)
        self.numbers.set_snap(False)
        for collection in self.cells, self.numbers:
            left.add_collection(collection, autolim=False)
        right.set(xlim=(0.5, 5.8), ylim=(4.6, -0.6), xticks=range(1, 6), xlabel=tr("mean rank"))
        right.set_yticks(range(len(METHODS)), METHODS, size=11, color=INK)
        right.grid(axis="x", color=PALE)
        self.bars = curve(right, color=BLUE, lw=7, alpha=0.45, solid_capstyle="butt")
        self.means = curve(right, ls="", marker="o", ms=10)
        self.verdict = label(right, 0.5, 1.03, ha="center", size=12, weight="bold")
        ends = {
            tr("first place"): Patch(color=PLACES(0.0)),
            tr("last place"): Patch(color=PLACES(1.0)),
        }
        legend(figure, ends | {tr("bars that overlap: no difference shown"): self.bars})

    def update(self, result: RankTest | None) -> None:
        for artist in self.cells, self.numbers, self.bars, self.means:
            artist.set_visible(result is not None)
        self.verdict.set_text(tr("Tick two methods or more"))
        if result is None:
            return
        columns = [METHODS.index(method) for method in result.errors.columns]
        centres = np.array([(x, TASKS.index(t)) for t in result.errors.index for x in columns])
        corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
        self.cells.set_verts(centres[:, None] + corners)
        self.cells.set_facecolor(PLACES(Normalize(1, len(columns))(result.places.ravel())))
        self.numbers.set_paths([_outline(f"{e:.2f}") for e in result.errors.to_numpy().flat])
        self.numbers.set_offsets(centres)
        mean = result.places.mean(axis=0)
        self.means.set_data(mean, columns)
        ends = mean[:, None] + result.critical * np.array([-0.5, 0.5, np.nan])
        self.bars.set_data(ends.ravel(), np.repeat(columns, 3))
        self.verdict.set_text(tr("Friedman's p = {p:.2g}", p=result.p))

    def readout(self, result: RankTest | None) -> str:
        if result is None:
            return tr("A ranking needs at least two methods.")
        sums = result.places.sum(axis=0)
        best = ", ".join(result.errors.columns[sums == sums.min()])
        least = tr("The least rank sum is {least:g}, for {names}.", least=sums.min(), names=best)
        return " ".join([least, *_verdicts(result)])
