"""Runs in Pyodide, and does for the kernel what the page would.

One Python serves all the notebooks, since starting one costs more than running a lesson.
"""

import builtins
import gc
import json
import sys

from pyodide_kernel import ipython_shell as shell
from pyodide_kernel import stderr_stream, stdout_stream

outputs, displays, imports = [], {}, set()
original_import = builtins.__import__


def watched_import(name, globals=None, locals=None, fromlist=(), level=0):
    importer = (globals or {}).get("__name__", "")
    if not level and importer.partition(".")[0] in ("__main__", "seminar_lib"):
        imports.add(name.partition(".")[0])
    return original_import(name, globals, locals, fromlist, level)


def shown(data, _metadata=None, transient=None):
    if "application/vnd.jupyter.widget-view+json" not in data:
        outputs.append({"data": {"text/plain": data.get("text/plain", "")}})
        displays.setdefault((transient or {}).get("display_id"), []).append(outputs[-1])


def updated(data, _metadata, transient):
    for output in displays[transient["display_id"]]:
        output["data"]["text/plain"] = data.get("text/plain", "")


def printed(name, text):
    outputs.append({"name": name, "text": text})


def forget():
    """Leave nothing of the last notebook, or of the library."""
    if "ipywidgets" in sys.modules:
        sys.modules["ipywidgets"].Widget.close_all()
    shell.reset()
    for name in [name for name in sys.modules if name.startswith("seminar_lib")]:
        del sys.modules[name]
    sys.meta_path[:] = [each for each in sys.meta_path if "seminar_lib" not in repr(each)]
    gc.collect()


async def run(line):
    forget()
    results = []
    for source in json.loads(line):
        outputs.clear()
        imports.clear()
        reply = await shell.kernel.run(source)
        error = "\n".join(reply.get("traceback", []))
        results.append({"outputs": outputs.copy(), "imports": sorted(imports), "error": error})
    return json.dumps(results)


builtins.__import__ = watched_import
stdout_stream.publish_stream_callback = stderr_stream.publish_stream_callback = printed
shell.display_pub.display_data_callback = shown
shell.display_pub.update_display_data_callback = updated
shell.displayhook.publish_execution_result = lambda _, data, __: shown(data)
shell.send_comm = lambda *_: None
shell.kernel._parent_header = {}
