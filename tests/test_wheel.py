"""The wheel, away from the checkout, in folders with spaces and Cyrillic in their names."""

import os
import subprocess
import sys
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder

from tools.notebooks import ROOT


def files_in(folder, pattern):
    found = (path for path in folder.glob(pattern) if path.is_file())
    hidden = {"__pycache__", ".ipynb_checkpoints"}
    return {p.relative_to(folder).as_posix() for p in found if not hidden & set(p.parts)}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel") / "мои пакеты"
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder.parent), versions=["standard"])
    with ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def python(installed, *arguments):
    environment = os.environ | {"PYTHONPATH": str(installed), "PYTHONUTF8": "1"}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(
        command, cwd=installed.parent, env=environment, capture_output=True, encoding="utf-8"
    )


def test_it_has_every_file_of_the_library(installed):
    assert files_in(installed, "seminar_lib/**/*") >= files_in(ROOT, "seminar_lib/**/*")


def test_it_copies_and_presents_its_own_notebooks(installed, tmp_path):
    folder = tmp_path / "мой курс"
    done = python(installed, "-m", "seminar_lib", "copy", folder, "--solutions")
    assert done.returncode == 0, done.stderr
    for part in "notebooks", "exercises", "solutions":
        assert files_in(folder, f"{part}/**/*") == files_in(ROOT, f"{part}/**/*.ipynb")
    done = python(installed, "-m", "seminar_lib", "copy", folder, "--solutions", "--language", "ru")
    assert "Курс находится" in done.stdout, done.stderr
    assert files_in(folder / "ru", "*/**/*") == files_in(ROOT / "editions/ru", "*/**/*")

    code = "from seminar_lib.app.present import find_notebook as f\n"
    code += "print(f('seminar'), f('6'), sep='|')"
    notebooks = installed / "seminar_lib/course/notebooks"
    expected = f"{notebooks / 'class/seminar.ipynb'}|{notebooks / '06_separation.ipynb'}\n"
    assert python(installed, "-c", code).stdout == expected
