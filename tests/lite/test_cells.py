"""Every notebook's cells under Pyodide, in Node.js, through the site's own loader and kernel."""

import json
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from seminar_lib.language import languages
from tests.lite.conftest import PREFIX
from tools.execute import TIMED, UNCHECKED
from tools.lite.kernel.needs import needs_of
from tools.lite.library import needs_table
from tools.lite.visit import hosting
from tools.notebooks import ROOT

pytestmark = pytest.mark.slow
NOTEBOOKS = [
    path.relative_to(ROOT).as_posix()
    for part in ("notebooks", "exercises", "solutions")
    for path in sorted((ROOT / part).rglob("*.ipynb"))
    if path.parent.name != ".ipynb_checkpoints"
]
# A translation has the same code, so a few are enough.
NOTEBOOKS += [
    f"editions/{language}/{name}.ipynb"
    for language in languages()[1:]
    for name in ("notebooks/00_start_here", "notebooks/11_your_data", "solutions/06_separation")
]
TABLE = needs_table()
# The kernel starts with these.
AT_HAND = {*sys.stdlib_module_names, "seminar_lib", "IPython", "traitlets"}
EVERY_PRESET = """
from seminar_lib.explorers.engine import Explorer
for shown in [each for each in Out.values() if isinstance(each, Explorer)]:
    for preset in shown.presets:
        shown.apply(preset.name)
"""


@pytest.fixture(scope="module")
def run(site, node):
    """Run cells in an emptied kernel."""
    with hosting(site) as host:
        script = Path(__file__).with_name("worker.cjs")
        command = [node, script, f"{host.address}/{PREFIX}", site / PREFIX]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen(command, **pipes) as worker:

            def run(*sources):
                print(json.dumps(sources), file=worker.stdin, flush=True)
                return json.loads(worker.stdout.readline())

            yield run
            worker.kill()


def text_of(outputs):
    return "".join(
        each.get("text") or each["data"]["text/plain"] + "\n"
        for each in outputs
        if each.get("text") != ""
    )


def test_an_import_that_no_cell_shows_is_loaded_for_the_second_try(run):
    hidden = "__import__('open' + 'pyxl').Workbook.__name__"
    first, second, absent = run(hidden, hidden, "import no_such_package")
    assert "run the cell again" in first["error"]
    assert text_of(second["outputs"]) == "'Workbook'\n"
    assert "No module named 'no_such_package'" in absent["error"]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_notebook_prints_what_it_printed_when_it_was_built(run, name):
    cells = [cell for cell in nbformat.read(ROOT / name, 4).cells if cell.cell_type == "code"]
    *results, presets = run(*[cell.source for cell in cells], EVERY_PRESET * ("notebooks/" in name))
    loaded = set(AT_HAND)
    for cell, result in zip(cells, results, strict=True):
        loaded |= needs_of(cell.source, TABLE)
        assert not result["error"], result["error"]
        assert set(result["imports"]) <= loaded, cell.source
        assert not [each for each in result["outputs"] if each.get("name") == "stderr"]
        if cell.execution_count and not {TIMED, UNCHECKED} & set(cell.metadata.get("tags", [])):
            assert text_of(result["outputs"]) == text_of(cell.outputs), cell.source
    assert not presets["error"], presets["error"]
