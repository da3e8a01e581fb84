"""Gathers what a student wrote for a person to read: proofs, the review, and other remarks."""

import ast
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from hashlib import sha256

from seminar_lib.checks.catalogue import is_registered
from seminar_lib.checks.engine import Exercise
from seminar_lib.language import languages

from ..workfolder import edition
from .submissions import CHECK, HEADING, Cell, read_cells

# In any language: **Your proof for 6.1.** *Double-click this cell, and write here.*
INVITATION = re.compile(r"(\*\*[^*]+\d\.\*\*) (\*[^*]+\*)")


def writing_in(cells: list[Cell], exercises: list[Exercise]) -> dict[str, list[Cell]]:
    """The student's own text, by the id of the exercise that it stands under."""
    known = {each.id: each for each in exercises}
    found, current = defaultdict(list), exercises[0]
    for cell in cells:
        for mention in (CHECK if cell.is_code else HEADING).finditer(cell.source):
            current = known.get(mention[1], current)
        # A lecturer's own text cannot be told from the student's, so take it only on request.
        if is_registered(current.id) and not current.written:
            continue
        if cell.is_code and not (current.written and _is_prose(cell.source, current.name)):
            continue
        text = "" if _is_as_built(cell) else _without_course_text(cell.source)
        if text or cell.pictures:
            found[current.id].append(replace(cell, source=text))
    return dict(found)


def _is_as_built(cell: Cell) -> bool:
    """In every release, a cell's id is a digest of its text."""
    return cell.id == sha256(f"1{cell.source}".encode(errors="replace")).hexdigest()[:12]


def _without_course_text(text: str) -> str:
    """For a cell that was written into, or whose id an editor has replaced."""
    own = [part for part in text.split("\n\n") if part.strip() not in _course_paragraphs()]
    text = "\n\n".join(own)
    for invitation in filter(None, map(INVITATION.fullmatch, _course_paragraphs())):
        text = text.replace(invitation[1], "").replace(invitation[2], "")
    return text.strip()


@cache
def _course_paragraphs() -> set[str]:
    sheets = (path for each in languages() for path in edition(each).glob("exercises/*.ipynb"))
    cells = (cell for path in sheets for cell in read_cells(path))
    return {part.strip() for cell in cells for part in cell.source.split("\n\n")}


def _is_prose(code: str, answer: str) -> bool:
    """A new cell is a code cell, and students write in it as it is, or in comments or quotes."""
    try:
        body = ast.parse(code).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return not code.lstrip().startswith(("def ", "class ", f"{answer} =", "%", "!", "check("))
    return all(isinstance(s, ast.Expr) and isinstance(s.value, ast.Constant) for s in body)
