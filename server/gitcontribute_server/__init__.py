"""The GitContribute server. `embedded` gives a client with no server to start."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

lazy from gitcontribute import Client
lazy from gitcontribute_server.server import Server
lazy from gitcontribute_server.settings import Settings

__all__ = ["embedded"]


@contextmanager
def embedded(**settings: Any) -> Iterator[Client]:
    """Serve a corpus inside this process, and yield a client of it.

    Takes the fields of `Settings`, such as `database`, `github_url` and `github_token`.
    """

    with Server(Settings(**settings), private=True) as server, Client(server.address) as client:
        yield client
