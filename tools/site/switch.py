"""The links from a page to the same page in the other languages."""

import json
from pathlib import Path

from seminar_lib.app.workfolder import working_folder
from seminar_lib.language import tr_as
from tools.lite.editions import speaking

FILE = "editions.json"


def write_editions(sources: dict[str, Path]) -> None:
    """Sphinx builds one language at a time. Tell each of them what pages the others have."""
    editions = {
        language: {"name": _own_name(language), "pages": [*_pages(source), "search"]}
        for language, source in sources.items()
    }
    for source in sources.values():
        (source / FILE).write_text(json.dumps(editions), encoding="utf-8")


def switch(source: Path, page: str) -> list[dict[str, str]]:
    """Addresses are from the site's root. An edition that lacks the page offers its front page."""
    links = []
    for language, edition in json.loads((source / FILE).read_bytes()).items():
        same = page if page in edition["pages"] else "index"
        address = (working_folder(Path(), language) / f"{same}.html").as_posix()
        links.append({"language": language, "name": edition["name"], "address": address})
    return links


def _pages(source: Path) -> list[str]:
    return [path.relative_to(source).with_suffix("").as_posix() for path in source.rglob("*.ipynb")]


def _own_name(language: str) -> str:
    with speaking(language):
        # Translators: the name of your language, not the word for English.
        return tr_as("this language", "English")
