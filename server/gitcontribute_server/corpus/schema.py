"""The tables. A change here needs a migration beside it.

Times are microseconds since 1970, enums are the contract's numbers, and flags are 0 or 1. A `facts` column holds the
row as a serialized message of the contract, so that a read merges it into its reply without building it again.
"""

from sqlalchemy import ColumnElement, FromClause, Index, Table, and_, literal_column

from gitcontribute_server.corpus.sql import number, unindexed
from gitcontribute_server.corpus.tables import (
    blob,
    integers,
    partial_index,
    plain_table,
    snapshot_index,
    texts,
    versioned_table,
)

OPEN = 2**62
"""The `until` of a row that still holds."""

GLOBAL = 0
"""The `organization_id` of contributions that no organization scopes."""

# A row's `audience`: everyone, only callers who see the viewer scope, or only those who do not. Where the two kinds of
# caller are told different things, each has a row of its own.
EVERYONE, VIEWER_READERS, PUBLIC_READERS = 0, 1, 2


def at_snapshot(table: FromClause) -> ColumnElement[bool]:
    """The rows that hold at a view's revision, and that its caller may see."""
    return _visible(table, and_(table.c.until > number("revision"), table.c.since <= number("revision")))


def at_latest(table: FromClause) -> ColumnElement[bool]:
    """The same, for a view of the latest revision: an index of open rows can serve it."""
    return _visible(table, is_open(table))


def is_open(table: FromClause) -> ColumnElement[bool]:
    # Given a parameter, PostgreSQL would pass a partial index by, and SQLite would plan again for each execution.
    return table.c.until == literal_column(str(OPEN))


def is_closed(table: FromClause) -> ColumnElement[bool]:
    return table.c.until < literal_column(str(OPEN))


def _open_index(table: Table, name: str, columns: str) -> None:
    """For a time that refreshes move on: in an index of every version, closed rows pile up at its old end."""
    partial_index(table, f"open_by_{name}", columns, is_open(table))


def _visible(table: FromClause, holds: ColumnElement[bool]) -> ColumnElement[bool]:
    # Where all rows have one audience, PostgreSQL would expect none of them to differ from a parameter.
    return and_(holds, unindexed(table.c.audience) != number("hidden")) if "audience" in table.c else holds


# History

corpus = plain_table(
    "corpus",
    *integers("id", "revision", "last_id", "last_sequence"),
    *texts("github_host", nullable=True),
    blob("secret"),
    key="id",
)
"""One row. Every write begins by raising its `revision`."""

revisions = plain_table(
    "revisions",
    *integers("number", "nonce", "committed_at"),
    *integers("latest_fact_time", "actors", nullable=True),
    key="number",
)
"""For planning: no fact so far is dated after `latest_fact_time`, and about `actors` actors have been seen."""

forgotten = plain_table("forgotten", *texts("digest"), key="digest")
"""Keyed hashes of the IDs that are never stored again."""

tallies = versioned_table(
    "tallies",
    *texts("subject"),
    *integers("first", "second", "audience", "row_count", "count"),
    key="subject until first second audience",
)
"""How many rows of the table `subject` hold, and the sum of their `count`s if they have any: see `corpus.tallies`."""

# Identity

actor_ids = plain_table("actor_ids", *integers("id", "sequence"), *integers("database_id", nullable=True), key="id")
"""The internal ID that facts hang on. `sequence` is that of the latest sighting."""
Index("actor_ids_by_database_id", actor_ids.c.database_id, unique=True)

actor_nodes = plain_table("actor_nodes", *texts("node_id"), *integers("actor_id", "since"), key="node_id")

actor_logins = versioned_table(
    "actor_logins",
    *texts("login_key"),
    *integers("actor_id", "latest_holder", "sequence"),
    key="login_key actor_id until",
)
"""Who was seen under a login. `sequence` is that of the latest such sighting, and is no part of a snapshot."""

PROFILE_TEXTS = ("name", "bio", "company", "location", "website_url", "public_email", "twitter_username", "avatar_url")
PROFILE_COUNTS = ("followers", "following", "public_repositories", "public_gists")

actor_versions = versioned_table(
    "actor_versions",
    *integers("actor_id", "audience", "kind"),
    *integers("database_id", "unavailable_at", nullable=True),
    *integers("hireable", *PROFILE_COUNTS, "created_at", "profile_updated_at", nullable=True),
    *texts("key", "login", "login_key"),
    *texts("node_id", *PROFILE_TEXTS, nullable=True),
    blob("facts"),
    key="actor_id until",
    clustered=False,
)
"""Identity and profile, as an `Actor` without coverage. Without a profile, `profile_updated_at` is null."""
snapshot_index(actor_versions, "database_id", "database_id actor_id")
# Each of these holds every column that a search filters or sorts by, so a search reads only its page from the table.
_SEARCHED = ("login_key", "kind", "hireable", *PROFILE_COUNTS, "created_at", "profile_updated_at")
_SEARCH_ROW = " ".join(["actor_id until since audience", *_SEARCHED])
snapshot_index(actor_versions, "actor", _SEARCH_ROW)
for _column in _SEARCHED:
    snapshot_index(actor_versions, _column, f"{_column} {_SEARCH_ROW}")
_open_index(actor_versions, "profile_updated_at", f"profile_updated_at {_SEARCH_ROW}")

actor_words = versioned_table(
    "actor_words", *texts("word"), *integers("actor_id", "fields"), key="word actor_id until since fields"
)
"""The text index, whose key answers on its own. `fields` has a bit for each field that holds the word."""

repository_versions = versioned_table(
    "repository_versions",
    *integers("database_id", "audience", "is_private", "sequence"),
    *integers("owner_id", nullable=True),
    *texts("name", "name_key", "owner_login"),
    *texts("node_id", nullable=True),
    key="database_id until audience",
)
"""`owner_login` is served only if the owner is not. `sequence` is no part of a snapshot."""
snapshot_index(repository_versions, "owner", "owner_id name_key database_id")

former_repository_names = plain_table(
    "former_repository_names",
    *integers("actor_id", "database_id", "since", "was_private"),
    *texts("name_key"),
    key="actor_id name_key database_id since",
)
"""The owners and names that repositories gave up, each from the revision that saw it. Pruning leaves them."""

# Evidence

payloads = plain_table("payloads", *integers("id", "actor_id"), blob("digest"), blob("body"), key="id", clustered=False)
"""GitHub's JSON, compressed with zlib, once for each actor and content."""
Index("payloads_by_content", payloads.c.actor_id, payloads.c.digest, unique=True)

observations = plain_table(
    "observations",
    *integers("actor_id", "id", "revision", "facet", "scope", "status", "api", "reason", "sequence", "observed_at"),
    *integers("source_updated_at", "start_at", "end_at", "organization_id", "payload_id", nullable=True),
    *texts("detail", "grant_key", "credential", "unobserved_fields"),
    *texts("viewer", nullable=True),
    key="actor_id id",
)

facet_heads = plain_table(
    "facet_heads",
    *integers("actor_id", "facet", "scope"),
    *integers("held_id", "attempt_id", nullable=True),
    *texts("etags"),
    key="actor_id facet scope",
)
"""For each scope, the observation whose facts are held and the latest that fell short. Only writes read it."""

coverage = versioned_table(
    "coverage",
    *integers("actor_id", "facet", "audience", "status", "scope"),
    *integers("observed_at", "observation_id", nullable=True),
    blob("facts"),
    key="actor_id until facet audience",
)
"""Which scope's facts are served, and how whole they are, as an `Actor` with one coverage. No row: unknown."""
snapshot_index(coverage, "status", "facet status observed_at actor_id")
snapshot_index(coverage, "actor", "actor_id facet until since audience status scope observed_at")
_open_index(coverage, "status", "facet status observed_at actor_id until audience")

known_facets = versioned_table("known_facets", *integers("actor_id", "facets"), key="actor_id until")
"""Finds the actors that `coverage` has no row for. Each actor has the bit `1 << facet` for each facet that was read.

No stored row has the bit of a facet that is added later, so that facet is unknown for everyone without a backfill.
"""
snapshot_index(known_facets, "facets", "facets until actor_id")

facet_names = plain_table("facet_names", *integers("facet"), *texts("name"), key="facet")
"""For the SQL views. A facet is added with its first observation."""

# Sets

SET_VIEW_COLUMNS = ("team_id", "parent_team_id", "provider", "url", "team_slug")
"""Copies of what `facts` holds, for SQL."""

set_members = versioned_table(
    "set_members",
    *integers("actor_id", "facet", "scope", "position"),
    *integers("member_id", "repository_id", "team_id", "parent_team_id", nullable=True),
    *texts("provider", "url", "team_slug", "seen_by", nullable=True),
    blob("facts"),
    key="actor_id facet scope position until",
)
"""The children of every set facet, as `FacetItem`s without names.

`member_id` is the actor that a child names. `seen_by` marks a secret child, with a keyed hash of the viewer who saw it.
"""
snapshot_index(set_members, "member", "member_id facet actor_id scope")
snapshot_index(set_members, "repository", "repository_id actor_id facet scope")

# Contributions

PERIOD_KEY = ("actor_id", "organization_id", "start_at", "end_at")
PERIOD_TOTALS = (
    "total_commits",
    "total_issues",
    "total_pull_requests",
    "total_pull_request_reviews",
    "total_repositories",
    "restricted_count",
    "calendar_total",
    "restricted_in_margins",
)

headcounts = versioned_table(
    "headcounts",
    *integers("actor_id", "facet", "scope", "people"),
    *texts("team_slug"),
    key="actor_id facet scope team_slug until",
)
"""How many people GitHub listed in an organization, under the slug "", or in a team. Those not held were forgotten."""

period_versions = versioned_table(
    "period_versions",
    *integers(*PERIOD_KEY, "observation_id", "sequence", "observed_at", "complete", "reason", "possibly_private"),
    *integers("covered_until", *PERIOD_TOTALS, nullable=True),
    *texts("viewer", nullable=True),
    key=" ".join([*PERIOD_KEY, "until"]),
)
# After `since`, where the migration that added them put them.
for _added in integers("hidden_reviews_at_most", "lacks_own_private_work", nullable=True):
    period_versions.append_column(_added)

day_versions = versioned_table(
    "day_versions",
    *integers(*PERIOD_KEY, "count"),
    *texts("date"),
    *integers("level", nullable=True),
    key=" ".join([*PERIOD_KEY, "date until"]),
)

total_versions = versioned_table(
    "total_versions",
    *integers(*PERIOD_KEY, "repository_id", "kind", "count"),
    key=" ".join([*PERIOD_KEY, "repository_id kind until"]),
)

item_versions = versioned_table(
    "item_versions",
    *integers(
        "id", "actor_id", "organization_id", "occurred_at", "month", "kind", "repository_id", "count", "restricted"
    ),
    *texts("target_node_id", "target_url", "pull_request", nullable=True),
    *integers("pull_request_opened_at", nullable=True),
    blob("facts"),
    key="id",
)
"""Contributions without names. `month` is `YYYYMM` in UTC. Each version has an `id` of its own."""
# Each actor, repository and kind has its items in both orders. A page merges the lists of those that it asks for.
for _name, _column in (("actor", "actor_id"), ("repository", "repository_id"), ("kind", "kind")):
    _others = "actor_id repository_id kind"
    snapshot_index(item_versions, _name, f"{_column} organization_id occurred_at id {_others} count month")
    snapshot_index(item_versions, f"{_name}_count", f"{_column} organization_id count occurred_at id {_others}")
