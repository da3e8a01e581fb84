"""Where the browser gets Pyodide: from its makers, or from the site itself."""

import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pooch

from .errors import LiteError

VERSION = "0.27.7"
MAKERS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
LOCK = "pyodide-lock.json"
RUNTIME = ("pyodide.js", "pyodide.asm.js", "pyodide.asm.wasm", "python_stdlib.zip")
Packages = dict[str, dict[str, Any]]


def local_pyodide() -> Path | None:
    folder = os.environ.get("SEMINAR_PYODIDE")
    return Path(folder).expanduser() if folder else None


def copy_pyodide(source: Path, target: Path, imports: set[str]) -> set[str]:
    """Copy the runtime and the packages behind `imports`. Return the imports that it lacks."""
    lock = _read_lock(source)
    packages: Packages = lock["packages"]
    kept: Packages = {}
    lacking = set()
    for name, package in packages.items():
        if wanted := imports & set(package["imports"]):
            group = _with_dependencies([name], packages)
            if all((source / each["file_name"]).is_file() for each in group.values()):
                kept |= group
            else:
                lacking |= wanted
    target.mkdir(parents=True)
    for file in [*RUNTIME, *(_intact(source, package) for package in kept.values())]:
        shutil.copyfile(source / file, target / file)
    (target / LOCK).write_text(json.dumps(lock | {"packages": kept}), "utf-8")
    return lacking


def _read_lock(source: Path) -> dict[str, Any]:
    for file in LOCK, *RUNTIME:
        if not (source / file).is_file():
            raise LiteError(f"SEMINAR_PYODIDE names {source}, which has no {file}.")
    try:
        lock = json.loads((source / LOCK).read_bytes())
        version = lock["info"]["version"]
    except (ValueError, KeyError, TypeError):
        raise LiteError(f"{source / LOCK} is damaged. Unpack Pyodide again.") from None
    if version != VERSION:
        raise LiteError(f"{source} holds Pyodide {version}, and the course needs {VERSION}.")
    return lock


def _with_dependencies(names: Iterable[str], packages: Packages) -> Packages:
    group: Packages = {}
    for name in (name.lower().replace("_", "-") for name in names):
        group |= {name: packages[name]} | _with_dependencies(packages[name]["depends"], packages)
    return group


def _intact(source: Path, package: dict[str, Any]) -> str:
    if pooch.file_hash(source / package["file_name"]) != package["sha256"]:
        raise LiteError(f"{source / package['file_name']} is damaged. Unpack Pyodide again.")
    return package["file_name"]
