"""The tables and indexes that only history needs."""

from sqlalchemy import Index

from gitcontribute_server.corpus.schema import (
    actor_logins,
    actor_nodes,
    actor_versions,
    is_closed,
    observations,
    period_versions,
    repository_versions,
    set_members,
    total_versions,
)
from gitcontribute_server.corpus.tables import integers, partial_index, plain_table

pending_wipes = plain_table("pending_wipes", *integers("id"), key="id")
"""What is still to be done to a SQLite corpus's files."""

WIPE = 1
"""The files may hold bytes of someone who was forgotten."""

REWRITE = 2
"""Free pages may hold anything that was ever deleted, so the next wipe must rewrite the file."""


# These lead from a range of revisions to what changed in it, without a look at what did not.
partial_index(actor_versions, "by_closing", "until since actor_id", is_closed(actor_versions))
for _table in (actor_logins, repository_versions, set_members):
    partial_index(_table, "by_closing", "until", is_closed(_table))
for _table in (set_members, period_versions):
    Index(f"{_table.name}_by_opening", _table.c.since, _table.c.actor_id)

# These lead from a forgotten actor to its rows, where no key does.
Index("actor_nodes_by_actor", actor_nodes.c.actor_id)
Index("total_versions_by_repository", total_versions.c.repository_id)
partial_index(observations, "by_organization", "organization_id", observations.c.organization_id.is_not(None))
