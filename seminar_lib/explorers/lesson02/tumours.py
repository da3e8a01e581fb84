"""Two fitted posteriors beside the frequencies that they claim to describe."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seminar_lib.language import tr, tr_as
from seminar_lib.maths.arrays import Array, Indices
from seminar_lib.models import LinearDiscriminant, LogisticRegression

from ..engine import Still, legend, still
from ..engine.style import CLASSES, INK
from .price_of_assumptions import LOOKS

GROUPS = 15


def _panel(ax: Axes, X: Array, y: Indices) -> dict[str, Any]:
    x, entries = X[:, 0], dict[str, Any]()
    malignant, benign = tr_as("in a long legend", "malignant"), tr_as("in a long legend", "benign")
    for k, name, height in (+1, malignant, 1.08), (-1, benign, -0.08):
        colour, marker = CLASSES[k]
        heights = np.full(np.sum(y == k), height)
        (entries[name],) = ax.plot(x[y == k], heights, marker, color=colour, ms=4, alpha=0.5, mew=0)
    grid = np.linspace(x.min(), x.max(), 300)[:, None]
    for (name, look), method in zip(
        LOOKS.items(), (LinearDiscriminant, LogisticRegression), strict=True
    ):
        posterior = method().fit(X, y).predict_proba(grid)[:, 1]
        (entries[tr(name)],) = ax.plot(grid, posterior, color=look["color"], ls=look.get("ls", "-"))
    groups = np.array_split(np.argsort(x, kind="stable"), GROUPS)
    shares = np.array([(np.median(x[group]), np.mean(y[group] == 1)) for group in groups])
    (crosses,) = ax.plot(*shares.T, "x", color=INK, mew=1.5)
    return entries | {tr("share malignant among neighbours"): crosses}


def tumour_posteriors(area: Array, y: Indices) -> Still:
    """LDA and logistic regression on one positive feature (ℓ, 1), and on its logarithm."""

    def draw(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set(title=tr("Posteriors fitted to the area"), xlabel=tr("worst area"))
        right.set(title=tr("Posteriors fitted to ln(area)"), xlabel=tr("ln(worst area)"))
        for ax, X in (left, area), (right, np.log(area)):
            ax.set(ylabel="$p(+1 \\mid x)$", yticks=[0, 0.5, 1])
            entries = _panel(ax, X, y)
        legend(figure, entries)

    return still(
        draw,
        tr(
            "The probability that a tumour is malignant. Against the area, logistic regression "
            "follows the observed shares and LDA rises too slowly. Against its logarithm, the two "
            "are closer."
        ),
    )
