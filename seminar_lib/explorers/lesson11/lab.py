"""Keeps every output of the notebook on the table that was chosen last."""

import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from threading import RLock
from typing import Any

from seminar_lib.comparison.dataset import AnalysisError
from seminar_lib.data import real
from seminar_lib.data.tables import LabelError, TableError, read_table
from seminar_lib.data.tables.messages import as_arguments
from seminar_lib.language import tr, tr_later, tr_n

from ..engine import Explorer
from . import reports
from .chooser import Chooser, parse_options
from .examples import Example, as_file
from .reports import paragraph, problem
from .sections import ExplorerSection, Section
from .stopwatch import stopwatch
from .study import Study, TableFile
from .upload import Upload

# A larger table waits for the Analyse button: its first label may be the wrong one.
QUICK_SIZE = 200_000  # rows × features × classes
NO_TABLE = tr_later("No table has been read: see the top of the page.")
Content = Callable[[Study], Any]


class Lab:
    """The chosen table, and the sections of the page that describe it."""

    def __init__(self) -> None:
        self.source: TableFile | None = None
        self.study: Study | None = None
        self.opened_with: Example | None = None
        self.sections: dict[str, tuple[Section, Content]] = {}
        upload = Upload(self._await_upload, self._progress, self._uploaded, self._refuse)
        self.chooser = chooser = Chooser(upload)
        self.status = Section(chooser)
        self._at_work: Section | None = None
        self._clock = partial(stopwatch, self._progress)
        # JupyterLab may run a widget's callback on another thread while a cell is running.
        self._lock, self._setting = RLock(), False
        chooser.path.observe(partial(self._changed, self._typed_path), "value")
        chooser.example.observe(partial(self._changed, self.choose_example), "value")
        for widget in chooser.label, chooser.options:
            widget.observe(partial(self._changed, lambda _: self.read()), "value")
        chooser.again.on_click(lambda _: self.read())
        chooser.analyse.on_click(lambda _: self.analyse())

    def show_contents(self) -> None:
        """Rows, types, missing cells and classes."""
        self._add("contents", Section, reports.contents)

    def show_separation(self) -> None:
        self._add("separation", Section, reports.separation)

    def show_comparison(self) -> None:
        self._add("comparison", Section, reports.comparison)

    def explore(self, kind: type[Explorer[Any]]) -> None:
        self._add(kind.__name__, ExplorerSection, lambda study: kind(study=study))

    def follow(self, function: Callable[..., object]) -> None:
        """Show what `function(X, y, folds)` returns, for this table and for every later one."""
        self._add(f"{function.__name__}()", Section, partial(reports.followed, function))

    def choose(self, source: TableFile, label: str | None = None, options: str = "") -> None:
        """A new file. The last one's label and options are not carried over to it."""
        with self._lock:
            self._reset(source, options)
            self.read(label)

    def choose_example(self, example: Example, label: str | None = None, options: str = "") -> None:
        with self._lock:
            self._reset(TableFile(*as_file(example)), options, example)
            self.read(label)

    def read(self, label: str | None = None) -> None:
        """Read the source again, as the widgets now say."""
        with self._lock:
            if self.source is None:
                return
            name = self.source.name
            self._forget(tr("Reading {file}…", file=name))
            try:
                self.study = study = self._study(self.source, label)
            except LabelError as error:
                self._forget(tr("The table needs a label: see the top of the page."))
                question = tr("Which column of {file} is the label?", file=name)
                self.status.show(paragraph(str(error), question), _how_to_apply(error))
            except Exception as error:  # Jupyter would hide a callback's traceback.
                words = tr("{file} was not read. {cause}", file=name, cause=error)
                self._refuse(words, _how_to_apply(error))
            else:
                if study.data.X.size * len(study.data.classes) <= QUICK_SIZE:
                    self.analyse()
                else:
                    self._offer_analysis(study)

    def analyse(self) -> None:
        with self._lock:
            self.chooser.analyse.disabled = True
            for key in self.sections:
                self._fill(key)
            self._say_ready()

    def _offer_analysis(self, study: Study) -> None:
        waiting = paragraph(tr("Not analysed yet."), f"{study.title}.")
        advice = tr("This is a large table. Check the label, and then press Analyse.")
        self.status.show(waiting, advice)
        self.chooser.analyse.disabled = False
        for key, (section, _) in self.sections.items():
            if key == "contents":
                self._fill(key)
            else:
                section.show(waiting, tr("Run this cell, or press Analyse at the top."))

    def _study(self, source: TableFile, label: str | None) -> Study:
        options = parse_options(self.chooser.options.value)
        if "label" in options:  # It belongs in the menu, which it would otherwise overrule.
            label = options.pop("label")
            self._set(self.chooser.options, value=as_arguments(options))
        menu, chosen = self.chooser.label, self.chooser.label.value
        wanted = chosen if label is None else label
        try:
            with warnings.catch_warnings(action="ignore"), self._clock(tr("Reading the file")):
                table = read_table(source.open(), wanted, **options)  # its warnings are notes too
        except TableError as error:
            # The menu is filled even so, since another label may be the cure.
            names = error.columns or menu.options
            self._set(menu, options=names, value=wanted if wanted in names else None)
            if label is None and chosen not in (None, *names):  # new options renamed the columns
                return self._study(source, None)
            raise
        self._set(menu, options=table.columns, value=table.label)
        return Study(source.name, table)

    def _add(self, key: str, kind: type[Section], content: Content) -> None:
        with self._lock:
            section = self.sections[key][0] if key in self.sections else kind()
            self.sections[key] = section, content
            section.display()
            self._fill(key)
            self._say_ready()

    def _fill(self, key: str) -> None:
        (section, content), study = self.sections[key], self.study
        if study is None:
            section.show(paragraph(tr(NO_TABLE)))
            return
        heading = paragraph("", study.title)
        section.show(heading + paragraph(tr("Working…")))
        self._at_work, shown = section, problem(tr("Interrupted. Run the cell again."))
        clock = self._clock(tr("Working"))
        try:
            with warnings.catch_warnings(action="ignore"), clock as study.progress:
                shown = content(study)
        except AnalysisError as error:
            shown = problem(str(error))
        except Exception as error:  # The other sections must still leave the old table.
            cause = f"{type(error).__name__}: {error}"
            shown = problem(tr("This part failed. {cause}", cause=cause))
        finally:
            self._at_work = None
            section.show(heading + shown if isinstance(shown, str) else shown)

    def _progress(self, share: float, words: str) -> None:
        for section in filter(None, [self.status, self._at_work]):
            section.show_progress(share, words)

    def _say_ready(self) -> None:
        if self.study:
            words = tr_n(
                "The page follows this table of {n:,} row.",
                "The page follows this table of {n:,} rows.",
                len(self.study.data.labels),
            )
            self.status.show(paragraph("", self.study.title), words)

    def _forget(self, words: str) -> None:
        """Before anything slow or fallible, so that no result outlives its table."""
        self.study, self.chooser.analyse.disabled = None, True
        self.status.show(paragraph(words))
        for section, _ in self.sections.values():
            section.show(paragraph(words))

    def _refuse(self, words: str, advice: str = "") -> None:
        with self._lock:
            self._forget(tr(NO_TABLE))
            self.status.show(problem(words), advice)

    def _reset(self, source: TableFile | None, options: str = "", example: Any = None) -> None:
        self.source = source
        self.chooser.upload.cancel()  # The later choice wins.
        on_disk = source is not None and isinstance(source.content, Path)
        self._set(self.chooser.path, value=str(source.content) if source and on_disk else "")
        self._set(self.chooser.example, value=example)
        self._set(self.chooser.label, options=[], value=None)
        self._set(self.chooser.options, value=options)

    def _await_upload(self, name: str) -> None:
        with self._lock:
            self._reset(None)
            self._forget(tr("Uploading {file}…", file=name))

    def _uploaded(self, name: str, content: bytes) -> None:
        self.choose(TableFile(name, content))

    def _typed_path(self, text: str) -> None:
        if path := text.strip().strip("\"'"):  # File managers copy a path with its quotes.
            self.choose(_on_disk(path))

    def _set(self, widget: Any, **traits: Any) -> None:
        """Move a widget without that counting as the user's choice."""
        self._setting = True
        try:
            for name, value in traits.items():
                setattr(widget, name, value)
        finally:
            self._setting = False

    def _changed(self, action: Callable[[Any], None], change: Any) -> None:
        with self._lock:
            if not self._setting and change.new is not None:
                action(change.new)


def _how_to_apply(error: Exception) -> str:
    """The reader's remedies are keywords. Here they have widgets."""
    keywords = set(error.keywords if isinstance(error, TableError) else ())
    advice = [tr("Pick the label from the Label menu.")] if "label" in keywords else []
    if others := sorted(keywords - {"label"}):
        advice.append(
            tr("Type an argument such as {name}=… into Options, and press Enter.", name=others[0])
        )
    return " ".join(advice)


def _on_disk(path: str | Path) -> TableFile:
    return TableFile(Path(path).name, Path(path))


@cache
def _the_lab() -> Lab:
    """One for the kernel: a second would leave the first one's outputs on the old table."""
    return Lab()


def open_lab(
    path: str | Path | None = None,
    label: str | None = None,
    *,
    example: Example = real.breast_cancer,
    **options: Any,
) -> Lab:
    """Show the widgets that choose a table. `label` and `options` are as in `read_table`.

    With no `path` the table stays as it is, so that running the notebook again loses no upload.
    It is the `example` at first, and whenever that argument changes.
    """
    lab, text = _the_lab(), as_arguments(options)
    lab.status.display()
    if path is not None:
        lab.choose(_on_disk(path), label, text)
    elif not (lab.source or lab.chooser.upload.awaited) or example is not lab.opened_with:
        lab.choose_example(example, label, text)
    elif lab.source and (label is not None or options):
        lab.choose(lab.source, label, text or lab.chooser.options.value)
    lab.opened_with = example
    return lab
