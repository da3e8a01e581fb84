"""What a translation must share with its original: formulas, numbers, links, fields and code."""

import ast
import re
from collections.abc import Callable
from typing import Any

from .passages import FORMULA, TEXT_IN_FORMULA

LINK = re.compile(r"\]\(([^)\s]+)\)")
CODE = re.compile(r"`[^`]+`")
FIELD = re.compile(r"\{\w+(?:![rs])?(?::[^{}]*)?\}")


def numbers(text: str) -> list[str]:
    """In order of size, and without the marks between thousands."""
    text = re.sub(r"(?<=\d)(?:,|\{,\}|\\,|[\u00a0\u202f]|&nbsp;)(?=\d{3}(?!\d))", "", text)
    return sorted(re.findall(r"(?<![\w.])(?!0\d)\d+(?:\.\d+)*", text))  # "01" is a name


def _formulas(text: str) -> set[str]:
    bare = (TEXT_IN_FORMULA.sub(r"\\text{}", each) for each in FORMULA.findall(text))
    return {re.sub(r"\{,\}|\\,|\s", "", each) for each in bare}


SHARED: dict[str, Callable[[str], Any]] = {
    "formulas": _formulas,
    "numbers": lambda text: set(numbers(LINK.sub("", FIELD.sub("", text)))),
    "links": lambda text: set(LINK.findall(text)),
    "pieces of code": lambda text: set(CODE.findall(text)),
    "fields": lambda text: set(FIELD.findall(FORMULA.sub("", text))),
    "tags": lambda text: set(re.findall(r"</?[a-z]+\b[^<>]*>", FORMULA.sub("", text))),
    "first marks": lambda text: set(re.findall(r"^(?:#+|>|-|\d+\.|\|) ", text)),
}


def differences(english: str, translation: str) -> list[str]:
    """What only one of two texts has."""
    odd = {name: find(english) ^ find(translation) for name, find in SHARED.items()}
    return [f"the {name} differ: {', '.join(sorted(each))}" for name, each in odd.items() if each]


def skeleton(code: str) -> str:
    """The program without its comments and words. A sentence may order its fields in any way."""
    return ast.dump(_WithoutWords().visit(ast.parse(code)))


class _WithoutWords(ast.NodeTransformer):
    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant("") if isinstance(node.value, str) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        fields = [each for each in node.values if isinstance(each, ast.FormattedValue)]
        return ast.Constant(" ".join(sorted(map(self._field, fields))))

    def _field(self, field: ast.FormattedValue) -> str:
        """A column may be wider, but it shows the same digits."""
        spec = ast.unparse(field.format_spec) if field.format_spec else ""
        return ast.dump(self.visit(field.value)) + "".join(re.findall(r"\.\d+[efg%]?", spec))
