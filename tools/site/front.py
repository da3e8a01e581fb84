"""The front page: a working explorer, and the contents."""

from pathlib import Path

from . import words

PARTS = {
    "notebooks/[0-9]*": words.LESSONS,
    "exercises/[0-9]*": words.EXERCISES,
    "exercises/[!0-9]*": words.PROJECTS,
    "notebooks/[!0-9]*": words.REFERENCE,
    "solutions/*": words.SOLUTIONS,
}


def write_front(source: Path, explorer: str | None, lite: bool) -> None:
    """List the notebooks that are in `source`, under the HTML of an `explorer`."""
    blocks = [f"# {words.TITLE}", words.INTRODUCTION]
    if explorer:
        (source / "explorer.html").write_text(explorer, encoding="utf-8")
        blocks += ["```{raw} html\n:file: explorer.html\n```", words.ABOUT]
    if lite:
        blocks += ["{.by-server}\n" + words.TO_RUN_HERE, "{.by-disk}\n" + words.TO_RUN_LOCALLY]
    else:
        blocks.append(words.TO_RUN_LOCALLY)
    for pattern, title in PARTS.items():
        if pages := sorted(page.relative_to(source).as_posix() for page in source.glob(pattern)):
            blocks.append(_contents(title, pages))
    (source / "index.md").write_text("\n\n".join(blocks), encoding="utf-8")


def _contents(title: str, pages: list[str]) -> str:
    return "\n".join(["```{toctree}", f":caption: {title}", ":maxdepth: 1", "", *pages, "```"])
