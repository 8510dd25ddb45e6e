import threading
from contextlib import ExitStack

import pytest

from gitcontribute import Client
from gitcontribute_server.github import transport
from gitcontribute_server.runtime.admin import Admin
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from gitcontribute_server.service import access


@pytest.fixture
def closing():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def serve(hub, database, closing):
    """A function that starts a server on the test's corpus and a free port. It takes any setting."""

    def start(**overrides):
        chosen = {"database": database, "github_url": hub.url, "github_token": hub.token, "listen": "127.0.0.1:0"}
        return closing(Server(Settings(**chosen | overrides)))

    return start


@pytest.fixture
def client_of(closing):
    return lambda server, **options: closing(Client(server.address, **options))


@pytest.fixture
def admin(database):
    return Admin(database)


@pytest.fixture
def new_key(admin):
    return lambda role: admin.create_key(f"{role} caller", role)[1]


@pytest.fixture
def hold_github(hub):
    """A function that makes GitHub hold its answers, and gives the event that lets them go."""
    release = threading.Event()

    def hold():
        hub.default_step = release.wait
        return release

    yield hold
    release.set()


@pytest.fixture
def short_waits(monkeypatch):
    """Spares a test the seconds between one 401 and the next try."""
    monkeypatch.setattr(transport, "REJECTION_WAITS", [0.001] * len(transport.REJECTION_WAITS))


@pytest.fixture
def keys_not_held(monkeypatch):
    """Spares a test the second for which a server trusts the keys that it has read."""
    monkeypatch.setattr(access, "KEYS_HELD_SECONDS", 0)
