"""The parts of the kernel that need no Pyodide."""

import base64
import json

import pytest

from tools.lite.kernel.bytecode import Bytecode
from tools.lite.kernel.copies import receive


def value(bytecode, source, compiled):
    def compile_anew():
        compiled.append(source)
        return compile(source, "m.py", "eval")

    return eval(bytecode.code("m.py", source, compile_anew))


def test_bytecode_serves_the_next_kernel_until_the_source_changes():
    first, compiled = Bytecode(b""), []
    assert value(first, b"6 * 7", compiled) == 42
    second = Bytecode(first.news())
    assert value(second, b"6 * 7", compiled) == 42 and second.news() is None
    assert value(second, b"6 * 8", compiled) == 48 and second.news()
    assert compiled == [b"6 * 7", b"6 * 8"]


@pytest.mark.parametrize("length", [1, 10, -1])
def test_bytecode_that_was_cut_short_is_ignored(length):
    whole, compiled = Bytecode(b""), []
    value(whole, b"1", [])
    assert value(Bytecode(whole.news()[:length]), b"1", compiled) == 1 and compiled


def test_copies_of_files_keep_their_content_and_their_time(tmp_path):
    contents = {
        "json": {"cells": []},
        "text": "рост;1",
        "base64": base64.b64encode(b"\xff").decode(),
    }
    files = [
        {
            "path": f"a/{kind}",
            "format": kind,
            "content": content,
            "last_modified": "1970-01-02T00:00:00.000Z",
        }
        for kind, content in contents.items()
    ]
    receive({"files": files, "gone": []}, tmp_path)
    assert json.loads((tmp_path / "a/json").read_bytes()) == {"cells": []}
    assert (tmp_path / "a/text").read_text("utf-8") == "рост;1"
    assert (tmp_path / "a/base64").read_bytes() == b"\xff"
    assert (tmp_path / "a/text").stat().st_mtime == 24 * 3600
    receive({"files": [], "gone": ["a/text"]}, tmp_path)
    assert not (tmp_path / "a/text").exists()
