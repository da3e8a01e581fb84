"""Each lesson names the library functions that are its formula, and shows how to open them."""

import re
from pkgutil import resolve_name

import pytest
from IPython.core.oinspect import getsource

from tools.notebooks import ROOT

LESSONS = sorted(path.with_name("lesson.md") for path in ROOT.glob("sources/[0-9]*/problems.md"))


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.parent.name)
def test_the_named_functions_exist_and_can_be_opened(path):
    text = path.read_text(encoding="utf-8")
    section = text.split("## In the library\n")[1].split("\n## ")[0]
    named = dict(re.findall(r"`([\w.]+)`,? in `(seminar_lib[\w.]*)`", section))
    opened = re.findall(r"`([\w.]+)\?\?`", section)
    assert opened and set(opened) <= set(named)
    for name, module in named.items():
        assert name.rpartition(".")[2] in getsource(resolve_name(f"{module}:{name}"))
    for name in (name.partition(".")[0] for name in opened):
        assert not re.search(rf"(?m)^(def {name}\(|{name} =)", text), "the lesson has its own"
