"""Starts JupyterLite's kernel with the course's additions. `page/loader.js` is the `host`."""

import sys
from importlib import import_module
from typing import Any

from pyodide.ffi import to_js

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
        self._shell = import_module("pyodide_kernel").ipython_shell
        self._shell.Completer.use_jedi = False
        # The explorers read it, as in ipykernel, to free what a cell showed at its last run.
        type(self._shell).parent_header = property(lambda shell: shell.kernel.get_parent())
        # Every look into the notebook's folder is a request to the page, so it comes last.
        sys.path[:] = [*filter(None, sys.path), ""]
        vars(sys.modules["pyodide_kernel.kernel"])["_load_packages_from_imports"] = (
            self._packages.prepare
        )
        self._run, self._shell.kernel.run = self._shell.kernel.run, self.run

    async def prepare(self, source: str) -> None:
        """Load what a cell needs, ahead of its turn."""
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
