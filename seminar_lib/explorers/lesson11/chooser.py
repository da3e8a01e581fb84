"""The widgets with which a table is chosen. They decide nothing: the lab does."""

import ast
from typing import Any

import ipywidgets as widgets

from seminar_lib.language import tr, tr_as

from ..engine.keyboard import Keyboard
from .examples import EXAMPLES
from .upload import Upload

_LABEL = {"description_width": "initial"}
_BUTTON = {"width": "auto", "min_width": "100px"}


def parse_options(text: str) -> dict[str, Any]:
    """Keywords with literal values, as in `decimal=",", drop=["id"]`. Nothing is executed."""
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and not call.args:
            options = {each.arg: ast.literal_eval(each.value) for each in call.keywords if each.arg}
            if len(options) == len(call.keywords):
                return options
    except (SyntaxError, ValueError, TypeError):
        pass
    raise ValueError(
        tr(
            "The options were not understood. Write each once, as name=value, with text in "
            'straight quotes and commas between them, as in: decimal=",", drop=["id"]'
        )
    )


def _text(description: str, placeholder: str) -> widgets.Text:
    return widgets.Text(
        description=description,
        placeholder=placeholder,
        continuous_update=False,
        style=_LABEL,
        layout={"flex": "1 1 260px", "width": "auto"},
    )


class Chooser(widgets.VBox):
    """A row for where the table comes from, and a row for how to read it."""

    def __init__(self, upload: Upload) -> None:
        self.upload = upload
        self.path = _text(tr("or a path"), tr("my_table.csv, then Enter"))
        self.example = widgets.Dropdown(
            options=[(tr(title), example) for example, (title, _) in EXAMPLES.items()],
            value=None,
            description=tr("or an example"),
            style=_LABEL,
            layout={"width": "220px"},
        )
        self.label = widgets.Dropdown(
            description=tr_as("lab", "Label"), style=_LABEL, layout={"width": "240px"}
        )
        self.options = _text(tr_as("lab", "Options"), tr('such as drop=["id"], then Enter'))
        self.again = widgets.Button(description=tr("Read again"), layout=_BUTTON)
        self.analyse = widgets.Button(
            description=tr("Analyse"), button_style="primary", disabled=True, layout=_BUTTON
        )
        rows = (
            [upload, self.path, self.example],
            [self.label, self.options, self.again, self.analyse],
        )
        boxes = [widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows]
        super().__init__([Keyboard(), *boxes])
        self.add_class("seminar-chooser")
