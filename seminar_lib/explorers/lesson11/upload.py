"""An upload button for large files.

ipywidgets' own sends a file as one message. Past 10 MiB Jupyter's server drops the connection,
and the page is told nothing.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from seminar_lib.data.tables.limits import MAX_BYTES
from seminar_lib.language import tr


class Upload(anywidget.AnyWidget):
    """Calls `started(name)`, `progress(share, words)`, and then `arrived` or `failed`."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    limit = traitlets.Int(MAX_BYTES).tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        started: Callable[[str], None],
        progress: Callable[[float, str], None],
        arrived: Callable[[str, bytes], None],
        failed: Callable[[str], None],
    ) -> None:
        super().__init__(caption=tr("Upload a file"))
        self._started, self._progress = started, progress
        self._arrived, self._failed = arrived, failed
        self.cancel()
        self.on_msg(self._receive)

    def cancel(self) -> None:
        """Ignore the rest of the file that is on its way."""
        self.awaited, self._size, self._content = "", 0, bytearray()

    def _receive(self, _widget: object, message: dict[str, Any], buffers: list[bytes]) -> None:
        if message["event"] == "start":
            self._started(message["name"])
            self.awaited, self._size, self._content = message["name"], message["size"], bytearray()
        elif self.awaited and message["event"] == "piece":
            self._content += buffers[0]
            step = tr("Uploading {file}", file=self.awaited)
            self._progress(len(self._content) / self._size, step)
        elif self.awaited:
            self._finish(self.awaited, self._size, bytes(self._content))

    def _finish(self, name: str, size: int, content: bytes) -> None:
        self.cancel()
        if size > self.limit:
            most = self.limit // 10**6
            self._failed(tr("{file} is larger than the limit of {most} MB.", file=name, most=most))
        elif len(content) != size:
            self._failed(
                tr("The upload of {file} was interrupted. Upload the file again.", file=name)
            )
        else:
            self._arrived(name, content)
