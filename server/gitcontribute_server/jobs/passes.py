"""How far each of a job's accounts has come through the passes of its plan."""

from collections.abc import Sequence

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs.erasure import forgotten_result
from gitcontribute_server.corpus.jobs.store import is_public
from gitcontribute_server.jobs.tasks import is_failure
from gitcontribute_server.model import times
from gitcontribute_server.sync.plan import Plan, plan

_SHARED_WITH_CALLS = ("facets", "default_facets", "start", "end", "organization_node_id", "max_age")
_WORST_FIRST = (
    pb.SYNC_STATUS_NOT_FOUND,
    pb.SYNC_STATUS_FAILED,
    pb.SYNC_STATUS_RETRYABLE,
    pb.SYNC_STATUS_PARTIAL,
    pb.SYNC_STATUS_COMPLETE,
    pb.SYNC_STATUS_FRESH,
    pb.SYNC_STATUS_NOT_APPLICABLE,
)


def plan_of(job: pb.Job, *, has_token: bool) -> Plan:
    """The plan of the same request as a call, made when the job started."""
    fields = {field.name: value for field, value in job.request.ListFields() if field.name in _SHARED_WITH_CALLS}
    request, asked_at = pb.SyncActorsRequest(**fields), times.micros(job.started_at)
    return plan(request, has_token=has_token, asked_at=asked_at, public_only=is_public(job.id))


def facets_left(result: pb.JobResult, each: Plan) -> list[pb.Facet.ValueType]:
    """Those of one pass that are still to be read."""
    if result.status:
        return []
    start = each.span and each.span[0]
    ended = {r.facet for r in result.reads if not r.HasField("period") or times.micros(r.period.start) == start}
    return [facet for facet in each.facets if facet not in ended]


def next_pass(
    passes: Sequence[Plan], batch: dict[int, pb.JobResult], most: int
) -> tuple[Plan, dict[int, pb.JobResult]]:
    """The first pass that some of a batch still need, and those accounts. If none does, they lack only a status."""
    for each in passes:
        if due := [(position, result) for position, result in batch.items() if facets_left(result, each)]:
            return each, dict(due[:most])
    return passes[-1], batch


def add_answers(
    result: pb.JobResult, each: Plan, answers: Sequence[pb.SyncResult], *, give_up: bool, passes: Sequence[Plan]
) -> list[pb.SyncResult]:
    """Add the reads that have ended, and the account's status once all have. Returns the reads to try again."""
    if any(answer.reason == pb.ERROR_REASON_FORGOTTEN for answer in answers):
        result.CopyFrom(forgotten_result())
        return []
    left, again = facets_left(result, each), []
    for answer in (answer for answer in answers if answer.facet in left):
        if answer.actor_key:
            result.actor_key, result.login = answer.actor_key, answer.login
        result.identity_change = result.identity_change or answer.identity_change
        if answer.status == pb.SYNC_STATUS_RETRYABLE and not (give_up and is_failure(answer.reason)):
            again.append(answer)
            continue
        period = each.period_of(answer.facet)
        result.reads.add(
            facet=answer.facet, period=period, status=answer.status, reason=answer.reason, detail=answer.detail
        )
    statuses = {read.status for read in result.reads}
    if pb.SYNC_STATUS_NOT_FOUND in statuses or not any(facets_left(result, later) for later in passes):
        result.status = result.status or min(statuses, key=_WORST_FIRST.index)
        return []
    return again
