"""Exercises answered by a function, judged by what it returns on seeded inputs."""

import inspect
import linecache
import traceback
import warnings
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from .compare import agree, describe, shape_of
from .exercise import NOT_ATTEMPTED, Exercise, Outcome, Verdict

Case = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Formula(Exercise):
    """A function that must agree with `solution`; a `Mistake` lists wrong functions.

    `cases(rng)` yields arguments by name, in the function's order, smallest case first.
    `measure(output, **arguments)` reduces an output to what is compared, where many outputs are
    right: a direction up to its length, a sample by its moments. It sees the arguments as the
    call left them, and `measured` says in words what it returns.
    """

    solution: Callable[..., Any]
    cases: Callable[[np.random.Generator], Iterable[Case]]
    measure: Callable[..., Any] | None = None
    measured: str = ""
    rtol: float = 1e-6
    atol: float = 1e-9

    def _judge(self, answer: Any) -> Verdict:
        cases = list(self.cases(np.random.default_rng(0)))
        if not _accepts(answer, cases[0]):
            message = f"Pass the function itself, taking ({', '.join(cases[0])}); do not call it."
            return Verdict(Outcome.MISMATCH, message, details={"got": describe(answer)})
        got = [self._run(answer, case) for case in cases]
        if all(_is_stub(output) for output in got):
            return NOT_ATTEMPTED
        if all(output is None for output in got):
            return Verdict(
                Outcome.NOT_ATTEMPTED, "The function returns nothing. Is `return` missing?"
            )
        for case, output in zip(cases, got, strict=True):
            expected = self._run(self.solution, case)
            if not self._agree(output, expected):
                named = self._recognise(cases, got)
                return self._mismatch(answer, case, output, expected) if named is None else named
        return self._correct()

    def _run(self, function: Callable[..., Any], case: Case) -> Any:
        """What `function` returns on a private copy of the case, or the exception it raises."""
        case = deepcopy(case)
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            try:
                output = function(*case.values())
            except Exception as error:
                return error
            if self.measure is None or output is None or output is ...:
                return output
            try:
                return self.measure(output, **case)
            except Exception:
                return _Malformed(output)

    def _agree(self, got: Any, expected: Any) -> bool:
        return agree(got, expected, self.rtol, self.atol)

    def _recognise(self, cases: list[Case], got: list[Any]) -> Verdict | None:
        for mistake in self.mistakes:
            for wrong in mistake.answers:
                outputs = (self._run(wrong, case) for case in cases)
                if all(map(self._agree, got, outputs)):
                    return mistake.verdict()
        return None

    def _mismatch(self, answer: Any, case: Case, got: Any, expected: Any) -> Verdict:
        details = {name: describe(value) for name, value in case.items()}
        if isinstance(got, Exception):
            details = _locate(got, answer) | details
            return Verdict(Outcome.MISMATCH, "Your code raised an error.", details=details)
        if isinstance(got, _Malformed):
            message = "The result does not have the form that the task asks for."
            return Verdict(
                Outcome.MISMATCH, message, details=details | {"got": describe(got.output)}
            )
        message = "This is the smallest input on which the result is wrong."
        if self.measured:
            message += f" Compared: {self.measured}."
        details |= {"expected": describe(expected), "got": describe(got)}
        if shape_of(got) != shape_of(expected):
            details["shapes"] = f"expected {shape_of(expected)}\ngot {shape_of(got)}"
        return Verdict(Outcome.MISMATCH, message, details=details)


@dataclass(frozen=True)
class _Malformed:
    """An output that the exercise's `measure` could not read."""

    output: Any


def _accepts(answer: Any, case: Case) -> bool:
    """Whether `answer` is a function that takes the case's arguments."""
    try:
        inspect.signature(answer).bind(*case.values())
    except TypeError:
        return False
    except ValueError:  # A compiled function may publish no signature.
        pass
    return True


def _is_stub(output: Any) -> bool:
    return output is ... or isinstance(output, NotImplementedError)


def _locate(error: Exception, answer: Any) -> dict[str, str]:
    """The error, and the last line of the student's own code on the way to it."""
    details = {"error": f"{type(error).__name__}: {error}"}
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        if frame.f_globals is getattr(answer, "__globals__", None):
            code = frame.f_code
            source = linecache.getline(code.co_filename, line).strip()
            return details | {f"line {line}, in {code.co_name}": source}
    return details
