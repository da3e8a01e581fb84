"""A new kernel in an empty folder, which runs cells and says how each one ended."""

import logging
import os
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, cast

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop, run_sync
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SILENT = logging.Logger(__name__, logging.CRITICAL)  # What goes wrong is in the feedback.
SECONDS_TO_STOP = 10


class KernelLost(Exception):
    """The kernel died, or did not stop when it was interrupted."""


class Kernel(NotebookClient):
    def process_message(self, msg: dict[str, Any], cell: NotebookNode, cell_index: int) -> Any:
        """Keep no output: an endless loop can print gigabytes."""
        if msg["msg_type"] == "status":
            super().process_message(msg, cell, cell_index)

    def run(self, code: str, seconds: int) -> str | None:
        """The error that the code raised, if any. A `TimeoutError` leaves the kernel usable."""
        try:
            return self._reply(code, seconds)
        except CellTimeoutError:
            run_sync(cast(AsyncKernelManager, self.km).interrupt_kernel)()
        try:
            self._reply("pass", SECONDS_TO_STOP)
        except CellTimeoutError as error:
            raise KernelLost from error
        raise TimeoutError

    def _reply(self, code: str, seconds: int) -> str | None:
        reply: dict[str, Any] = {}
        self.timeout = seconds
        self.on_cell_executed = lambda execute_reply, **_: reply.update(execute_reply["content"])
        try:
            self.execute_cell(new_code_cell(code), 0)
        except DeadKernelError as error:
            raise KernelLost from error
        return f"{reply['ename']}: {reply['evalue']}"[:300] if "ename" in reply else None


@contextmanager
def new_kernel(folder: str) -> Iterator[Kernel]:
    # With no folders to search, the kernel is this Python, whichever one the notebook names.
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), log=SILENT)
    kernel = Kernel(new_notebook(cells=[new_code_cell()]), manager, log=SILENT)
    kernel.allow_errors, kernel.shutdown_kernel = True, "immediate"
    environment = os.environ | ONE_THREAD | {"IPYTHONDIR": folder}
    silence = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        closing(ensure_event_loop()),  # Jupyter would leave one open in each thread.
        kernel.setup_kernel(cleanup_kc=True, cwd=folder, env=environment, **silence),
    ):
        yield kernel
