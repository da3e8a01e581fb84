"""Puts a translated glossary into the order of its own alphabet."""

from bisect import bisect

from nbformat import NotebookNode

ENTRY = "| **"


def sort_key(words: str) -> str:
    return words.removeprefix(ENTRY).partition("**")[0].lstrip("$").casefold().replace("ё", "е")


def sort_glossary(notebook: NotebookNode) -> None:
    """The first letter of each section's heading, as in "## D to H", says where it begins."""
    sections = [cell for cell in notebook.cells if f"\n{ENTRY}" in cell.source]
    lines = [line for cell in sections for line in cell.source.split("\n")]
    starts = [sort_key(cell.source.lstrip("# ")[0]) for cell in sections[1:]]
    for cell in sections:
        cell.source = cell.source.partition(f"\n{ENTRY}")[0]
    for entry in sorted((line for line in lines if line.startswith(ENTRY)), key=sort_key):
        sections[bisect(starts, sort_key(entry))].source += f"\n{entry}"
