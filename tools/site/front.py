"""The front page: a working explorer, and the contents."""

from pathlib import Path

from seminar_lib.language import ENGLISH, get_language, tr, tr_later

TITLE = tr_later("Linear classification")
PARTS = {
    "notebooks/[0-9]*": tr_later("Lessons"),
    "exercises/[0-9]*": tr_later("Exercises"),
    "exercises/[!0-9]*": tr_later("Projects"),
    "notebooks/[!0-9]*": tr_later("Reference"),
    "solutions/*": tr_later("Solutions"),
}
INTRODUCTION = tr_later(
    "A course on the simplest classifier there is, a straight line between two classes, and on "
    "how much there is to understand about it."
)
ABOUT = tr_later(
    "Every lesson has pictures like this one. On these pages their buttons work, and so does the "
    "main control of each, with nothing to install."
)
TO_RUN_HERE = tr_later(
    "To use every control, change the code and have your answers checked, press **Run this** at "
    "the top of any lesson or exercise sheet. The notebook opens in your browser."
)


def write_front(source: Path, explorer: str | None, lite: bool) -> None:
    """List the notebooks that are in `source`, under the HTML of an `explorer`."""
    blocks = [f"# {tr(TITLE)}", tr(INTRODUCTION)]
    if explorer:
        (source / "explorer.html").write_text(explorer, encoding="utf-8")
        blocks += ["```{raw} html\n:file: explorer.html\n```", tr(ABOUT)]
    if lite:
        blocks += ["{.by-server}\n" + tr(TO_RUN_HERE), "{.by-disk}\n" + _to_run_locally()]
    else:
        blocks.append(_to_run_locally())
    for pattern, title in PARTS.items():
        if pages := sorted(page.relative_to(source).as_posix() for page in source.glob(pattern)):
            blocks.append(_contents(tr(title), pages))
    (source / "index.md").write_text("\n\n".join(blocks), encoding="utf-8")


def _to_run_locally() -> str:
    make, seminar = "make lab", "seminar lab"
    if (language := get_language()) != ENGLISH:
        make, seminar = f'{make} ARGS="--language {language}"', f"{seminar} --language {language}"
    return tr(
        "To use every control, change the code and have your answers checked, open the course in "
        "JupyterLab, with `{make}` or `{seminar}`.",
        make=make,
        seminar=seminar,
    )


def _contents(title: str, pages: list[str]) -> str:
    return "\n".join(["```{toctree}", f":caption: {title}", ":maxdepth: 1", "", *pages, "```"])
