"""The class notebooks agree with the lessons, and the run sheets with the class notebooks."""

import re

import nbformat
import pytest

from tools.notebooks import ROOT

CLASSES = pytest.mark.parametrize("name", ["seminar", "paper"])


def screens(name):
    """For each screen, the presets that the clicker presses on it."""
    cells = nbformat.read(ROOT / f"notebooks/class/{name}.ipynb", as_version=4).cells
    shown = [cell for cell in cells if cell.cell_type == "markdown" or cell.outputs]
    return [cell.metadata.get("press", []) for cell in shown]


@CLASSES
def test_a_run_sheet_covers_every_minute_screen_and_preset(name):
    sheet = (ROOT / f"docs/run-sheet-{name}.md").read_text(encoding="utf-8")
    planned, minute, screen = screens(name), 0, 0
    for *numbers, rest in re.findall(r"(?m)^\| (\d+)–(\d+) \| (\d+)–(\d+) \|(.*)", sheet):
        start, end, first, last = map(int, numbers)
        assert (start, first) == (minute, screen + 1)
        presets = [preset for each in planned[screen:last] for preset in each]
        assert re.findall(r"\*\*(.+?)\*\*", rest) == presets
        minute, screen = end, last
    assert (minute, screen) == (90, len(planned))


def test_the_figures_on_the_papers_screens_are_the_lessons():
    text = (ROOT / "sources/class/paper.md").read_text(encoding="utf-8")
    lessons = [*ROOT.glob("notebooks/0[89]_*.ipynb"), *ROOT.glob("notebooks/10_*.ipynb")]
    cells = [cell for path in lessons for cell in nbformat.read(path, as_version=4).cells]
    printed = " ".join(out.get("text", "") for cell in cells for out in cell.get("outputs", []))
    (support,) = re.findall(r"an SVM keeps, which is (\d+)", text)
    assert re.search(rf"SVC +{support} vectors", printed)
    assert set(re.findall(r"[\d.]+%", text)) <= set(re.findall(r"[\d.]+%", printed))
