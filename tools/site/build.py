"""Runs Sphinx from nothing in a scratch folder, so that no earlier build can leak into this one."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.lite import build_lite

from .errors import SiteError
from .mathjax import unpack_mathjax
from .pages import write_pages
from .publish import publish, require_own

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
FRAMES = 120


def require_extra() -> None:
    if missing := [name for name in ("sphinx", "myst_nb", "furo") if not find_spec(name)]:
        raise SiteError(f'it needs {", ".join(missing)}. Run: pip install --editable ".[site]"')


def build(
    folder: Path,
    solutions: bool = False,
    course: Path = ROOT,
    lite: bool = False,
    frames: int = FRAMES,
) -> bool:
    """Put the site of the notebooks under `course` in `folder`, which a failure leaves as it is.

    Each explorer gets about `frames` frames. Return whether the site has JupyterLite.
    """
    require_extra()
    require_own(folder)
    with TemporaryDirectory() as scratch:
        source, html, trees = (Path(scratch, name) for name in ("source", "html", "trees"))
        unpack_mathjax(html / "_static/mathjax")
        lite = lite and build_lite(html / "lite", solutions, course)
        write_pages(course, source, html / "pictures", solutions, frames, lite)
        options = ["-q", "-W", "--keep-going", "--no-color", "-c", str(HERE), "-d", str(trees)]
        options += ["-A", f"lite={lite:d}"]
        command = [sys.executable, "-X", "utf8", "-m", "sphinx", *options, str(source), str(html)]
        sphinx = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
        if sphinx.returncode:
            complaints = sphinx.stderr.replace(str(source.resolve()), str(course)).strip()
            raise SiteError(f"Sphinx complained, so {folder} is unchanged.\n{complaints}")
        publish(html, folder)
    return lite
