"""Loads packages just before the first cell that needs them."""

import json
import re
import sys
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from .needs import Table, needs_of


class DownloadError(ImportError):
    """It is not the cell's fault, so it has no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@dataclass
class Packages:
    table: Table
    sources: dict[str, list[str]]  # for an import: Pyodide's names, and the addresses of wheels
    words: dict[str, str]
    fetch: Callable[[list[str]], Awaitable[list[str]]]  # It returns the sources that failed.
    announce: Callable[[list[str]], None]

    async def prepare(self, code: str) -> None:
        await self.load(needs_of(code, self.table))

    async def load(self, imports: Iterable[str]) -> None:
        wanted = sorted(name for name in imports if name in self.sources and not _is_here(name))
        if not wanted:
            return
        self.announce(wanted)
        if await self.fetch(sorted({each for name in wanted for each in self.sources[name]})):
            raise DownloadError(self.words["notDownloaded"].format(packages=", ".join(wanted)))
        if "matplotlib" in wanted:
            _mend_font_list()

    async def recover(self, error: BaseException | None) -> bool:
        """Load a package whose import could not be foreseen, as in a student's own module."""
        name = error.name if isinstance(error, ModuleNotFoundError) else None
        if not name or name not in self.sources or _is_here(name):
            return False
        await self.load({name}.union(*self.table.values()))
        return True


def _is_here(name: str) -> bool:
    try:
        return name in sys.modules or find_spec(name) is not None
    except ModuleNotFoundError:  # Pyodide raises it for the parts of Python that it ships apart.
        return False


def _mend_font_list() -> None:
    """Pyodide's list of fonts has the wrong version, so Matplotlib would rebuild it, and warn."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    manager, fonts = (Path(spec.origin).with_name(n) for n in ("font_manager.py", "fontlist.json"))
    if version := re.search(r"__version__ = (\d+)", manager.read_text("utf-8")):
        fonts.write_text(json.dumps(json.loads(fonts.read_bytes()) | {"_version": int(version[1])}))
