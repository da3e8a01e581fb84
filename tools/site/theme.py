"""Translates the words of the Furo theme, which has no catalogues and leaves some unmarked."""

import re
from html import escape

from jinja2.ext import Extension

from seminar_lib.language import tr, tr_as

SPHINX = '<a href="https://www.sphinx-doc.org/">Sphinx</a>'
FURO = '<a href="https://github.com/pradyunsg/furo">Furo</a>'
CREDIT = re.compile(r"{% trans %}Made with .*?Furo</a>\s*{% endtrans %}", re.DOTALL)


def _words() -> dict[str, str]:
    return {
        "Skip to content": tr("Skip to content"),
        "Back to top": tr("Back to top"),
        "On this page": tr("On this page"),
        "Next": tr_as("page", "Next"),
        "Previous": tr_as("page", "Previous"),
        "Home": tr_as("page", "Home"),
        "Contents": tr_as("icon", "Contents"),
        "Menu": tr_as("icon", "Menu"),
        "Expand": tr_as("icon", "Expand"),
        "Light mode": tr("Light mode"),
        "Dark mode": tr("Dark mode"),
        "Auto light/dark, in light mode": tr("Auto light/dark, in light mode"),
        "Auto light/dark, in dark mode": tr("Auto light/dark, in dark mode"),
        "Toggle Light / Dark / Auto color theme": tr("Toggle Light / Dark / Auto color theme"),
        "Toggle site navigation sidebar": tr("Toggle site navigation sidebar"),
        "Toggle table of contents sidebar": tr("Toggle table of contents sidebar"),
        "Please activate JavaScript to enable the search functionality.": tr(
            "Please activate JavaScript to enable the search functionality."
        ),
    }


class TranslatedTheme(Extension):
    """Replaces them in the templates, where each is a tag's whole text, or stands in quotes."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        words = _words()
        pattern = r'(?<=[>}"])\s*(' + "|".join(map(re.escape, words)) + r')\s*(?=[<{"])'
        source = re.sub(pattern, lambda found: escape(words[found[1]]), source)
        credit = tr("Made with {sphinx} and {furo}", sphinx=SPHINX, furo=FURO)
        return CREDIT.sub(lambda _: credit, source)
