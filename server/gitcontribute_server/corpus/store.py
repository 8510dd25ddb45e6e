"""An open corpus: its views for reading, its clock, and the recording of what a sync found."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from sqlalchemy import BigInteger, cast, extract, func, select

from gitcontribute import HostMismatchError
from gitcontribute_server.corpus import formats, schema
from gitcontribute_server.corpus.database import POOL_SIZE, Database
from gitcontribute_server.corpus.read.view import HOST, View
from gitcontribute_server.corpus.record.findings import Recorded, record
from gitcontribute_server.corpus.sql import Query
from gitcontribute_server.corpus.tokens import Tokens
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model import times
from gitcontribute_server.model.readings import Findings, Tick

_SECRET = Query(select(schema.corpus.c.secret))
_LAST_SEQUENCE = Query(select(schema.corpus.c.last_sequence))
_SERVER_CLOCK = Query(
    select(schema.corpus.c.last_sequence, cast(extract("epoch", func.clock_timestamp()) * times.SECOND, BigInteger))
)


class Corpus:
    """Opens the corpus at a path or URL, and makes it if there is none."""

    def __init__(self, location: str, pool_size: int = POOL_SIZE) -> None:
        self.database = Database(location, pool_size)
        try:
            formats.prepare(self.database)
            with self.database.reading() as session:
                self.tokens = Tokens(session.scalar(_SECRET))
        except BaseException:
            self.close()
            raise
        self._last_tick = 0
        self._ticking = threading.Lock()

    def close(self) -> None:
        self.database.close()

    @contextmanager
    def view(self, *, sees_viewer_scope: bool, snapshot: str = "", cursor: str = "") -> Iterator[View]:
        with self.database.reading() as session:
            yield View(session, self.tokens, sees_viewer_scope=sees_viewer_scope, snapshot=snapshot, cursor=cursor)

    def latest_snapshot(self) -> str:
        with self.view(sees_viewer_scope=True) as view:
            return view.token

    def tick(self) -> Tick:
        """The time for a read that begins now. Its sequence rises even if the clock is set back."""
        with self.database.outside_transaction() as session:
            if self.database.path:
                recorded, instant = session.scalar(_LAST_SEQUENCE), times.now()
            else:  # replicas share the database's clock
                [(recorded, instant)] = session.rows(_SERVER_CLOCK)
        with self._ticking:
            self._last_tick = max(instant, recorded + 1, self._last_tick + 1)
            return Tick(self._last_tick, instant)

    def check_host(self, github_host: str) -> None:
        with self.database.reading() as session:
            _check_host(session.scalar(HOST), github_host)

    @contextmanager
    def revision(self, github_host: str) -> Iterator[Write]:
        """A write of what was read from this host: all of it is stored, or on an error none."""
        with self.database.writing() as session:
            write = Write(session)
            _check_host(write.github_host, github_host)
            write.github_host = github_host
            yield write
            write.finish()

    def record(self, github_host: str, batch: Sequence[Findings]) -> Recorded:
        with self.revision(github_host) as write:
            return record(write, self.tokens, batch)


def _check_host(own: str | None, asked: str) -> None:
    if own not in (None, asked):
        raise HostMismatchError(
            f"This corpus holds accounts of {own}, and their IDs would collide with those of {asked}. "
            "Use a corpus for each GitHub host."
        )
