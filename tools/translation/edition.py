"""Turns an English notebook, or a run sheet, into that of another language."""

import posixpath
import re
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from textwrap import shorten

from nbformat import NotebookNode

from ..markers import SourceError
from ..notebooks import with_ids
from . import catalogues
from .glossary import sort_glossary
from .parity import LINK, skeleton
from .passages import translated

PREAMBLE = 'from seminar_lib import set_language\n\nset_language("{language}")\n\n'


def catalogue_of(path: Path) -> str:
    """An exercise sheet and its solutions share one."""
    return re.sub("^solutions/", "exercises/", path.with_suffix("").as_posix())


def translate_notebook(path: Path, english: NotebookNode, language: str) -> NotebookNode:
    notebook, translate = deepcopy(english), _translator(path, language)
    for cell in notebook.cells:
        before, cell.source = cell.source, translated(cell.source, cell.cell_type, translate)
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(partial(_relink, path, language), cell.source)
        elif skeleton(cell.source) != skeleton(before):
            raise SourceError(f"{path}: the {language} translation changes code:\n{cell.source}")
    for cell in [cell for cell in notebook.cells if cell.cell_type == "code"][:1]:
        cell.source = PREAMBLE.format(language=language) + cell.source
    notebook.metadata.setdefault("seminar", {})["language"] = language
    if path.stem == "glossary":
        sort_glossary(notebook)
    return with_ids(notebook)


def translate_page(path: Path, english: str, language: str) -> str:
    page = translated(english, "markdown", _translator(path, language))
    return re.sub(r"`(seminar present \w+)`", rf"`\1 --language {language}`", page)


def _translator(path: Path, language: str) -> Callable[[str], str]:
    name = catalogue_of(path)
    known = catalogues.finished(language, name)

    def translate(passage: str) -> str:
        if passage not in known:
            raise SourceError(
                f"{path.as_posix()}: the translation of “{shorten(passage, 200)}” is stale or "
                f"missing. Run `python -m tools.translation {language}`, and mend it in "
                f"translations/{language}/{name}.po."
            )
        return known[passage]

    return translate


def _relink(path: Path, language: str, link: re.Match[str]) -> str:
    """A translator leaves links as they are, but an anchor is made of its heading's words."""
    file, _, anchor = link[1].partition("#")
    if not anchor or file.startswith("https:"):
        return link[0]
    target = Path(posixpath.normpath((path.parent / file).as_posix())) if file else path
    headings = catalogues.headings(language, catalogue_of(target))
    anchors = {english.replace(" ", "-"): other for english, other in headings.items()}
    return f"]({file}#{anchors.get(anchor, anchor).replace(' ', '-')})"
