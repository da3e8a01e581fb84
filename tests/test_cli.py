import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from seminar_lib.app.cli import main
from seminar_lib.app.present import find_notebook
from tools.notebooks import ROOT


@pytest.mark.parametrize("name", ["6", "06", "06_separation", "06_separation.ipynb"])
def test_a_lesson_has_several_names(name):
    assert find_notebook(name).name == "06_separation.ipynb"


def test_a_notebook_without_a_number_is_found_by_its_name(tmp_path, monkeypatch):
    monkeypatch.setattr("seminar_lib.app.workfolder.COURSE", tmp_path)
    (tmp_path / "notebooks").mkdir()
    for name in "00_start", "10_end", "glossary":
        (tmp_path / f"notebooks/{name}.ipynb").touch()
    found = [find_notebook(name).stem for name in ("glossary", "glossary.ipynb", "0", "10")]
    assert found == ["glossary", "glossary", "00_start", "10_end"]
    with pytest.raises(LookupError, match="Try: 00_start, 10_end, glossary"):
        find_notebook("1")


@pytest.mark.parametrize("name", ["66", "", "separation", "missing.ipynb", "../exercises/x"])
def test_an_unknown_name_gets_one_line_with_the_known_ones(name, monkeypatch):
    monkeypatch.setattr("seminar_lib.app.cli.serve", print)  # A real server would never return.
    with pytest.raises(SystemExit, match=r"^There is no class, .* seminar, .*06_separation.*\.$"):
        main(["present", name])


WHOLE = (ROOT / "notebooks/class/seminar.ipynb").read_bytes()
DAMAGED = {
    "no bytes": b"",
    "cut short": WHOLE[: len(WHOLE) // 2],
    "merge conflict": b"<<<<<<< HEAD\n" + WHOLE,
    "not text": b"\x89PNG\r\n\xff",
    "a list": b"[]",
    "other JSON": b'{"a": 1}',
    "no cells": b'{"nbformat": 4, "nbformat_minor": 5, "metadata": {}}',
    "no source": WHOLE.replace(b'"source"', b'"sauce"', 1),
    "unknown cell": WHOLE.replace(b'"markdown"', b'"markup"', 1),
    "nothing to show": b'{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": []}',
}


@pytest.mark.parametrize("damage", DAMAGED)
def test_a_corrupt_notebook_gets_one_line_with_its_name(damage, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("seminar_lib.app.cli.serve", print)
    (tmp_path / "mine.ipynb").write_bytes(DAMAGED[damage])
    with pytest.raises(SystemExit, match=r"^.*mine\.ipynb (cannot be read|is empty).{10,200}$"):
        main(["present", str(tmp_path / "mine.ipynb")])
    assert not caplog.text


def test_a_field_that_an_editor_added_is_no_damage(tmp_path, monkeypatch):
    served, path = [], tmp_path / "mine.ipynb"
    monkeypatch.setattr("seminar_lib.app.cli.serve", lambda notebook, _: served.append(notebook))
    path.write_bytes(WHOLE.replace(b'"cell_type"', b'"folded": true, "cell_type"'))
    main(["present", str(path)])
    assert served == [path]


def test_the_version_is_the_packages(capsys):
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["--version"])
    assert capsys.readouterr().out == f"seminar {version('seminar-lib')}\n"


def test_a_missing_package_gets_one_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "voila.app", None)
    with pytest.raises(SystemExit, match=r"^The package voila is missing\. .*\.$"):
        main(["present", "seminar"])


def test_a_path_that_the_output_cannot_spell_is_no_error(tmp_path):
    command = [sys.executable, "-m", "seminar_lib", "copy", tmp_path / "курс"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"notebooks added" in done.stdout
