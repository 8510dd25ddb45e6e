"""Changes to a job. Each is made in one transaction that holds the job's row."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from sqlalchemy import Table, bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from gitcontribute import NotFoundError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.jobs.schema import job_accounts, job_tasks, jobs
from gitcontribute_server.corpus.sql import Query, Session, number, one_of, string
from gitcontribute_server.model import times
from gitcontribute_server.model.refs import parse_ref

MAX_ACCOUNTS = 1_000_000
BATCH = 100
LISTING = -1
"""The position of the task that finds a job's accounts."""

PUBLIC_PREFIX = "public"
"""Begins the ID of a job that was started without a key. Such a job reads nothing of the viewer scope."""

WHOLE = (pb.SYNC_STATUS_COMPLETE, pb.SYNC_STATUS_FRESH, pb.SYNC_STATUS_NOT_APPLICABLE)

# A job has few batches open at a time, so that jobs take turns and a limit delays only those few. Batches that wait
# to try a failure again leave room for others.
_OPEN_BATCHES, _OPEN_WITH_FAILURES = 8, 64


class Task(NamedTuple):
    job_id: str
    position: int
    turn: int
    failures: int
    not_before: int
    opened_at: int
    is_patient: int = 0
    waits_for: str = ""


def _update(table: Table, *names: str) -> Query:
    def value(name: str, prefix: str = "") -> Any:
        return bindparam(prefix + name, None, type_=table.c[name].type)

    matching = (column == value(column.name, "at_") for column in table.primary_key)
    return Query(update(table).where(*matching).values({name: value(name) for name in names}))


_job, _account, _task = jobs.c, job_accounts.c, job_tasks.c
_BY_STATE = Query(select(_job.state, func.count()).group_by(_job.state))
_FIND = Query(select(jobs).where(_job.id == string("job")))
_LOCK = Query(select(jobs).where(_job.id == string("job")).with_for_update())
_CREATE = Query(insert(jobs).on_conflict_do_nothing().returning(_job.id))
_SAVE = _update(jobs, "state", "line", "frontier", "batched", "facts")
_SAVE_ACCOUNT = _update(job_accounts, "status", "identity", "actor_key", "facts")
_BATCH = Query(
    select(_account.position, _account.facts)
    .where(_account.job_id == string("job"), _account.position.between(number("first"), number("last")))
    .order_by(_account.position)
)
_HELD = Query(select(_account.identity).where(_account.job_id == string("job"), one_of(_account.identity, "wanted")))
_TASKS = Query(select(job_tasks).where(_task.job_id == string("job")))
_OPEN_TASKS = Query(select(_job.line, job_tasks).join(jobs, _job.id == _task.job_id).order_by(_task.position))
_DROP_TASK = Query(delete(job_tasks).where(_task.job_id == string("job"), _task.position == number("position")))


def is_public(job_id: str) -> bool:
    return job_id.startswith(PUBLIC_PREFIX)


def no_such_job(job_id: str) -> NotFoundError:
    return NotFoundError(f"There is no job {job_id[:40]!r}. List the jobs to see their IDs.")


def count_by_state(session: Session) -> dict[str, int]:
    """By the state's name in lower case. Every state has an entry."""
    counts: dict[int, int] = dict(session.rows(_BY_STATE))
    states = ((name.removeprefix("JOB_STATE_").lower(), state) for name, state in pb.JobState.items() if state)
    return {name: counts.get(state, 0) for name, state in states}


def open_tasks(session: Session) -> dict[Task, str]:
    """Of all jobs, each with its job's line."""
    return {Task(*task): line for line, *task in session.rows(_OPEN_TASKS)}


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
        self.line: str = row["line"]
        self.frontier: str = row["frontier"]
        self._batched: int = row["batched"]
        self.tasks = {task.position: task for task in map(Task._make, session.rows(_TASKS, job=job_id))}
        self._stored_tasks = set(self.tasks.values())

    @property
    def is_running(self) -> bool:
        return self.job.state == pb.JOB_STATE_RUNNING

    def batch(self, first: int) -> dict[int, pb.JobResult]:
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
            _row(position, parse_ref(result.ref).identity if result.ref else "", result) | {"at_position": position}
            for position, result in results.items()
        ]
        self.session.run_many(_SAVE_ACCOUNT, rows, at_job_id=self.job.id)
        change: Counter[Any] = Counter(result.status for result in results.values())
        change.subtract(statuses_before)
        self._count(change)

    def end(self, state: pb.JobState.ValueType) -> None:
        self.job.state = state
        self.job.ended_at.FromMicroseconds(times.now())
        self.tasks.clear()
        self.frontier = ""

    def fail(self, reason: pb.ErrorReason.ValueType, detail: str) -> None:
        self.job.reason, self.job.detail = reason, detail
        self.end(pb.JOB_STATE_FAILED)

    def save(self) -> None:
        """Also opens the tasks that are due, and ends the job if there are none."""
        job = self.job
        if self.is_running:
            self._open_tasks()
            if not self.tasks:
                is_whole = not job.reason and all(count.status in WHOLE for count in job.counts)
                self.end(pb.JOB_STATE_COMPLETE if is_whole else pb.JOB_STATE_PARTIAL)
        job.ClearField("retry_at")
        job.ClearField("waits_for")
        soonest = min(self.tasks.values(), key=lambda task: task.not_before, default=None)
        if soonest and soonest.not_before > times.now():
            job.retry_at.FromMicroseconds(soonest.not_before)
            job.waits_for = soonest.waits_for
        tasks = set(self.tasks.values())
        self.session.run_many(_DROP_TASK, [{"position": t.position} for t in self._stored_tasks - tasks], job=job.id)
        self.session.insert(job_tasks, [task._asdict() for task in tasks - self._stored_tasks])
        self._stored_tasks = tasks
        columns = {"state": job.state, "line": self.line, "frontier": self.frontier, "batched": self._batched}
        self.session.run(_SAVE, at_id=job.id, facts=job.SerializeToString(), **columns)

    def _open_tasks(self) -> None:
        if not self.job.is_listed and LISTING not in self.tasks:
            self._open(LISTING)
        while self.job.accounts - self._batched >= (1 if self.job.is_listed else BATCH):
            healthy = sum(not task.failures for task in self.tasks.values())
            if healthy >= _OPEN_BATCHES or len(self.tasks) >= _OPEN_WITH_FAILURES:
                return
            self._open(self._batched)
            self._batched += BATCH

    def _open(self, position: int) -> None:
        self.tasks[position] = Task(self.job.id, position, turn=0, failures=0, not_before=0, opened_at=times.now())

    def _count(self, change: Counter[Any]) -> None:
        change.update({count.status: count.accounts for count in self.job.counts})
        counts = [pb.JobCount(status=status, accounts=n) for status, n in sorted(change.items()) if status and n]
        del self.job.counts[:]
        self.job.counts.extend(counts)
        self.job.done = sum(count.accounts for count in counts)


def _row(position: int, identity: str, result: pb.JobResult) -> dict[str, Any]:
    columns = {"position": position, "identity": identity, "status": result.status, "actor_key": result.actor_key}
    return {**columns, "facts": result.SerializeToString()}


def exists(session: Session, job_id: str) -> bool:
    return bool(session.rows(_FIND, job=job_id))


def create(session: Session, job: pb.Job, **columns: Any) -> bool:
    """False if there is a job of that ID."""
    row = {"id": job.id, "state": job.state, "started_at": times.micros(job.started_at), "batched": 0, "frontier": ""}
    return bool(session.rows(_CREATE, **row, **columns, facts=job.SerializeToString()))


@contextmanager
def changing(database: Database, job_id: str) -> Iterator[StoredJob]:
    with database.writing() as session:
        stored = StoredJob(session, job_id, lock=True)
        yield stored
        stored.save()
