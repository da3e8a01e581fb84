"""Turns an English notebook, or a run sheet, into that of another language."""

import re
from collections.abc import Callable
from copy import deepcopy
from functools import cache, partial
from pathlib import Path
from textwrap import shorten

from nbformat import NotebookNode

from ..markers import SourceError
from ..notebooks import ROOT, with_ids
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
            cell.source = LINK.sub(partial(_relink, path), cell.source)
        elif skeleton(cell.source) != skeleton(before):
            raise SourceError(f"{path}: the {language} translation changes code:\n{cell.source}")
    for cell in [cell for cell in notebook.cells if cell.cell_type == "code"][:1]:
        cell.source = PREAMBLE.format(language=language) + cell.source
    notebook.metadata.setdefault("seminar", {})["language"] = language
    if path.stem == "glossary":
        sort_glossary(notebook)
    _name_linked_cells(english, with_ids(notebook))
    return notebook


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


def cell_id(anchor: str) -> str:
    """For the cell that begins with this English heading. It outlasts changes of the text."""
    return re.sub(r"[^A-Za-z0-9-]", "", anchor)[:64]


def _relink(path: Path, link: re.Match[str]) -> str:
    """Point at a heading's cell, since JupyterLab cannot follow an anchor that is not ASCII."""
    file, _, anchor = link[1].partition("#")
    if not anchor or file.startswith("https:"):
        return link[0]
    return f"]({file or path.name}#cell-id={cell_id(anchor)})"


def _name_linked_cells(english: NotebookNode, notebook: NotebookNode) -> None:
    for original, cell in zip(english.cells, notebook.cells, strict=True):
        heading = catalogues.HEADING.match(original.source)
        if heading and (anchor := heading[1].replace(" ", "-")) in _linked_anchors():
            cell.id = cell_id(anchor)


@cache
def _linked_anchors() -> set[str]:
    texts = (file.read_text(encoding="utf-8") for file in ROOT.glob("sources/*/*.md"))
    return {link.partition("#")[2] for text in texts for link in LINK.findall(text)}
