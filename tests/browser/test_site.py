"""The static site, solutions and all, opened from the disk in Chromium."""

import re
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect

from tests.site.prerequisites import skip_unless_buildable
from tools.site.build import ROOT, build

pytestmark = pytest.mark.slow

PAGES = sorted(
    f"{part}/{path.stem}.html"
    for part in ("notebooks", "exercises", "solutions")
    for path in ROOT.glob(f"{part}/*.ipynb")
)
# A translated sheet is left out: its solutions have all of its text.
PAGES += sorted(
    path.relative_to(ROOT / "editions").with_suffix(".html").as_posix()
    for part in ("notebooks", "solutions")
    for path in ROOT.glob(f"editions/*/{part}/*.ipynb")
)
PHONE, PAPER = 360, 665  # CSS pixels; the second is A4 inside the margins.
# Common screens, and both sides of each width at which the theme changes its layout.
WIDTHS = 320, 736, 737, 768, 1008, 1009, 1024, 1072, 1073, 1280, 1312, 1313, 1366, 1440, 1553, 1920
BEYOND_THE_EDGE = """() => [...document.querySelectorAll(
        "article :is(pre, table, img, .text_html, mjx-container > svg)")]
    .filter(each => each.getBoundingClientRect().right > innerWidth + 1
        || each.tagName != "svg" && each.scrollWidth > each.clientWidth + 1)
    .map(each => each.parentElement.textContent.slice(0, 80))"""

READ_TO_THE_END = """async () => {
    for (const figure of document.querySelectorAll(".explorer")) {
        figure.scrollIntoView({behavior: "instant"});
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    skip_unless_buildable()
    folder = tmp_path_factory.mktemp("site")
    build(folder, solutions=True, frames=0)
    return folder


@pytest.fixture
def page(browser, site):
    """A window that fails its test on an error, or on a request for anything outside the site."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    urls, errors = [], []
    page.on("request", lambda request: urls.append(request.url))
    page.on("requestfailed", lambda request: errors.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert urls and [url for url in urls if not url.startswith(site.as_uri())] == []
    assert errors == []


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_typeset_and_light_and_fits_a_phone_and_paper(site, page, name):
    """One test, because to typeset a page is what takes the time."""
    urls = set()
    page.on("request", lambda request: request.resource_type == "image" and urls.add(request.url))
    page.set_viewport_size({"width": PHONE, "height": 720})
    page.goto((site / name).as_uri())
    page.evaluate("async () => { await window.MathJax?.startup.promise }")
    formulas = page.locator("article .math").count()
    assert formulas or "notebooks/0" not in name
    assert page.locator("article .math > mjx-container > svg").count() == formulas
    assert page.locator("merror").all_text_contents() == []
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE

    page.evaluate(READ_TO_THE_END)
    sizes = [Path(url2pathname(urlsplit(url).path)).stat().st_size for url in urls]
    assert 2 * page.locator(".explorer").count() <= len(sizes) and sum(sizes) < 1e6

    page.emulate_media(media="print")
    page.set_viewport_size({"width": PAPER, "height": 720})
    assert page.locator(".sidebar-drawer").is_hidden()
    assert page.evaluate(BEYOND_THE_EDGE) == []


@pytest.mark.parametrize("folder", ["", "ru"])
@pytest.mark.parametrize("name", ["index.html", "search.html", "notebooks/00_start_here.html"])
def test_no_screen_scrolls_sideways(site, page, folder, name):
    page.goto((site / folder / name).as_uri())
    page.evaluate("async () => { await window.MathJax?.startup.promise }")
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 768})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("folder", ["", "ru"])
def test_search_finds_the_last_exercise_of_every_sheet_by_its_number(site, page, folder):
    sheets = {path: path.read_text("utf-8") for path in ROOT.glob("exercises/*.ipynb")}
    for path, text in sheets.items():
        number = re.findall(r'check\(\\"([\w.]+)', text)[-1]
        page.goto(f"{(site / folder / 'search.html').as_uri()}?q={number}")
        first = page.locator("#search-results a").first
        expect(first).to_contain_text(f"> {number} ")
        assert first.get_attribute("href").startswith(f"exercises/{path.stem}.html#")


def test_search_finds_a_lesson_by_a_word_in_its_text(site, page):
    page.goto((site / "index.html").as_uri())
    page.get_by_placeholder("Search").fill("Poisson")
    page.keyboard.press("Enter")
    results = page.locator("#search-results")
    expect(results).to_contain_text("Search finished")
    expect(results).not_to_contain_text("Start here")
    results.get_by_role("link", name="2. Where does the sigmoid come from?", exact=True).click()
    expect(page.locator("article .highlighted").first).to_have_text("Poisson")
    page.wait_for_load_state()
