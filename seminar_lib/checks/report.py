"""Shows feedback: a coloured box in a notebook, the same words as text anywhere else."""

import re
from dataclasses import dataclass, replace
from html import escape

from seminar_lib.language import tr, tr_later

from .engine import Outcome, Verdict

GREY, BLUE, GREEN, AMBER = "#8A8A8A", "#0072B2", "#009E73", "#E69F00"

# Mark, words and colour: the colour is never the only sign.
LOOKS = {
    Outcome.NOT_ATTEMPTED: ("○", tr_later("not attempted yet"), GREY),
    Outcome.CORRECT: ("✓", tr_later("correct"), GREEN),
    Outcome.MISTAKE: ("✗", tr_later("a known mistake"), AMBER),
    Outcome.MISMATCH: ("✗", tr_later("not right yet"), AMBER),
}


@dataclass(frozen=True, repr=False)
class Box:
    """`message` and `note` are the course's text, with `code` in backticks. `table` is verbatim."""

    heading: str
    message: str
    table: dict[str, str]
    colour: str
    note: str = ""

    def with_note(self, note: str) -> "Box":
        return replace(self, note=note)

    def __repr__(self) -> str:
        lines = [f"{self.heading} {self.message}".strip(), aligned(self.table), self.note]
        return "\n".join(filter(None, lines))

    def _repr_html_(self) -> str:
        body = f"<b>{escape(self.heading)}</b> {marked_up(self.message)}"
        if self.table:
            rows = escape(aligned(self.table))
            body += f'<pre style="margin: 6px 0 0; background: none">{rows}</pre>'
        if self.note:
            body += f'<div style="margin-top: 6px">{marked_up(self.note)}</div>'
        style = f"border-left: 4px solid {self.colour}; padding: 6px 12px; max-width: 800px"
        return f'<div class="seminar-feedback" style="{style}">{body}</div>'


def aligned(table: dict[str, str]) -> str:
    width = max(map(len, table), default=0) + 2
    rows = (
        name.ljust(width) + text.replace("\n", "\n" + " " * width) for name, text in table.items()
    )
    return "\n".join(rows)


def marked_up(text: str) -> str:
    return re.sub("`(.+?)`", r"<code>\1</code>", escape(text))


def verdict_box(exercise: str, verdict: Verdict) -> Box:
    mark, words, colour = LOOKS[verdict.outcome]
    outcome = f"{tr(words)} ({tr(verdict.mistake)})" if verdict.mistake else tr(words)
    heading = tr("Exercise {id}: {outcome}.", id=exercise, outcome=outcome)
    return Box(f"{mark} {heading}", verdict.message, verdict.details, colour)
