"""What the three explorers share: the look of three classes, their regions, and a quick fit."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array, Indices
from seminar_lib.maths.objectives import Objective
from seminar_lib.maths.optimisers import newton

from ..engine import Points, curve, signed
from ..engine.style import CLASSES

# The style's keys for classes 1, 2 and 3, so that the cultivars look as they did in lesson 1.
_KEYS = (+1, -1, 2)
COLOURS, MARKERS = zip(*(CLASSES[key] for key in _KEYS), strict=True)
_FAR_SQUARE = 30.0 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def minimise(objective: Objective, size: int) -> Array:
    """The optimum of an objective that is known to have one, by Newton's method from zero."""
    w = np.zeros(size)
    for before, w in pairwise(newton(objective, np.zeros(size))):
        if np.abs(w - before).max() < 1e-5:  # The step just taken has squared that error.
            break
    return w


def listed(values: Iterable[float], spec: str = ".2f") -> str:
    return ", ".join(signed(value, spec) for value in values)


def _clip(polygon: Array, w: Array) -> Array:
    """The part of a convex polygon (n, 2) where w₁x₁ + w₂x₂ + w₀ ≥ 0."""
    heights, corners = polygon @ w[:2] + w[2], []
    for i in range(len(polygon)):
        before, here = heights[i - 1], heights[i]
        if before * here < 0:
            corners.append((here * polygon[i - 1] - before * polygon[i]) / (here - before))
        if here >= 0:
            corners.append(polygon[i])
    return np.reshape(corners, (-1, 2))


def region(W: Array, k: int) -> Array:
    """The corners of the polygon where row k of W (K, 3) scores highest; none if it never does."""
    polygon = _FAR_SQUARE
    for rival in W:
        polygon = _clip(polygon, W[k] - rival)
    return polygon


class Regions:
    """Where each of three linear scores wins. Exact polygons: a grid would blunt the corners."""

    def __init__(self, ax: Axes, tint: float = 0, **style: Any) -> None:
        colours = [to_rgba(colour, tint) for colour in COLOURS]
        self._fill = PolyCollection([], facecolors=colours, linewidths=0, animated=True, zorder=0)
        self._fill.set_visible(tint > 0)
        ax.add_collection(self._fill, autolim=False)
        self.line = curve(ax, **{"zorder": 4, "lw": 1.6} | style)

    def show(self, W: Array) -> None:
        """W has shape (3, 3): a row for each class, with the intercept last."""
        polygons = [region(W, k) for k in range(3)]
        self._fill.set_verts(polygons)
        # Two regions share each border. Drawn twice, its dashes would fill each other's gaps.
        edges = {
            tuple(sorted(map(tuple, np.round(ends, 6))))
            for polygon in polygons
            for ends in zip(polygon, np.roll(polygon, 1, axis=0), strict=True)
        }
        self.line.set_data(np.vstack([[*ends, (np.nan, np.nan)] for ends in sorted(edges)]).T)


class ThreeClasses:
    """Points of the classes 0, 1, 2, which the reader knows as 1, 2, 3."""

    def __init__(self, ax: Axes, **style: Any) -> None:
        self._points = Points(ax, _KEYS, **style)

    def show(self, X: Array, y: Indices) -> None:
        self._points.show(X, np.take(_KEYS, y))

    def key(self) -> dict[str, Any]:
        lines = self._points.lines.values()
        return {tr("class {k}", k=k): line for k, line in enumerate(lines, start=1)}
