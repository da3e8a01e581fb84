"""Runs JupyterLite's own build, straight from its wheels."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from .errors import LiteError

BUILDER = ("jupyterlite_core", "doit")
EXTENSIONS = ("jupyterlite_pyodide_kernel", "jupyterlab_widgets", "anywidget")
KERNEL = "@jupyterlite/pyodide-kernel-extension"
OPTIONS = ["--apps=lab", "--ignore-sys-prefix", "--no-sourcemaps", "--no-unused-shared-packages"]


def build_jupyterlite(wheels: dict[str, Path], contents: Path, target: Path) -> None:
    """JupyterLab with the Pyodide kernel and widgets, and with the files under `contents`."""
    with TemporaryDirectory() as name:
        builder, project = Path(name, "builder"), Path(name, "project")
        project.mkdir()
        for wheel in BUILDER:
            with ZipFile(wheels[wheel]) as archive:
                archive.extractall(builder)
        command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build", *OPTIONS]
        command += [f"--contents={contents}", f"--output-dir={target}"]
        command += [f"--LiteBuildConfig.federated_extensions={wheels[n]}" for n in EXTENSIONS]
        environment = os.environ | {"PYTHONPATH": str(builder)}
        run = subprocess.run(command, cwd=project, env=environment, capture_output=True)
        if run.returncode:
            raise LiteError(f"JupyterLite failed.\n{run.stderr.decode(errors='replace')[-2000:]}")


def configure(target: Path, kernel: dict[str, Any], **options: Any) -> None:
    """Set the kernel's options and the page's. A list is added to the one that is there."""
    file = target / "jupyter-lite.json"
    whole = json.loads(file.read_bytes())
    page = whole["jupyter-config-data"]
    # The course's name is not ours on PyPI, so nothing is ever looked up there.
    page["litePluginSettings"] = {f"{KERNEL}:kernel": kernel | {"disablePyPIFallback": True}}
    for key, value in options.items():
        page[key] = page.get(key, []) + value if isinstance(value, list) else value
    file.write_text(json.dumps(whole, indent=1), "utf-8")
