"""Connections, transactions and the write lock, on SQLite or PostgreSQL."""

import os
import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
lazy from filelock import FileLock  # a read needs none, and starts sooner without

from gitcontribute import IncompatibleCorpusError, InvalidArgumentError, NotFoundError, StorageUnavailableError
from gitcontribute_server.corpus.sql import Session

POOL_SIZE = 18
"""The most connections for transactions. None is held while a caller or GitHub is waited for."""

QUEUE_POOL_SIZE = 4
"""On PostgreSQL, the queue of jobs has so many more."""

_POOL_WAIT_SECONDS = 30
_LOCK_WAIT_SECONDS = 300
_IN_USE_LOCK = 0x6769_7463_0001
_POSTGRESQL_DEFAULTS = {"connect_timeout": "10", "tcp_user_timeout": "10000", "keepalives_idle": "10"}
# Each statement is written for one index, so it needs planning only once, and no statistics.
_POSTGRESQL_PLANNING = """
    SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET enable_bitmapscan = off;
    SET enable_memoize = off; SET random_page_cost = 1.1; SET max_parallel_workers_per_gather = 0; SET jit = off"""
# Without a limit, the WAL keeps the largest size that it ever had for as long as a server runs.
_SQLITE_SETTINGS = """
    PRAGMA synchronous = FULL; PRAGMA cache_size = -32000; PRAGMA secure_delete = ON;
    PRAGMA journal_size_limit = 67108864"""
_OLDEST_SQLITE = (3, 35)  # for RETURNING
_NO_PRIVILEGE = ("42501", "3F000")  # the second is for a user who may not even see the schema
_NOT_WRITABLE = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)


class Database:
    """Where a corpus lives. Its connections commit only when told to begin and end, and it maps the driver's errors.

    Every connection holds a shared lock while it is open: in WAL mode SQLite's own, on PostgreSQL an advisory one.
    """

    def __init__(self, location: str, pool_size: int = POOL_SIZE) -> None:
        url = _url(location)
        self.path = Path(url.database or "") if url.drivername == "sqlite" else None
        self.name = str(self.path or url.set(drivername="postgresql", query={}))
        """For messages: it holds no password."""
        self.engine = (_sqlite_engine if self.path else _postgresql_engine)(url, _pool_options(pool_size))
        self._writer = threading.Lock()
        self._file_id: int | None = None

    def close(self) -> None:
        self.engine.dispose()

    def probe(self) -> None:
        """Raises if the database cannot be read."""
        with self.outside_transaction() as session:
            self._check_in_place()
            session.cursor.execute("SELECT revision FROM corpus").fetchall()

    def open_file(self, *, create: bool) -> None:
        """Note which file is the corpus. SQLite is never the one to create it."""
        if not self.path:
            return
        if not self.path.exists():
            if not create:
                raise NotFoundError(f"There is no corpus at {self.name}. Check the path.")
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(mode=0o600)  # it will hold what only the token may see
        self._file_id = self.path.stat().st_ino

    def begin_alone(self, connection: Connection) -> bool:
        """Begin a transaction that shuts out every other connection, unless one is open. Close the database after."""
        if not self.path:
            connection.exec_driver_sql("BEGIN")
            return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(_IN_USE_LOCK))))
        connection.exec_driver_sql("PRAGMA busy_timeout = 500")
        connection.exec_driver_sql("PRAGMA locking_mode = EXCLUSIVE")
        try:
            connection.exec_driver_sql("BEGIN EXCLUSIVE")
        except DBAPIError as error:
            if _sqlite_code(error.orig) == sqlite3.SQLITE_BUSY:
                return False
            raise
        return True

    def reading(self) -> AbstractContextManager[Session]:
        return self._transaction("BEGIN" if self.path else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def writing(self) -> Iterator[Session]:
        with self.write_lock(), self._transaction("BEGIN IMMEDIATE" if self.path else "BEGIN") as session:
            yield session
            self._check_in_place()

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        """One writer at a time in this process and, on SQLite, among all processes.

        SQLite's own lock is not enough: before 3.51.3 a checkpoint beside a commit can corrupt the WAL.
        """
        with self._writer, ExitStack() as held:
            with self.mapped_errors():
                held.enter_context(self._file_lock())
            yield

    @contextmanager
    def outside_transaction(self) -> Iterator[Session]:
        with self.mapped_errors():
            connection = self.engine.raw_connection()
            try:
                yield Session(connection.cursor(), self.engine.dialect)
            except BaseException:
                self._abandon(connection)
                raise
            finally:
                connection.close()

    @contextmanager
    def mapped_errors(self) -> Iterator[None]:
        driver = self.engine.dialect.loaded_dbapi
        try:
            yield
        except PoolTimeoutError:
            raise StorageUnavailableError(
                f"No connection to the corpus at {self.name} came free in {_POOL_WAIT_SECONDS} seconds."
            ) from None
        except (DBAPIError, driver.Error, OSError) as caught:
            error = caught.orig if isinstance(caught, DBAPIError) else caught
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            if _sqlite_code(error) == sqlite3.SQLITE_NOTADB:
                raise IncompatibleCorpusError(f"{self.name} is not a GitContribute corpus: {cause}.") from caught
            if _sqlite_code(error) == sqlite3.SQLITE_CORRUPT:
                raise IncompatibleCorpusError(f"{self.name} is damaged: {cause}. Restore a backup.") from caught
            if _sqlite_code(error) in _NOT_WRITABLE:
                cause += ". It must be a file that this user may write, in a folder that this user may write"
            elif _sqlite_code(error) == sqlite3.SQLITE_IOERR:
                cause += ". The disk may be full"
            elif getattr(error, "sqlstate", None) in _NO_PRIVILEGE:
                cause += ". Its user must own the database, or have USAGE and CREATE on its schema and own its tables"
            elif isinstance(error, driver.ProgrammingError | driver.IntegrityError | driver.DataError):
                raise  # a fault of ours
            raise StorageUnavailableError(f"Cannot use the corpus at {self.name}: {cause}.") from caught

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Session]:
        with self.outside_transaction() as session:
            session.cursor.execute(begin)
            yield session
            session.cursor.execute("COMMIT")

    def _check_in_place(self) -> None:
        """SQLite would go on writing to a deleted file, and all of it would be lost."""
        if self.path and not (self.path.exists() and self.path.stat().st_ino == self._file_id):
            raise StorageUnavailableError(
                f"The corpus at {self.name} was moved, deleted or replaced while in use. Put it back, or start again."
            )

    def _abandon(self, connection: Any) -> None:
        try:
            connection.rollback()
        except self.engine.dialect.loaded_dbapi.Error:
            # The server went away, and took the pool's other connections with it.
            connection.invalidate()
            self.engine.dispose()

    def _file_lock(self) -> AbstractContextManager[Any]:
        if not self.path:
            return nullcontext()

        return FileLock(f"{self.path}.lock", timeout=_LOCK_WAIT_SECONDS)


def is_postgresql(location: str) -> bool:
    return _url(location).drivername != "sqlite"


def _sqlite_code(error: BaseException | None) -> int:
    """Its primary result code, or 0."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _url(location: str) -> URL:
    """Refuses whatever would put a password where a message may show it."""
    location = location.strip()
    if "://" in location:
        scheme = location.partition("://")[0]
        if scheme not in ("sqlite", "postgres", "postgresql", "postgresql+psycopg"):
            raise InvalidArgumentError(f"A corpus is a file's path or a postgresql:// URL, not {scheme[:20]}://.")
        try:
            url = make_url(location)
        except ArgumentError, ValueError:
            raise InvalidArgumentError(
                "The database URL is not of the form postgresql://user@host:port/name."
            ) from None
        if scheme != "sqlite":
            if "@" in f"{url.host}{url.database}":
                raise InvalidArgumentError("In a database URL, write an @ in the password or name as %40.")
            if url.query.get("schema", "public") != "public":  # as Prisma writes it
                raise InvalidArgumentError(
                    "A corpus takes a whole database, not a schema. Name a new database, without ?schema=."
                )
            return url.difference_update_query(["schema"]).set(drivername="postgresql+psycopg")
        location = url.database or ""
    elif re.search(r"(^|\s)(host|dbname|password)=|^postgres(ql)?:", location):
        raise InvalidArgumentError("Give a PostgreSQL database as postgresql://user@host:port/name.")
    if location in ("", ":memory:"):
        raise InvalidArgumentError("A SQLite corpus needs a file's path.")
    return URL.create("sqlite", database=str(Path(location).expanduser().resolve()))


def _pool_options(size: int) -> dict[str, Any]:
    limits = {"pool_size": size, "max_overflow": 0, "pool_timeout": _POOL_WAIT_SECONDS}
    return limits | {"pool_use_lifo": True, "pool_reset_on_return": None}


def _sqlite_engine(url: URL, pool: dict[str, Any]) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StorageUnavailableError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and a corpus needs 3.35 or later. "
            "Use a Python that uv installs, or PostgreSQL."
        )
    options = {"isolation_level": None, "timeout": 30, "cached_statements": 512}
    engine = create_engine(url, paramstyle="named", connect_args=options, **pool)

    @event.listens_for(engine, "do_connect")
    def open_existing(dialect: object, record: object, arguments: list[str], keywords: dict[str, Any]) -> Any:
        return sqlite3.connect(f"file:{quote(os.fsencode(arguments[0]))}?mode=rw", uri=True, **keywords)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript(_SQLITE_SETTINGS)

    return engine


def _postgresql_engine(url: URL, pool: dict[str, Any]) -> Engine:
    url = url.set(query={**_POSTGRESQL_DEFAULTS, **url.query})
    engine = create_engine(url, connect_args={"autocommit": True}, **pool)

    @event.listens_for(engine, "do_connect")
    def connect(dialect: Any, record: object, arguments: list[str], keywords: dict[str, Any]) -> Any:
        try:
            return dialect.loaded_dbapi.connect(*arguments, **keywords)
        except dialect.loaded_dbapi.ProgrammingError as error:
            raise InvalidArgumentError(f"The database URL has a wrong option: {str(error).strip()}.") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.prepare_threshold, connection.prepared_max = 1, 512
        connection.execute(f"{_POSTGRESQL_PLANNING}; SELECT pg_advisory_lock_shared({_IN_USE_LOCK})")

    return engine
