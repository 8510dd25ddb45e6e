"""The tables of jobs. They are the whole truth: the queue can be rebuilt from them."""

from sqlalchemy import Index

from gitcontribute_server.corpus.tables import blob, integers, plain_table, texts

jobs = plain_table(
    "jobs",
    *texts("id", "request_digest", "github_host", "line", "frontier"),
    *integers("state", "started_at", "needs_token", "batched"),
    blob("facts"),
    key="id",
    clustered=False,
)
"""`facts` is the `Job`. `line` says whose work it is, `frontier` where its search or query goes on, and `batched` how
many of its accounts have had a task. Whoever changes a job's accounts or tasks locks this row first."""
Index("jobs_by_start", jobs.c.started_at, jobs.c.id)

job_accounts = plain_table(
    "job_accounts",
    *texts("job_id"),
    *integers("position", "status"),
    *texts("identity", "actor_key"),
    blob("facts"),
    key="job_id position",
)
"""`facts` is the `JobResult`, and `identity` its ref in one spelling. `status` is 0 until the job is done with it."""

job_tasks = plain_table(
    "job_tasks",
    *texts("job_id"),
    *integers("position", "turn", "failures", "not_before", "opened_at", "is_patient"),
    *texts("waits_for"),
    key="job_id position",
)
"""The work that is open: the batch of accounts from `position` on, or the listing. Each try has its own `turn`."""

limit_notes = plain_table("limit_notes", *texts("topic", "author", "note"), *integers("expires_at"), key="topic author")
"""What each process tells the others about its use of a GitHub credential. On SQLite these are files instead."""
