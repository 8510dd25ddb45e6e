"""The tables of jobs: what was asked and what is done. From these alone, what is left can be queued again."""

from sqlalchemy import Index, literal_column

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.tables import blob, integers, partial_index, plain_table, texts

MAX_ACCOUNTS = 1_000_000

jobs = plain_table(
    "jobs",
    *texts("id", "request_digest", "github_host", "queue_name", "listing_cursor"),
    *integers("state", "started_at", "needs_token"),
    blob("facts"),
    key="id",
    clustered=False,
)
"""`facts` is the `Job`, and `listing_cursor` where its search or query goes on. Whoever changes a job's accounts locks
this row first."""
IS_RUNNING = jobs.c.state == literal_column(str(pb.JOB_STATE_RUNNING))
Index("jobs_by_start", jobs.c.started_at, jobs.c.id)
partial_index(jobs, "running", "started_at", IS_RUNNING)

job_accounts = plain_table(
    "job_accounts",
    *texts("job_id"),
    *integers("position", "status"),
    *texts("identity", "actor_key"),
    blob("facts"),
    key="job_id position",
)
"""`facts` is the `JobResult`, and `identity` its ref in one spelling. `status` is 0 until the job is done with it."""
IS_UNFINISHED = job_accounts.c.status == literal_column("0")
partial_index(job_accounts, "unfinished", "job_id position", IS_UNFINISHED)

schedules = plain_table(
    "schedules",
    *texts("name", "request_digest", "last_job_id"),
    *integers("version"),
    blob("facts"),
    blob("accounts"),
    key="name",
    clustered=False,
)
"""`facts` is the `Schedule` without its last job, and `accounts` a `StartJobRequest` with nothing else."""

limit_notes = plain_table("limit_notes", *texts("topic", "author", "note"), *integers("expires_at"), key="topic author")
"""What each process tells the others about its use of a GitHub credential. On SQLite these are files instead."""
