"""The pictures of project 3, drawn from the student's own results."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array

from .engine import Contour, Plane, Points, Shading, Still, legend, still
from .engine.style import GREEN, INK

PLANE = Plane((5, 29), (8, 41), size=80)  # The tumours' mean radius and mean texture.
FEW = 30  # More rings than this would hide the objects.
# Only what is animated is drawn over the shading.
HOLLOW: dict[str, Any] = {"mfc": "none", "mew": 2, "zorder": 6, "animated": True}


def rounds_picture(history: ArrayLike, library: float) -> Still:
    """ln Z of each fit of the RVM, (rounds + 1,), and the value at which the library's ends."""

    def draw(figure: Figure) -> None:
        ax = figure.subplots()
        figure.subplots_adjust(top=0.96, bottom=0.25)
        (own,) = ax.plot(np.asarray(history), color=INK, marker="o", ms=5, markevery=slice(11))
        level = ax.axhline(library, color=GREEN, ls="--")
        ax.set_xscale("symlog", linthresh=1, linscale=0.4)
        ax.set_xticks([0, 1, 10, 100, 1000], ["0", "1", "10", "100", "1000"])
        ax.set(xlabel=tr("round"), ylabel="ln Z", xlim=(-0.1, 1.1 * np.size(history)))
        legend(figure, {tr("your RVM"): own, tr("the library's RVM, at its end"): level})

    alt = tr("The log evidence of your RVM in each round, and a level line for the library's RVM.")
    return still(draw, alt, height=300)


def boundaries_picture(X: Array, y: Array, pairs: Mapping[str, tuple[Any, Any]]) -> Still:
    """A panel for each method. `pairs` has its two fits: the student's, and then the library's.

    X (ℓ, 2) and y (ℓ,) are the training tumours. The library's model is a pipeline.
    """

    def draw(figure: Figure) -> None:
        figure.subplots_adjust(left=0.06, bottom=0.25, top=0.925, wspace=0.14)
        for ax, (method, (own, library)) in zip(figure.subplots(1, 2), pairs.items(), strict=True):
            ax.set(
                xlim=PLANE.xlim,
                ylim=PLANE.ylim,
                xlabel=tr("mean radius"),
                ylabel=tr("mean texture"),
            )
            p = np.clip(np.asarray(own.predict_proba(PLANE.points)), 1e-12, 1)
            scores = np.log(p[:, 1] / p[:, 0])
            Shading(ax, PLANE).show(scores)
            mine = Contour(ax, PLANE, lw=2.5)
            mine.show(scores)
            theirs = Contour(ax, PLANE, lw=2.5, ls=(0, (2, 2)), color=GREEN, zorder=5)
            theirs.show(library.decision_function(PLANE.points))
            points = Points(ax, ms=5, mew=0, alpha=0.75)
            points.show(X, y)
            kept = [np.flatnonzero(w) for w in (np.asarray(own.weights_)[:-1], library[-1].coef_)]
            rings, squares = (X[rows] if len(rows) <= FEW else X[:0] for rows in kept)
            (ring,) = ax.plot(*rings.T, "o", mec=INK, ms=12, **HOLLOW)
            (square,) = ax.plot(*squares.T, "s", mec=GREEN, ms=18, **HOLLOW)
            title = tr(
                "Your {method} uses {used} of the {total} RBFs",
                method=method,
                used=len(kept[0]),
                total=len(X),
            )
            ax.set_title(title)
        entries = {tr("malignant"): points.lines[+1], tr("benign"): points.lines[-1]}
        entries |= {tr("your boundary"): mine.line, tr("your vectors"): ring}
        entries |= {tr("library boundary"): theirs.line, tr("library vectors"): square}
        # Two rows, since six translated names do not fit in one.
        figure.legend(entries.values(), entries, loc="lower center", ncols=3, borderaxespad=0)

    alt = tr(
        "Training tumours by mean radius and mean texture, with the boundaries of your RVM and "
        "IREVM and of the library's. Rings and squares mark the relevance vectors."
    )
    return still(draw, alt, height=425)
