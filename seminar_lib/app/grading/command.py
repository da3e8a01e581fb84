"""Grades a folder of notebooks side by side, and says what it wrote."""

import runpy
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from secrets import randbelow

from joblib import cpu_count
from tqdm import tqdm

from .marking import Settings, mark
from .marks import write_marks
from .pages import write_pages
from .result import Result
from .submissions import find_files


def grade(folder: Path, output: Path, seed: int | None, seconds: int, modules: list[Path]) -> None:
    folder, output = folder.resolve(), output.resolve()
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder. If the notebooks are in an archive, unpack it first.")
    if folder.is_relative_to(output):
        sys.exit(f"The notebooks are within {output}. Give the results a folder of their own.")
    notebooks, others = find_files(folder, output)
    if not notebooks:
        sys.exit(f"There is no notebook in {folder}. If they are in an archive, unpack it first.")
    seed = 1 + randbelow(10**6) if seed is None else seed
    settings = Settings(seed, seconds, [_load(module) for module in modules])
    skipped = [path.relative_to(folder).as_posix() for path in others]
    try:
        output.mkdir(parents=True, exist_ok=True)
        results = _mark_all(notebooks, folder, settings)
        kept = write_marks(results, output / "marks.csv")
        write_pages(results, skipped, seed, output)
    except OSError as error:
        sys.exit(f"Cannot write {error.filename or output}: {error.strerror}")
    except KeyboardInterrupt:
        sys.exit("Interrupted, so the results are not complete. Run the command again.")
    _summarise(results, skipped, seed, output, kept)


def _load(module: Path) -> str:
    """Let a lecturer's file register its exercises."""
    if not module.is_file():
        sys.exit(f"There is no file {module}.")
    sys.path.append(str(module.resolve().parent))
    runpy.run_path(str(module))
    return str(module.resolve())


def _mark_all(notebooks: list[Path], folder: Path, settings: Settings) -> list[Result]:
    """Threads are enough, since each only waits for a kernel of its own."""
    pool = ThreadPoolExecutor(cpu_count())
    try:
        jobs = [pool.submit(mark, p, p.relative_to(folder).as_posix(), settings) for p in notebooks]
        for job in tqdm(as_completed(jobs), "Grading", len(jobs), unit="notebook"):
            job.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return [job.result() for job in jobs]


def _summarise(
    results: list[Result], skipped: list[str], seed: int, output: Path, kept: Path | None
) -> None:
    remarks = [(result.file, problem) for result in results for problem in result.problems]
    remarks += [(name, "This is not a notebook, and has no row.") for name in skipped]
    for name, remark in remarks:
        # A file's name or an error's text must not act on the terminal.
        print("".join(c if c.isprintable() else " " for c in f"{name}: {remark}"))
    graded = sum(bool(result.exercises) for result in results)
    print(f"Notebooks graded: {graded} of {len(results)}, with --seed {seed}.")
    print(f"Open {output / 'class.html'}. Beside it are marks.csv, writing.html and feedback/.")
    if kept:
        print(f"The marks.csv that was there is kept as {kept.name}.")
