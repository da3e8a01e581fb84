"""Grades one notebook. A cell or an answer that kills the kernel is left out of the next try."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from seminar_lib.checks.engine import Exercise, Outcome, Verdict
from seminar_lib.checks.reliance import mend_first

from . import examiner
from .kernel import Kernel, KernelLost, new_kernel
from .submissions import Cell, SubmissionError, answer_names, code_of, exercises_in, read_cells
from .writing import writing_in

KERNELS = 6  # The most that one notebook is given.
JUDGING = 4  # An answer may take as long as this many cells.
ONLY_FEEDBACK = re.compile(r"(\s*(check|hint|progress)\([^;\n]*\)$)*\s*", re.MULTILINE)
EXAMINER = f"__import__('importlib').import_module({examiner.__name__!r})"


@dataclass(frozen=True)
class Settings:
    """`seconds` is the time for one cell, and `modules` are the files of a lecturer's exercises."""

    seed: int
    seconds: int
    modules: list[str]


@dataclass
class Result:
    """`problems` are for the lecturer to look into. `errors` are what cells raised, by cell."""

    file: str
    exercises: list[Exercise] = field(default_factory=list)
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    writing: dict[str, list[Cell]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)

    def points(self) -> dict[str, int]:
        return {each.id: each.points if self.verdicts[each.id] else 0 for each in self.exercises}

    def total(self) -> int:
        return sum(self.points().values())

    def possible(self) -> int:
        return sum(each.points for each in self.exercises)

    def record(
        self,
        exercise: str,
        outcome: str,
        message: str,
        mistake: str | None,
        details: dict[str, str],
        called: list[str],
    ) -> None:
        verdict = Verdict(Outcome(outcome), message, mistake, details)
        causes = [each for each in dict.fromkeys(called) if not self.verdicts.get(each)]
        if causes and not verdict:  # The class's page must not count one mistake several times.
            verdict = Verdict(Outcome.MISMATCH, mend_first(causes), details=details)
        self.verdicts[exercise] = verdict

    def report(self, problem: str) -> None:
        self.problems += [problem] * (problem not in self.problems)

    def stop(self, exercise: str, why: str) -> None:
        self.verdicts[exercise] = Verdict(Outcome.MISMATCH, why)
        self.report(f"Exercise {exercise}: {why}")


def mark(path: Path, name: str, settings: Settings) -> Result:
    result = Result(name)
    try:
        cells = read_cells(path)
        result.exercises = exercises_in(cells)
    except SubmissionError as error:
        result.report(str(error))
        return result
    result.writing = writing_in(cells, result.exercises)
    if re.search(r"check\(.*, strict=True\)", code_of(cells)):
        result.report("Its checks have strict=True, as those of the course's solutions do.")
    # Checks are not run, so it does not matter what has become of them.
    code = {n: cell.source for n, cell in enumerate(cells, start=1) if cell.is_code}
    code = {n: source for n, source in code.items() if not ONLY_FEEDBACK.fullmatch(source)}
    names = {each.id: answer_names(each, cells) for each in result.exercises}
    for _ in range(KERNELS):
        if _try(result, code, names, settings):
            return result
    for exercise in [each for each in names if each not in result.verdicts]:
        result.stop(exercise, "The answer was not judged, because Python stopped too many times.")
    return result


def _try(
    result: Result, code: dict[int, str], names: dict[str, list[str]], settings: Settings
) -> bool:
    """Whether the kernel lasted until every answer was judged."""
    every_name = [name for each in names.values() for name in each]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            with new_kernel(folder) as kernel:
                kernel.run(f"{EXAMINER}.start({every_name!r}, {settings.modules!r})", 120)
                _run_cells(kernel, result, code, settings.seconds)
                for exercise in [each for each in names if each not in result.verdicts]:
                    file = Path(folder, f"verdict-{exercise}.json")
                    _judge(kernel, result, exercise, names[exercise], settings, file)
        except (KernelLost, RuntimeError, TimeoutError):  # The last two: it did not even start.
            return False
    return True


def _run_cells(kernel: Kernel, result: Result, code: dict[int, str], seconds: int) -> None:
    for number, source in list(code.items()):
        cell = f"{number} (“{source.strip().splitlines()[0][:40]}”)"
        try:
            if error := kernel.run(source, seconds):
                result.errors[cell] = error
        except TimeoutError:
            result.report(f"Cell {cell} was still running after {seconds} s, and was stopped.")
        except KernelLost:
            result.report(f"Python died or froze in cell {cell}. The rest ran without that cell.")
            del code[number]
            raise


def _judge(
    kernel: Kernel, result: Result, exercise: str, names: list[str], settings: Settings, file: Path
) -> None:
    arguments = exercise, names, settings.seed, settings.modules, str(file)
    seconds = JUDGING * settings.seconds
    try:
        if error := kernel.run(f"{EXAMINER}.judge{arguments!r}", seconds):
            result.stop(exercise, f"The check could not finish ({error}).")
            return
        result.record(exercise, *json.loads(file.read_bytes()))
    except TimeoutError:
        result.stop(exercise, f"The answer was still running after {seconds} s, and was stopped.")
    except (OSError, ValueError, TypeError):
        result.stop(exercise, "The notebook interfered with the check, which gave no verdict.")
    except KernelLost:
        result.stop(exercise, "Python died or froze while the answer was running.")
        raise
