"""What a cell is foreseen to need, against what a new Python really imports for it."""

import subprocess
import sys

import pytest

from tools.lite.kernel.needs import needs_of
from tools.lite.library import LOCALES, needs_table
from tools.notebooks import ROOT

TABLE = needs_table()
LARGE = {"numpy", "scipy", "matplotlib", "sklearn", "ipywidgets", "openpyxl"}


@pytest.mark.parametrize(
    "code",
    [
        "from seminar_lib import check, hint, progress",
        "from seminar_lib.explorers.lesson00 import FirstLine",
        "from seminar_lib.maths import losses",
        "from seminar_lib import LogisticRegression",
        "import seminar_lib; seminar_lib.RBF",
        "import seminar_lib as course; course.Perceptron",
        "from seminar_lib import hint; hint('1.2')",
    ],
)
def test_the_foreseen_packages_are_the_imported_ones(code):
    script = f"{code}; import sys; print(*sys.modules)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, encoding="utf-8")
    assert needs_of(code, TABLE) & LARGE == set(printed.splitlines()[-1].split()) & LARGE


def test_only_a_cell_that_may_choose_a_language_needs_the_translations():
    for code in (
        "from seminar_lib import set_language",
        "from seminar_lib.language import set_language",
        "import seminar_lib; seminar_lib.set_language('ru')",
    ):
        assert needs_of(code, TABLE) == {LOCALES}
    assert sum(LOCALES in needs for needs in TABLE.values()) == 2


def test_a_check_needs_its_own_sheet_and_progress_needs_all():
    table = {f"seminar_lib.checks.{name}": [name] for name in ("lesson01", "lesson11", "project1")}
    assert needs_of("check('1.2', f)", table) == {"lesson01"}
    assert needs_of("progress(11)", table) == {"lesson11"}
    assert needs_of("hint('P1.3')", table) == {"project1"}
    for code in "progress()", "check(name, f)":
        assert needs_of(code, table) == {"lesson01", "lesson11", "project1"}


@pytest.mark.parametrize("code", ["def f(:", "from . import x", "'import numpy'", "\0"])
def test_what_imports_nothing_needs_nothing(code):
    assert needs_of(code, TABLE) == set()
