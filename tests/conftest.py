"""Every test of behaviour goes through the SDK and real gRPC to a real database, once on each store."""

import gc
import os
import signal
import uuid
from contextlib import ExitStack

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from gitcontribute_server import embedded
from gitcontribute_server.corpus import formats
from gitcontribute_server.sandbox import Sandbox
from support import new_corpora
from support.postgres import ThrowawayPostgres, find_binaries

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--long", action="store_true", help="run the property, crash and fuzz tests at length")


def pytest_configure():
    """A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_finish():
    """Or every full collection would go through all modules and tests."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("REQUIRE_ALL_TESTS"):
        report.outcome, report.longrepr = "failed", f"No test may be skipped here: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def own_settings(monkeypatch, tmp_path):
    """Keep tests from the developer's tokens, corpus and owner's keys, and from GitHub itself."""
    for name in list(os.environ):
        if name.startswith(("GITCONTRIBUTE_", "GITHUB_", "GH_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GITCONTRIBUTE_GITHUB_URL", "http://127.0.0.1:9")
    monkeypatch.setenv("GITCONTRIBUTE_DATABASE", str(tmp_path / "default.db"))
    monkeypatch.setenv("GH_PATH", str(tmp_path / "no-gh"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def postgres():
    binaries = find_binaries()
    if not binaries:
        pytest.skip("PostgreSQL's server binaries (initdb, pg_ctl) are not installed")
    with ThrowawayPostgres(binaries) as server:
        yield server


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    return new_corpora.make_template(str(tmp_path_factory.mktemp("template") / "template.db"))


@pytest.fixture(autouse=True)
def copied_files(request, monkeypatch, sqlite_template):
    """Wherever this process would make a SQLite corpus, it gets a copy of the template."""

    def prepare(database, make=formats.prepare):
        if database.path and database.path.parent.exists() and not database.path.exists():
            new_corpora.copy_file(sqlite_template, database.path)
        make(database)

    if not request.node.get_closest_marker("bare_database"):
        monkeypatch.setattr(formats, "prepare", prepare)


@pytest.fixture(scope="session")
def postgres_template(postgres):
    new_corpora.make_template(postgres.create_database("template"))
    return "template"


@pytest.fixture(params=["sqlite", "postgresql"])
def new_database(request, tmp_path):
    """A function that gives the location of another new corpus, on each store in turn.

    In a test marked `bare_database` it gives a database in which nothing was made yet.
    """
    server = request.getfixturevalue("postgres") if request.param == "postgresql" else None
    is_bare = request.node.get_closest_marker("bare_database")
    names = []

    def new():
        names.append(name := f"corpus_{uuid.uuid4().hex}")
        if is_bare:
            return server.create_database(name) if server else str(tmp_path / f"{name}.db")
        if server:
            return new_corpora.make_own(server.create_database(name, request.getfixturevalue("postgres_template")))
        return new_corpora.copy_file(request.getfixturevalue("sqlite_template"), tmp_path / f"{name}.db")

    yield new
    if server:
        with psycopg.connect(server.url("postgres"), autocommit=True) as connection:
            for name in names:
                connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database(new_database):
    return new_database()


@pytest.fixture
def hub():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def connect(hub, database):
    """A function that starts another server on the test's corpus, and gives its client. It takes any setting."""
    with ExitStack() as servers:

        def start(**overrides):
            chosen = {"database": database, "github_url": hub.url, "github_token": hub.token, **overrides}
            return servers.enter_context(embedded(**chosen))

        yield start


@pytest.fixture
def client(connect):
    return connect()
