"""A corpus that a release wrote opens whole, and its unfinished jobs run to their end."""

import os
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from gitcontribute import Client, Facet, IncompatibleCorpusError, StorageUnavailableError
from gitcontribute_server import embedded
from gitcontribute_server.corpus import formats
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.runtime.admin import Admin
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from support import released_world as world
from support.reading import actor, coverage, names
from support.released import RELEASED_FORMATS, ReleasedCorpus
from support.serving import eventually
from support.tallies import assert_tallies_are_true

pytestmark = pytest.mark.bare_database

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
postgresql_only = pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)


@pytest.fixture(params=RELEASED_FORMATS)
def released(request, database, hub):
    return ReleasedCorpus(database, hub, request.param)


@pytest.fixture
def upgraded(released, database):
    """After the steps that the manual gives: none on SQLite."""
    if "://" in database:
        Admin(database).migrate()
    return released


def differences(old, new, path=""):
    """Where the new answer departs from the release's. It may have more fields, and more facets."""
    if isinstance(new, list):
        new = [each for each in new if not (isinstance(each, dict) and each.get("facet") in ("members", "teams"))]
    if isinstance(old, dict) and isinstance(new, dict):
        return [each for name in old for each in differences(old[name], new.get(name, "missing"), f"{path}.{name}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [
            each for n, pair in enumerate(zip(old, new, strict=True)) for each in differences(*pair, f"{path}[{n}]")
        ]
    return [] if old == new else [f"{path} was {old!r}, and is {new!r}"]


def dump(file):
    with closing(sqlite3.connect(file)) as connection:
        return list(connection.iterdump())


def test_its_keys_tokens_and_cursors_get_the_answers_that_the_release_gave(upgraded, database, hub, connect):
    assert str(connect().corpus.get_snapshot().snapshot) == upgraded.facts["last"]
    assert_tallies_are_true(database)
    with Server(Settings(database=database, github_url=hub.url, listen="127.0.0.1:0")) as server:
        for role, key in upgraded.facts["keys"].items():
            with Client(server.address, key=key) as client:
                asked = [each for each in upgraded.answers() if each["role"] == role]
                assert len(asked) > 40
                for each in asked:
                    answer = getattr(client.corpus, each["method"])(**each["arguments"]).to_dict()
                    assert differences(each["answer"], answer) == [], (role, each["method"], each["arguments"])


def test_what_it_knew_of_identities_and_jobs_still_holds(upgraded, connect):
    client = connect(github_token=world.OWNER_TOKEN)
    job = upgraded.facts["ended_job"]
    assert differences(job, client.github.get_job(job["id"]).job.to_dict()) == []
    results = [result.to_dict() for result in client.github.list_job_results(job["id"])]
    assert differences(upgraded.facts["ended_job_results"], results) == []

    forgotten, renamed = client.github.sync_users(["eve", f"github:id:{world.IDS['bob']}"]).results
    assert (forgotten.reason, renamed.login) == ("forgotten", "robert")
    first = client.corpus.get_snapshot("first").snapshot
    holders = [actor(client, "bob", snapshot=snapshot).database_id for snapshot in (first, None)]
    assert holders == [world.IDS["bob"], world.STRANGER_ID]


@pytest.mark.parametrize("token", ["the same", "another"])
def test_a_server_takes_its_unfinished_jobs_to_their_end(upgraded, database, hub, token):
    jobs, secret = upgraded.facts["unfinished_jobs"], world.OWNER_TOKEN if token == "the same" else hub.token
    settings = Settings(database=database, github_url=hub.url, github_token=secret, listen="127.0.0.1:0")
    with Server(settings) as server, Client(server.address, key=upgraded.facts["keys"]["admin"]) as client:
        eventually(lambda: not client.github.list_jobs(state="running").items)

        ended = {name: client.github.get_job(job_id).job for name, job_id in jobs.items()}
        assert {name: (job.state, job.done, job.accounts) for name, job in ended.items()} == {
            "roster": ("partial", 103, 103),
            "query": ("complete", 3, 3),
            "search": ("complete", 3, 3),
            "queued": ("complete", 3, 3),
        }
        assert not [request for request in hub.requests if "nobody" in str(request)], "its first batch was done"
        for login in world.WAITING:
            assert actor(client, login).profile.name == login.title()
            assert names(client, login, "organizations") == ["guild"]
            assert all(coverage(client, login, facet).complete for facet in ("social_accounts", "pinned_items"))
            items = client.corpus.search_contributions([login])
            assert [(item.kind, item.count) for item in items] == [("commit", 2), ("issue", 1)]


@postgresql_only
def test_postgresql_is_migrated_only_when_asked(released, connect):
    with pytest.raises(IncompatibleCorpusError, match="Run gitcontribute migrate"):
        connect()


@sqlite_only
def test_many_may_open_it_at_once(released, database):
    with ThreadPoolExecutor(6) as threads:
        opened = list(threads.map(Corpus, [database] * 6))
    assert {corpus.latest_snapshot() for corpus in opened} == {released.facts["last"]}
    for corpus in opened:
        corpus.close()


@sqlite_only
def test_a_command_waits_for_a_migration_that_outlasts_sqlites_own_wait(released, database, monkeypatch):
    began, gave_up = threading.Event(), threading.Event()
    upgrade, connect, write_lock = formats._upgrade, sqlite3.connect, formats.Database.write_lock

    def slow_upgrade(connection):
        monkeypatch.setattr(sqlite3, "connect", lambda *given, **options: connect(*given, **options | {"timeout": 0}))
        monkeypatch.setattr(formats.Database, "write_lock", lambda self: gave_up.set() or write_lock(self))
        began.set()
        assert gave_up.wait(30)
        monkeypatch.undo()
        upgrade(connection)

    monkeypatch.setattr(formats, "_upgrade", slow_upgrade)
    with ThreadPoolExecutor(1) as thread:
        first = thread.submit(Corpus, database)
        assert began.wait(30)
        with closing(Corpus(database)) as second, closing(first.result()):
            assert second.latest_snapshot() == released.facts["last"]


@sqlite_only
def test_it_is_not_migrated_under_an_older_server(released, database, monkeypatch):
    monkeypatch.setattr(formats, "TRIES_TO_BE_ALONE", 1)
    before = dump(database)
    with closing(sqlite3.connect(database)) as idle_server:
        idle_server.execute("SELECT * FROM corpus").fetchall()
        with pytest.raises(StorageUnavailableError, match=r"older format.*in use\. Stop every server"):
            Corpus(database)
        assert list(idle_server.iterdump()) == before
    Corpus(database).close()


@sqlite_only
def test_a_read_only_one_is_refused_with_the_way_out(released, database, monkeypatch):
    before = dump(database)
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # root may write any file
    with pytest.raises(StorageUnavailableError, match=r"older format, and read-only.*Open a copy"):
        Corpus(database)
    assert dump(database) == before


@sqlite_only
def test_a_kill_in_the_middle_of_a_migration_changes_nothing(released, database):
    before = dump(database)
    program = """
import os, signal, sys
from gitcontribute_server.corpus import formats, store
upgrade = formats._upgrade
def die_before_the_commit(connection):
    connection.exec_driver_sql("PRAGMA cache_size = 1")  # so that its changes reach the disk
    upgrade(connection)
    os.kill(os.getpid(), signal.SIGKILL)
formats._upgrade = die_before_the_commit
store.Corpus(sys.argv[1])"""
    assert subprocess.run([sys.executable, "-c", program, database]).returncode == -9
    assert dump(database) == before
    with embedded(database=database) as client:
        assert actor(client, "ada").login == "countess"


@sqlite_only
def test_a_backup_migrates_neither_it_nor_the_copy(released, database, tmp_path):
    before = dump(database)
    Admin(database).back_up(tmp_path / "copy.db")
    assert dump(database) == dump(tmp_path / "copy.db") == before


def test_a_search_for_unknown_coverage_finds_those_whose_coverage_is_unknown(upgraded, connect):
    """Also for a facet that the release did not have, which no step of the upgrade fills in."""
    corpus = connect().corpus
    for snapshot in (corpus.get_snapshot("first").snapshot, None):
        everyone = list(corpus.search_actors(snapshot=snapshot))
        for place, facet in enumerate(Facet):
            found = corpus.search_actors(facet=facet, coverage_status="unknown", snapshot=snapshot)
            assert list(found) == [each for each in everyone if each.coverage[place].status == "unknown"], facet
