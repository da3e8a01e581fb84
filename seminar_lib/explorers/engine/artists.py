"""The things that explorers draw again and again. All are animated: cheap to change."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from contourpy import ContourGenerator, contour_generator
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.text import Text
from numpy.typing import ArrayLike

from seminar_lib.language import tr
from seminar_lib.maths.arrays import Array

from .style import CLASSES, INK

# Bands of p(+1 | x), a tenth wide, as log-odds. The outer edges only have to be far away.
_MAX_SCORE = 1e6
_BANDS = np.r_[-2 * _MAX_SCORE, np.log(np.arange(1, 10) / np.arange(9, 0, -1)), 2 * _MAX_SCORE]
_TINTS = LinearSegmentedColormap.from_list("tints", ["#F5CDAF", "white", "#AFD3E9"])


def curve(ax: Axes, **style: Any) -> Line2D:
    """An empty line, to be filled with `set_data`."""
    style.setdefault("color", INK)
    return ax.plot([], [], animated=True, **style)[0]


def label(ax: Axes, x: float, y: float, text: str = "", **style: Any) -> Text:
    """Changeable text at (x, y), in fractions of the axes. A `$` in it stays a `$`."""
    defaults: dict[str, Any] = {"transform": ax.transAxes, "zorder": 8, "parse_math": False}
    return ax.text(x, y, text, animated=True, **defaults | style)


def legend(figure: Figure, entries: dict[str, Any]) -> None:
    """One row under the whole picture, where it can cover no data."""
    figure.legend(
        entries.values(),
        entries,
        loc="lower center",
        ncols=len(entries),
        borderaxespad=0,
        columnspacing=1.4,
        handletextpad=0.4,
    )


@dataclass(frozen=True)
class Plane:
    """A rectangle, and a grid over it on which to evaluate a function."""

    xlim: tuple[float, float]
    ylim: tuple[float, float]
    size: int = 60

    @cached_property
    def points(self) -> Array:
        """The grid, shape (size², 2)."""
        x, y = np.meshgrid(np.linspace(*self.xlim, self.size), np.linspace(*self.ylim, self.size))
        return np.column_stack([x.ravel(), y.ravel()])

    def frame(self, ax: Axes, xlabel: str = "$x_1$", ylabel: str = "$x_2$") -> None:
        """Make `ax` show the rectangle, with equal scales so that right angles look right."""
        ax.set(xlim=self.xlim, ylim=self.ylim, xlabel=xlabel, ylabel=ylabel, aspect="equal")

    def contours(self, values: Array) -> ContourGenerator:
        """Level sets of `values`, one value for each of `points`."""
        x, y = self.points.T.reshape(2, self.size, self.size)
        z = np.clip(values, -_MAX_SCORE, _MAX_SCORE).reshape(x.shape)
        return contour_generator(x, y, z, line_type="ChunkCombinedNan", fill_type="OuterCode")


class Shading:
    """Filled bands between `levels`; by default, tenths of p(+1 | x) given its log-odds.

    Polygons draw several times faster than a resampled image, and stay sharp at any density.
    """

    def __init__(
        self, ax: Axes, plane: Plane, levels: ArrayLike = _BANDS, colours: Any = None
    ) -> None:
        self._plane, self._levels = plane, np.asarray(levels, dtype=float)
        if colours is None:
            colours = _TINTS(np.linspace(0, 1, len(self._levels) - 1))
        self._bands = PathCollection([], facecolors=colours, linewidths=0, animated=True, zorder=0)
        self._bands.set_antialiased(False)  # Smooth edges would leave hairlines between bands.
        ax.add_collection(self._bands, autolim=False)

    def show(self, values: Array | None) -> None:
        """Shade by `values` at the plane's points; None clears the shading."""
        bands: Any = []
        if values is not None:
            bands = self._plane.contours(values).multi_filled(self._levels)
        self._bands.set_paths([Path.make_compound_path(*map(Path, *band)) for band in bands])

    @staticmethod
    def key() -> dict[str, Any]:
        """Legend entries for the default shading."""
        return {"p(+1 | x) < 0.1": Patch(color=_TINTS(0.0)), "> 0.9": Patch(color=_TINTS(1.0))}


class Contour:
    """The curves on which a function takes the given levels; by default, a decision boundary."""

    def __init__(self, ax: Axes, plane: Plane, **style: Any) -> None:
        self._plane, self.line = plane, curve(ax, **{"zorder": 4} | style)

    def show(self, values: Array | None, levels: ArrayLike = 0.0) -> None:
        found: Any = []
        if values is not None:
            found = self._plane.contours(values).multi_lines(np.atleast_1d(levels))
        gap = np.full((1, 2), np.nan)
        pieces = [np.vstack([line, gap]) for ([line],) in found if line is not None]
        self.line.set_data(np.vstack([gap, *pieces]).T)


class StraightLine:
    """The line w₁x₁ + w₂x₂ + w₀ = 0, given as (w₁, w₂, w₀)."""

    def __init__(self, ax: Axes, **style: Any) -> None:
        self.line = curve(ax, **{"zorder": 4} | style)

    def show(self, w: Array | None) -> None:
        if w is None or not np.any(w[:2]):
            self.line.set_data([], [])
            return
        normal, offset = w[:2] / np.hypot(*w[:2]), w[2] / np.hypot(*w[:2])
        along = 1e3 * np.array([-normal[1], normal[0]])
        self.line.set_data(np.column_stack([-offset * normal - along, -offset * normal + along]))


class Points:
    """Labelled points in the classes' colours and shapes; `lines[k]` is class k's artist."""

    def __init__(
        self, ax: Axes, labels: tuple[int, ...] = (+1, -1), hollow: bool = False, **style: Any
    ) -> None:
        self.lines = {}
        for k in labels:
            colour, marker = CLASSES[k]
            look = {"mfc": "white", "mew": 1.1} if hollow else {"mec": "white", "mew": 0.6}
            look |= {"color": colour, "marker": marker, "ms": 6.5, "ls": "", "zorder": 3}
            self.lines[k] = curve(ax, **look | style)

    def show(self, X: Array, y: ArrayLike) -> None:
        """X has shape (ℓ, 2) and y shape (ℓ,)."""
        for k, line in self.lines.items():
            line.set_data(X[np.asarray(y) == k].T)

    def key(self) -> dict[str, Any]:
        """Legend entries for two classes."""
        return {tr("class +1"): self.lines[+1], tr("class −1"): self.lines[-1]}


class Handle(Line2D):
    """A ring that the mouse can drag. `to_values(x, y)` says which controls that sets.

    A drag does nothing but set controls, so the keyboard reaches whatever the mouse does.
    """

    def __init__(
        self, ax: Axes, to_values: Callable[[float, float], dict[str, Any]], **style: Any
    ) -> None:
        look: dict[str, Any] = {"marker": "o", "ms": 17, "mfc": "none", "mec": INK, "mew": 1.8}
        super().__init__([0], [0], ls="", animated=True, zorder=9, clip_on=False, **look | style)
        self._to_values = to_values
        ax.add_artist(self)

    def show(self, x: float, y: float) -> None:
        self.set_data([x], [y])

    def place(self) -> list[float]:
        """Where the ring is, in fractions of the figure."""
        return self._to_fractions().transform(np.asarray(self.get_xydata())[0]).tolist()

    def values_at(self, place: list[float]) -> dict[str, Any]:
        """The controls' values for a ring dragged to `place`."""
        return self._to_values(*self._to_fractions().inverted().transform(place))

    def _to_fractions(self) -> Any:
        return self.get_transform() - self.figure.transFigure
