"""`python -m tools.site [FOLDER]` builds the lessons and exercises into a static site."""

import argparse
import sys
from pathlib import Path

from .build import FRAMES, ROOT, build
from .errors import SiteError


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser("python -m tools.site", description=__doc__)
    where = "a new or empty folder, or one that holds an earlier build (./site)"
    parser.add_argument("folder", nargs="?", default=ROOT / "site", type=Path, help=where)
    parser.add_argument("--solutions", action="store_true", help="add the worked solutions")
    parser.add_argument("--no-lite", action="store_true", help="leave out JupyterLite")
    about = f"about how many pictures each explorer gets ({FRAMES}); fewer make coarser sliders"
    parser.add_argument("--frames", type=int, default=FRAMES, metavar="N", help=about)
    arguments = parser.parse_args(argv)
    try:
        lite = build(
            arguments.folder,
            arguments.solutions,
            lite=not arguments.no_lite,
            frames=arguments.frames,
        )
    except (SiteError, OSError) as error:
        sys.exit(f"Cannot build the site: {error}")
    included = "with" if arguments.solutions else "without"
    print(f"The site, {included} solutions: {(arguments.folder / 'index.html').resolve().as_uri()}")
    if not lite:
        print('It has no JupyterLite, so its pages have no "Run this".')


if __name__ == "__main__":
    main()
