"""The pictures of project 1. Each draws the arrays that the student's own code produced."""

from collections.abc import Iterable, Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator, PercentFormatter

from seminar_lib.language import tr, tr_n
from seminar_lib.maths.arrays import Array, Indices

from .engine import Still, still

COLUMNS, MOST_MISTAKES = 10, 20


def show_digits(pixels: Array, labels: Indices) -> Still:
    """Images, one for each row of `pixels` (ℓ, 64), under their labels."""

    def draw(figure: Figure) -> None:
        _tiles(figure, pixels, map(str, labels), cmap="gray_r", vmin=0, vmax=16)

    alt = tr_n(
        "{n} handwritten digit of 8 by 8 pixels, under its label.",
        "{n} handwritten digits of 8 by 8 pixels, each under its label.",
        len(labels),
    )
    return still(draw, alt, _height(len(labels)))


def show_mistakes(pixels: Array, labels: Indices, answers: Indices) -> Still:
    """The first twenty images whose answer is not their label."""
    wrong = np.flatnonzero(answers != labels)
    shown = wrong[:MOST_MISTAKES]
    titles = [f"{labels[i]} → {answers[i]}" for i in shown]

    def draw(figure: Figure) -> None:
        _tiles(figure, pixels[shown], titles, cmap="gray_r", vmin=0, vmax=16)

    alt = tr(
        "{shown} of the {total} errors, as label → answer: {pairs}.",
        shown=len(shown),
        total=len(wrong),
        pairs=", ".join(titles),
    )
    return still(draw, alt, _height(len(shown)))


def show_weights(W: Array, name: str | None = None) -> Still:
    """Each row of W (K, 65) as an image, without its intercept, all on one scale.

    `name` says what a row stands for, if not for a class.
    """
    weights = np.asarray(W)[:, :-1]
    limit = np.abs(weights).max()

    def draw(figure: Figure) -> None:
        titles = [f"{name} {k}" if name else tr("class {k}", k=k) for k in range(len(weights))]
        images = _tiles(figure, weights, titles, cmap="RdBu", vmin=-limit, vmax=limit)
        figure.subplots_adjust(bottom=55 / height)
        bar = figure.add_axes((0.3, 28 / height, 0.4, 12 / height))
        figure.colorbar(images[0], bar, orientation="horizontal")
        bar.set_ylabel(tr("weight"), rotation=0, ha="right", va="center", labelpad=10)

    height = _height(len(weights)) + 50
    alt = tr_n(
        "{n} weight vector as an image. Blue weights are positive, red ones negative.",
        "{n} weight vectors as images. Blue weights are positive, red ones negative.",
        len(weights),
    )
    return still(draw, alt, height)


def show_curves(curves: Mapping[str, Sequence[tuple[float, float]]]) -> Still:
    """For each named set of images, its loss per image and its error rate after each epoch."""

    def draw(figure: Figure) -> None:
        axes = figure.subplots(1, 2)
        for (name, curve), line in zip(curves.items(), ("-", "--", ":"), strict=False):
            for ax, values in zip(axes, np.transpose(curve), strict=True):
                ax.plot(np.arange(len(values)) + 1, values, line, label=name)
        titles = tr("Cross-entropy per image"), tr("Error rate")
        for ax, title in zip(axes, titles, strict=True):
            ax.set(title=title, xlabel=tr("epoch"), ylim=(0, None))
            ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes[1].yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
        axes[1].yaxis.set_major_formatter(PercentFormatter(1))
        axes[0].legend()

    ends = ", ".join(f"{name} {curve[-1][1]:.1%}" for name, curve in curves.items())
    alt = tr("The loss and the error rate by epoch. The last error rates: {ends}.", ends=ends)
    return still(draw, alt, 300)


def _rows(count: int) -> int:
    return max(ceil(count / COLUMNS), 1)


def _height(count: int) -> int:
    return 110 * _rows(count)


def _tiles(figure: Figure, rows: Array, titles: Iterable[str], **colours: Any) -> list[AxesImage]:
    count, images = _rows(len(rows)), []
    figure.subplots_adjust(0.01, 0.03 / count, 0.99, 1 - 0.2 / count, wspace=0.12, hspace=0.3)
    for place, (row, title) in enumerate(zip(rows, titles, strict=True), start=1):
        ax = figure.add_subplot(count, COLUMNS, place, xticks=[], yticks=[])
        ax.set_title(title, fontsize=10, pad=3)
        ax.spines[:].set_visible(True)
        images.append(ax.imshow(row.reshape(8, 8), **colours))
    return images
