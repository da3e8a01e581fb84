"""JupyterLab's own settings for `seminar lab`. A user's choices in its menus override them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from seminar_lib.language import ENGLISH, tr_as

from .workfolder import PACKAGE

# Without these, JupyterLab would go online for news and updates.
OFFLINE = PACKAGE / "lab_settings/overrides.json"


@contextmanager
def lab_settings() -> Iterator[str]:
    """A folder of settings that has the menus in the current language."""
    settings = json.loads(OFFLINE.read_bytes())
    # Translators: the locale of JupyterLab's language pack, such as ru_RU.
    if (locale := tr_as("JupyterLab's locale", "en")) != ENGLISH:
        settings["@jupyterlab/translation-extension:plugin"] = {"locale": locale}
    with TemporaryDirectory() as folder:
        Path(folder, OFFLINE.name).write_text(json.dumps(settings), encoding="utf-8")
        yield folder
