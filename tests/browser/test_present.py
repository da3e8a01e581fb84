"""What a lecture hall sees: `seminar present`, in Chromium, on a 1280x720 screen."""

import re
import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tools.notebooks import ROOT
from tools.projector import presenting, steps

CLASSES = sorted(path.stem for path in ROOT.glob("notebooks/class/*.ipynb"))
# Each gives a list of what is wrong with a screen.
OUTSIDE = """screen => [...screen.querySelectorAll(
        "h1, h2, p, li, table, mjx-math, img, button, .seminar-explorer")]
    .filter(e => e.checkVisibility({contentVisibilityAuto: true}))
    .filter(e => {
        const box = e.getBoundingClientRect();
        return box.left < 0 || box.right > 1280 || box.top < 0 || box.bottom > 720;
    }).map(e => e.outerHTML.slice(0, 200))"""
SMALL = """screen => [...screen.querySelectorAll(
        ".jp-MarkdownOutput :is(p, li, td), .seminar-readout span")]
    .filter(e => e.checkVisibility())
    .filter(e => {
        const scale = Number(e.closest(".seminar-explorer")?.style.scale || 1);
        return scale * parseFloat(getComputedStyle(e).fontSize) < (scale > 1 ? 19 : 30);
    }).map(e => e.textContent)"""
ERRORS = (
    'mjx-merror, [data-mime-type="application/vnd.jupyter.stderr"], .jupyter-widgets-error-widget'
)


def number(page):
    return int(page.locator(".seminar-counter").inner_text().split()[0])


@pytest.mark.parametrize("name", CLASSES)
def test_every_screen_of_a_class_fits_and_keeps_its_answer_until_asked(window, tmp_path, name):
    cells = nbformat.read(ROOT / f"notebooks/class/{name}.ipynb", as_version=4).cells
    planned = [preset for cell in cells for preset in cell.metadata.get("press", [])]
    with presenting(window, name, tmp_path):
        seen, readout = [], None
        for screen in steps(window):
            arrived = number(window) not in seen
            seen.append(number(window))
            if screen.locator(".seminar-live").count():
                expect(screen.locator("img:visible")).to_have_class("seminar-picture")
                expect(screen.locator(".seminar-picture")).to_have_js_property("naturalWidth", 1320)
                if not arrived:
                    expect(screen.get_by_role("status")).not_to_have_text(readout)
                readout = screen.get_by_role("status").inner_text()
                assert "out of date" not in readout
            elif screen.locator("details").count():
                answer = screen.locator("details > :not(summary)").first
                assert answer.is_visible() != arrived
            assert screen.evaluate(OUTSIDE) == screen.evaluate(SMALL) == [], seen[-1]
            assert screen.evaluate("e => e.scrollHeight <= e.clientHeight"), seen[-1]
            assert not screen.locator(".jp-InputArea-editor:visible").count()
            assert not re.search(r"[$\\]|\*\*|Error\b", screen.inner_text()), seen[-1]
        assert sorted(set(seen)) == list(range(1, window.locator(".seminar-screen").count() + 1))
        pressed = window.locator("button[data-pressed]").all_text_contents()
        assert sorted(pressed) == sorted(planned)
        expect(window.locator(ERRORS)).to_have_count(0)


def test_a_focused_slider_keeps_the_arrows_and_the_clicker_keeps_its_keys(window, tmp_path):
    own = tmp_path / "мои занятия" / "first day.ipynb"
    own.parent.mkdir()
    shutil.copy(ROOT / "notebooks/00_start_here.ipynb", own)
    with presenting(window, str(own), tmp_path):
        assert window.request.get(window.url.split("?")[0], max_redirects=0).ok  # by its cookie
        stranger = window.context.browser.new_context().request
        assert stranger.get(window.url.split("?")[0], max_redirects=0).status == 302

        window.keyboard.press("ArrowRight")
        expect(window.locator(".seminar-current .jp-InputArea-editor")).to_be_visible()
        window.keyboard.press("Shift+ArrowRight")
        assert number(window) == 3
        slider, angle = (
            window.locator(".noUi-handle").first,
            window.locator(".widget-readout").first,
        )
        slider.press("ArrowRight")
        expect(angle).to_have_text("112°")
        assert number(window) == 3

        slider.press("PageDown")
        assert number(window) == 4
        window.keyboard.press("ArrowLeft")  # The slider has lost the focus with its screen.
        assert number(window) == 3
        slider.press("Escape")
        window.keyboard.press("Home")
        assert number(window) == 1
        assert angle.text_content() == "112°"
