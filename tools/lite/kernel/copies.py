"""Copies of the student's files, for a kernel that cannot reach them. See `page/files.js`."""

import json
import os
from base64 import b64decode
from datetime import datetime
from pathlib import Path
from typing import Any

DRIVE = Path("/drive")


def receive(news: dict[str, Any], drive: Path = DRIVE) -> None:
    for name in news["gone"]:
        (drive / name).unlink(missing_ok=True)
    for file in news["files"]:
        path, moment = drive / file["path"], datetime.fromisoformat(file["last_modified"])
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_content(file))
        os.utime(path, (moment.timestamp(),) * 2)


def enter(folder: str) -> None:
    (DRIVE / folder).mkdir(parents=True, exist_ok=True)
    os.chdir(DRIVE / folder)


def _content(file: dict[str, Any]) -> bytes:
    if file["format"] == "base64":
        return b64decode(file["content"])
    return (file["content"] if file["format"] == "text" else json.dumps(file["content"])).encode()
