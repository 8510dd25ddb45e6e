"""The key by which a server on loopback knows the user who started it. The server writes it, and clients look it up.

A key is made for one run of one server, and its file is named for the address that the server holds. The file stays
locked while the server runs. So whoever else listens on that port, before or after, is sent no key that opens anything.
"""

import os
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
lazy import fcntl  # Windows has none, and no server either


def key_file(ip: str, port: int) -> Path:
    # Machines may share a home folder. A Mac's name changes with its network, and so is left out.
    machine = "local" if sys.platform == "darwin" else socket.gethostname()
    data = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return Path(data, "gitcontribute", "owner-keys", machine, f"{ip}-{port}")


@contextmanager
def published(key: str, ip: str, port: int) -> Iterator[Path]:
    """Enter it only while holding that address."""
    path = key_file(ip, port)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)  # readable by its owner alone
    with open(descriptor, "w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        print(key, file=file, flush=True)
        os.replace(draft, path)
        try:
            yield path
        finally:
            path.unlink(missing_ok=True)


def look_up(ip: str, port: int) -> str | None:
    """The key of this user's server at that address, if one is running."""
    try:
        with key_file(ip, port).open() as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return file.read().strip()
    except OSError:
        pass
    return None
