"""The picture of the appendix on matrices."""

import numpy as np
from matplotlib.figure import Figure

from seminar_lib.language import tr, tr_later

from .engine import Still, still
from .engine.style import BLUE, GREY, RED

MATRICES = {
    tr_later("Positive definite\neigenvalues 9 and 1"): [[5, 4], [4, 5]],
    tr_later("Positive semi-definite\neigenvalues 8 and 0"): [[4, 4], [4, 4]],
    tr_later("Indefinite\neigenvalues 7 and −1"): [[3, 4], [4, 3]],
}


def quadratic_forms() -> Still:
    """The contours of dᵀBd for three matrices B."""
    alt = tr("Contours of three quadratic forms: ellipses, parallel lines and hyperbolas.")
    return still(_draw, alt, height=340)


def _draw(figure: Figure) -> None:
    axis = np.linspace(-2, 2, 201)
    d = np.stack(np.meshgrid(axis, axis), axis=-1)
    figure.subplots_adjust(top=0.85, bottom=0.14, wspace=0.35)
    for ax, (title, B) in zip(figure.subplots(1, 3), MATRICES.items(), strict=True):
        form = ((d @ B) * d).sum(axis=-1)
        ax.contour(axis, axis, form, [-4, -1], colors=RED, linestyles="dashed")
        ax.contour(axis, axis, form, [1, 4, 9, 16], colors=BLUE)
        ax.plot(0, 0, "+", color=GREY)
        ax.set(title=tr(title), xlabel="$d_1$", ylabel="$d_2$", aspect="equal")
        ax.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2])
