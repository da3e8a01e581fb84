"""`python -m benchmarks.lite`: from a link to Start here's live explorer, in JupyterLite.

The peer is JupyterLite as it comes, with a notebook that draws one Matplotlib figure in a widget.
Each side gets a new browser profile, and Run All is chosen as soon as the page can take it.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat
import numpy as np
import pooch
from playwright.sync_api import Page, Playwright, expect, sync_playwright

from tools.browser import menu, run_all
from tools.lite import build_lite
from tools.lite.jupyterlite import build_jupyterlite, configure
from tools.lite.pyodide import copy_pyodide, local_pyodide
from tools.lite.visit import Host, hosting, open_profile, visit
from tools.lite.wheels import fetch_wheels
from tools.notebooks import parse

ROUNDS = 3
START = "notebooks/00_start_here.ipynb"
PICTURE = "img.widget-image"
BARE = """```python
import piplite
await piplite.install("ipywidgets", deps=False)
```
```python
import io
import ipywidgets
from matplotlib.figure import Figure

figure, file = Figure(), io.BytesIO()
figure.subplots().plot([0, 1])
figure.savefig(file, format="png")
ipywidgets.Image(value=file.getvalue())
```
"""


def build_peer(pyodide: Path, contents: Path, site: Path) -> None:
    notebook, wheels = parse(BARE), fetch_wheels()
    notebook.metadata.kernelspec.name = "python"
    (contents / START).parent.mkdir(parents=True)
    nbformat.write(notebook, contents / START)
    build_jupyterlite(wheels, contents, site)
    copy_pyodide(pyodide, site / "pyodide", {"IPython", "jedi", "matplotlib", "micropip", "ssl"})
    index = {
        name: listing(Path(shutil.copy(wheels[name], site))) for name in ("comm", "ipywidgets")
    }
    (site / "all.json").write_text(json.dumps(index), "utf-8")
    configure(site, {"pyodideUrl": "./pyodide/pyodide.js", "pipliteUrls": ["./all.json"]})


def listing(wheel: Path) -> dict[str, object]:
    """What piplite's index says of a wheel."""
    digests = {"sha256": pooch.file_hash(wheel)}
    file = {"filename": wheel.name, "url": f"./{wheel.name}", "digests": digests}
    return {"releases": {wheel.name.split("-")[1]: [file]}}


def open_notebook(page: Page, address: str) -> None:
    visit(page, address, START)
    expect(page.locator(".jp-Toolbar-kernelName")).to_contain_text("Python")


def time_visit(page: Page, address: str) -> list[float]:
    """Seconds to the picture, to its answer to a key if it has a slider, and to Run All's end."""
    start = perf_counter()
    open_notebook(page, address)
    menu(page, "Run", "Run All Cells")
    page.wait_for_function(f"document.querySelector('{PICTURE}')?.naturalWidth", polling=50)
    times = [perf_counter() - start]
    if (slider := page.locator(".noUi-handle").first).count():
        source = page.locator(PICTURE).get_attribute("src")
        slider.press("ArrowRight")
        page.wait_for_function(f"document.querySelector('{PICTURE}').src != '{source}'", polling=50)
    times.append(perf_counter() - start)
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    return [*times, perf_counter() - start]


def two_visits(playwright: Playwright, address: str) -> list[float]:
    """The browser is closed in between, so the second has only what is on the disk."""
    times = []
    with TemporaryDirectory() as folder:
        for _ in range(2):
            with open_profile(playwright, Path(folder)) as profile:
                times += time_visit(page := profile.new_page(), address)
                page.wait_for_timeout(2000)  # The student looks, and the caches are written.
    return times


def megabytes(playwright: Playwright, host: Host, side: str) -> list[float]:
    """Sent for the cells up to the picture, and then for all the cells."""
    host.sent.clear()
    with TemporaryDirectory() as folder, open_profile(playwright, Path(folder)) as profile:
        open_notebook(page := profile.new_page(), f"{host.address}/{side}")
        cell = page.locator(".jp-CodeCell", has_text="FirstLine" if side == "ours" else "Figure")
        cell.locator(".cm-content").click()
        menu(page, "Run", "Run All Above Selected Cell")
        menu(page, "Run", "Run Selected Cell and Do not Advance")
        expect(page.locator(PICTURE)).to_be_attached()
        first = sum(path.stat().st_size for path in host.sent)
        run_all(page)
        return [first / 1e6, sum(path.stat().st_size for path in host.sent) / 1e6]


def main() -> None:
    if not (pyodide := local_pyodide()):
        return print("Skipped: SEMINAR_PYODIDE is not set.")
    with TemporaryDirectory() as name, hosting(Path(name)) as host, sync_playwright() as playwright:
        assert build_lite(Path(name, "ours"), solutions=False)
        build_peer(pyodide, Path(name, "contents"), Path(name, "peer"))
        sides = "ours", "peer"
        rounds = [
            [two_visits(playwright, f"{host.address}/{side}") for side in sides]
            for _ in range(ROUNDS)
        ]
        figures = np.hstack(
            [np.median(rounds, axis=0), [megabytes(playwright, host, side) for side in sides]]
        )
    moments = "the picture", "its first answer to a key", "the end of Run All"
    rows = [f"{which} visit, s to {moment}" for which in ("first", "second") for moment in moments]
    print("| measure | ours | peer | ratio |\n|---|---|---|---|")
    for row, (ours, peer) in zip(
        [*rows, "MB for the picture", "MB for Run All"], figures.T, strict=True
    ):
        print(f"| {row} | {ours:.1f} | {peer:.1f} | {ours / peer:.2f} |")


if __name__ == "__main__":
    main()
