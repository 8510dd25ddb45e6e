"""Only DBOS keeps a job's open tasks now.

A job's queue gets a new name, so it starts empty, and the first process on it queues what the job has left. Nothing
listens on the old queues.
"""

from alembic import op

from gitcontribute_server.corpus.migrations.ddl import create_index, create_table


def upgrade() -> None:
    op.drop_table("job_tasks")
    op.execute("""
        CREATE TABLE earlier_jobs AS
        SELECT id, request_digest, github_host, 'jobs-' || line AS queue_name, frontier, state, started_at, needs_token,
            facts
        FROM jobs""")
    op.drop_table("jobs")
    create_table(
        "jobs",
        "id:text request_digest:text github_host:text queue_name:text listing_cursor:text state started_at needs_token"
        " facts:bytes",
        key="id",
        clustered=False,
    )
    op.execute("INSERT INTO jobs SELECT * FROM earlier_jobs")
    op.drop_table("earlier_jobs")
    create_index("jobs", "by_start", "started_at id")
    create_index("jobs", "running", "started_at", where="state = 1")
    create_index("job_accounts", "unfinished", "job_id position", where="status = 0")
