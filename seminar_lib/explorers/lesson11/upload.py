"""An upload button for large files.

ipywidgets' own sends a file as one message. Past 10 MiB Jupyter's server drops the connection,
and the page is told nothing.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget

from seminar_lib.data.tables.limits import MAX_BYTES


class Upload(anywidget.AnyWidget):
    """Calls `started(name)`, `progress(share, words)`, and then `arrived` or `failed`."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    def __init__(
        self,
        started: Callable[[str], None],
        progress: Callable[[float, str], None],
        arrived: Callable[[str, bytes], None],
        failed: Callable[[str], None],
    ) -> None:
        super().__init__()
        self._started, self._progress = started, progress
        self._arrived, self._failed = arrived, failed
        self._content, self._file = bytearray(), ("", 0)
        self.on_msg(self._receive)

    def _receive(self, _widget: object, message: dict[str, Any], buffers: list[bytes]) -> None:
        name, size = file = message["name"], message["size"]
        if message["start"] == 0:
            self._content, self._file = bytearray(), file
            self._started(name)
        if (file, message["start"]) != (self._file, len(self._content)):
            return  # a late piece of a file that another has replaced
        if size > MAX_BYTES:
            self._failed(f"{name} is larger than the limit of {MAX_BYTES // 10**6} MB.")
        elif "error" in message:
            self._failed(f"The browser could not read {name}. {message['error']}")
        else:
            self._content += buffers[0]
            if len(self._content) < size:
                self._progress(len(self._content) / size, f"Uploading {name}")
                self.send({"name": name, "next": len(self._content)})
            else:
                content, self._content = bytes(self._content), bytearray()
                self._arrived(name, content)
