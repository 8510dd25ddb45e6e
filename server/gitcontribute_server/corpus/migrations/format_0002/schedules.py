"""Schedules are new, so their table starts empty."""

from gitcontribute_server.corpus.migrations.ddl import create_table


def upgrade() -> None:
    create_table(
        "schedules",
        "name:text request_digest:text last_job_id:text version facts:bytes accounts:bytes",
        key="name",
        clustered=False,
    )
