"""Exercises answered by a function, judged by what it returns on seeded inputs."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from fnmatch import filter as matching
from functools import partial
from typing import Any

import numpy as np

from seminar_lib.language import tr, tr_as

from . import slips
from .compare import agree, describe, shape_of
from .exercise import Exercise, Outcome, Verdict, not_attempted
from .trial import Case, Trial, attempt, locate, quietly
from .watch import Endless

SECONDS = 4.0  # For one call, which takes a right answer a few milliseconds.
REFERENCES = "seminar_lib.checks.catalogue.*"  # Where the exercises' own solutions are found.


@dataclass(frozen=True, kw_only=True)
class Formula(Exercise):
    """A function that must agree with `solution`; a `Mistake` lists wrong functions.

    `cases(rng)` yields arguments by name, in the function's order, smallest case first.
    `call(answer, *arguments)` takes the place of a plain call, as for a class to be fitted.
    `measure(output, **arguments)` reduces an output to what is compared, where many outputs are
    right: a direction up to its length, a sample by its moments. `measured` says so in words.
    `ready_made` has patterns of functions that may not be called, such as "scipy.*.softmax".
    `patience` multiplies the time allowed for each case after the first, if those are large.
    """

    solution: Callable[..., Any]
    cases: Callable[[np.random.Generator], Iterable[Case]]
    call: Callable[..., Any] | None = None
    measure: Callable[..., Any] | None = None
    measured: str = ""
    ready_made: Sequence[str] = ()
    patience: float = 1
    rtol: float = 1e-6
    atol: float = 1e-9

    def judge(self, answer: Any, seed: int = 1) -> Verdict:
        # Seed 0 comes first, so that a student sees the same failing input until it is mended.
        verdict = super().judge(answer)
        return self._judge(answer, seed) if verdict and seed else verdict

    def _judge(self, answer: Any, seed: int = 0) -> Verdict:
        cases = list(self.cases(np.random.default_rng(seed)))
        if (refusal := self._refuse(answer, cases[0])) is not None:
            return refusal
        trials = []
        for number, case in enumerate(cases):
            seconds = SECONDS * (self.patience if number else 1)
            try:
                trials.append(attempt(self._caller(answer), case, seconds))
            except Endless as stop:
                return _about(case, slips.ENDLESS.verdict(locate(stop) | _shown(case)))
        if all(_is_stub(trial.output) for trial in trials):
            return not_attempted()
        if all(trial.output is None for trial in trials):
            message = tr("The function returns nothing. Is `return` missing?")
            return Verdict(Outcome.NOT_ATTEMPTED, message)
        if borrowed := self._borrowed(answer, trials):
            return slips.READY_MADE.verdict({tr("calls"): borrowed[0]})
        for case, trial in zip(cases, trials, strict=True):
            if trial.changed:  # First, because it can spoil the result in any way.
                return _about(
                    case, slips.CHANGED.verdict({tr("changed"): ", ".join(trial.changed)})
                )
        with quietly():
            return self._compare(cases, trials)

    def _refuse(self, answer: Any, case: Case) -> Verdict | None:
        """Why `answer` cannot even be called."""
        names, counts = list(case), [len(case)]
        if self.call:  # It decides what to pass, so go by what the reference takes.
            parameters = inspect.signature(self.solution).parameters.values()
            names = [each.name for each in parameters if each.default is each.empty]
            counts = list(range(len(names), len(parameters) + 1))
        arguments = f"({', '.join(names)})"
        if not callable(answer):
            message = tr(
                "Pass the function itself, taking {names}; do not call it.", names=arguments
            )
            if inspect.isclass(self.solution):
                message = tr("Pass the class itself, not an object of that class.")
            return Verdict(Outcome.MISMATCH, message, details={tr("got"): describe(answer)})
        if any(_takes(answer, count) for count in counts):
            return None
        details = {tr("expected"): arguments, tr("got"): str(inspect.signature(answer))}
        return slips.ARGUMENTS.verdict(details)

    def _borrowed(self, answer: Any, trials: list[Trial]) -> list[str]:
        """The forbidden functions that were called. The exercise's own answers may call them."""
        own = [self.solution, *(wrong for mistake in self.mistakes for wrong in mistake.answers)]
        if any(answer is function for function in own):
            return []
        called = sorted(set().union(*(trial.called for trial in trials)))
        return [name for each in (*self.ready_made, REFERENCES) for name in matching(called, each)]

    def _compare(self, cases: list[Case], trials: list[Trial]) -> Verdict:
        # Not guarded: if the reference fails, the fault is the exercise's, and must be seen.
        right = [self._caller(self.solution)(*deepcopy(case).values()) for case in cases]
        expected = list(map(self._measure, right, cases))
        for case, trial, value in zip(cases, trials, expected, strict=True):
            if not self._agrees(trial.output, case, value):
                verdict = self._diagnose(cases, [each.output for each in trials], right, expected)
                if verdict is None or verdict.outcome is Outcome.MISMATCH:
                    verdict = self._mismatch(case, trial, value, verdict)
                elif not any(verdict.mistake == own.name for own in self.mistakes):
                    evidence = self._mismatch(case, trial, value, None).details
                    verdict = replace(verdict, details=verdict.details | evidence)
                return _about(case, verdict)
        return self._correct()

    def _diagnose(
        self, cases: list[Case], outputs: list[Any], right: list[Any], expected: list[Any]
    ) -> Verdict | None:
        """A mistake of this exercise, or else a common slip, that explains every case."""
        got = list(map(self._measure, outputs, cases))
        alike = partial(agree, rtol=self.rtol, atol=self.atol, loosely=True)
        for mistake in self.mistakes:
            for wrong in map(self._caller, mistake.answers):
                known = (self._measure(_output(wrong, case), case) for case in cases)
                if all(map(alike, got, known)):
                    return mistake.verdict()
        return slips.find_slip(
            outputs, right, lambda mended: all(map(self._agrees, mended, cases, expected))
        )

    def _mismatch(self, case: Case, trial: Trial, expected: Any, part: Verdict | None) -> Verdict:
        got, details = self._measure(trial.output, case), _shown(case)
        if isinstance(got, Exception):
            message = tr("Your code raised an error.")
            details = (
                {tr_as("exception", "error"): f"{type(got).__name__}: {got}"[:500]}
                | locate(got)
                | details
            )
        elif isinstance(got, _Malformed):
            message = tr("The result does not have the form that the task asks for.")
            details[tr("got")] = describe(got.output)
        else:
            message = tr("Here is an input on which the result is wrong.")
            if part is not None:
                message = part.message + " " + tr("Here is an input that shows it.")
            details |= {tr("compared"): tr(self.measured)} if self.measured else {}
            details |= {tr("expected"): describe(expected), tr("got"): describe(got)}
            if shape_of(got) != shape_of(expected):
                details[tr("shapes")] = tr(
                    "expected {expected}\ngot {got}", expected=shape_of(expected), got=shape_of(got)
                )
        details |= {tr("printed"): trial.printed[:500].rstrip()} if trial.printed else {}
        return Verdict(Outcome.MISMATCH, message, details=details)

    def _caller(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return partial(self.call, function) if self.call else function

    def _measure(self, output: Any, case: Case) -> Any:
        if self.measure is None or isinstance(output, Exception):
            return output
        try:
            return self.measure(output, **deepcopy(case))
        except Exception:
            return _Malformed(output)

    def _agrees(self, output: Any, case: Case, expected: Any) -> bool:
        return agree(self._measure(output, case), expected, self.rtol, self.atol)


@dataclass(frozen=True)
class _Malformed:
    """An output that the exercise's `measure` could not read."""

    output: Any


def _takes(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except TypeError:
        return False
    except ValueError:  # A compiled function may publish no signature.
        pass
    return True


def _output(function: Callable[..., Any], case: Case) -> Any:
    try:
        return function(*deepcopy(case).values())
    except Exception as error:
        return error


def _is_stub(output: Any) -> bool:
    return output is ... or isinstance(output, NotImplementedError)


def _shown(case: Case) -> dict[str, str]:
    return {name: describe(value) for name, value in case.items()}


def _about(case: Case, verdict: Verdict) -> Verdict:
    return replace(verdict, inputs=deepcopy(case))
