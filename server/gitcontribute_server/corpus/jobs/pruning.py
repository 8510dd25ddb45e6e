"""Deletes ended jobs, with their results. What they read stays in the corpus."""

from sqlalchemy import delete, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.schema import IS_RUNNING, job_accounts, jobs, schedules
from gitcontribute_server.corpus.sql import Query, Session, number, one_of, string
from gitcontribute_server.model import times

_job = jobs.c
DOOMED_ROWS = {job_accounts: one_of(job_accounts.c.job_id, "job_ids"), jobs: one_of(_job.id, "job_ids")}
"""By table, the rows of the jobs `job_ids`."""

_DELETIONS = [Query(delete(table).where(doomed)) for table, doomed in DOOMED_ROWS.items()]
_NEWEST_FIRST = Query(select(_job.id).where(_job.id.like(string("ids"))).order_by(_job.started_at.desc()))
_STARTED_BEFORE = Query(
    select(_job.id, _job.facts).where(
        ~IS_RUNNING, _job.started_at < number("before"), _job.id.not_in(select(schedules.c.last_job_id))
    )
)


def newest_first(session: Session, id_prefix: str) -> list[str]:
    return [job_id for (job_id,) in session.rows(_NEWEST_FIRST, ids=f"{id_prefix}%")]


def ended_before(session: Session, before: int) -> list[str]:
    """But for each schedule's last job."""
    rows = session.rows(_STARTED_BEFORE, before=before)
    return [job_id for job_id, facts in rows if times.micros(pb.Job.FromString(facts).ended_at) < before]


def delete_jobs(session: Session, job_ids: list[str]) -> None:
    for deletion in _DELETIONS if job_ids else ():
        session.run(deletion, job_ids=job_ids)
