"""What the writes that make no revision share: the lock, and deletions that can be counted first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import ColumnElement, Table, delete, func, select, update

from gitcontribute import v1 as pb
from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.projects import schema as projects
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.sql import Query
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.corpus.tallies import counted_columns, uncount

TABLES = [table for module in (schema, projects) for table in vars(module).values() if isinstance(table, Table)]
"""Those that hold facts."""

# On PostgreSQL this row's lock is the write lock.
_LOCK = Query(update(schema.corpus).values(revision=schema.corpus.c.revision))


@contextmanager
def editing(corpus: Corpus, *, snapshot: str = "", dry_run: bool = False) -> Iterator[View]:
    """A view of every scope, under the write lock. For a dry run it is read-only, and takes no lock."""
    with corpus.database.reading() if dry_run else corpus.database.writing() as session:
        if not dry_run:
            session.run(_LOCK)
        yield View(session, corpus.tokens, sees_viewer_scope=True, snapshot=snapshot)


class Deletion:
    """Its condition must pick the same rows whether or not the deletions before it ran, so that a dry run is true."""

    def __init__(self, table: Table, condition: ColumnElement[bool], *, is_seen: bool = True) -> None:
        """`is_seen` is false for rows that hold at no snapshot which stays. The tallies need not hear of those."""
        self.table = table
        self.count = Query(select(func.count()).select_from(table).where(condition))
        self._counted = counted_columns(table) if is_seen else []
        statement = delete(table).where(condition)
        self._delete = Query(statement.returning(*self._counted) if self._counted else statement)

    def run(self, view: View, **values: Any) -> int:
        if not self._counted:
            return int(view.run(self._delete, **values).rowcount)
        deleted = view.records(self._delete, **values)
        uncount(view, self.table, deleted)
        return len(deleted)


def delete_rows(view: View, deletions: Iterable[Deletion], *, dry_run: bool, **values: Any) -> list[pb.DeletedRows]:
    counts: Counter[str] = Counter()
    for each in deletions:
        rows = view.scalar(each.count, **values) if dry_run else each.run(view, **values)
        counts[each.table.name] += rows
    return [pb.DeletedRows(table=table, rows=rows) for table, rows in sorted(counts.items()) if rows]
