"""Changes to a job. Each is made in one transaction that holds the job's row."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from sqlalchemy import Table, bindparam, func, select, update
from sqlalchemy.dialects.postgresql import insert

from gitcontribute import NotFoundError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.jobs.schema import IS_RUNNING, IS_UNFINISHED, job_accounts, jobs
from gitcontribute_server.corpus.sql import Query, Session, number, one_of, string
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import parse_project
from gitcontribute_server.model.refs import parse_ref

BATCH = 100
LISTING = -1
"""The position of the task that finds a job's accounts."""

PUBLIC_PREFIX = "public"
"""Begins the ID of a job that was started without a key. Such a job reads nothing of the viewer scope."""

WHOLE = (pb.SYNC_STATUS_COMPLETE, pb.SYNC_STATUS_FRESH, pb.SYNC_STATUS_NOT_APPLICABLE)


def _update(table: Table, *names: str) -> Query:
    def value(name: str, prefix: str = "") -> Any:
        return bindparam(prefix + name, None, type_=table.c[name].type)

    matching = (column == value(column.name, "at_") for column in table.primary_key)
    return Query(update(table).where(*matching).values({name: value(name) for name in names}))


_job, _account = jobs.c, job_accounts.c
_BY_STATE = Query(select(_job.state, func.count()).group_by(_job.state))
_FIND = Query(select(jobs).where(_job.id == string("job")))
_LOCK = Query(select(jobs).where(_job.id == string("job")).with_for_update())
_CREATE = Query(insert(jobs).on_conflict_do_nothing().returning(_job.id))
_SAVE = _update(jobs, "state", "queue_name", "listing_cursor", "facts")
_SAVE_ACCOUNT = _update(job_accounts, "status", "identity", "actor_key", "facts")
_BATCH = Query(
    select(_account.position, _account.facts)
    .where(_account.job_id == string("job"), _account.position.between(number("first"), number("last")))
    .where(IS_UNFINISHED)
    .order_by(_account.position)
)
_HELD = Query(select(_account.identity).where(_account.job_id == string("job"), one_of(_account.identity, "wanted")))
_RUNNING = Query(select(_job.id, _job.queue_name).where(IS_RUNNING).order_by(_job.started_at))
_next_unfinished = (
    select(_account.position)
    .where(_account.job_id == string("job"), IS_UNFINISHED)
    .order_by(_account.position)
    .limit(number("accounts"))
    .subquery()
)
_UNFINISHED_BATCHES = Query(select(_next_unfinished.c.position // number("size")).distinct())


def is_public(job_id: str) -> bool:
    return job_id.startswith(PUBLIC_PREFIX)


def no_such_job(job_id: str) -> NotFoundError:
    return NotFoundError(f"There is no job {job_id[:40]!r}. List the jobs to see their IDs.")


def count_by_state(session: Session) -> dict[str, int]:
    """By the state's name in lower case. Every state has an entry."""
    counts: dict[int, int] = dict(session.rows(_BY_STATE))
    states = ((name.removeprefix("JOB_STATE_").lower(), state) for name, state in pb.JobState.items() if state)
    return {name: counts.get(state, 0) for name, state in states}


def running_jobs(session: Session) -> dict[str, str]:
    """The name of each one's queue, by its ID, oldest first."""
    return dict(session.rows(_RUNNING))


class StoredJob:
    """A job as one transaction sees it. To change it, `lock` it and then `save` it."""

    def __init__(self, session: Session, job_id: str, *, lock: bool = False) -> None:
        rows = session.records(_LOCK if lock else _FIND, job=job_id) if job_id.isalnum() else []
        if not rows:
            raise no_such_job(job_id)
        [row] = rows
        self.session = session
        self.job = pb.Job.FromString(row["facts"])
        self.request_digest: str = row["request_digest"]
        self.github_host: str = row["github_host"]
        self.needs_token = bool(row["needs_token"])
        self.queue_name: str = row["queue_name"]
        self.listing_cursor: str = row["listing_cursor"]

    @property
    def is_running(self) -> bool:
        return self.job.state == pb.JOB_STATE_RUNNING

    @property
    def is_of_projects(self) -> bool:
        return self.job.HasField("project_progress")

    def runs_on(self, queue_name: str) -> bool:
        return self.is_running and self.queue_name == queue_name

    def unfinished_batches(self, most: int) -> list[int]:
        """The positions of the first ones, after LISTING while it lasts. Until it ends, a batch must be full."""
        numbers = self.session.rows(_UNFINISHED_BATCHES, job=self.job.id, size=BATCH, accounts=most * BATCH)
        positions = sorted(number * BATCH for (number,) in numbers)
        if not self.job.is_listed:
            positions = [LISTING, *(first for first in positions if first + BATCH <= self.job.accounts)]
        return positions[:most]

    def unfinished_in(self, first: int) -> dict[int, pb.JobResult]:
        """The accounts of one batch that have no status yet, by position."""
        rows = self.session.rows(_BATCH, job=self.job.id, first=first, last=first + BATCH - 1)
        return {position: pb.JobResult.FromString(facts) for position, facts in rows}

    def missing(self, identities: Iterable[str]) -> set[str]:
        wanted = set(identities)
        return wanted - {identity for (identity,) in self.session.rows(_HELD, job=self.job.id, wanted=list(wanted))}

    def add_accounts(self, results: Iterable[tuple[str, pb.JobResult]]) -> None:
        """Takes each with its identity."""
        remaining = enumerate(results, self.job.accounts)
        while rows := [_row(position, *each) for position, each in islice(remaining, 10_000)]:
            self.session.insert(job_accounts, rows, job_id=self.job.id)
            self.job.accounts += len(rows)
            self._count(Counter(row["status"] for row in rows))

    def save_accounts(self, results: dict[int, pb.JobResult], statuses_before: Iterable[int]) -> None:
        rows = [
            _row(position, _identity_of(result), result) | {"at_position": position}
            for position, result in results.items()
        ]
        self.session.run_many(_SAVE_ACCOUNT, rows, at_job_id=self.job.id)
        change: Counter[Any] = Counter(result.status for result in results.values())
        change.subtract(statuses_before)
        self._count(change)

    def end(self, state: pb.JobState.ValueType) -> None:
        self.job.state = state
        self.job.ended_at.FromMicroseconds(times.now())
        self.stop_waiting()
        self.listing_cursor = ""

    def fail(self, reason: pb.ErrorReason.ValueType, detail: str) -> None:
        self.job.reason, self.job.detail = reason, detail
        self.end(pb.JOB_STATE_FAILED)

    def stop_waiting(self) -> None:
        self.job.ClearField("retry_at")
        self.job.ClearField("waits_for")

    def save(self) -> None:
        """Also ends the job if nothing is left."""
        job = self.job
        if self.is_running and job.is_listed and job.done == job.accounts:
            is_whole = not job.reason and all(count.status in WHOLE for count in job.counts)
            self.end(pb.JOB_STATE_COMPLETE if is_whole else pb.JOB_STATE_PARTIAL)
        columns = {"state": job.state, "queue_name": self.queue_name, "listing_cursor": self.listing_cursor}
        self.session.run(_SAVE, at_id=job.id, facts=job.SerializeToString(), **columns)

    def _count(self, change: Counter[Any]) -> None:
        change.update({count.status: count.accounts for count in self.job.counts})
        counts = [pb.JobCount(status=status, accounts=n) for status, n in sorted(change.items()) if status and n]
        del self.job.counts[:]
        self.job.counts.extend(counts)
        self.job.done = sum(count.accounts for count in counts)


def _identity_of(result: pb.JobResult) -> str:
    """What forgetting an account looks for. Of a project that is its owner."""
    if result.HasField("project"):
        return parse_project(result.project.name or result.ref).owner
    return parse_ref(result.ref).identity if result.ref else ""


def _row(position: int, identity: str, result: pb.JobResult) -> dict[str, Any]:
    columns = {"position": position, "identity": identity, "status": result.status, "actor_key": result.actor_key}
    return {**columns, "facts": result.SerializeToString()}


def exists(session: Session, job_id: str) -> bool:
    return bool(session.rows(_FIND, job=job_id))


def create(session: Session, job: pb.Job, **columns: Any) -> bool:
    """False if there is a job of that ID."""
    row = {"id": job.id, "state": job.state, "started_at": times.micros(job.started_at), "listing_cursor": ""}
    return bool(session.rows(_CREATE, **row, **columns, facts=job.SerializeToString()))


@contextmanager
def changing(database: Database, job_id: str) -> Iterator[StoredJob]:
    with database.writing() as session:
        stored = StoredJob(session, job_id, lock=True)
        yield stored
        stored.save()
