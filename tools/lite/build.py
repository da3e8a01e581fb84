"""Puts JupyterLite, the notebooks, the library and the course's own additions in one folder."""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from . import library
from .errors import LiteError
from .jupyterlite import KERNEL, build_jupyterlite, configure
from .kernel.needs import Table, needs_of
from .pyodide import MAKERS, copy_pyodide, local_pyodide
from .wheels import fetch_wheels

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
OURS = "extensions/seminar"
# The imports that Pyodide has no package for, and the wheels that provide each.
WHEELS = {
    "ipywidgets": ["ipywidgets"],
    "anywidget": ["ipywidgets", "anywidget", "psygnal", "typing_extensions"],
    "chardet": ["chardet"],
    "openpyxl": ["openpyxl", "et_xmlfile"],
}
# JupyterLite would install these one by one. The loader brings them at once, or does without.
STARTERS = ["micropip", "piplite", "ipykernel", "comm", "pyodide_kernel", "ipython", "sqlite3"]
DONE_WITHOUT = ["jedi", "ssl"]
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},  # for other files
    "@jupyterlab/notebook-extension:tracker": {
        "kernelShutdown": True,  # with its notebook: a kernel holds hundreds of megabytes
        "windowingMode": "defer",  # An explorer that scrolls out of view stays in the page.
    },
}


def build_lite(target: Path, solutions: bool, course: Path = ROOT) -> bool:
    """Build into `target`. If that cannot be done, say why, leave it alone, and return False."""
    try:
        if target.exists() and any(target.iterdir()) and not (target / OURS).is_dir():
            raise LiteError(f"{target} is not empty, and no build made it.")
        with TemporaryDirectory() as scratch:
            contents, site = Path(scratch, "contents"), Path(scratch, "site")
            _copy_notebooks(course, contents, solutions)
            _assemble(contents, site)
            shutil.rmtree(target, ignore_errors=True)
            shutil.copytree(site, target)
    except (LiteError, OSError) as error:
        print(f"Cannot build the notebooks for the browser: {error}", file=sys.stderr)
        return False
    return True


def _copy_notebooks(course: Path, contents: Path, solutions: bool) -> None:
    for part in ["notebooks", "exercises"] + ["solutions"] * solutions:
        for path in (course / part).rglob("*.ipynb"):
            if path.parent.name != ".ipynb_checkpoints":
                copy = contents / path.relative_to(course)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)


def _assemble(contents: Path, site: Path) -> None:
    wheels, table = fetch_wheels(), library.needs_table()
    build_jupyterlite(wheels, contents, site)
    ours = shutil.copytree(HERE / "page", site / OURS)
    library.pack(ours / "library.zip")
    starters = sorted(site.glob(f"extensions/{KERNEL}/static/pypi/[ip]*.whl"))
    manifest = {
        "pyodide": _place_pyodide(site, contents, table),
        "starters": [f"../../{path.relative_to(site).as_posix()}" for path in starters]
        + [_carry(wheels["comm"], ours)],
        "library": f"library.zip?{pooch.file_hash(ours / 'library.zip')[:12]}",
        "wheels": {name: [_carry(wheels[n], ours) for n in WHEELS[name]] for name in WHEELS},
        "needs": table,
    }
    (ours / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    configure(
        site,
        {
            "pyodideUrl": f"./{OURS}/loader.js",
            "loadPyodideOptions": {"packages": STARTERS + DONE_WITHOUT},
        },
        federated_extensions=[{"name": "seminar", "load": "entry.js", "extension": "./index"}],
        defaultKernelName="python3",
        settingsOverrides=SETTINGS,
    )


def _carry(wheel: Path, folder: Path) -> str:
    shutil.copyfile(wheel, folder / wheel.name)
    return wheel.name


def _place_pyodide(site: Path, contents: Path, table: Table) -> str:
    """Pyodide's address, as the manifest sees it."""
    if not (source := local_pyodide()):
        return MAKERS
    needs = {path: _needs(path, table) for path in sorted(contents.rglob("*.ipynb"))}
    kernel = {"IPython", "micropip"}
    lacking = copy_pyodide(source, site / "pyodide", kernel.union(*needs.values(), *table.values()))
    if lacking & kernel:
        raise LiteError(f"{source} has no packages. It needs Pyodide's full distribution.")
    for path, names in needs.items():
        if absent := ", ".join(sorted(names & lacking - set(WHEELS))):
            where = path.relative_to(contents).as_posix()
            print(f"{source} lacks {absent}: {where} will stop there.", file=sys.stderr)
    return "../../pyodide/"


def _needs(notebook: Path, table: Table) -> set[str]:
    cells = json.loads(notebook.read_bytes())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return {name for source in code for name in needs_of(source, table)}
