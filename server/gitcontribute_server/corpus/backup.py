"""A consistent copy of a corpus that is in use."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

lazy from psycopg.conninfo import make_conninfo

from gitcontribute import AlreadyExistsError, InvalidArgumentError, StorageUnavailableError
from gitcontribute_server.corpus import formats
from gitcontribute_server.corpus.database import Database

_OWN_SUFFIXES = ("", "-wal", "-shm", "-journal", ".lock", ".run")


def back_up(database: Database, destination: Path, *, replace: bool) -> None:
    """The copy appears whole or not at all, and only its owner may read it."""
    target = destination.expanduser().resolve()
    formats.existing_format(database)
    try:
        _check_target(database, target, replace)
        with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            (_copy_sqlite if database.path else _dump_postgresql)(database, draft)
            _flush(draft)
            _check_target(database, target, replace)  # a large copy takes minutes
            draft.replace(target)
        _flush(target.parent)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise StorageUnavailableError(f"Cannot write the backup to {target}: {cause}.") from None


def _check_target(database: Database, target: Path, replace: bool) -> None:
    if target.exists() and not target.is_file():
        raise InvalidArgumentError(f"{target} is not a file. Give the name of the file to write.")
    if database.path and any(target.is_relative_to(f"{database.path}{suffix}") for suffix in _OWN_SUFFIXES):
        raise InvalidArgumentError(f"{target} is a file of the corpus itself. Give another name.")
    if Path(f"{target}-wal").exists():  # SQLite would apply that log to the copy
        raise InvalidArgumentError(f"{target} is a database that is open, or was not closed. Give another name.")
    if target.exists() and not replace:
        raise AlreadyExistsError(f"{target} exists. Give another name, or --force to replace it.")


def _copy_sqlite(database: Database, draft: Path) -> None:
    # In one step, which is one read transaction: in several, each write would start it over.
    with closing(database.engine.raw_connection()) as source, closing(sqlite3.connect(draft)) as copy:
        source.backup(copy)


def _dump_postgresql(database: Database, draft: Path) -> None:
    program = shutil.which("pg_dump")
    if not program:
        raise StorageUnavailableError("Backing up PostgreSQL needs pg_dump on the PATH. Install PostgreSQL's client.")

    url = database.engine.url
    options = {**url.translate_connect_args(username="user", database="dbname"), **url.query}
    password = options.pop("password", None)  # other users can read a command line
    command = [program, "--format=custom", "--no-password", f"--file={draft}", f"--dbname={make_conninfo(**options)}"]
    environment = {**os.environ, "PGPASSWORD": str(password)} if password else None
    done = subprocess.run(command, env=environment, capture_output=True, text=True, errors="replace")
    if done.returncode:
        raise StorageUnavailableError(f"pg_dump failed: {' '.join(done.stderr.split())}")


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
