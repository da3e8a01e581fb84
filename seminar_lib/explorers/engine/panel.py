"""Lays out an explorer's widgets, and what stands in for them where there is no kernel."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any

import ipywidgets as widgets

# An explorer shows three outputs: a still, this caption, the widgets. In JupyterLab the rule
# hides the first two while the widgets live, and the third ("model not found") when they do not.
# Other front ends show the still above the widgets.
_OUTPUT = ".jp-OutputArea-child"
_LIVE = ".seminar-explorer:not(.jupyter-widgets-disconnected)"
_RULE = f"""<style>
{_OUTPUT}:has(+ * .seminar-caption):has(+ * + * {_LIVE}),
{_OUTPUT}:has(.seminar-caption):has(+ * {_LIVE}),
{_OUTPUT}:has(.seminar-caption) + {_OUTPUT}:not(:has({_LIVE})) {{ display: none; }}
</style>"""


def caption(question: str, readout: str) -> dict[str, str]:
    """The words under the still, as a MIME bundle."""
    advice = "This is a still picture. Run the cell to get the controls."
    words = f"<b>{escape(question)}</b> {escape(readout)}<br><i>{advice}</i>"
    return {
        "text/html": f'{_RULE}<div class="seminar-caption">{words}</div>',
        "text/plain": f"{question} {readout}",
    }


class Panel(widgets.VBox):
    """From the top: the question, the buttons, the controls, the picture and the readout."""

    def __init__(
        self,
        question: str,
        actions: dict[str, Callable[[], None]],
        controls: Iterable[widgets.DOMWidget],
        picture: widgets.DOMWidget,
    ) -> None:
        self.buttons = {name: _button(name, action) for name, action in actions.items()}
        self._readout = widgets.HTML()
        rows = {
            "question": widgets.HTML(escape(question)),
            "presets": widgets.HBox([widgets.Label("Try:"), *self.buttons.values()]),
            "controls": widgets.HBox(list(controls)),
            "frame": picture,
            "readout": self._readout,
        }
        super().__init__([row.add_class(f"seminar-{name}") for name, row in rows.items()])
        self.add_class("seminar-explorer")

    def say(self, sentence: str) -> None:
        self._readout.value = f'<span role="status">{escape(sentence)}</span>'

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        # The default text is a dump of every child widget, frame included.
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {
            "application/vnd.jupyter.widget-view+json": view,
            "text/plain": "(The controls appear here when the cell runs.)",
        }


def _button(name: str, action: Callable[[], None]) -> widgets.Button:
    button = widgets.Button(description=name)
    button.on_click(lambda _: action())
    return button
