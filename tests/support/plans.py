"""The plans by which the database ran the corpus's statements."""

import re
from contextlib import contextmanager
from dataclasses import dataclass, field

import pytest

from gitcontribute_server.corpus.sql import Query, Session
from gitcontribute_server.corpus.tables import metadata

_AUTO_EXPLAIN = "LOAD 'auto_explain'; SET auto_explain.log_min_duration = 0; SET auto_explain.log_level = notice"
_SQLITE_STEP = re.compile(r"(SCAN|SEARCH) (\w+)(?: USING (?:COVERING )?INDEX (\w+)| USING (AUTOMATIC))?")


@dataclass
class Plans:
    indexes: set[str] = field(default_factory=set)
    scanned: set[str] = field(default_factory=set)
    """The tables that were read without any index."""
    sqlite_steps: int = 0
    """How many instructions SQLite's virtual machine ran, to the nearest hundred."""


class _Explained(Query):
    def __init__(self, query):
        self._query = query

    def compiled(self, dialect):
        sql, constants = self._query.compiled(dialect)
        return f"EXPLAIN QUERY PLAN {sql}", constants


@contextmanager
def watching_plans():
    """Of every server in this process."""
    plans, run = Plans(), Session.run

    def scanned(name):
        plans.scanned |= {re.sub(r"_\d+$", "", name)} & set(metadata.tables)  # SQLAlchemy numbers its aliases

    def count_steps():
        plans.sqlite_steps += 100

    def on_sqlite(session, query, values):
        for *_, step in run(session, _Explained(query), **values).fetchall():
            if match := _SQLITE_STEP.match(step):
                how, table, index, is_automatic = match.groups()
                if index:
                    plans.indexes.add(index)
                elif how == "SCAN" or is_automatic:
                    scanned(table)
        session.cursor.connection.set_progress_handler(count_steps, 100)
        return run(session, query, **values)

    def on_postgresql(session, query, values):
        def read(notice):
            plans.indexes.update(re.findall(r"Scan (?:Backward )?using (\w+)", notice.message_primary))
            for table in re.findall(r"Seq Scan on (\w+)", notice.message_primary):
                scanned(table)

        connection = session.cursor.connection
        connection.execute(_AUTO_EXPLAIN)
        connection.add_notice_handler(read)
        try:
            cursor = run(session, query, **values)
            connection.execute("SELECT 1")  # within a transaction, a plan is told only when the next statement begins
            return cursor
        finally:
            connection.remove_notice_handler(read)

    def watched(session, query, /, **values):
        return (on_sqlite if session.dialect.name == "sqlite" else on_postgresql)(session, query, values)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Session, "run", watched)
        yield plans
