"""Fetches the pinned wheels, once. None is installed, so the user's JupyterLab stays as it is."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from .errors import LiteError

PINS = Path(__file__).with_name("wheels.txt")
CACHE = Path(pooch.os_cache("seminar_lib"), "wheels")
PURE = ["--no-deps", "--only-binary=:all:", "--platform=any", "--python-version=3.12"]


def fetch_wheels(cache: Path = CACHE) -> dict[str, Path]:
    """Each pinned wheel's file, by the name of its project."""
    pins = re.findall(r"(?m)^(\w+)==\S+ --hash=sha256:(\w+)", PINS.read_text("utf-8"))
    if not {digest for _, digest in pins} <= set(_by_digest(cache)):
        _download(cache)
    files = _by_digest(cache)
    return {name: files[digest] for name, digest in pins}


def _by_digest(cache: Path) -> dict[str, Path]:
    return {pooch.file_hash(path): path for path in cache.glob("*.whl")}


def _download(cache: Path) -> None:
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=cache) as scratch:  # Another build may be reading the cache.
        arguments = ["download", *PURE, "--retries=1", "-r", str(PINS), "-d", scratch]
        pip = subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True)
        if pip.returncode:
            last = pip.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise LiteError(f"the first build needs pip and the network. pip said: {last}")
        for wheel in Path(scratch).iterdir():
            shutil.move(wheel, cache / wheel.name)
