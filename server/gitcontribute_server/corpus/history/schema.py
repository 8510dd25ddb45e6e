"""The tables and indexes that only history needs."""

from sqlalchemy import ColumnElement, Index, Table, literal_column

from gitcontribute_server.corpus.schema import (
    OPEN,
    actor_logins,
    actor_versions,
    period_versions,
    repository_versions,
    set_members,
)
from gitcontribute_server.corpus.tables import integers, plain_table, texts

snapshot_names = plain_table("snapshot_names", *texts("name"), *integers("number"), key="name")
"""`number` is the revision."""

pending_wipes = plain_table("pending_wipes", *integers("id"), key="id")
"""Has a row while a SQLite corpus's files may still hold bytes of someone who was forgotten."""


def is_closed(table: Table) -> ColumnElement[bool]:
    """With a literal, or the planner cannot tell that a partial index applies."""
    return table.c.until < literal_column(str(OPEN))


# These lead from a range of revisions to what changed in it, without a look at what did not.
for _table in (actor_versions, actor_logins, repository_versions, set_members):
    _closed = is_closed(_table)
    Index(f"{_table.name}_by_closing", _table.c.until, sqlite_where=_closed, postgresql_where=_closed)
for _table in (set_members, period_versions):
    Index(f"{_table.name}_by_opening", _table.c.since, _table.c.actor_id)
