"""A job of projects, as calls of SyncProjects. Each stores its progress, so the next goes on where it stopped."""

from collections.abc import Iterable
from datetime import timedelta

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.erasure import forgotten_result
from gitcontribute_server.jobs.tasks import Setback, is_failure
from gitcontribute_server.model import times
from gitcontribute_server.model.shortfalls import RETRYABLE

EACH_CALL = timedelta(seconds=30)
"""Then the job shows how far it has come, and gives other jobs a turn."""

_SHARED_WITH_CALLS = ("start", "end", "include_private", "full")


def request_for(job: pb.Job, projects: Iterable[str]) -> pb.SyncProjectsRequest:
    fields = {field.name: value for field, value in job.request.ListFields() if field.name in _SHARED_WITH_CALLS}
    fresh_since = times.stamp(max(0, times.micros(job.started_at) - job.request.max_age.ToMicroseconds()))
    request = pb.SyncProjectsRequest(projects=projects, fresh_since=fresh_since, **fields)
    request.max_duration.FromTimedelta(EACH_CALL)
    return request


def add_answer(result: pb.JobResult, answer: pb.ProjectSyncResult, *, goes_on: bool, give_up: bool) -> Setback | None:
    """Gives the project its status, or else returns why it needs another call. `goes_on`: the call left work to do."""
    if answer.reason == pb.ERROR_REASON_FORGOTTEN:
        result.CopyFrom(forgotten_result())
        return None
    result.project.CopyFrom(answer)
    if answer.reason == pb.ERROR_REASON_SERVER_BUSY:  # another sync is reading it, which helps this one too
        return Setback(answer.reason, times.now() + int(EACH_CALL.total_seconds() * times.SECOND))
    if answer.status == pb.SYNC_STATUS_RETRYABLE and not (give_up and is_failure(answer.reason)):
        return Setback(answer.reason, times.micros(answer.retry_at))
    if not give_up and (failed := [gap.reason for gap in answer.gaps if gap.reason in RETRYABLE]):
        # Its failed repositories are tried again once the others are read.
        return Setback(pb.ERROR_REASON_DEADLINE_EXCEEDED if goes_on else failed[0])
    result.status = answer.status
    return None
