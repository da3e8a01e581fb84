"""Shows live widgets while there is a kernel, and the copy that the notebook saved when not.

The saved copy is one output (for an explorer, a still and then its caption), and the widgets are
the next. A style rule in the saved copy hides whichever of the two is not wanted. It knows the
outputs of JupyterLab, Notebook, nbclassic and Voilà; other front ends show both.
"""

from typing import Any

import ipywidgets as widgets

from seminar_lib.language import tr

OUTPUT = ":is(.jp-OutputArea-child, .output_area)"
LIVE = ":is(.seminar-explorer, .seminar-live):not(.jupyter-widgets-disconnected)"
_FRAME = f"{LIVE} .seminar-loaded"
_RULE = f"""<style>
{OUTPUT}:has(+ * .seminar-caption):has(+ * + * {_FRAME}),
{OUTPUT}:has(.seminar-caption):has(+ * {_FRAME}),
{OUTPUT}:has(.seminar-saved):has(+ * {LIVE}),
{OUTPUT}:has(.seminar-caption, .seminar-saved) + {OUTPUT}:not(:has({LIVE})) {{ display: none; }}
</style>"""


def saved(html: str, text: str, under_still: bool = False) -> dict[str, str]:
    """A MIME bundle that stands in for the widgets displayed after it."""
    kind = "seminar-caption" if under_still else "seminar-saved"
    return {"text/html": f'{_RULE}<div class="{kind}">{html}</div>', "text/plain": text}


class LiveBox(widgets.VBox):
    """The widgets for which a saved copy stands in."""

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        # The default text is a dump of every child widget, frame included.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {
            "application/vnd.jupyter.widget-view+json": view,
            "text/plain": tr("(The controls appear here when the cell runs.)"),
        }
