"""The tables of projects. A change here needs a migration beside it.

A repository is known by GitHub's numeric ID, as in `repository_versions`. What is read while it is private has the
audience `VIEWER_READERS`. What was public before stays as it was for everyone else: where a private read changes or
removes it, it lives on with the audience `PUBLIC_READERS`. So `at_snapshot` alone gives each caller the right rows.
"""

from sqlalchemy import Index

from gitcontribute_server.corpus.schema import is_closed, is_open
from gitcontribute_server.corpus.tables import (
    blob,
    integers,
    partial_index,
    plain_table,
    snapshot_index,
    texts,
    versioned_table,
)

UNATTRIBUTED = 0
"""The `actor_id` of work by deleted accounts, mannequins and addresses that are linked to no account."""

project_items = versioned_table(
    "project_items",
    *integers("id", "repository_id", "actor_id", "occurred_at", "kind", "audience", "month", "thread", "thread_kind"),
    *integers("mark"),
    *integers("target_number", "state", "commits", nullable=True),
    *texts("node_id", "sha", nullable=True),
    key="id",
)
"""One row is one contribution. Each version has an `id` of its own, and `month` is `YYYYMM` in UTC.

`thread` is the number of the issue, pull request or discussion, and `thread_kind` the kind of the item that opened it.
Both are 0 for commits and their comments, which have a `sha`. `target_number` is the numeric ID of a comment or review.
`mark` tells which walk last saw the item, and is no part of a snapshot.
"""
for _name, _column in (("actor", "actor_id"), ("repository", "repository_id"), ("kind", "kind")):
    snapshot_index(project_items, _name, f"{_column} occurred_at id actor_id repository_id kind month")
partial_index(project_items, "open_by_thread", "repository_id thread", is_open(project_items))
Index("project_items_by_opening", project_items.c.since)
partial_index(project_items, "by_closing", "until", is_closed(project_items))

project_lists = versioned_table(
    "project_lists",
    *integers("owner_id", "audience", "reason"),
    *integers("listed_at", nullable=True),
    key="owner_id audience until",
)
"""When the latest whole list of an owner's repositories began. `reason` is why a later one fell short, or 0.

The row for `EVERYONE` is of the public repositories. One for `VIEWER_READERS` is of the list with the private ones.
"""

project_repositories = versioned_table(
    "project_repositories",
    *integers("owner_id", "repository_id", "audience"),
    *integers("left_at", nullable=True),
    key="owner_id repository_id audience until",
)
"""Every repository that was ever read as this owner's. `left_at` is when a whole list first lacked it."""

project_spans = versioned_table(
    "project_spans",
    *integers("repository_id", "audience", "start_at", "end_at"),
    key="repository_id audience start_at until",
)
"""The spans in which all of a repository's items are held. They do not touch, and none ends after its read began."""

project_reads = versioned_table(
    "project_reads",
    *integers("repository_id", "audience", "reason"),
    *integers("observed_at", nullable=True),
    key="repository_id audience until",
)
"""When a repository's latest whole read began. `reason` is why a later one fell short, or 0."""

project_forgotten_authors = versioned_table(
    "project_forgotten_authors",
    *integers("repository_id", "audience"),
    *texts("digest"),
    key="repository_id audience digest until",
)
"""The tombstone of each forgotten account that had worked in a repository. It does not say what, or when."""

project_progress = plain_table(
    "project_progress", *integers("repository_id", "version"), blob("state"), key="repository_id", clustered=False
)
"""How far each repository's streams are read, as JSON. Only syncs read it, and it names no account."""
