import os
import shutil

import pytest

from tools.lite import build_lite
from tools.lite.pyodide import local_pyodide

PREFIX = "any/prefix/lite"


@pytest.fixture(scope="session")
def pyodide():
    if not local_pyodide():
        pytest.skip("Pyodide is not distributed: set SEMINAR_PYODIDE to a folder that holds it")
    return local_pyodide()


@pytest.fixture(scope="session")
def site(pyodide, tmp_path_factory):
    """A self-contained site, without solutions, deep in its host's folder."""
    folder = tmp_path_factory.mktemp("host")
    assert build_lite(folder / PREFIX, solutions=False)
    return folder


@pytest.fixture(scope="session")
def node():
    if not shutil.which("node"):
        (pytest.fail if os.environ.get("SEMINAR_REQUIRE_EXTRAS") else pytest.skip)("no Node.js")
    return shutil.which("node")
