"""Moves a finished site into its folder, and touches nothing there that a build did not write.

The folder's record lists the files of the last build, one a line.
"""

import shutil
from pathlib import Path

from .errors import SiteError

RECORD = ".seminar-site"


def require_own(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / RECORD).exists():
        raise SiteError(f"{folder} is not empty, and no build made it. Name another folder.")


def publish(html: Path, folder: Path) -> None:
    require_own(folder)
    record, present, new = folder / RECORD, _files(folder), _files(html)
    old = present & set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    if taken := sorted((new & present) - old):
        raise SiteError(f"{folder / taken[0]} is in the way, and no build made it. Move it.")
    folder.mkdir(parents=True, exist_ok=True)
    _record(record, old | new)  # So that an interrupted build still knows all of its files.
    for name in old:
        (folder / name).unlink()
    for parent in sorted({p for name in old for p in Path(name).parents[:-1]}, reverse=True):
        if not any((folder / parent).iterdir()):
            (folder / parent).rmdir()
    for name in new:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(html / name, folder / name)
    _record(record, new)


def _files(folder: Path) -> set[str]:
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def _record(record: Path, names: set[str]) -> None:
    record.write_text("".join(f"{name}\n" for name in sorted(names)), "utf-8")
