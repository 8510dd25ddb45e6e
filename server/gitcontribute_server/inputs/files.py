"""The user's own files, read with clear errors."""

import sys
from contextlib import nullcontext
from pathlib import Path

from gitcontribute_server.inputs.errors import InputError

STDIN = Path("-")
MAX_MEGABYTES = 50


def read_bytes(path: Path) -> bytes:
    most = MAX_MEGABYTES * 10**6
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else path.open("rb") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    if len(content) > most:
        raise InputError(f"{path} is larger than {MAX_MEGABYTES} MB, which is the limit.")
    return content


def read_text(path: Path) -> str:
    try:
        return read_bytes(path).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. In a spreadsheet, save it as 'CSV UTF-8'.") from None
