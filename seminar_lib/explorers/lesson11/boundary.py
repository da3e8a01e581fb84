"""What each method makes of any two features."""

from functools import lru_cache
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from seminar_lib.comparison.dataset import AnalysisError
from seminar_lib.comparison.methods import LAB_METHODS, MAJORITY
from seminar_lib.comparison.planes import GRID, Axis, PlaneFit
from seminar_lib.language import tr, tr_later, tr_n
from seminar_lib.maths.arrays import Array

from ..engine import Choice, Contour, Explorer, Plane, Preset, Shading, curve
from ..engine.style import AMBER, BLUE, GREEN, GREY, INK, PURPLE, RED
from .ruler import Ruler
from .stopwatch import stopwatch
from .study import Study, tumours
from .words import drawable, quoted, row_count

PLANE = Plane((0, 1), (0, 1), GRID)
COLOURS = RED, BLUE, GREEN, PURPLE, AMBER, "#56B4E9", INK, GREY
MARKERS = "^osDvPX."
_METHODS = {method.name: method for method in LAB_METHODS if method is not MAJORITY}


class View(NamedTuple):
    x: str
    y: str
    method: str
    points: Array  # (ℓ, 2), with NaN for a row that has no place
    fit: PlaneFit | str  # or why there is none


class Boundary(Explorer[View]):
    """A method refitted on two features alone, so that the picture hides nothing that it used."""

    alt = "The rows over two chosen features, marked by class, and the regions a method gives them."
    leading = "method"

    def __init__(
        self, preset: str | None = None, /, study: Study | None = None, **values: Any
    ) -> None:
        study = study or tumours()
        self._planes, self._n_rows = study.planes, len(study.data.labels)
        self._fit = lru_cache(64)(self._planes.fit)
        data, names, best = self._planes.data, list(self._planes.axes), self._planes.by_f_statistic
        self._jitter = np.random.default_rng(0).uniform(-0.36, 0.36, (2, len(data.labels)))
        # The largest classes get a look each, and any others share the last.
        named = np.sort(np.argsort(-data.counts, kind="stable")[: len(COLOURS) - 1])
        self._classes = [[k] for k in named]
        self._legend = [_two_lines(data.classes[k], 18) for k in named]
        if others := np.setdiff1d(data.labels, named).tolist():
            self._classes.append(others)
            self._legend.append(tr_n("{n} other class", "{n} other classes", len(others)))
        n_classes = len(data.classes)
        methods = [name for name, m in _METHODS.items() if not m.refusal(np.eye(2), n_classes)]
        start = "Gaussian prior" if "Gaussian prior" in methods else "LDA"
        self.question = tr("{table}: where does the boundary run?", table=study.title)
        self.controls = (
            Choice("x", tr_later("Across"), names, start=best[0], translate=False),
            Choice("y", tr_later("Up"), names, start=best[:2][-1], translate=False),
            Choice("method", tr_later("Method"), methods, start=start),
        )
        self.presets = (
            Preset(tr_later("The two weakest features"), x=best[-1], y=best[-2:][0]),
            Preset(tr_later("A covariance for each class"), method="QDA"),
            Preset(tr_later("A kernel"), method="SVM, RBF kernel"),
        )
        super().__init__(preset, **values)

    def compute(self, x: str, y: str, method: str) -> View:  # type: ignore[override]
        # Rows with the same value are scattered, or the last class drawn would hide the others.
        across, up = self._planes.axes[x], self._planes.axes[y]
        heights = up.places + up.room * self._jitter[1] if x != y else 0.5 + self._jitter[1]
        points = np.column_stack([across.places + across.room * self._jitter[0], heights])
        try:
            with stopwatch(lambda _, step: self.panel.say(step), tr("Fitting the boundary")):
                fit: PlaneFit | str = self._fit(_METHODS[method], x, y)
        except AnalysisError as error:
            fit = str(error)
        return View(x, y, method, points, fit)

    def draw(self, figure: Figure) -> None:
        ax = figure.add_axes((0.155, 0.14, 0.585, 0.83))
        self.rulers = Ruler(ax), Ruler(ax, vertical=True)
        self.odds = Shading(ax, PLANE)
        looks = list(zip(COLOURS, MARKERS, self._classes, strict=False))
        self.regions = [
            Shading(ax, PLANE, [0, 2e6], [0.78 + 0.22 * np.array(to_rgb(colour))])
            for colour, *_ in looks
        ]
        self.borders = [Contour(ax, PLANE, lw=1.6) for _ in looks]
        size = 6.5 if len(self._planes.data.labels) < 300 else 5
        self.points = [
            curve(ax, color=colour, marker=marker, ms=size, mec="white", mew=0.4, ls="", zorder=3)
            for colour, marker, _ in looks
        ]
        style: dict[str, Any] = {"handletextpad": 0, "labelspacing": 0.3, "markerscale": 8 / size}
        style |= {"loc": "center left", "bbox_to_anchor": (0.735, 0.53)}
        key = figure.legend(self.points, ["?"] * len(looks), **style)
        # Set afterwards: a legend drops a label that starts with _, and reads $ as a formula.
        for text, name in zip(key.get_texts(), self._legend, strict=True):
            text.set(text=name, parse_math=False)

    def update(self, result: View) -> None:
        _mark(self.rulers[0], result.x, self._planes.axes[result.x])
        if result.x == result.y:
            self.rulers[1].show(tr("(spread at random)"), [], [])
        else:
            _mark(self.rulers[1], result.y, self._planes.axes[result.y])
        for points, classes in zip(self.points, self._classes, strict=True):
            points.set_data(result.points[np.isin(self._planes.data.labels, classes)].T)
        for artist in self.odds, *self.regions, *self.borders:
            artist.show(None)  # type: ignore[attr-defined]
        if isinstance(result.fit, str):
            return
        scores = np.column_stack([result.fit.scores[:, k].max(axis=1) for k in self._classes])
        leads = [own - np.delete(scores, k, axis=1).max(axis=1) for k, own in enumerate(scores.T)]
        for border, lead in zip(self.borders[1:], leads[1:], strict=True):
            border.show(lead)
        if result.fit.probabilistic and len(leads) == 2:
            self.odds.show(leads[1])
        else:
            for region, lead in zip(self.regions, leads, strict=True):
                region.show(lead)

    def readout(self, result: View) -> str:
        fit, method = result.fit, tr(result.method)
        if isinstance(fit, str):
            return f"{method}. {fit}"
        first = tr(
            "Fitted on only the features shown, {method} gets {error:.1%} of its {n:,} training "
            "rows wrong.",
            method=quoted(method),
            error=fit.training_error,
            n=fit.n_rows,
        )
        said = [first, *(f"{remark}." for remark in fit.remarks)]
        if fit.n_rows < self._n_rows:
            said.append(tr("The rows are a subsample of {n:,}.", n=self._n_rows))
        if hidden := int(np.isnan(result.points).any(axis=1).sum()):
            rows = row_count(hidden)
            said.append(tr("Not drawn: {rows} with a gap or a rare category.", rows=rows))
        return " ".join(said)


def _two_lines(text: str, width: int) -> str:
    text = drawable(text, 2 * width)
    lines = wrap(text, width)
    return "\n".join(lines if len(lines) <= 2 else [text[:width], text[width:]])


def _mark(ruler: Ruler, name: str, axis: Axis) -> None:
    title, count = drawable(name, 32 if ruler.vertical else 56), len(axis.categories)
    if not count:
        return ruler.show_range(title, *axis.limits)
    fit, room = (_two_lines, 11) if ruler.vertical else (drawable, 56 // count)
    places = [(k + 0.5) / count for k in range(count)]
    ruler.show(title, places, [fit(each, room) for each in axis.categories])
