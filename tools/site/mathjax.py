"""Takes MathJax from its makers' npm package, once, for the site to carry."""

import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from .errors import SiteError

# Version 3 has a single script with every extension and glyph in it, so it never fetches more.
VERSION = "3.2.2"
SHA256 = "1b9c0a1c44df864e915690558e72adb9cc5203360daefd385084ced3b6c64c09"
MEMBERS = ("package/es5/tex-svg-full.js", "package/LICENSE")
ARCHIVE = Path(pooch.os_cache("seminar_lib"), f"mathjax-{VERSION}.tgz")


def unpack_mathjax(folder: Path, archive: Path = ARCHIVE) -> None:
    if not _is_intact(archive):
        _fetch(archive)
    folder.mkdir(parents=True)
    with tarfile.open(archive) as package:
        for member in MEMBERS:
            content = package.extractfile(member)
            assert content is not None
            (folder / Path(member).name).write_bytes(content.read())


def _is_intact(archive: Path) -> bool:
    return archive.exists() and pooch.file_hash(archive) == SHA256


def _fetch(archive: Path) -> None:
    by_hand = f"or put the file that `npm pack mathjax@{VERSION}` makes in {archive.parent}"
    npm = shutil.which("npm")
    if not npm:
        raise SiteError(f"the first build needs npm to fetch MathJax. Install Node.js, {by_hand}")
    with TemporaryDirectory() as scratch:
        command = [npm, "pack", f"mathjax@{VERSION}", "--fetch-retries=0"]
        subprocess.run(command, cwd=scratch, capture_output=True)
        fetched = Path(scratch, archive.name)
        if not _is_intact(fetched):
            raise SiteError(f"npm did not deliver MathJax intact. Check the network, {by_hand}")
        archive.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(fetched, archive)
