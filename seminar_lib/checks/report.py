"""Shows feedback: a coloured box in a notebook, the same words as text anywhere else."""

import re
from dataclasses import dataclass
from html import escape

from .engine import Outcome

GREY, BLUE, GREEN, AMBER = "#8A8A8A", "#0072B2", "#009E73", "#E69F00"

# Mark, words and colour: the colour is never the only sign.
LOOKS = {
    Outcome.NOT_ATTEMPTED: ("○", "not attempted yet", GREY),
    Outcome.CORRECT: ("✓", "correct", GREEN),
    Outcome.MISTAKE: ("✗", "a known mistake", AMBER),
    Outcome.MISMATCH: ("✗", "not right yet", AMBER),
}


@dataclass(frozen=True, repr=False)
class Box:
    """`message` is the course's text, with `code` in backticks; `table` is shown verbatim."""

    heading: str
    message: str
    table: dict[str, str]
    colour: str

    def __repr__(self) -> str:
        return "\n".join(filter(None, [f"{self.heading} {self.message}".strip(), self._rows()]))

    def _repr_html_(self) -> str:
        message = re.sub("`(.+?)`", r"<code>\1</code>", escape(self.message))
        rows = f'<pre style="margin: 6px 0 0; background: none">{escape(self._rows())}</pre>'
        style = f"border-left: 4px solid {self.colour}; padding: 6px 12px; max-width: 800px"
        body = f"<b>{escape(self.heading)}</b> {message}{rows if self.table else ''}"
        return f'<div class="seminar-feedback" style="{style}">{body}</div>'

    def _rows(self) -> str:
        width = max(map(len, self.table), default=0) + 2
        return "\n".join(
            name.ljust(width) + text.replace("\n", "\n" + " " * width)
            for name, text in self.table.items()
        )
