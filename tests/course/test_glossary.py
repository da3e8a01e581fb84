"""The glossary is in order, and each link opens a section that really teaches the term."""

import re

import pytest

from tools.notebooks import ROOT

GLOSSARY = (ROOT / "sources/glossary/lesson.md").read_text(encoding="utf-8")
ROW = r"(?m)^\| \*\*(.+?)\*\* \| .+ \| \[.+\]\((?:\.\./exercises/)?(\w+)\.ipynb#(.+)\) \|$"
ENTRIES = re.findall(ROW, GLOSSARY)


def section(name, anchor):
    file = "problems.md" if name.startswith("project") else "lesson.md"
    text = (ROOT / "sources" / name / file).read_text(encoding="utf-8")
    parts = re.split(r"(?m)^## (.+)$", text)
    return dict(zip([h.replace(" ", "-") for h in parts[1::2]], parts[2::2], strict=True))[anchor]


def test_every_row_is_an_entry_and_they_are_in_alphabetical_order():
    terms = [term.lower().lstrip("$") for term, _, _ in ENTRIES]
    assert len(terms) == GLOSSARY.count("\n| **") > 150
    assert terms == sorted(set(terms))


@pytest.mark.parametrize(("term", "name", "anchor"), ENTRIES, ids=[e[0] for e in ENTRIES])
def test_the_linked_section_names_the_term(term, name, anchor):
    first_name = re.split(r", | \(| \$", term)[0]
    assert first_name.lower() in section(name, anchor).lower()
