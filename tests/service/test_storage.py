import resource
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from gitcontribute import (
    AlreadyExistsError,
    Client,
    GitContributeError,
    IncompatibleCorpusError,
    InvalidArgumentError,
    NotFoundError,
    StorageUnavailableError,
)
from gitcontribute_server import embedded
from gitcontribute_server.corpus import formats
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.runtime.admin import Admin
from gitcontribute_server.sandbox import populate
from support.postgres import ThrowawayPostgres, find_binaries
from support.reading import actor
from support.serving import ServeProcess, eventually, health, run

pytestmark = pytest.mark.bare_database

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
postgresql_only = pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
NOW = formats.FORMATS[-1]


def sql(database, statement):
    with closing(psycopg.connect(database) if "://" in database else sqlite3.connect(database)) as connection:
        cursor = connection.execute(statement)
        rows = cursor.fetchall() if cursor.description else None
        connection.commit()
    return rows


def ways_to_open(database, tmp_path):
    admin = Admin(database)
    yield from (lambda: Corpus(database), admin.migrate, admin.list_keys, lambda: admin.create_key("a", "read"))
    yield lambda: admin.back_up(tmp_path / "copy")


@pytest.fixture
def upgrade_program(tmp_path, monkeypatch):
    """A function that makes this a later version, with one more migration."""

    def upgrade(*statements):
        folder = shutil.copytree(formats.MIGRATIONS, tmp_path / "migrations", dirs_exist_ok=True)
        steps = "".join(f"    op.execute({statement!r})\n" for statement in statements)
        script = f"from alembic import op\nrevision, down_revision = 'next', {NOW!r}\ndef upgrade():\n{steps}"
        (folder / "versions" / "next.py").write_text(script)
        monkeypatch.setattr(formats, "MIGRATIONS", folder)
        monkeypatch.setattr(formats, "TRIES_TO_BE_ALONE", 1)
        monkeypatch.setattr(formats, "FORMATS", (*formats.FORMATS, "next"))

    return upgrade


def test_no_migration_under_a_running_server(hub, database, admin, connect, upgrade_program, tmp_path):
    hub.add_user("ada")
    with ServeProcess(tmp_path / "log", "--database", database, "--github-url", hub.url) as older:
        assert admin.migrate() == (NOW, NOW)
        upgrade_program("CREATE TABLE later (id INTEGER)")
        with pytest.raises(StorageUnavailableError, match="in use"):
            admin.migrate()
        with Client(older.address) as client:
            snapshot = client.github.sync_users(["ada"]).snapshot
    admin.back_up(tmp_path / "before")
    assert admin.migrate() == (NOW, "next")
    assert sql(database, "SELECT * FROM later") == []
    assert actor(connect(), "ada", snapshot=snapshot).login == "ada"
    assert "newer GitContribute" in run("status", "--database", database).stderr


def test_no_migration_under_a_corpus_of_the_same_process(database, admin, upgrade_program):
    with closing(Corpus(database)):
        upgrade_program("CREATE TABLE later (id INTEGER)")
        with pytest.raises(StorageUnavailableError, match="in use"):
            admin.migrate()


def test_a_failed_migration_changes_nothing(database, admin, upgrade_program):
    admin.create_key("kept", "read")
    upgrade_program("DELETE FROM access_keys", "SELECT abs(-9223372036854775807 - 1)")
    with pytest.raises(Exception, match=r"overflow|out of range"):
        admin.migrate()
    assert sql(database, "SELECT name, version_num FROM access_keys, corpus_format") == [("kept", NOW)]


def test_a_newer_corpus_is_refused_untouched(database, tmp_path):
    Corpus(database).close()
    sql(database, "UPDATE corpus_format SET version_num = 'next'")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for attempt in ways_to_open(database, tmp_path):
        with pytest.raises(IncompatibleCorpusError, match="newer GitContribute"):
            attempt()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert sql(database, "SELECT version_num FROM corpus_format") == [("next",)]


@pytest.mark.parametrize("kind", ["text", "database"])
def test_a_file_that_is_no_corpus_is_left_as_it_is(tmp_path, kind):
    file = tmp_path / "theirs"
    file.write_text("my notes\n" * 100) if kind == "text" else sql(str(file), "CREATE TABLE notes (text)")
    before = file.read_bytes()
    for attempt in ways_to_open(str(file), tmp_path):
        with pytest.raises(IncompatibleCorpusError, match="not a GitContribute corpus"):
            attempt()
    assert (list(tmp_path.iterdir()), file.read_bytes()) == ([file], before)


def test_many_may_make_one_corpus_at_once(database):
    with ThreadPoolExecutor(6) as threads:
        opened = list(threads.map(Corpus, [database] * 6))
    assert len({corpus.latest_snapshot() for corpus in opened}) == 1
    for corpus in opened:
        corpus.close()


def test_backup_and_migrate_make_no_corpus(admin, tmp_path):
    for attempt in (admin.migrate, lambda: admin.back_up(tmp_path / "copy")):
        with pytest.raises(NotFoundError, match="no corpus"):
            attempt()
    assert list(tmp_path.iterdir()) == []


def test_a_backup_taken_during_writes_serves_what_was_acknowledged(
    hub, client, database, new_database, connect, tmp_path
):
    populate(hub, crowd=40)
    snapshot, stop = client.github.sync_users(["ada-example"]).snapshot, threading.Event()

    def keep_writing():
        while not stop.is_set():
            client.github.sync_users([f"user{number}" for number in range(40)])

    with ThreadPoolExecutor(1) as thread:
        writes = thread.submit(keep_writing)
        done = run("backup", tmp_path / "copy", "--database", database)
        stop.set()
    writes.result()
    assert (done.returncode, (tmp_path / "copy").stat().st_mode & 0o777) == (0, 0o600)
    if "://" in database:
        restored = new_database()
        subprocess.run(["pg_restore", "--exit-on-error", "--dbname", restored, tmp_path / "copy"], check=True)
    else:
        restored = str(tmp_path / "copy")
        assert sql(restored, "PRAGMA integrity_check") == [("ok",)]
        assert sql(restored, "PRAGMA journal_mode") == [("wal",)]
    copy = connect(database=restored)
    assert actor(copy, "ada-example", snapshot=snapshot).profile.name == "Ada Example"
    assert copy.github.sync_users(["blank-example"]).results[0].status == "complete"


@sqlite_only
def test_a_backup_replaces_nothing_unasked_and_never_a_corpus_in_use(client, connect, admin, database, tmp_path):
    (copy := tmp_path / "copy").write_text("last week's")
    with pytest.raises(AlreadyExistsError, match="--force"):
        admin.back_up(copy)
    assert copy.read_text() == "last week's"
    admin.back_up(copy, replace=True)
    connect(database=copy)
    for target in (database, f"{database}-wal", f"{database}.run/jobs.db", copy, tmp_path):
        with pytest.raises(InvalidArgumentError):
            admin.back_up(target, replace=True)
    with pytest.raises(StorageUnavailableError, match="No such file or directory"):
        admin.back_up(tmp_path / "missing" / "copy")


@postgresql_only
def test_pg_dump_gets_the_password_outside_its_arguments(client, database, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(StorageUnavailableError, match="needs pg_dump"):
        Admin(database).back_up(tmp_path / "copy")
    (fake := tmp_path / "pg_dump").write_text('#!/bin/sh\necho "$* / $PGPASSWORD" >&2; exit 1\n')
    fake.chmod(0o755)
    for url in (database.replace("postgres@", "postgres:hunter%402@"), f"{database}?password=hunter%402"):
        with pytest.raises(StorageUnavailableError, match=r"dbname=.* / hunter@2$") as failed:
            Admin(url).back_up(tmp_path / "copy")
        assert str(failed.value).count("hunter") == 1
    assert list(tmp_path.iterdir()) == [fake]


@pytest.mark.parametrize(
    "location",
    [
        "postgresql://u:hunter2@127.0.0.1:9/d",
        "postgresql://127.0.0.1:9/d?password=hunter2",
        "postgresql://u:p@hunter2@127.0.0.1:9/d",
        "postgresql://u:hunter2/d",
        "postgresql:/u:hunter2@127.0.0.1:9/d",
        "host=127.0.0.1 port=9 password=hunter2",
    ],
)
def test_no_error_shows_a_database_password(location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(GitContributeError) as refused:
        Corpus(location)
    assert "hunter2" not in str(refused.value)


@pytest.mark.usefixtures("postgres")
@sqlite_only
def test_postgresql_goes_away_and_comes_back(hub, serve, client_of):
    hub.add_user("ada")
    hub.add_user("bob")
    with ThrowawayPostgres(find_binaries(), durable=True) as postgres:
        database = postgres.create_database("corpus")
        server = serve(database=database)
        client = client_of(server)
        snapshot = client.github.sync_users(["ada"]).snapshot
        postgres.stop()
        try:
            for call in (client.corpus.get_stats, lambda: client.github.sync_users(["bob"])):
                with pytest.raises(StorageUnavailableError):
                    call()
            eventually(lambda: health(server.address) == "NOT_SERVING")
        finally:
            postgres.start()
        eventually(lambda: health(server.address) == "SERVING")
        assert actor(client, "ada", snapshot=snapshot).login == "ada"
        assert client.github.sync_users(["bob"]).results[0].status == "complete"

        # Its lock goes with its connections, so it looks at the format again when it comes back.
        sql(database, "UPDATE corpus_format SET version_num = 'next'")
        postgres.stop()
        postgres.start()
        eventually(lambda: health(server.address) == "NOT_SERVING")
        with pytest.raises(IncompatibleCorpusError):
            client.corpus.get_stats()
        server.__exit__()


@sqlite_only
def test_no_write_to_a_file_that_is_gone_is_acknowledged(hub, serve, client_of, database, tmp_path):
    hub.add_user("ada")
    server = serve()
    client = client_of(server)
    Path(database).rename(tmp_path / "elsewhere")
    with pytest.raises(StorageUnavailableError):
        client.github.sync_users(["ada"])
    eventually(lambda: health(server.address) == "NOT_SERVING")
    (tmp_path / "elsewhere").rename(database)
    eventually(lambda: health(server.address) == "SERVING")
    assert client.github.sync_users(["ada"]).results[0].status == "complete"


@pytest.mark.skipif(sys.platform != "linux", reason="it limits another process's file size")
def test_a_full_disk_loses_nothing_that_was_acknowledged(hub, tmp_path):
    populate(hub, crowd=300)
    database, stored = str(tmp_path / "corpus.db"), []
    Corpus(database).close()
    options = ["--database", database, "--github-url", hub.url]
    with ServeProcess(tmp_path / "log", *options, GITHUB_TOKEN=hub.token) as server, Client(server.address) as client:
        _, unlimited = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (600_000, unlimited))
        with pytest.raises(StorageUnavailableError, match="full"):
            for number in range(300):
                stored += client.github.sync_users([f"user{number}"]).results
        assert client.corpus.get_stats().actors == len(stored) > 0
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        stored += client.github.sync_users(["ada-example"]).results
    with embedded(database=database) as client:
        assert all(actor(client, result.ref).profile for result in stored)
    assert sql(database, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("read_only", ["file", "folder"])
def test_a_read_only_corpus_is_read_or_refused_in_one_line(hub, read_only):
    hub.add_user("ada")
    program = """
import os, sys, filelock, gitcontribute
from gitcontribute_server import embedded
def use(database):
    with embedded(database=database, github_url=sys.argv[1]) as client:
        print(client.corpus.get_stats().actors)
        client.github.sync_users(["ada"])
use(sys.argv[2])
os.chmod(sys.argv[3], 0o555)
if os.geteuid() == 0:  # who may write anything
    for name in ("", *os.listdir()):
        os.chown(name or ".", 65534, 65534)
    os.setuid(65534)
try:
    use(sys.argv[2])
except gitcontribute.StorageUnavailableError as error:
    print(error)"""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-c", program, hub.url, "corpus.db", "corpus.db" if read_only == "file" else "."]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    *counts, refusal = done.stdout.splitlines()
    assert (done.returncode, counts) == (0, ["0", "1"] if read_only == "file" else ["0"])
    assert "that this user may write" in refusal
