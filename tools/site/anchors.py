"""A translation links to a heading's cell, and Sphinx knows only the heading's words."""

import posixpath
import re
from pathlib import Path

from nbformat import NotebookNode

_LINK = re.compile(r"\]\(([^)#\s]+)#cell-id=([\w-]+)\)")


def link_to_headings(notebooks: dict[Path, NotebookNode]) -> None:
    cells = [(path, cell) for path, notebook in notebooks.items() for cell in notebook.cells]
    first_lines = {(p.as_posix(), c.get("id")): c.source.partition("\n")[0] for p, c in cells}
    for path, cell in cells:
        for file, name in _LINK.findall(cell.source):
            target = posixpath.normpath((path.parent / file).as_posix())
            if heading := first_lines.get((target, name)):
                anchor = heading.lstrip("# ").replace(" ", "-")
                cell.source = cell.source.replace(f"{file}#cell-id={name})", f"{file}#{anchor})")
