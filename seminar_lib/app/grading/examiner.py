"""The part of the grader that lives in a student's kernel: it keeps and judges the answers."""

import json
import runpy
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from seminar_lib.language import set_language, tr, tr_as

CHECKS, MAX_GIGABYTES = "seminar_lib.checks", 4

_answers: dict[str, Any] = {}


def start(names: list[str], modules: list[str]) -> None:
    """Before the first cell. `names` are those of the answers, and `modules` the lecturer's."""
    shell = import_module("IPython").get_ipython()
    shell.events.register("post_run_cell", lambda _: _remember(shell.user_ns, names))
    shell.ask_exit = lambda: None  # `exit()` would stop the kernel during some later cell.
    sys.path += [str(Path(module).parent) for module in modules]
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS may refuse it.
        resource = import_module("resource")
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_GIGABYTES * 2**30,) * 2)


def _remember(variables: dict[str, Any], names: list[str]) -> None:
    """The last definition counts, but `gradient = gradient(w, X, y)` does not lose the function."""

    def is_answer(value: Any) -> bool:
        return callable(value) or isinstance(value, str | Mapping)

    for name in variables.keys() & set(names):
        if is_answer(variables[name]) or not is_answer(_answers.get(name)):
            _answers[name] = variables[name]


@contextmanager
def _own_checks(modules: list[str]) -> Iterator[Any]:
    """The checks, imported anew: the notebook may have changed those that it imported."""

    def set_aside() -> dict[str, Any]:
        return {name: sys.modules.pop(name) for name in [*sys.modules] if name.startswith(CHECKS)}

    notebooks_own = set_aside()
    try:
        for module in modules:
            runpy.run_path(module)
        yield import_module(CHECKS)
    finally:
        set_aside()
        sys.modules.update(notebooks_own)


def judge(
    exercise: str, names: list[str], seed: int, modules: list[str], language: str, file: str
) -> None:
    set_language(language)  # The notebook may have set another.
    with _own_checks(modules) as checks:
        Path(file).write_text(json.dumps(_verdict(checks, exercise, names, seed)), encoding="utf-8")


def _verdict(checks: Any, exercise: str, names: list[str], seed: int) -> list[Any]:
    """The verdict's fields, and the earlier exercises that the answer calls."""
    task, engine = checks.catalogue.find(exercise), checks.engine
    answers = [_answers.get(name) if name.isidentifier() else name.strip("\"'") for name in names]
    verdicts = [task.judge(answer, seed) for answer in answers]
    tried = [each for each in verdicts if each.outcome != engine.Outcome.NOT_ATTEMPTED]
    # A right function counts under either name. Two letters would be two guesses.
    right = [each for each in tried if each] if isinstance(task, engine.Formula) else []
    if not tried and task.name not in _answers:
        message = tr("No cell that ran defines the answer.")
        details = {tr_as("of a variable", "name"): task.name} if task.name else {}
        verdicts = [engine.Verdict(engine.Outcome.NOT_ATTEMPTED, message, details=details)]
    verdict = (right or tried or verdicts)[0]
    called = [each for answer in answers for each in checks.reliance.relies_on(task, answer)]
    return [verdict.outcome, verdict.message, verdict.mistake, verdict.details, called]
