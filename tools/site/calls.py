"""Reads from a notebook's code which explorer a cell shows, without running the notebook."""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

EXPLORERS = "seminar_lib.explorers"


@dataclass(frozen=True)
class Call:
    """`name(*arguments, **keywords)`, where `name` is imported from `module`."""

    module: str
    name: str
    arguments: tuple[Any, ...] = ()
    keywords: tuple[tuple[str, Any], ...] = ()

    def make(self) -> Any:
        kind = getattr(import_module(self.module), self.name)
        return kind(*self.arguments, **dict(self.keywords))


def call_in(cells: Sequence[str]) -> Call | None:
    """The explorer that ends the last of `cells`. None if it needs the notebook's variables."""
    modules = {name: origin for cell in cells for name, origin in _imports(cell)}
    match _statements(cells[-1])[-1:]:
        case [ast.Expr(ast.Call(ast.Attribute(attr="explore"), [ast.Name(name)]))]:
            # Lesson 11's lab. With no table given, its explorers open on the lab's own example.
            return Call(*modules[name]) if name in modules else None
        case [ast.Expr(ast.Call(ast.Name(name)) as call)] if name in modules:
            try:
                arguments = tuple(ast.literal_eval(each) for each in call.args)
                keywords = [(k.arg, ast.literal_eval(k.value)) for k in call.keywords if k.arg]
            except ValueError:
                return None
            if len(keywords) == len(call.keywords):  # no **
                return Call(*modules[name], arguments, tuple(keywords))
    return None


def _imports(cell: str) -> Iterator[tuple[str, tuple[str, str]]]:
    for node in _statements(cell):
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith(EXPLORERS):
            yield from ((each.asname or each.name, (node.module, each.name)) for each in node.names)


def _statements(cell: str) -> list[ast.stmt]:
    try:
        return ast.parse(cell).body
    except SyntaxError:  # IPython's magics
        return []
