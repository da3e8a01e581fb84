"""What Sphinx must be taught about the notebooks' anchors and formulas."""

import re

from docutils import nodes
from sphinx.application import Sphinx


def jupyter_anchor(heading: str) -> str:
    return heading.replace(" ", "-")


def keep_formulas_as_written(_app: Sphinx, tree: nodes.document) -> None:
    r"""Sphinx would put a formula of several lines in `split`, where \tag is an error."""
    for formula in tree.findall(nodes.math_block):
        formula[:] = [nodes.Text(rf"\[{formula.astext()}\]")]
        formula["nowrap"] = formula["no-wrap"] = True  # Sphinx 8.2 renamed it.


def tie_punctuation(_app: Sphinx, tree: nodes.document) -> None:
    """A browser takes a formula for a picture, and would start a line with the comma after it."""
    for formula in list(tree.findall(nodes.math)):
        parent = formula.parent
        place = parent.index(formula)
        after = parent[place + 1] if place + 1 < len(parent) else None
        if isinstance(after, nodes.Text) and (tail := re.match(r"\S+", after)):
            tied = nodes.inline("", "", formula.deepcopy(), nodes.Text(tail[0]))
            tied["classes"].append("unbroken")
            parent[place : place + 2] = [tied, nodes.Text(after[tail.end() :])]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", keep_formulas_as_written)
    app.connect("doctree-read", tie_punctuation)
