"""`python -m tools.build [NAME ...]` builds the named folders of sources/, or all of them."""

import argparse
import sys
from pathlib import Path

import nbformat

from .execute import execute
from .markers import SourceError
from .notebooks import ROOT, notebooks_of, sources


def build(folders: list[Path], root: Path) -> None:
    # Read everything first, so that a bad marker stops the build before any file changes.
    notebooks = [pair for folder in folders for pair in notebooks_of(folder)]
    for path, notebook in notebooks:
        if path.parent.name != "exercises":
            execute(notebook, path.as_posix())
        nbformat.validate(notebook)
        content = (nbformat.writes(notebook) + "\n").encode()
        target = root / path
        changed = not target.exists() or target.read_bytes() != content
        if changed:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        print(
            f"{path.as_posix()}: {'written' if changed else 'unchanged'}, {len(content) // 1000} kB"
        )


def main() -> None:
    known = [source.name for source in sources()]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names or known
    if unknown := sorted(set(names) - set(known)):
        parser.error(f"no such source: {', '.join(unknown)}; there are {', '.join(known)}")
    try:
        build([ROOT / "sources" / name for name in names], ROOT)
    except SourceError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
