"""Takes what is left of deleted rows out of a SQLite corpus's files.

With `secure_delete`, SQLite zeroes each row and page that it frees. That leaves two places. One is the log. The other
is the unallocated gap in the middle of a page, which keeps copies of rows that SQLite moved to a neighbouring page. No
statement clears those but VACUUM, which rewrites the corpus while all writes wait. So the gaps are zeroed in the file
itself, by https://www.sqlite.org/fileformat2.html, which gives their content no meaning.

That is safe only while nobody else writes the file. A read that began with an empty log sees to it: SQLite then copies
nothing from the log into the file until that read ends, and writers go on in the log.
"""

import os
import struct
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sqlalchemy import delete, insert, select
lazy from filelock import FileLock

from gitcontribute import StorageUnavailableError
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.history.schema import REWRITE, WIPE, pending_wipes
from gitcontribute_server.corpus.sql import Query, Session
lazy from gitcontribute_server.corpus.shared_locks import run_folder

_DUE = Query(select(pending_wipes.c.id))
_MARK, _DONE = Query(insert(pending_wipes)), Query(delete(pending_wipes))

_HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
"""Of a b-tree page, by its first byte. Any other page begins with a page's number, or is all zeros."""

_MOST_PAGES = 2**25
"""Past this, the first byte of a page's number could pass for that of a b-tree page."""

_CELLS_AND_CONTENT = struct.Struct(">3xHH")
_LOG_HEADER_SIZE, _FRAME_HEADER_SIZE = 32, 24
_PAGES_A_READ = 256

_descriptors: dict[tuple[int, int], int] = {}
"""Never closed: closing any descriptor of a file drops every lock that SQLite holds on it in this process."""


def note_wipe_is_due(session: Session) -> None:
    """Call it in the transaction that deletes."""
    if session.dialect.name == "sqlite" and (WIPE,) not in session.rows(_DUE):
        session.run(_MARK, id=WIPE)


def wipe_files(database: Database) -> None:
    """Does nothing unless a wipe is due, which may be one that an earlier call could not end."""
    if not database.path:
        return
    try:
        # Of two at once, each one's read would keep the other from emptying the log.
        with database.mapped_errors(), FileLock(run_folder(database.path) / "wipe.lock"):
            with database.outside_transaction() as session:
                due = {kind for (kind,) in session.rows(_DUE)}
                [(pages, page_size)] = session.cursor.execute("SELECT * FROM pragma_page_count, pragma_page_size")
            if WIPE in due and (REWRITE in due or pages > _MOST_PAGES // 2):  # it may grow meanwhile
                _rewrite(database)
            elif WIPE in due:
                _zero_all_gaps(database, database.path, page_size)
    except StorageUnavailableError as error:
        raise StorageUnavailableError(
            f"The actors are in no read any more, but their bytes may still be in {database.name}. "
            f"{error.message} Mend that, and forget them again."
        ) from error


def _rewrite(database: Database) -> None:
    with database.write_lock(), database.outside_transaction() as session:
        session.cursor.execute("VACUUM")
        _empty_log(session)
        session.run(_DONE)


def _zero_all_gaps(database: Database, path: Path, page_size: int) -> None:
    """First in the whole file, beside any writers. Then, holding them up, in the pages that they wrote meanwhile."""
    with ExitStack() as first_pass:
        with database.write_lock():
            first_pass.enter_context(_file_at_rest(database))
        pages = path.stat().st_size // page_size
        _zero_gaps(path, page_size, range(0, pages, _PAGES_A_READ), _PAGES_A_READ)
        with database.write_lock():
            written = sorted(set(_logged_pages(path, page_size)))
            first_pass.close()
            with _file_at_rest(database):
                _zero_gaps(path, page_size, written, 1)
            with database.outside_transaction() as session:
                # A cached page has its old gap. This write makes the other connections drop their caches.
                session.cursor.execute("PRAGMA shrink_memory")
                session.run(_DONE)


@contextmanager
def _file_at_rest(database: Database) -> Iterator[None]:
    """Enter it under the write lock. Until it is left, the file is whole and nobody writes it."""
    with database.outside_transaction() as session:
        _empty_log(session)
    with database.reading() as session:
        session.rows(_DUE)
        if Path(f"{database.path}-wal").stat().st_size:
            raise StorageUnavailableError("Another program writes to it.")
        yield


def _empty_log(session: Session) -> None:
    """It waits for readers as long as any statement waits for a lock."""
    [(is_blocked, _, _)] = session.cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
    if is_blocked:
        raise StorageUnavailableError("Another program keeps a read open.")


def _logged_pages(path: Path, page_size: int) -> Iterator[int]:
    """Counted from 0."""
    with Path(f"{path}-wal").open("rb") as log:
        for frame in range(_LOG_HEADER_SIZE, os.fstat(log.fileno()).st_size, _FRAME_HEADER_SIZE + page_size):
            yield max(0, int.from_bytes(os.pread(log.fileno(), 4, frame)) - 1)


def _zero_gaps(path: Path, page_size: int, first_pages: Iterable[int], run_length: int) -> None:
    """In runs of so many pages. The file's first page begins with text, and holds only the schema."""
    file, zeros = _descriptor(path), bytes(page_size)
    for first in first_pages:
        run = os.pread(file, run_length * page_size, first * page_size)
        for page in range(0, len(run), page_size):
            if header_size := _HEADER_SIZES.get(run[page]):
                cells, content = _CELLS_AND_CONTENT.unpack_from(run, page)
                start, end = page + header_size + 2 * cells, page + min(content or page_size, page_size)
                if not zeros.startswith(run[start:end]):
                    os.pwrite(file, zeros[: end - start], first * page_size + start)
    os.fsync(file)


def _descriptor(path: Path) -> int:
    status = path.stat()
    key = status.st_dev, status.st_ino
    if key not in _descriptors:
        _descriptors[key] = os.open(path, os.O_RDWR)
    return _descriptors[key]
