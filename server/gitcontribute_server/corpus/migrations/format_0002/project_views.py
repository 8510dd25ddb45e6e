"""Adds the views by which people query projects' items and coverage."""

from alembic import op


def _current(alias: str) -> str:
    """As those who see the viewer scope are served."""
    return f"{alias}.until = {2**62} AND {alias}.audience <> 2"


def _spelt(column: str, names: str) -> str:
    """`names` are an enum's values, from 1."""
    return f"CASE {column} {' '.join(f"WHEN {n} THEN '{name}'" for n, name in enumerate(names.split(), 1))} END"


_KINDS = (
    "commit issue pull_request pull_request_review repository discussion comment review_comment commit_comment "
    "discussion_comment merge merged_pull_request co_authored_commit close label"
)
_SCOPE = "CASE {0}.audience WHEN 1 THEN 'viewer' ELSE 'public' END AS authorization_scope"
_VIEWS = {
    "project_contribution_items": f"""
        SELECT NULLIF(actor_id, 0) AS actor_id, {_spelt("t.kind", _KINDS)} AS kind, 'github_repository' AS source,
            occurred_at, repository_id, NULLIF(thread, 0) AS thread, node_id AS target_node_id, sha,
            {_spelt("t.state", "approved changes_requested commented dismissed")} AS state, commits,
            {_SCOPE.format("t")}
        FROM project_items t WHERE {_current("t")}""",
    "project_coverage": f"""
        SELECT r.owner_id, l.listed_at, r.repository_id, r.left_at, s.start_at, s.end_at, {_SCOPE.format("r")}
        FROM project_repositories r
        LEFT JOIN project_lists l ON l.owner_id = r.owner_id AND l.audience = 0 AND {_current("l")}
        LEFT JOIN project_spans s ON s.repository_id = r.repository_id AND {_current("s")}
        WHERE {_current("r")}""",
}


def upgrade() -> None:
    for name, query in _VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query}")
