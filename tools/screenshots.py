"""`python -m tools.screenshots NOTEBOOK FOLDER` photographs a notebook in real JupyterLab.

It runs all cells, then saves each explorer at its start and at every preset, and the whole
notebook screen by screen.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from seminar_lib.language import ENGLISH, languages

from .browser import run_all, running_chromium, running_lab

SETTLE = 1000  # milliseconds for a frame to arrive


def photograph_pages(page: Page, folder: Path) -> None:
    page.set_viewport_size({"width": 1280, "height": 1900})
    scroller = page.locator(".jp-WindowedPanel-outer")
    for number, top in enumerate(range(0, scroller.evaluate("e => e.scrollHeight") - 900, 1700)):
        scroller.evaluate("(e, top) => e.scrollTop = top", top)
        page.wait_for_timeout(SETTLE)
        scroller.screenshot(path=folder / f"page-{number + 1:02d}.png")


def photograph_explorers(page: Page, folder: Path) -> None:
    for number, explorer in enumerate(page.locator(".seminar-explorer").all(), start=1):
        explorer.evaluate("e => e.scrollIntoView({block: 'center'})")
        page.wait_for_timeout(SETTLE)
        page.screenshot(path=folder / f"explorer-{number}.png")
        *presets, reset = explorer.locator(".seminar-presets button").all()
        for index, preset in enumerate(presets, start=1):
            preset.click()
            page.wait_for_timeout(SETTLE)
            explorer.screenshot(path=folder / f"explorer-{number}-preset-{index}.png")
        reset.click()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebook", help="such as notebooks/01_three_approaches.ipynb")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--language", choices=languages(), default=ENGLISH)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with (
        TemporaryDirectory() as scratch,
        running_lab(Path(scratch), arguments.language) as lab,
        running_chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        lab.visit(page, arguments.notebook)
        run_all(page)
        page.wait_for_timeout(SETTLE)
        photograph_explorers(page, arguments.folder)
        photograph_pages(page, arguments.folder)
    print(*sorted(arguments.folder.glob("*.png")), sep="\n")


if __name__ == "__main__":
    main()
