"""The recorded rerun, task by task, beside the paper's figures."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from seminar_lib.comparison import summary
from seminar_lib.comparison.paper import table_1
from seminar_lib.language import tr

from ..engine import Still, legend, still
from ..engine.style import BLUE, GREY, INK, RED


def rerun_beside_paper(results: pd.DataFrame) -> Still:
    """A panel for each task, all on one scale."""
    paper, mean, spread = table_1(), summary.errors(results), summary.errors(results, "std")
    methods, rows = paper.columns, np.arange(paper.shape[1])

    def draw(figure: Figure) -> None:
        margins = {"left": 0.08, "bottom": 0.24, "wspace": 0.15}
        axes = figure.subplots(1, len(paper), gridspec_kw=margins)
        for ax, task in zip(axes, paper.index, strict=True):
            ours = ax.errorbar(
                rows, mean.loc[task, methods], spread.loc[task, methods], fmt="o", color=BLUE, ms=5
            )
            (theirs,) = ax.plot(rows, paper.loc[task], "x", color=RED, ms=8, mew=2, zorder=3)
            majority = ax.axhline(mean.Majority[task], color=GREY, lw=1.5, ls="--")
            ax.set(title=task, xlim=(-0.7, 4.7), ylim=(0, 61))
            ax.set_xticks(rows, methods, rotation=90, color=INK)
            ax.tick_params(labelleft=ax is axes[0])
        axes[0].set_ylabel(tr("test error, %"))
        entries = {tr("our rerun ± one standard deviation"): ours, tr("the paper"): theirs}
        legend(figure, entries | {tr("the majority class"): majority})

    alt = tr(
        "For each of seven tasks, five methods' test errors in the rerun, with their spread, "
        "beside the paper's figures and the error of the majority class."
    )
    return still(draw, alt, height=420)
