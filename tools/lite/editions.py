"""The course's languages, for the pages and for the notebooks in a browser."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seminar_lib.language import ENGLISH, get_language, languages, set_language


def editions(course: Path) -> dict[str, Path]:
    """The folder of each language's notebooks. English is the first."""
    translated = {language: course / "editions" / language for language in languages()[1:]}
    return {ENGLISH: course} | {name: path for name, path in translated.items() if path.is_dir()}


@contextmanager
def speaking(language: str) -> Iterator[None]:
    before = get_language()
    set_language(language)
    try:
        yield
    finally:
        set_language(before)
