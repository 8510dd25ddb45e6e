"""What a job reads of each account, as calls of SyncActors, and what their answers leave to do."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from itertools import pairwise

from gitcontribute import InvalidIntervalError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.erasure import forgotten_result
from gitcontribute_server.corpus.jobs.store import WHOLE
from gitcontribute_server.model import times
from gitcontribute_server.sync.plan import plan

_WORST_FIRST = (
    pb.SYNC_STATUS_NOT_FOUND,
    pb.SYNC_STATUS_FAILED,
    pb.SYNC_STATUS_RETRYABLE,
    pb.SYNC_STATUS_PARTIAL,
    pb.SYNC_STATUS_COMPLETE,
    pb.SYNC_STATUS_FRESH,
    pb.SYNC_STATUS_NOT_APPLICABLE,
)

Pass = pb.SyncActorsRequest
"""Without its users."""


def passes_of(request: pb.StartJobRequest) -> list[Pass]:
    """The first year shares its queries with the other facets. Refuses what SyncActors would."""
    names = ("start", "end", "organization_node_id", "max_age")
    fields = {field.name: value for field, value in request.ListFields() if field.name in names}
    whole = Pass(facets=dict.fromkeys(request.facets), **fields)
    try:
        plan(whole)
    except InvalidIntervalError:
        if len(years := _years(request)) < 2:
            raise
    else:
        return [whole]
    passes = []
    for number, (start, end) in enumerate(years):
        fields |= {"start": times.stamp(start), "end": times.stamp(end)}
        passes.append(Pass(facets=[pb.FACET_CONTRIBUTIONS] if number else whole.facets, **fields))
        plan(passes[-1])
    return passes


def _years(request: pb.StartJobRequest) -> list[times.Span]:
    if not (request.HasField("start") and request.HasField("end")):
        return []
    start, end = times.span_of(request)
    years = range(times.to_datetime(start).year, times.to_datetime(end).year + 1)
    if len(years) > 100:
        raise InvalidIntervalError("From start to end is more than 100 years. Give the years that you need.")
    new_years = (times.from_datetime(datetime(year, 1, 1, tzinfo=UTC)) for year in years)
    return list(pairwise([start, *(cut for cut in new_years if start < cut < end), end]))


def left_of(result: pb.JobResult, each: Pass) -> list[pb.Facet.ValueType]:
    """The facets of a pass that are still to be read."""
    if result.status:
        return []
    span = times.span_of(each)  # in microseconds, as a read's period is: a request may give nanoseconds
    ended = {read.facet for read in result.reads if not read.HasField("period") or times.span_of(read.period) == span}
    return [facet for facet in each.facets or [pb.FACET_UNSPECIFIED] if facet not in ended]


def next_of(passes: Sequence[Pass], batch: dict[int, pb.JobResult], most: int) -> tuple[Pass, dict[int, pb.JobResult]]:
    """The first pass that some of a batch still need, and those accounts."""
    for each in passes:
        if needy := [(position, result) for position, result in batch.items() if left_of(result, each)]:
            break
    return each, dict(needy[:most])


def ref_of(result: pb.JobResult) -> str:
    """Once an account has answered, go by its ID: its login may change hands between two tries or years."""
    has_answered = any(read.status in (*WHOLE, pb.SYNC_STATUS_PARTIAL) for read in result.reads)
    return result.actor_key if has_answered and result.actor_key else result.ref


def request_for(each: Pass, results: Iterable[pb.JobResult]) -> pb.SyncActorsRequest:
    request = pb.SyncActorsRequest()
    request.CopyFrom(each)
    wanted: set[int] = set()
    for result in results:
        request.users.append(ref_of(result))
        wanted.update(left_of(result, each))
    request.facets[:] = [facet for facet in each.facets if facet in wanted]
    return request


def absorb(
    result: pb.JobResult, each: Pass, answers: Sequence[pb.SyncResult], *, give_up: bool, passes: Sequence[Pass]
) -> list[pb.SyncResult]:
    """Add the reads that have ended. Returns those to try again."""
    if any(answer.reason == pb.ERROR_REASON_FORGOTTEN for answer in answers):
        result.CopyFrom(forgotten_result())
        return []
    left, again = left_of(result, each), []
    for answer in (answer for answer in answers if answer.facet in left):
        if answer.actor_key:
            result.actor_key, result.login = answer.actor_key, answer.login
        result.identity_change = result.identity_change or answer.identity_change
        if answer.status == pb.SYNC_STATUS_RETRYABLE and not (give_up and is_failure(answer.reason)):
            again.append(answer)
            continue
        read = result.reads.add(facet=answer.facet, status=answer.status, reason=answer.reason, detail=answer.detail)
        if answer.facet == pb.FACET_CONTRIBUTIONS:
            read.period.CopyFrom(times.interval(times.span_of(each)))
    statuses = {read.status for read in result.reads}
    if pb.SYNC_STATUS_NOT_FOUND in statuses or not any(left_of(result, later) for later in passes):
        result.status = result.status or min(statuses, key=_WORST_FIRST.index)
        return []
    return again


def is_failure(reason: pb.ErrorReason.ValueType) -> bool:
    """A limit is none, and nor is the end of a call that a stopping server cut short."""
    return reason not in (pb.ERROR_REASON_GITHUB_RATE_LIMITED, pb.ERROR_REASON_DEADLINE_EXCEEDED)
