"""What a student sees: `seminar lab`, in Chromium, on a 1280x720 screen."""

import shutil

import pytest
from playwright.sync_api import expect

from seminar_lib.explorers.lesson00 import FirstLine
from tools.browser import menu, run_all
from tools.notebooks import ROOT

START = "notebooks/00_start_here.ipynb"
LESSONS = sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
STILL = ".jp-RenderedImage img"


def live_explorer(page):
    run_all(page)
    explorer = page.locator(".seminar-explorer")
    explorer.locator("img").scroll_into_view_if_needed()
    expect(explorer.locator("img")).not_to_have_js_property("naturalWidth", 0)
    return explorer


def shown(image):
    """The pixels of the frame on view."""
    return image.evaluate("""async image => {
        await image.decode();
        const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
        const context = canvas.getContext("2d");
        context.drawImage(image, 0, 0);
        const {data} = context.getImageData(0, 0, canvas.width, canvas.height);
        return new Uint8Array(await crypto.subtle.digest("SHA-1", data)).join();
    }""")


def test_lab_wants_its_token_and_opens_on_the_start_page_with_a_still(lab, page):
    assert page.request.get(f"{lab.address}/api/contents").status == 403
    lab.visit(page)
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()
    expect(page.locator(STILL)).to_be_visible()
    expect(page.get_by_text("This is a still picture")).to_be_visible()


def test_a_slider_and_a_drag_change_the_picture(lab, page):
    lab.visit(page, START)
    explorer = live_explorer(page)
    image, angle = explorer.locator("img"), explorer.locator(".widget-readout").first
    expect(page.locator(STILL)).to_be_hidden()
    expect(image).to_have_attribute("alt", FirstLine.alt)
    start, source = shown(image), image.get_attribute("src")

    explorer.locator(".noUi-handle").first.press("ArrowRight")
    expect(angle).to_have_text("112°")
    expect(image).not_to_have_attribute("src", source)
    moved = shown(image)
    assert moved != start

    def ring_at(degrees):
        x, y = FirstLine(angle=degrees).handles[0].place()
        box = image.bounding_box()
        return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]

    page.mouse.move(*ring_at(112))
    page.mouse.down()
    page.mouse.move(*ring_at(30), steps=40)
    page.mouse.up()
    expect(angle).to_have_text("30°")  # Of forty events, the last is never the one dropped.
    there = FirstLine(angle=30)
    expect(explorer.get_by_role("status")).to_have_text(there.readout(there.result))
    assert shown(image) not in (start, moved)

    explorer.get_by_role("button", name="Reset").click()
    expect(angle).to_have_text("110°")


def test_a_saved_notebook_reopens_with_a_picture_and_no_error(lab, page):
    saved = lab.folder / "saved.ipynb"
    shutil.copy(lab.folder / START, saved)
    lab.visit(page, saved.name)
    live_explorer(page)
    with page.expect_response(
        lambda response: response.request.method == "PUT" and saved.name in response.url
    ):
        menu(page, "File", "Save Notebook")
    assert "widget-view" in saved.read_text(encoding="utf-8")
    page.goto("about:blank")
    lab.stop_kernels()

    lab.visit(page, saved.name)
    dead = page.get_by_text("model not found")
    expect(dead).to_be_attached()
    expect(dead).to_be_hidden()
    expect(page.locator(STILL)).to_be_visible()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_its_explorers_fit_the_screen(lab, page, name):
    lab.visit(page, f"notebooks/{name}")
    count = (ROOT / "notebooks" / name).read_text(encoding="utf-8").count('\\"seminar-caption')
    run_all(page)
    expect(page.locator(".seminar-picture")).to_have_count(count)
    expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)
    expect(page.locator("mjx-container").first).to_be_attached()
    expect(page.locator("mjx-merror")).to_have_count(0)
    too_wide = """formulas => formulas
        .filter(f => f.getBoundingClientRect().width > f.closest(".jp-MarkdownOutput").clientWidth)
        .map(f => f.parentElement.textContent)"""
    assert page.locator(".jp-MarkdownOutput mjx-math").evaluate_all(too_wide) == []
    room = page.locator(".jp-WindowedPanel-outer").bounding_box()["height"]
    for explorer in page.locator(".seminar-explorer").all():
        assert explorer.bounding_box()["height"] <= room
    clipped = "all => all.filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"
    texts = page.locator(".seminar-explorer :is(.widget-readout, .widget-label, button)")
    assert texts.evaluate_all(clipped) == []
