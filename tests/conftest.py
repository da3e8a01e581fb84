import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def reference_file():
    """Find a data file that belongs to others and so is not in the repository."""

    def find(name):
        folder = os.environ.get("SEMINAR_DATA")
        if not folder:
            pytest.skip(f"{name} is not distributed: set SEMINAR_DATA to a folder that holds it")
        return Path(folder) / name

    return find
