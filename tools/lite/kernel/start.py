"""Starts JupyterLite's kernel with the course's additions. `page/loader.js` is the `host`."""

import json
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

from pyodide.ffi import to_js

from . import copies
from .bytecode import Bytecode
from .packages import Packages


class Kernel:
    def __init__(self, host: Any) -> None:
        self._bytecode = Bytecode(host.bytecode.to_bytes())
        self._bytecode.install()
        self._packages = Packages(
            host.needs.to_py(),
            host.sources.to_py(),
            host.words.to_py(),
            fetch=lambda sources: host.fetch(to_js(sources)),
            announce=lambda names: host.announce(to_js(names)),
        )
        self._shell = _lite_shell()
        lite = vars(sys.modules["pyodide_kernel.kernel"])
        lite["_load_packages_from_imports"] = self._packages.prepare
        self._run, self._shell.kernel.run = self._shell.kernel.run, self.run

    enter = staticmethod(copies.enter)

    def speak(self, words: str) -> None:
        """Take the words of the page, which may be in another language."""
        self._packages.words = json.loads(words)

    async def prepare(self, source: str, files: str | None) -> None:
        """Get what a cell needs, ahead of its turn."""
        with suppress(Exception):  # The cell will try again, and report.
            if files:
                copies.receive(json.loads(files))
            await self._packages.prepare(self._shell.transform_cell(source))

    async def run(self, source: str) -> dict[str, Any]:
        reply = await self._run(source)
        if reply["status"] == "error" and await self._recovered():
            reply["traceback"] = [self._packages.words["runAgain"]]
        return reply

    async def _recovered(self) -> bool:
        try:
            return await self._packages.recover(getattr(sys, "last_value", None))
        except ImportError:
            return False

    def new_bytecode(self) -> Any:
        return to_js(self._bytecode.news())


def _lite_shell() -> Any:
    """JupyterLite's IPython, made to behave as ipykernel's does."""
    shell = import_module("pyodide_kernel").ipython_shell
    shell.Completer.use_jedi = False  # It is not loaded.
    # The explorers read it to free what a cell showed at its last run.
    type(shell).parent_header = property(lambda shell: shell.kernel.get_parent())
    # A result that has displayed itself would be followed by an empty output.
    hook, finish = shell.displayhook, shell.displayhook.finish_displayhook
    hook.finish_displayhook = lambda: hook.data and finish()
    # Every look into the notebook's folder is a request to the page, so it comes last.
    sys.path[:] = [*filter(None, sys.path), ""]
    return shell
