"""`python -m tools.projector NAME FOLDER` photographs every step of `seminar present NAME`."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page, expect

from .browser import PATIENCE, running_chromium, running_seminar
from .screenshots import SETTLE


@contextmanager
def presenting(page: Page, name: str, scratch: Path) -> Iterator[None]:
    """Show a notebook in `page`, and wait until its formulas and explorers are there."""
    with running_seminar(["present", name], scratch) as (address, token):
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{address}/?token={token}")
        expect(page.locator(".seminar-counter")).to_be_visible()
        expect(page.locator("mjx-container").first).to_be_attached()
        expect(page.locator(".seminar-live:not(:has(.jupyter-widgets))")).to_have_count(0)
        yield


def steps(page: Page) -> Iterator[Locator]:
    """The screen on view at the start, and after each press of the clicker, up to the end."""
    screen, seen = page.locator(".seminar-current"), None
    state = """screen => [location.hash, screen.scrollTop,
        screen.querySelectorAll("details[open], [data-pressed]").length]"""
    while seen != (seen := screen.evaluate(state)):
        yield screen
        page.keyboard.press("PageDown")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="as for `seminar present`")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as scratch, running_chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        with presenting(page, arguments.name, Path(scratch)):
            for number, screen in enumerate(steps(page), start=1):
                if screen.locator(".seminar-live").count():
                    page.wait_for_timeout(SETTLE)
                page.screenshot(path=arguments.folder / f"step-{number:03d}.png")
    print(f"{number} pictures in {arguments.folder}")


if __name__ == "__main__":
    main()
