"""One call of a function on one case, and everything that can be learnt from it."""

import linecache
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from io import StringIO
from typing import Any

import numpy as np

from seminar_lib.language import tr

from .compare import unchanged
from .watch import Watch, is_library

Case = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    """`output` is what was returned or raised, and `changed` names the arguments written into."""

    output: Any
    changed: list[str]
    called: set[str]
    printed: str


@contextmanager
def quietly() -> Iterator[StringIO]:
    """A check makes dozens of calls, and their warnings and prints would bury its verdict."""
    ignoring = warnings.catch_warnings(action="ignore")
    with ignoring, np.errstate(all="ignore"), redirect_stdout(StringIO()) as printed:
        yield printed


def attempt(function: Callable[..., Any], case: Case, seconds: float) -> Trial:
    """Call `function` on a private copy of the case. Only `Endless` is raised."""
    copy = deepcopy(case)
    with quietly() as printed, Watch(seconds) as watch:
        try:
            output = function(*copy.values())
        except Exception as error:
            output = error
        except SystemExit:
            output = RuntimeError(tr("The function asked Python to exit."))
    changed = [name for name in case if not unchanged(copy[name], case[name])]
    return Trial(output, changed, watch.called, printed.getvalue())


def locate(error: BaseException) -> dict[str, str]:
    """The last line of the student's own code on the way to the error."""
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        code = frame.f_code
        if not is_library(code.co_filename):
            source = linecache.getline(code.co_filename, line).strip()
            return {tr("line {line}, in {function}", line=line, function=code.co_name): source}
    return {}
