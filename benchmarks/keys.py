"""`python -m benchmarks.keys`: from a key press to new pixels, in real JupyterLab and Chromium.

Each explorer stands in one notebook with its twin under `interact`. The arrow key moves the same
slider in each, in turn. The clock stops at the first animation frame after the new image decodes.
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Locator, Page, expect

from tools.browser import Lab, run_all, running_chromium, running_lab
from tools.notebooks import ROOT, parse

EXPLORERS = {"BeTheOptimiser": "lesson03", "OnePoint": "lesson06", "Paths": "lesson07"}
PRESSES = 30
NOTEBOOK = """```python
import sys
sys.path.append({root!r})
%matplotlib inline
from benchmarks.frames import with_interact
from seminar_lib.explorers.{lesson} import {name}
```
```python
{name}()
```
```python
with_interact({name}())
```
"""
START_CLOCK = """cell => {
    window.latency = new Promise(resolve => {
        const first = {capture: true, once: true};
        let pressed;
        addEventListener("keydown", () => (pressed = performance.now()), first);
        cell.addEventListener("load", async ({target}) => {
            await target.decode();
            requestAnimationFrame(() => resolve(performance.now() - pressed));
        }, first);
    });
}"""


def press(page: Page, cell: Locator, key: str) -> float:
    cell.locator("img").last.scroll_into_view_if_needed()
    cell.locator(".noUi-handle").first.focus()
    page.wait_for_timeout(300)  # The other side's last messages must not be in the way.
    cell.evaluate(START_CLOCK)
    page.keyboard.press(key)
    return page.evaluate("window.latency")


def measure(page: Page, lab: Lab, name: str) -> tuple[float, float]:
    """Median milliseconds for the explorer, and for its twin."""
    text = NOTEBOOK.format(root=str(ROOT), lesson=EXPLORERS[name], name=name)
    nbformat.write(parse(text), lab.folder / f"{name}.ipynb")
    lab.visit(page, f"{name}.ipynb")
    run_all(page)
    cells = page.locator(".jp-CodeCell:has(.noUi-handle)")
    expect(cells).to_have_count(2)
    keys = (["ArrowLeft"] * 5 + ["ArrowRight"] * 5) * (PRESSES // 10)
    times = [[press(page, cell, key) for cell in cells.all()] for key in keys]
    ours, peer = map(median, zip(*times, strict=True))
    return ours, peer


def main() -> None:
    print("| explorer | ours, ms | `interact`, ms | ratio of medians |\n|---|---|---|---|")
    with (
        TemporaryDirectory() as scratch,
        running_lab(Path(scratch)) as lab,
        running_chromium() as browser,
    ):
        for name in EXPLORERS:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            ours, peer = measure(page, lab, name)
            print(f"| `{name}` | {ours:.0f} | {peer:.0f} | {ours / peer:.2f} |", flush=True)
            page.close()
            lab.stop_kernels()


if __name__ == "__main__":
    main()
