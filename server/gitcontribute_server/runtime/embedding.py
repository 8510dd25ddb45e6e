"""A corpus served inside the caller's own process."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from gitcontribute import Client
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings


@contextmanager
def embedded(**settings: Any) -> Iterator[Client]:
    """Serve a corpus inside this process, and yield a client of it.

    Takes the fields of `Settings`, such as `database`, `github_url` and `github_token`.
    """

    with Server(Settings(**settings), private=True) as server, Client(server.address) as client:
        yield client
