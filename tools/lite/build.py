"""Puts JupyterLite, the notebooks, the library and the course's own additions in one folder."""

import json
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import LiteError
from .jupyterlite import build_jupyterlite, configure
from .manifest import write_manifest
from .wheels import fetch_wheels

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
OURS = "extensions/seminar"
# JupyterLite would install these one by one. The loader brings them at once, or does without.
SKIPPED = ["micropip", "piplite", "ipykernel", "comm", "pyodide_kernel", "ipython", "sqlite3"]
SKIPPED += ["jedi", "ssl"]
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
    wheels = fetch_wheels()
    build_jupyterlite(wheels, contents, site)
    shutil.copytree(HERE / "page", site / OURS)
    _explain_file_addresses(site / "lab/index.html")
    write_manifest(site, site / OURS, wheels)
    kernel = {"pyodideUrl": f"./{OURS}/loader.js", "loadPyodideOptions": {"packages": SKIPPED}}
    configure(
        site,
        kernel,
        federated_extensions=[{"name": "seminar", "load": "entry.js", "extension": "./index"}],
        defaultKernelName="python3",
        settingsOverrides=SETTINGS,
    )


def _explain_file_addresses(page: Path) -> None:
    """Opened from the disk, the page would stay blank."""
    words = json.loads((HERE / "page/words.json").read_bytes())["needsServer"]
    notice = f'<p id="disk" hidden style="margin: 2em; font: 18px sans-serif">{words}</p>'
    script = (
        '<script>document.getElementById("disk").hidden = location.protocol != "file:"</script>'
    )
    page.write_text(page.read_text("utf-8").replace("</body>", f"{notice}{script}</body>"), "utf-8")
