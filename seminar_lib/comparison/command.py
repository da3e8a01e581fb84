"""`seminar compare`: load the tasks, run what is left to run, and print the report."""

import sys
from dataclasses import replace
from pathlib import Path

from seminar_lib.comparison.protocol import FULL, QUICK
from seminar_lib.comparison.report import report
from seminar_lib.comparison.results import ResultsError
from seminar_lib.comparison.runner import run
from seminar_lib.data.tasks import DataError, load_tasks

INTERRUPTED = 130  # the shell's status for Ctrl-C


def compare(quick: bool, seed: int, output: Path | None) -> None:
    """Rerun Table 1, or exit with a message that says what is in the way."""
    if not 0 <= seed < 2**32:
        sys.exit(f"--seed must be between 0 and {2**32 - 1}, got {seed}.")
    protocol = replace(QUICK if quick else FULL, seed=seed)
    path = output or Path(f"comparison-{protocol.name}-{seed}.csv")
    try:
        results = run(load_tasks(), protocol, path)
    except KeyboardInterrupt:
        print(f"Interrupted. The same command resumes from {path}.", file=sys.stderr)
        sys.exit(INTERRUPTED)
    except (DataError, ResultsError) as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"Cannot write {path}: {error.strerror}.")
    print(report(results, protocol))
    print(f"\nEvery fit has a row in {path}.")
