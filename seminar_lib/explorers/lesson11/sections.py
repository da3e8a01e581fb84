"""Outputs that change after their cell has run: live, and in the copy that a notebook saves."""

import re
from html import escape, unescape
from typing import Any
from uuid import uuid4

import ipywidgets as widgets
from IPython.display import display

from ..engine import Explorer, Still
from ..engine.panel import Panel, caption

# As for an explorer, JupyterLab shows the saved copy only when the widget after it is dead.
_OUTPUT = ".jp-OutputArea-child"
_LIVE = ".seminar-live:not(.jupyter-widgets-disconnected)"
_RULE = f"""<style>
{_OUTPUT}:has(.seminar-saved):has(+ * {_LIVE}),
{_OUTPUT}:has(.seminar-saved) + {_OUTPUT}:not(:has({_LIVE})) {{ display: none; }}
.seminar-live, .seminar-saved {{ max-width: 884px; }}
div.seminar-report {{ font-size: 14px; line-height: 1.45; overflow-wrap: anywhere; }}
div.seminar-report p {{ margin: 0.4em 0; }}
div.seminar-report pre {{ margin: 0.4em 0; line-height: 1.35; white-space: pre-wrap; }}
div.seminar-report table {{ margin: 0.4em 0; border-collapse: collapse; table-layout: auto; }}
div.seminar-report :is(th, td) {{ padding: 2px 7px; font-size: 13px; text-align: left; }}
div.seminar-report :is(th, td).number {{ text-align: right; white-space: nowrap; }}
div.seminar-report .unbroken {{ white-space: nowrap; }}
div.seminar-report tr {{ border-bottom: 1px solid #8884; }}
div.seminar-report .seminar-problem {{ border-left: 3px solid #d55e00; padding-left: 10px; }}
</style>"""
_ADVICE = "<p><i>This is a saved result. Run the cell to bring it up to date.</i></p>"


def _literal(html: str) -> str:
    """Escaping is not enough: a notebook would take the text between two $ for a formula."""
    return f'<div class="seminar-report mathjax_ignore tex2jax_ignore">{html}</div>'


def _plain(html: str) -> str:
    spaced = re.sub(r"</t[dh]>", "  ", re.sub(r"</(p|tr|summary|pre)>", "\n", html))
    return unescape(re.sub(r"<.*?>", "", spaced)).strip()


class _Live(widgets.VBox):
    _repr_mimebundle_ = Panel._repr_mimebundle_


class Report:
    """Some HTML, under any `controls`. One report may stand in several cells, and all follow."""

    def __init__(self, *controls: widgets.Widget) -> None:
        self.html, self._text = "", widgets.HTML()
        self.box = _Live([*controls, self._text]).add_class("seminar-live")
        self._id, self._displayed = uuid4().hex, False

    def display(self) -> None:
        self._displayed = True
        self._save(update=False)
        display(self.box)

    def show(self, content: str | Explorer[Any]) -> None:
        self._set(content)
        if self._displayed:
            self._save(update=True)

    def show_progress(self, share: float, words: str) -> None:
        """Not saved: what was shown last says that a result is awaited."""
        bar = f'<progress value="{share:.2f}" style="width: 240px"></progress>'
        self._text.value = _literal(f"<p>{bar} {escape(words)}</p>")

    def _set(self, content: Any) -> None:
        self.html, self._text.value = content, _literal(content)

    def _save(self, update: bool) -> None:
        for number, output in enumerate(self._saved()):
            raw = isinstance(output, dict)
            display(output, raw=raw, display_id=f"{self._id}-{number}", update=update)

    def _saved(self) -> list[Any]:
        html = f'{_RULE}<div class="seminar-saved">{_literal(self.html + _ADVICE)}</div>'
        return [{"text/html": html, "text/plain": _plain(self.html)}]


class Exhibit(Report):
    """An explorer with its still, or some HTML while there is none to show."""

    def __init__(self) -> None:
        super().__init__()
        self.explorer: Explorer[Any] | None = None
        self._text.add_class("seminar-explorer")  # so that the engine's rule sees a live widget

    def _set(self, content: Any) -> None:
        previous = self.explorer
        self.explorer = content if isinstance(content, Explorer) else None
        super()._set("" if self.explorer else content)
        self.box.children = [self.explorer.panel if self.explorer else self._text]
        if previous:
            previous.close()

    def _saved(self) -> list[Any]:
        if explorer := self.explorer:
            still: Any = Still(explorer.canvas.png(), explorer.alt)
            words = caption(explorer.question, explorer.readout(explorer.result))
            explorer.set()  # The still has another density: redraw now, not under the first move.
        else:
            still, words = {"text/plain": ""}, caption("No picture.", _plain(self.html))
        return [still, words | {"text/html": _literal(words["text/html"])}]
