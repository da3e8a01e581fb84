"""nbgrader itself, with its default settings, on the exercise notebooks."""

import csv
import os
import subprocess
import sys
import sysconfig
from importlib.util import find_spec

import nbformat
import pytest

from seminar_lib.checks.catalogue import exercises_of
from tools.notebooks import ROOT

NAME = "01_three_approaches.ipynb"


def nbgrader(course, *arguments):
    command = [sys.executable, "-m", "nbgrader", *arguments]
    # nbgrader looks for alembic on the PATH, and `make test` does not activate the environment.
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path}
    done = subprocess.run(command, cwd=course, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def write(notebook, path):
    path.parent.mkdir(parents=True)
    nbformat.write(notebook, path)


def filled_in(released, old="", new=""):
    """The released notebook with the solutions' answers, in which `old` becomes `new`."""

    def answer_cells(notebook):
        cells = notebook.cells
        return [cells[i - 1] for i, cell in enumerate(cells) if cell.source.startswith("check(")]

    notebook = nbformat.from_dict(released)
    solved = answer_cells(nbformat.read(ROOT / "solutions" / NAME, as_version=4))
    assert not old or sum(old in cell.source for cell in solved) == 1
    for cell, answer in zip(answer_cells(notebook), solved, strict=True):
        cell.source = answer.source.replace(old, new)
    return notebook


@pytest.mark.slow
def test_solved_untouched_mistaken_and_edited_notebooks_get_their_marks(tmp_path):
    if not find_spec("nbgrader"):
        reason = 'nbgrader is missing: pip install ".[grading]"'
        (pytest.fail if os.environ.get("SEMINAR_REQUIRE_EXTRAS") else pytest.skip)(reason)
    posed = nbformat.read(ROOT / "exercises" / NAME, as_version=4)
    write(posed, tmp_path / "source/week1" / NAME)
    nbgrader(tmp_path, "generate_assignment", "week1")
    released = nbformat.read(tmp_path / "release/week1" / NAME, as_version=4)
    assert [cell.source for cell in released.cells] == [cell.source for cell in posed.cells]

    emptied = nbformat.from_dict(released)
    for cell in emptied.cells:
        cell.source = "pass" if cell.source.startswith("check(") else cell.source
    handed_in = {
        "solved": filled_in(posed),  # from a working folder, not from the release
        "untouched": released,
        "mistaken": filled_in(released, "cholesky(covariance).T", "cholesky(covariance)"),
        "emptied": emptied,
    }
    for student, notebook in handed_in.items():
        write(notebook, tmp_path / "submitted" / student / "week1" / NAME)
    nbgrader(tmp_path, "autograde", "week1")
    nbgrader(tmp_path, "generate_feedback", "week1", "--student", "mistaken")
    nbgrader(tmp_path, "export")

    with (tmp_path / "grades.csv").open(newline="") as file:
        marks = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    full = len(exercises_of(1))
    assert marks == {"solved": full, "untouched": 0, "mistaken": full - 1, "emptied": 0}
    graded = nbformat.read(tmp_path / "autograded/mistaken/week1" / NAME, as_version=4)
    (lost,) = [out for cell in graded.cells for out in cell.get("outputs", []) if "evalue" in out]
    assert "Exercise 1.3: a known mistake (root-transposed)" in lost.evalue
    (page,) = tmp_path.glob("feedback/mistaken/week1/*.html")
    assert "root-transposed" in page.read_text(encoding="utf-8")
