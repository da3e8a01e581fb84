import os
import shutil

import pytest

from tools.site.build import require_extra
from tools.site.errors import SiteError
from tools.site.mathjax import ARCHIVE


def skip_unless_buildable():
    stop = pytest.fail if os.environ.get("SEMINAR_REQUIRE_EXTRAS") else pytest.skip
    try:
        require_extra()
    except SiteError as error:
        stop(f"the site cannot be built: {error}")
    if not ARCHIVE.exists() and not shutil.which("npm"):
        stop("the site cannot be built: its first build needs npm")
