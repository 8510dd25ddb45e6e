"""Adds and removes schedules, and starts their jobs.

DBOS says when to look at a schedule, and may say so twice. The corpus says whether a run is due: a job is stored in
the transaction that moves its schedule on.
"""

import logging
import re
import secrets
from contextlib import closing

from gitcontribute import (
    AlreadyExistsError,
    GitContributeError,
    InvalidArgumentError,
    NotFoundError,
    StorageUnavailableError,
)
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.jobs import lists, pruning, schedules
from gitcontribute_server.corpus.jobs.schedules import StoredSchedule
from gitcontribute_server.corpus.jobs.store import StoredJob
from gitcontribute_server.corpus.shared_locks import open_shared_locks
from gitcontribute_server.corpus.sql import Session
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.jobs import timetable
from gitcontribute_server.model import times
lazy from gitcontribute_server.jobs.manager import Jobs

MAX_SCHEDULES = 1000
JOBS_KEPT = 30
"""Of each schedule."""

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9._-]{0,62}")
_LONGEST_SECONDS = 366 * 86_400
_log = logging.getLogger("gitcontribute")


def add(corpus: Corpus, jobs: Jobs, request: pb.AddScheduleRequest) -> pb.AddScheduleResponse:
    name = _checked(request.name)
    if request.every.nanos or not 0 < request.every.seconds <= _LONGEST_SECONDS:
        raise InvalidArgumentError("every must be a whole number of seconds, from 1 second to 366 days.")
    if request.request.request_id:
        raise InvalidArgumentError("A schedule takes no request_id: its name makes the call safe to repeat.")
    request.DiscardUnknownFields()
    replace, request.replace, request.name = request.replace, False, name
    digest = jobs.digest(request.SerializeToString(deterministic=True))
    # The server that will run it may have a token, though this command has none.
    prepared = jobs.prepare("trial", request.request, has_token=jobs.runner.has_token or not jobs.runner.stays)
    accounts = [result.ref for _, result in prepared.listed if result.ref] if request.request.accounts else []
    if request.request.accounts and not (accounts or request.request.members):
        raise InvalidArgumentError("Every one of the accounts was forgotten, so there is nothing to schedule.")

    schedule = pb.Schedule(name=name, every=request.every, request=request.request, added_at=times.stamp(times.now()))
    schedule.request.ClearField("accounts")
    first = request.first_run_at if request.HasField("first_run_at") else schedule.added_at
    schedule.next_run_at.seconds = first.seconds
    stored = StoredSchedule(schedule, digest)
    with corpus.database.writing() as session:
        if stored.create(session):
            if schedules.count(session) > MAX_SCHEDULES:
                raise InvalidArgumentError(f"A corpus has at most {MAX_SCHEDULES:,} schedules. Remove one first.")
            for job_id in pruning.newest_first(session, _id_prefix(jobs, name))[:1]:  # of a removed one of this name
                schedule.last_job.CopyFrom(StoredJob(session, job_id).job)
            stored.save(session, accounts)
        elif (earlier := _existing(session, name)).request_digest == digest:
            stored = earlier
        elif replace:
            _carry_over(earlier.schedule, schedule, keep_times=not request.HasField("first_run_at"))
            stored.save(session, accounts)
        else:
            raise AlreadyExistsError(f"Another schedule is named {name}. Replace it, or choose another name.")
    jobs.runner.wake()
    return pb.AddScheduleResponse(
        schedule=stored.schedule,
        has_server=jobs.runner.stays or _has_server(corpus.database),
        forgotten_accounts=sum(not result.ref for _, result in prepared.listed),
    )


def list_schedules(corpus: Corpus, request: pb.ListSchedulesRequest) -> pb.ListSchedulesResponse:
    with corpus.database.reading() as session:
        response = schedules.list_schedules(lists.Present(session, corpus.tokens, request.cursor), request)
    if response.items:
        response.has_server.value = _has_server(corpus.database)
    return response


def remove(corpus: Corpus, request: pb.RemoveScheduleRequest) -> pb.RemoveScheduleResponse:
    with corpus.database.writing() as session:
        stored = _existing(session, _checked(request.name))
        stored.remove(session)
    return pb.RemoveScheduleResponse(schedule=stored.schedule)


def run_if_due(corpus: Corpus, jobs: Jobs, name: str) -> None:
    now = times.now() // times.SECOND
    with corpus.database.reading() as session:
        found = StoredSchedule.find(session, name)
        if not found or not timetable.can_run(found.schedule, now):
            return
        request = pb.StartJobRequest(accounts=found.accounts(session))
    request.MergeFrom(found.schedule.request)
    prefix, prepared, refusal = _id_prefix(jobs, name), None, None
    try:
        prepared = jobs.prepare(prefix + secrets.token_hex(4), request, has_token=jobs.runner.has_token)
    except StorageUnavailableError:
        raise
    except GitContributeError as error:
        refusal = error

    with corpus.database.writing() as session:
        stored = StoredSchedule.find(session, name, lock=True)
        if not stored or stored.version != found.version:  # another replica was first, or it has been changed
            return
        schedule = stored.schedule
        due = timetable.latest_due(schedule.next_run_at.seconds, schedule.every.seconds, now)
        schedule.next_run_at.seconds = due + schedule.every.seconds
        schedule.reason, schedule.detail = pb.ERROR_REASON_UNSPECIFIED, ""
        if prepared:
            pruning.delete_jobs(session, pruning.newest_first(session, prefix)[JOBS_KEPT - 1 :])
            prepared.job.schedule, prepared.job.scheduled_for.seconds = name, due
            schedule.last_job.CopyFrom(jobs.save(session, prepared, request_digest="").job)
        elif refusal:
            schedule.reason, schedule.detail = pb.ErrorReason.Value(f"ERROR_REASON_{refusal.reason.name}"), str(refusal)
            _log.warning("Schedule %s could start no job: %s", name, refusal.reason.name)
        stored.save(session)
    jobs.runner.wake()


def _carry_over(earlier: pb.Schedule, schedule: pb.Schedule, *, keep_times: bool) -> None:
    keeps_times = keep_times and earlier.every == schedule.every
    for field in ("last_job", "last_success_at", *(["next_run_at"] if keeps_times else [])):
        if earlier.HasField(field):  # type: ignore[arg-type]
            getattr(schedule, field).CopyFrom(getattr(earlier, field))


def _id_prefix(jobs: Jobs, name: str) -> str:
    """Of the jobs of every schedule that has had this name."""
    return "run" + jobs.digest(f"schedule:{name}".encode())[:10]


def _existing(session: Session, name: str) -> StoredSchedule:
    if stored := StoredSchedule.find(session, name, lock=True):
        return stored
    raise NotFoundError(f"No schedule is named {name}. List the schedules to see their names.")


def _checked(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InvalidArgumentError(
            f"{name[:70]!r} is no schedule name. Write a letter, then up to 62 letters, digits, '.', '_' or '-'."
        )
    return name.lower()


def _has_server(database: Database) -> bool:
    with closing(open_shared_locks(database)) as locks:
        is_free = locks.hold(timetable.SERVER_LOCK)
        locks.release(timetable.SERVER_LOCK)
    return not is_free
