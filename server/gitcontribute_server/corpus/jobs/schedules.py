"""Schedules as the corpus keeps them. From these alone DBOS is told of them again, as after a restore."""

import secrets
from dataclasses import dataclass
from typing import Self

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.schema import jobs, schedules
from gitcontribute_server.corpus.read.paging import Page, in_order
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.sql import Query, Row, Session, string

_FAILURES = (pb.SYNC_STATUS_FAILED, pb.SYNC_STATUS_RETRYABLE)

_schedule = schedules.c
_IS_NAMED = _schedule.name == string("wanted")
_WITH_LAST_JOB = select(*_schedule["name", "request_digest", "version", "facts"], jobs.c.facts).outerjoin(
    jobs, jobs.c.id == _schedule.last_job_id
)
_EVERY = Query(_WITH_LAST_JOB.order_by(_schedule.name))
_PAGES = {resumed: Query(in_order(_WITH_LAST_JOB, [_schedule.name], resumed=resumed)) for resumed in (False, True)}
_COUNT = Query(select(func.count()).select_from(schedules))
_FIND = Query(_WITH_LAST_JOB.where(_IS_NAMED))
_LOCK = Query(select(_schedule.name).where(_IS_NAMED).with_for_update())
_LOCK_EVERY = Query(select(_schedule.name).order_by(_schedule.name).with_for_update())
_ACCOUNTS = Query(select(_schedule.accounts).where(_IS_NAMED))
_CREATE = Query(insert(schedules).on_conflict_do_nothing().returning(_schedule.name))
_new = {column.name: bindparam(column.name, None, type_=column.type) for column in schedules.c}
_SAVE = Query(
    update(schedules)
    .where(_IS_NAMED)
    .values({name: _new[name] for name in ("request_digest", "last_job_id", "version", "facts")})
)
_SAVE_ACCOUNTS = Query(update(schedules).where(_IS_NAMED).values(accounts=_new["accounts"]))
_REMOVE = Query(delete(schedules).where(_IS_NAMED))


@dataclass
class StoredSchedule:
    """A schedule as one transaction sees it, with its last job. To change it, find it with `lock`, then `save` it."""

    schedule: pb.Schedule
    request_digest: str
    version: int = 0
    """Differs after each change."""

    @classmethod
    def find(cls, session: Session, name: str, *, lock: bool = False) -> Self | None:
        if lock and not session.rows(_LOCK, wanted=name):
            return None
        return next(map(cls.from_row, session.rows(_FIND, wanted=name)), None)

    @classmethod
    def from_row(cls, row: Row) -> Self:
        _, request_digest, version, facts, last_job = row
        schedule = pb.Schedule.FromString(facts)
        if last_job:
            schedule.last_job.ParseFromString(last_job)
            if _is_success(schedule.last_job):
                schedule.last_success_at.CopyFrom(schedule.last_job.ended_at)
        return cls(schedule, request_digest, version)

    def accounts(self, session: Session) -> list[str]:
        return list(pb.StartJobRequest.FromString(session.scalar(_ACCOUNTS, wanted=self.schedule.name)).accounts)

    def create(self, session: Session) -> bool:
        """False if there is a schedule of that name."""
        return bool(session.rows(_CREATE, name=self.schedule.name, accounts=b"", **self._columns()))

    def save(self, session: Session, accounts: list[str] | None = None) -> None:
        if accounts is not None:
            self.schedule.accounts = len(accounts)
            serialized = pb.StartJobRequest(accounts=accounts).SerializeToString()
            session.run(_SAVE_ACCOUNTS, wanted=self.schedule.name, accounts=serialized)
        session.run(_SAVE, wanted=self.schedule.name, **self._columns())

    def remove(self, session: Session) -> None:
        session.run(_REMOVE, wanted=self.schedule.name)

    def _columns(self) -> dict[str, object]:
        facts = pb.Schedule()
        facts.CopyFrom(self.schedule)
        facts.ClearField("last_job")
        return {
            "request_digest": self.request_digest,
            "last_job_id": self.schedule.last_job.id,
            "version": secrets.randbits(63),
            "facts": facts.SerializeToString(),
        }


def every_schedule(session: Session) -> list[pb.Schedule]:
    """By name."""
    return [StoredSchedule.from_row(row).schedule for row in session.rows(_EVERY)]


def lock_every_schedule(session: Session) -> list[StoredSchedule]:
    session.rows(_LOCK_EVERY)
    return list(map(StoredSchedule.from_row, session.rows(_EVERY)))


def count(session: Session) -> int:
    return int(session.scalar(_COUNT))


def list_schedules(present: View, request: pb.ListSchedulesRequest) -> pb.ListSchedulesResponse:
    page, response = Page(present, request), pb.ListSchedulesResponse()
    rows = present.rows(_PAGES[page.after is not None], **page.keyset)
    serialized = (StoredSchedule.from_row(row).schedule.SerializeToString() for row in rows)
    response.next_cursor = page.fill(response.items, [row[:1] for row in rows], serialized)
    if request.include_total:
        response.total.value = count(present)
    return response


def _is_success(job: pb.Job) -> bool:
    """One deleted account makes every job of a roster partial, which must not raise an alarm for ever."""
    ran_to_end = job.state in (pb.JOB_STATE_COMPLETE, pb.JOB_STATE_PARTIAL)
    return ran_to_end and not any(each.status in _FAILURES for each in job.counts)
