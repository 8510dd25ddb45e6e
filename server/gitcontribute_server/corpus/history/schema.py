"""The tables and indexes that only history needs."""

from sqlalchemy import ColumnElement, Index, Table, literal_column

from gitcontribute_server.corpus.schema import (
    OPEN,
    actor_logins,
    actor_nodes,
    actor_versions,
    observations,
    period_versions,
    repository_versions,
    set_members,
    total_versions,
)
from gitcontribute_server.corpus.tables import integers, plain_table

pending_wipes = plain_table("pending_wipes", *integers("id"), key="id")
"""What is still to be done to a SQLite corpus's files."""

WIPE = 1
"""The files may hold bytes of someone who was forgotten."""

REWRITE = 2
"""Free pages may hold anything that was ever deleted, so the next wipe must rewrite the file."""


def is_closed(table: Table) -> ColumnElement[bool]:
    """With a literal, or the planner cannot tell that a partial index applies."""
    return table.c.until < literal_column(str(OPEN))


# These lead from a range of revisions to what changed in it, without a look at what did not.
for _table in (actor_versions, actor_logins, repository_versions, set_members):
    _closed = is_closed(_table)
    Index(f"{_table.name}_by_closing", _table.c.until, sqlite_where=_closed, postgresql_where=_closed)
for _table in (set_members, period_versions):
    Index(f"{_table.name}_by_opening", _table.c.since, _table.c.actor_id)

# These lead from a forgotten actor to its rows, where no key does.
Index("actor_nodes_by_actor", actor_nodes.c.actor_id)
Index("total_versions_by_repository", total_versions.c.repository_id)
_scoped = observations.c.organization_id.is_not(None)
Index("observations_by_organization", observations.c.organization_id, sqlite_where=_scoped, postgresql_where=_scoped)
