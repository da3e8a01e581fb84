"""What a lecture hall sees of the course's own notebooks: `seminar present`, in Chromium."""

import re
from urllib.parse import unquote

import nbformat
import pytest
from playwright.sync_api import expect

from seminar_lib.language import languages
from tools.notebooks import ROOT
from tools.projector import faults, presenting, resize, steps, wait_until_loaded

pytestmark = pytest.mark.slow

CLASSES = sorted(path.stem for path in ROOT.glob("notebooks/class/*.ipynb"))
SIZES = [(1024, 768), (1280, 720), (1366, 768), (1920, 1200), (3440, 1440), (700, 900)]
ERRORS = """mjx-merror, [data-mime-type="application/vnd.jupyter.stderr"],
    .jupyter-widgets-error-widget, .seminar-error, .seminar-notice:not(:empty)"""
EXPLORER = ".seminar-explorer"


@pytest.mark.parametrize("language", languages())
@pytest.mark.parametrize("name", CLASSES)
def test_every_screen_of_a_class_fits_and_keeps_its_answer_until_asked(
    window, tmp_path, name, language
):
    cells = nbformat.read(ROOT / f"notebooks/class/{name}.ipynb", as_version=4).cells
    planned = [preset for cell in cells for preset in cell.metadata.get("press", [])]
    resize(window, (1920, 1080))
    with presenting(window, name, tmp_path, language):
        window.evaluate("""() => {
            window.pressed = [];
            onclick = ({ target }) => void (target.matches("button") && pressed.push(target));
        }""")
        seen, readout = [], None
        for screen in steps(window):
            number = window.locator(".seminar-counter").inner_text()
            arrived = number not in seen
            seen.append(number)
            if screen.locator(EXPLORER).count():
                expect(screen.locator("img:visible")).to_have_class(re.compile("seminar-picture"))
                expect(screen.locator(".seminar-picture")).to_have_js_property("naturalWidth", 1760)
                if not arrived:
                    expect(screen.get_by_role("status")).not_to_have_text(readout)
                readout = screen.get_by_role("status").inner_text()
                assert "Error: " not in readout
            elif screen.locator("details").count():
                answer = screen.locator("details > :not(summary)").first
                assert answer.is_visible() != arrived
            assert faults(screen, smallest_type=30) == [], number
            assert screen.evaluate("e => e.scrollHeight <= e.clientHeight"), number
            assert not screen.locator(".jp-InputArea-editor:visible, [style*=zoom]").count()
            assert not re.search(r"[$\\]|\*\*|Error\b", screen.inner_text()), number
            assert not window.locator(ERRORS).count(), number
        assert len(set(seen)) == window.locator(".seminar-screen").count()
        pressed = window.evaluate("pressed.map(button => button.className)")
        for preset, classes in zip(planned, pressed, strict=True):
            assert f"seminar-preset-{preset}" in map(unquote, classes.split())

        for size in SIZES:  # Screens that are not on view are laid out too.
            resize(window, size)
            assert faults(window.locator(".seminar-screen"), smallest_type=30) == [], size


def test_lesson_11_projects_its_reports_and_explorers(window, tmp_path):
    with presenting(window, "11", tmp_path):
        screens = window.locator(".seminar-screen")
        assert screens.locator(f".seminar-exhibit {EXPLORER} .seminar-picture").count() == 3
        assert screens.locator(".seminar-cell:not(.seminar-exhibit) .seminar-live table").count()
        for size in (1280, 720), (1024, 768), (1920, 1080):
            resize(window, size)
            assert faults(screens) == [], size
        assert not window.locator(ERRORS).count()

        chooser = screens.filter(has=window.locator(".seminar-chooser"))
        next(screen for screen in steps(window) if chooser.is_visible())
        chooser.get_by_label("or an example").select_option(label="Wines")
        expect(chooser.locator(".seminar-live")).to_contain_text("178 rows")
        wait_until_loaded(window)
        assert faults(screens) == []
