"""The format of 0.2.0."""

from alembic import op

from gitcontribute_server.corpus.migrations.format_0002 import (
    changes,
    contributions,
    erasure,
    facets,
    jobs,
    project_views,
    projects,
    schedules,
    tallies,
)

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.execute("ALTER TABLE revisions RENAME COLUMN horizon TO latest_fact_time")
    for step in (facets, changes, jobs, schedules, contributions, erasure, projects, project_views, tallies):
        step.upgrade()
