"""Records explorers on all cores, and keeps their frames until the library changes."""

import json
import shutil
from collections.abc import Iterable
from contextlib import closing, suppress
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch
from joblib import Parallel, delayed
from tqdm import tqdm

import seminar_lib
from seminar_lib.language import ENGLISH, get_language
from tools.lite.editions import speaking

from .calls import Call
from .errors import SiteError
from .recording import Recording, record

CACHE = Path(pooch.os_cache("seminar_lib"), "frames")
LIBRARY, HERE = Path(seminar_lib.__file__).parent, Path(__file__).parent
NO_PART_IN_FRAMES = {"app", "checks", "course", "locales", "__pycache__"}
PACKAGES = "contourpy", "matplotlib", "numpy", "pandas", "pillow", "scikit-learn", "scipy"
EDITIONS_KEPT = 3  # of each language, so that builds from two checkouts do not remove each other's
INDEX = "recording.json"


def recordings(calls: Iterable[Call], pictures: Path, budget: int) -> dict[Call, Recording]:
    """The recording of each call in the current language, with its frames copied to `pictures`."""
    language = get_language()
    edition = _open_edition(language)
    folders = {call: edition / _digest([repr((call, budget)).encode()]) for call in calls}
    if missing := [call for call, folder in folders.items() if not (folder / INDEX).exists()]:
        jobs = (delayed(_record)(call, folders[call], budget, language) for call in missing)
        parallel = Parallel(-1 if len(missing) > 2 else 1, return_as="generator_unordered")
        list(tqdm(parallel(jobs), "Drawing the explorers", len(missing), disable=None))
    for folder in folders.values():
        for frame in folder.glob("*.webp"):
            shutil.copyfile(frame, pictures / frame.name)
    return {call: json.loads((folder / INDEX).read_bytes()) for call, folder in folders.items()}


def _record(call: Call, folder: Path, budget: int, language: str) -> None:
    """The folder appears whole or not at all, so an interrupted build leaves no half of one."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        frames = Path(scratch, "frames")
        frames.mkdir()
        try:
            with speaking(language), closing(call.make()) as explorer:
                recording = record(explorer, frames, budget)
        except Exception as error:
            raise SiteError(f"the explorer {call.name} failed: {error!r}") from error
        (frames / INDEX).write_text(json.dumps(recording), encoding="utf-8")
        with suppress(OSError):  # Another build was first.
            frames.rename(folder)


def _open_edition(language: str) -> Path:
    """The folder for the code as it is now. Those that were used longest ago are removed."""
    files = [*_library_files(), HERE / "recording.py", *LIBRARY.glob(f"locales/{language}.mo")]
    suffix = "" if language == ENGLISH else f".{language}"
    versions = [version(package).encode() for package in PACKAGES]
    edition = CACHE / (_digest([*versions, *(file.read_bytes() for file in files)]) + suffix)
    edition.mkdir(parents=True, exist_ok=True)
    edition.touch()
    others = [each for each in CACHE.iterdir() if each.suffix == suffix and each != edition]
    others.sort(key=lambda folder: -folder.stat().st_mtime)
    for old in others[EDITIONS_KEPT - 1 :]:
        shutil.rmtree(old, ignore_errors=True)
    return edition


def _library_files() -> list[Path]:
    files = sorted(path for path in LIBRARY.rglob("*") if path.is_file())
    return [file for file in files if NO_PART_IN_FRAMES.isdisjoint(file.relative_to(LIBRARY).parts)]


def _digest(parts: list[bytes]) -> str:
    return sha256(b"\0".join(parts)).hexdigest()[:16]
