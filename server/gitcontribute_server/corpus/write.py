"""One write transaction: a new revision, and the rows that it opens and closes."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from sqlalchemy import ColumnElement, Table, and_, bindparam, delete, func, select, update

from gitcontribute_server.corpus.schema import OPEN, corpus, is_open, revisions, tallies
from gitcontribute_server.corpus.sql import Query, Session, list_for, number, string
from gitcontribute_server.corpus.tallies import Movements
from gitcontribute_server.corpus.tokens import Commit
from gitcontribute_server.model import times

Record = Mapping[str, Any]

_RAISE_REVISION = Query(
    update(corpus)
    .values(revision=corpus.c.revision + 1)
    .returning(corpus.c.revision, corpus.c.last_id, corpus.c.last_sequence, corpus.c.github_host)
)
_SAVE_COUNTERS = Query(
    update(corpus).values(last_id=number("ids"), last_sequence=number("sequence"), github_host=string("host"))
)
_PREVIOUS = Query(
    select(*revisions.c["committed_at", "latest_fact_time", "actors"]).order_by(revisions.c.number.desc()).limit(1)
)


class Write:
    """Rows are gathered, and sent in bulk by `flush`. A versioned row is never changed, only closed."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.revision: int
        self.last_sequence: int
        self.github_host: str | None
        # On PostgreSQL this row's lock is the write lock.
        [(self.revision, self._last_id, self.last_sequence, self.github_host)] = session.rows(_RAISE_REVISION)
        [(self._previous_at, latest_fact_time, actors)] = session.rows(_PREVIOUS)
        self._latest_fact_time: int = latest_fact_time or 0
        self.actors: int = actors or 0
        session.ambient.update(revision=self.revision)
        self._added: dict[Table, list[Record]] = defaultdict(list)
        self._closed: dict[Table, list[Record]] = defaultdict(list)
        self._flushed: set[Table] = set()
        self._movements = Movements()

    def new_id(self) -> int:
        self._last_id += 1
        return int(self._last_id)

    def dated(self, instant: int) -> None:
        """Note a time that a search can sort by."""
        self._latest_fact_time = max(self._latest_fact_time, instant)

    def add(self, table: Table, row: Record) -> None:
        self._added[table].append(row)

    def close(self, table: Table, row: Record) -> None:
        """Give the row's key, and the columns that its table is tallied by."""
        self._closed[table].append(row)

    def current(self, table: Table, **where: Any) -> list[dict[str, Any]]:
        return self.session.records(_select_current(table, tuple(where)), **where)

    def replace(self, table: Table, held: Iterable[Record], wanted: Iterable[Record]) -> None:
        """Close the held rows that are not wanted, and add the wanted rows that are not held."""
        facts_of = _facts_of(table)
        unwanted = {facts_of(row): row for row in held}
        for row in wanted:
            if not unwanted or unwanted.pop(facts_of(row), None) is None:
                self.add(table, row)
        self._closed[table].extend(unwanted.values())

    def reconcile(self, table: Table, where: Record, wanted: Iterable[Record]) -> None:
        """Make the current rows under `where` the wanted ones."""
        self.replace(table, self.current(table, **where), ({**where, **row} for row in wanted))

    def amend(self, table: Table, key: str, rows: Sequence[Record]) -> None:
        """Set, at once, columns that are no part of a snapshot. Of a versioned table, only in its open rows."""
        if not rows:
            return
        query = _amend(table, tuple(key.split()), tuple(rows[0]))
        if self.session.dialect.name == "sqlite":
            self.session.run_many(query, [{f"new_{name}": value for name, value in row.items()} for row in rows])
        else:
            self.session.run(query, **{f"new_{name}": [row[name] for row in rows] for name in rows[0]})

    def flush(self) -> None:
        for table, rows in self._closed.items():
            self._movements.note(table, rows, -1)
            if table in self._flushed:  # a row from this very revision was never visible
                self.session.run_many(_withdraw(table), rows)
            key = _key_of(table)
            self.amend(
                table, " ".join(key), [{name: row[name] for name in key} | {"until": self.revision} for row in rows]
            )
        for table, rows in self._added.items():
            self._movements.note(table, rows, 1)
            self.session.insert(table, rows, since=self.revision, until=OPEN)
        self._flushed.update(self._added)
        self._added.clear()
        self._closed.clear()

    def finish(self) -> Commit:
        commit = Commit(self.revision, secrets.randbits(63))
        row = {
            "number": commit.revision,
            "nonce": commit.nonce,
            "latest_fact_time": self._latest_fact_time,
            "actors": self.actors,
        }
        self.add(revisions, {**row, "committed_at": max(times.now(), self._previous_at + 1)})
        self.flush()
        self._closed[tallies], self._added[tallies] = self._movements.versions(self.session)
        self.flush()
        self.session.run(_SAVE_COUNTERS, ids=self._last_id, sequence=self.last_sequence, host=self.github_host)
        return commit


@cache
def _key_of(table: Table) -> list[str]:
    return [column.name for column in table.primary_key if column.name not in ("since", "until")]


@cache
def _facts_of(table: Table) -> Callable[[Record], Any]:
    return itemgetter(*(column.name for column in table.c if column.name not in ("since", "until")))


def _matching(table: Table, names: Iterable[str]) -> ColumnElement[bool]:
    equal = (table.c[name] == bindparam(name, None, type_=table.c[name].type) for name in names)
    return and_(*equal, is_open(table))


@cache
def _select_current(table: Table, names: tuple[str, ...]) -> Query:
    return Query(select(table).where(_matching(table, names)))


@cache
def _amend(table: Table, key: tuple[str, ...], names: tuple[str, ...]) -> Query:
    """SQLite runs it for each row. PostgreSQL pays for each statement, and takes each column as a list."""

    def taking(new: Any) -> Any:
        where = [*(table.c[name] == new[name] for name in key), *([is_open(table)] if "until" in table.c else [])]
        return update(table).where(*where).values({name: new[name] for name in names if name not in key})

    lists = func.unnest(*(list_for(table.c[name], f"new_{name}") for name in names))
    return Query(
        taking({name: bindparam(f"new_{name}", None, type_=table.c[name].type) for name in names}),
        postgresql=taking(lists.table_valued(*names).render_derived().c),
    )


@cache
def _withdraw(table: Table) -> Query:
    return Query(delete(table).where(_matching(table, _key_of(table)), table.c.since == number("revision")))
