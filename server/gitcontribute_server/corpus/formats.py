"""Whether a database is a corpus that this version can serve: making one where there is none, and migrating."""

import os
import secrets
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, event, func, inspect, select, text
from sqlalchemy.exc import OperationalError
lazy from alembic import command
lazy from alembic.config import Config

from gitcontribute import IncompatibleCorpusError, NotFoundError, StorageUnavailableError
from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.model import times

FORMATS = ("0001", "0002")
"""Alembic's revisions, oldest first. Listed here so that opening a current corpus need not load Alembic."""

TRIES_TO_BE_ALONE = 10
"""Before a migration gives up. On SQLite each waits half a second, so a command that is about to end is waited out."""

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION_TABLE = "corpus_format"
_FORMAT = f"SELECT version_num FROM {VERSION_TABLE}"
_CREATION_LOCK = 0x6769_7463_0000
_ALEMBIC = threading.Lock()  # Alembic keeps the running migration in globals


def prepare(database: Database) -> None:
    """Create the corpus if the database is empty, and migrate an older one on SQLite. Refuse all else, untouched."""
    with database.mapped_errors():
        database.open_file(create=True)
        found = _read_format(database) or _create(database)
        if database.path and found != FORMATS[-1]:
            _migrate_alone(database)
        else:
            _require_current(database, found)
        if database.path and os.access(database.path, os.W_OK):
            with database.engine.connect() as connection:
                # A copy by VACUUM INTO or from a dump has lost the mode, and its readers would hold up its writers.
                connection.exec_driver_sql("PRAGMA journal_mode = WAL").close()

    @event.listens_for(database.engine, "connect")
    def check_again(connection: Any, _: object) -> None:
        """While a server's connections were lost, so was its lock, and the corpus may have been migrated."""
        _require_current(database, connection.execute(_FORMAT).fetchone()[0])


def existing_format(database: Database) -> str:
    """Of a corpus that this version can serve or migrate. Anything else is refused."""
    with database.mapped_errors():
        database.open_file(create=False)
        found = _read_format(database)
    if found is None:
        raise NotFoundError(f"There is no corpus at {database.name}: the database is empty.")
    return found


def migrate(database: Database) -> tuple[str, str]:
    """Bring the corpus to the current format, in one transaction. Returns its formats before and after."""
    found = existing_format(database)
    if found != FORMATS[-1]:
        _migrate_alone(database)
    return found, FORMATS[-1]


def _migrate_alone(database: Database) -> None:
    """No other connection may be open, as an older version would go on writing rows of its own format."""
    older = f"The corpus at {database.name} is of an older format"
    if database.path and not os.access(database.path, os.W_OK):
        raise StorageUnavailableError(
            f"{older}, and read-only, so it cannot be migrated. Open a copy that this user may write, "
            "or have its owner run gitcontribute migrate."
        )
    database.close()  # or two commands that wait for the write lock would each keep the other from being alone
    for _ in range(TRIES_TO_BE_ALONE):
        with (
            database.write_lock(),
            database.mapped_errors(),
            closing(database),
            database.engine.connect() as connection,
        ):
            if _stored_format(database, connection) == FORMATS[-1]:  # another command came first
                return
            if database.begin_alone(connection):
                _upgrade(connection)
                connection.commit()
                return
    raise StorageUnavailableError(
        f"{older}, and cannot be migrated while it is in use. Stop every server and command on it, then try again."
    )


def _read_format(database: Database) -> str | None:
    """None for an empty database."""
    try:
        with database.engine.connect() as connection:
            return _stored_format(database, connection)
    except OperationalError as error:
        if getattr(error.orig, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            raise
    # Another command's migration can outlast SQLite's own wait. It holds the write lock until it is done.
    database.close()
    with database.write_lock(), database.engine.connect() as connection:
        return _stored_format(database, connection)


def _stored_format(database: Database, connection: Connection) -> str | None:
    """None for an empty database."""
    tables = inspect(connection).get_table_names()
    if not tables:
        return None
    if VERSION_TABLE not in tables:
        raise IncompatibleCorpusError(
            f"{database.name} is not a GitContribute corpus: it holds other tables. Give a new or empty database."
        )
    return _known(database, connection.scalar(text(_FORMAT)))


def _known(database: Database, found: str | None) -> str:
    if found is None or found not in FORMATS:
        raise IncompatibleCorpusError(
            f"The corpus at {database.name} is from a newer GitContribute (format {found!r}). Upgrade to open it."
        )
    return found


def _require_current(database: Database, found: str) -> None:
    if _known(database, found) != FORMATS[-1]:
        raise IncompatibleCorpusError(
            f"The corpus at {database.name} is of an older format. Run gitcontribute migrate."
        )


def _create(database: Database) -> str:
    """Returns the format, which is another command's if that came first."""
    with database.write_lock(), database.engine.connect() as connection:
        if database.path:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql("BEGIN")
            connection.execute(select(func.pg_advisory_xact_lock(_CREATION_LOCK)))
        found = _stored_format(database, connection)
        if found is None:
            _upgrade(connection)
            first = {"id": 1, "revision": 0, "last_id": 0, "last_sequence": 0, "secret": secrets.token_bytes(32)}
            connection.execute(schema.corpus.insert(), first)
            empty = {"number": 0, "nonce": secrets.randbits(63), "committed_at": times.now()}
            connection.execute(schema.revisions.insert(), empty)
        connection.commit()
    return found or FORMATS[-1]


def _upgrade(connection: Connection) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with _ALEMBIC:
        command.upgrade(config, "head")
