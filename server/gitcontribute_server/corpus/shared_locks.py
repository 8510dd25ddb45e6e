"""What the processes on one corpus share beside its facts: locks that die with their holder, and notes that expire.

Neither waits for the corpus's write lock, or for a disk. Notes outlive a process, though perhaps not a power cut.
"""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from filelock import BaseFileLock, FileLock, Timeout
from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert

from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.jobs.schema import limit_notes
from gitcontribute_server.corpus.sql import Query, Session, number, string


class SharedLocks(Protocol):
    """For one thread at a time. Its methods raise `StorageUnavailableError`, after which its locks may be lost."""

    def hold(self, name: str) -> bool:
        """Take a lock, or keep it, without waiting. False if another has it."""

    def release(self, name: str, *, for_good: bool = False) -> None:
        """`for_good` says that the name will not be used again."""

    def post(self, topic: str, author: str, note: Any, expires_at: float) -> None:
        """Replace the author's note."""

    def notes(self, topic: str) -> dict[str, Any]:
        """By author."""

    def close(self) -> None: ...


def open_shared_locks(database: Database) -> SharedLocks:
    return _InFiles(database) if database.path else _InPostgres(database)


def run_folder(corpus_file: Path) -> Path:
    """Beside a SQLite corpus. It holds nothing that a backup needs."""
    folder = Path(f"{corpus_file}.run")
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


class _InFiles:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: dict[str, BaseFileLock] = {}
        self._free: dict[str, BaseFileLock] = {}
        """Each request takes two locks, and making one costs as much as taking it."""

    def hold(self, name: str) -> bool:
        if name not in self._held:
            with self._folder() as folder, suppress(Timeout):
                lock = self._free.pop(name, None) or FileLock(folder / f"{name}.lock", thread_local=False)
                lock.acquire(blocking=False)
                self._held[name] = lock
        return name in self._held

    def release(self, name: str, *, for_good: bool = False) -> None:
        if lock := self._held.pop(name, None):
            with self._database.mapped_errors():
                lock.release()
                if for_good:
                    Path(lock.lock_file).unlink(missing_ok=True)
                else:
                    self._free[name] = lock

    def post(self, topic: str, author: str, note: Any, expires_at: float) -> None:
        with self._folder() as folder:
            draft = folder / f"{topic}.{author}.draft"
            draft.write_text(json.dumps([expires_at, note]))
            draft.replace(draft.with_suffix(".note"))

    def notes(self, topic: str) -> dict[str, Any]:
        found = {}
        with self._folder() as folder:
            for path in folder.glob(f"{topic}.*.note"):
                try:
                    expires_at, note = json.loads(path.read_bytes())
                except FileNotFoundError, ValueError:  # just removed, or cut short by a power cut
                    expires_at, note = 0, None
                if expires_at > time.time():
                    found[path.stem.rpartition(".")[2]] = note
                else:
                    path.unlink(missing_ok=True)
        return found

    def close(self) -> None:
        for name in list(self._held):
            self.release(name)

    @contextmanager
    def _folder(self) -> Iterator[Path]:
        assert self._database.path
        with self._database.mapped_errors():
            yield run_folder(self._database.path)


_note = limit_notes.c
_TRY_LOCK = Query(select(func.pg_try_advisory_lock(number("key"))))
_UNLOCK = Query(select(func.pg_advisory_unlock(number("key"))))
_ALIVE = Query(select(1))
_NOTES = Query(select(_note.author, _note.note).where(_note.topic == string("topic"), _note.expires_at > number("now")))
_DROP_EXPIRED = Query(delete(limit_notes).where(_note.expires_at <= number("now")))
_new_note = insert(limit_notes)
_POST = Query(
    _new_note.on_conflict_do_update(
        index_elements=[_note.topic, _note.author],
        set_={"note": _new_note.excluded.note, "expires_at": _new_note.excluded.expires_at},
    )
)
# The server notices within half a minute that a holder's machine is gone, and frees its locks.
_SESSION_SETTINGS = """
    SET synchronous_commit = off; SET statement_timeout = '5s'; SET tcp_user_timeout = '25s';
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3"""


class _InPostgres:
    """Advisory locks belong to a connection, so it has one of its own."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection: Any = None
        self._held: set[str] = set()

    def hold(self, name: str) -> bool:
        with self._session() as session:
            if session.scalar(_ALIVE if name in self._held else _TRY_LOCK, key=_key(name)):
                self._held.add(name)
        return name in self._held

    def release(self, name: str, *, for_good: bool = False) -> None:
        if name in self._held:
            with self._session() as session:
                session.run(_UNLOCK, key=_key(name))
                self._held.remove(name)

    def post(self, topic: str, author: str, note: Any, expires_at: float) -> None:
        with self._session() as session:
            session.run(_POST, topic=topic, author=author, note=json.dumps(note), expires_at=int(expires_at) + 1)

    def notes(self, topic: str) -> dict[str, Any]:
        with self._session() as session:
            rows = session.rows(_NOTES, topic=topic, now=int(time.time()))
        return {author: json.loads(note) for author, note in rows}

    def close(self) -> None:
        self._held.clear()
        if connection := self._connection:
            self._connection = None
            connection.close()

    @contextmanager
    def _session(self) -> Iterator[Session]:
        with self._database.mapped_errors():
            try:
                if not self._connection:
                    self._connect()
                yield Session(self._connection.cursor(), self._database.engine.dialect)
            except BaseException:
                self.close()
                raise

    def _connect(self) -> None:
        pooled = self._database.engine.raw_connection()
        self._connection = pooled.driver_connection
        pooled.detach()
        self._connection.execute(_SESSION_SETTINGS)
        Session(self._connection.cursor(), self._database.engine.dialect).run(_DROP_EXPIRED, now=int(time.time()))


def _key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"gitcontribute:{name}".encode()).digest()[:8], signed=True)
