"""Fetches the pinned wheels, once. None is installed, so the user's JupyterLab stays as it is."""

import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from .errors import LiteError

PINS = Path(__file__).with_name("wheels.txt")
CACHE = Path(pooch.os_cache("seminar_lib"), "wheels")
OPTIONS = ["--no-deps", "--only-binary=:all:", "--python-version=3.12"]


def fetch_wheels(pins: Path = PINS, platform: str = "any") -> dict[str, Path]:
    """Each pinned wheel's file, by the name of its project."""
    digests = dict(re.findall(r"(?m)^(\w+)==\S+ --hash=sha256:(\w+)", pins.read_text("utf-8")))
    if not set(digests.values()) <= set(files := _cached()):
        _download([f"--platform={platform}", "-r", str(pins)])
        files = _cached()
    return {name: files[digest] for name, digest in digests.items()}


def _cached() -> dict[str, Path]:
    return {pooch.file_hash(path): path for path in CACHE.glob("*.whl")}


def _download(wanted: list[str]) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=CACHE) as scratch:  # Another build may be reading the cache.
        arguments = ["download", *OPTIONS, "--retries=1", *wanted, "-d", scratch]
        pip = subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True)
        if pip.returncode:
            last = pip.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise LiteError(f"the first build needs pip and the network. pip said: {last}")
        for wheel in Path(scratch).iterdir():
            wheel.replace(CACHE / wheel.name)
