"""Adds the running counts of the large tables, for every snapshot so far."""

from alembic import op

from gitcontribute_server.corpus.migrations.ddl import create_table

_OPEN = 2**62
_COUNTED = {
    "actor_versions": "0, 0, audience, 0, since, until FROM actor_versions",
    "repository_versions": "0, 0, audience, 0, since, until FROM repository_versions",
    "project_items": "kind, 0, audience, 0, since, until FROM project_items",
    "project_items by repository": "repository_id, 0, 0, 0, since, until FROM project_items",
    "coverage": "facet, status, audience, 0, since, until FROM coverage",
    "observations": f"scope, 0, 0, 0, revision, {_OPEN} FROM observations",
    "item_versions": "kind, month, 0, count, since, until FROM item_versions WHERE organization_id = 0",
}
COUNT_ALL = [
    f"""
    INSERT INTO tallies (subject, first, second, audience, since, until, row_count, count)
    WITH counted (a, b, audience, count, since, until) AS (SELECT {rows}),
    spans AS (
        SELECT a, b, audience, since, until, COUNT(*) AS n, SUM(count) AS count
        FROM counted GROUP BY a, b, audience, since, until
    ),
    steps AS (
        SELECT a, b, audience, since AS revision, n, count FROM spans
        UNION ALL SELECT a, b, audience, until, -n, -count FROM spans WHERE until < {_OPEN}
    )
    SELECT '{subject}', a, b, audience, revision, COALESCE(LEAD(revision) OVER history, {_OPEN}),
        SUM(SUM(n)) OVER history, SUM(SUM(count)) OVER history
    FROM steps GROUP BY a, b, audience, revision
    WINDOW history AS (PARTITION BY a, b, audience ORDER BY revision)"""
    for subject, rows in _COUNTED.items()
]


def upgrade() -> None:
    create_table(
        "tallies",
        "subject:text until first second audience row_count count since",
        key="subject until first second audience",
    )
    for statement in COUNT_ALL:
        op.execute(statement)
