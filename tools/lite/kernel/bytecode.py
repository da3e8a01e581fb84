"""Keeps compiled modules between kernels.

Pyodide compiles every module anew in every kernel, which is most of the time that imports take.
"""

import marshal
import zipimport
from collections.abc import Callable
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, source_hash
from types import CodeType
from typing import Any


class Bytecode:
    """For each module's path: a digest of its source, and the code compiled from that."""

    def __init__(self, stored: bytes) -> None:
        self._modules: dict[str, tuple[bytes, bytes]] = {}
        self._changed = False
        with suppress(EOFError, ValueError, TypeError):
            self._modules = dict(marshal.loads(stored))

    def install(self) -> None:
        from_file, from_zip = SourceFileLoader.source_to_code, vars(zipimport)["_compile_source"]

        def source_to_code(loader: Any, source: Any, path: Any, **options: Any) -> CodeType:
            if options or not isinstance(source, bytes):
                return from_file(loader, source, path, **options)
            return self.code(str(path), source, lambda: from_file(loader, source, path))

        def compile_source(path: str, source: bytes) -> CodeType:
            return self.code(path, source, lambda: from_zip(path, source))

        setattr(SourceFileLoader, "source_to_code", source_to_code)  # noqa: B010
        vars(zipimport)["_compile_source"] = compile_source  # The standard library is zipped.

    def code(self, path: str, source: bytes, compile_anew: Callable[[], CodeType]) -> CodeType:
        digest = MAGIC_NUMBER + source_hash(source)
        known, compiled = self._modules.get(path, (None, b""))
        if known == digest:
            return marshal.loads(compiled)
        code = compile_anew()
        self._modules[path], self._changed = (digest, marshal.dumps(code)), True
        return code

    def news(self) -> bytes | None:
        """What to store, if anything was compiled since the last call."""
        changed, self._changed = self._changed, False
        return marshal.dumps(self._modules) if changed else None
