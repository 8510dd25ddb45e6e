import json
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import func, select

from gitcontribute import Client
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.corpus.tables import metadata
from gitcontribute_server.runtime.admin import Admin
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from support.reading import SEVEN_FACETS, between

FACETS = (*SEVEN_FACETS, "contributions")
YEAR = between("2024-01-01", "2025-01-01")


@pytest.fixture
def ada(hub):
    """An account with something in every facet, beside `bob`, the organization `guild` and the private `cabal`."""
    guild, cabal = hub.add_organization("guild"), hub.add_organization("cabal")
    hub.viewer.private_organizations.append(cabal)
    hub.add_user("bob", name="Bob Example", organizations=[guild])
    ada = hub.add_user(
        "ada",
        name="Ada Example",
        email="ada@example.org",
        followers=3,
        organizations=[guild],
        private_organizations=[cabal],
        social_accounts=[("mastodon", "https://social.example/@ada")],
    )
    engine = hub.add_repository(ada, "engine", stars=5)
    tools, plot = hub.add_repository(guild, "tools"), hub.add_repository(cabal, "plot", private=True)
    ada.pins += [engine, hub.add_gist("abc123")]
    ada.collaborations.append(tools)
    hub.contribute(ada, "commit", engine, "2024-03-01", count=4)
    hub.contribute(ada, "issue", plot, "2024-04-01T12:00:00")
    hub.contribute("bob", "pull_request", tools, "2024-05-01T12:00:00")
    return ada


@pytest.fixture
def sync(client):
    """A function that reads every facet of some accounts, and gives the snapshot."""

    def run(*users, through=client, facets=FACETS, **options):
        period = YEAR if "contributions" in facets else {}
        return through.github.sync_actors(users, facets=facets, **period, **options).snapshot

    return run


@pytest.fixture
def corpus(client, database):
    """The store itself, for what no call shows."""
    with closing(Corpus(database)) as opened:
        yield opened


@pytest.fixture
def table_sizes(database):
    def count(location=database):
        with closing(Corpus(location)) as opened, opened.database.engine.connect() as connection:
            return {name: connection.scalar(select(func.count()).select_from(t)) for name, t in metadata.tables.items()}

    return count


@pytest.fixture
def outsider(database):
    """A function that gives a client with a public key."""
    with ExitStack() as opened:

        def start():
            _, key = Admin(database).create_key("outsider", "public")
            server = opened.enter_context(Server(Settings(database=database, listen="127.0.0.1:0")))
            return opened.enter_context(Client(server.address, key=key))

        yield start


@pytest.fixture
def exported(client):
    """A function that gives an export's bytes by file."""

    def run(*format, through=client, **options):
        files = {}
        for piece in through.corpus.export(*format, **options):
            files[piece.file] = files.get(piece.file, b"") + piece.data
        return files

    return run


@pytest.fixture
def rows(exported):
    """A function that gives the rows of one table of an export."""
    return lambda table, **options: [json.loads(line) for line in exported(**options)[f"{table}.jsonl"].splitlines()]
