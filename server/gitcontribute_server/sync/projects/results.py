"""The reply of SyncProjects."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects import recall
from gitcontribute_server.corpus.projects.coverage import covered_spans
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import ProjectRef, Reason, explain_gap
from gitcontribute_server.model.shortfalls import RETRYABLE, Shortfall
from gitcontribute_server.model.times import NO_END, Span
from gitcontribute_server.model.wording import counted
from gitcontribute_server.sync.projects.plan import ProjectPlan
from gitcontribute_server.sync.projects.repository import STOPS, RepositorySync

_MOST_NAMED_GAPS = 100


class FoundProject(NamedTuple):
    ref: ProjectRef
    known: recall.KnownProject | None
    shortfall: Shortfall | None = None
    """Why it was not found, or why its list is not whole."""
    was_fresh: bool = False


def response_of(
    view: View,
    request: pb.SyncProjectsRequest,
    plan: ProjectPlan,
    found: list[FoundProject],
    syncs: dict[int, RepositorySync],
    now: int,
) -> pb.SyncProjectsResponse:
    window = plan.window[0], min(plan.window[1], now)
    results = {project.ref: _result(view, project, syncs, window) for project in found}
    shortfalls = [*(project.shortfall for project in found), *(each.stop for each in syncs.values())]
    stops = [shortfall for shortfall in shortfalls if shortfall and shortfall.reason in STOPS]
    done, work = (sum(column) for column in zip((0, 0), *(each.work() for each in syncs.values()), strict=True))
    response = pb.SyncProjectsResponse(
        unfinished=bool(stops),
        fresh_since=times.stamp(plan.fresh_since),
        progress=min(done / max(work, 1), 0.99) if stops else 1,
    )
    _set_retry_at(response, stops)
    for text, project in zip(request.projects, plan.projects, strict=True):
        response.results.append(results[project])
        response.results[-1].project = text
    return response


def _result(view: View, project: FoundProject, syncs: dict[int, RepositorySync], window: Span) -> pb.ProjectSyncResult:
    result, known = pb.ProjectSyncResult(), project.known
    if not known:
        assert project.shortfall
        result.reason, result.detail = project.shortfall.reason, project.shortfall.detail
        result.status = _status_of_failure(result.reason)
        _set_retry_at(result, [project.shortfall])
        return result

    own = [syncs[each.database_id] for each in known.repositories if each.left_at is None]
    stops = [each.stop for each in own if each.stop]
    repositories = names.repositories(view, (each.database_id for each in known.repositories))
    result.name = (
        next(iter(repositories.values())).full_name if project.ref.name and repositories else known.owner.login
    )
    result.repositories, result.repositories_read = len(own), sum(each.is_done for each in own)
    if shortfall := project.shortfall:
        result.gaps.add(span=times.interval(window), reason=shortfall.reason, detail=shortfall.detail)
    gaps = [
        pb.ProjectGap(
            repository=repositories[database_id], span=times.interval(span), reason=reason, detail=explain_gap(reason)
        )
        for database_id, reason, span in _gaps(view, known, syncs, window)
    ]
    gaps.sort(key=lambda gap: gap.repository.full_name.lower())
    result.gaps.extend(gaps[:_MOST_NAMED_GAPS])
    for reason, number in Counter(gap.reason for gap in gaps[_MOST_NAMED_GAPS:]).items():
        detail = f"{counted(number, 'more repository', 'more repositories')}: {explain_gap(reason)}"
        result.gaps.add(span=times.interval(window), reason=reason, detail=detail)
    if stops:
        stop = min(stops, key=lambda each: each.retry_at or 0)
        result.status, result.reason, result.detail = pb.SYNC_STATUS_RETRYABLE, stop.reason, stop.detail
        _set_retry_at(result, stops)
    elif result.gaps:
        result.status, result.reason, result.detail = (
            pb.SYNC_STATUS_PARTIAL,
            result.gaps[0].reason,
            result.gaps[0].detail,
        )
    else:
        is_fresh = project.was_fresh and all(each.was_fresh for each in own)
        result.status = pb.SYNC_STATUS_FRESH if is_fresh else pb.SYNC_STATUS_COMPLETE
    return result


def _gaps(
    view: View, known: recall.KnownProject, syncs: dict[int, RepositorySync], window: Span
) -> Iterator[tuple[int, Reason, Span]]:
    """A repository that left, or turned something off, is a gap only from its last read on."""
    left = covered_spans(view, [each.database_id for each in known.repositories if each.left_at is not None])
    for repository in known.repositories:
        reason, covered = pb.ERROR_REASON_REPOSITORY_GONE, []
        if repository.left_at is None:
            state = syncs[repository.database_id].state
            reason, covered = state.reason, state.progress.covered()
        else:
            after = repository.left_at, NO_END
            covered = [part for span in left[repository.database_id] for part in times.without(span, [after])]
        missing = times.without(window, covered)
        if reason and missing:
            yield repository.database_id, reason, (missing[0][0], missing[-1][1])
        elif reason and reason not in (pb.ERROR_REASON_REPOSITORY_GONE, pb.ERROR_REASON_REPOSITORY_FEATURE_OFF):
            yield repository.database_id, reason, window


def _status_of_failure(reason: Reason) -> pb.SyncStatus.ValueType:
    if reason == pb.ERROR_REASON_NOT_FOUND:
        return pb.SYNC_STATUS_NOT_FOUND
    return pb.SYNC_STATUS_RETRYABLE if reason in STOPS or reason in RETRYABLE else pb.SYNC_STATUS_FAILED


def _set_retry_at(message: pb.SyncProjectsResponse | pb.ProjectSyncResult, stops: list[Shortfall]) -> None:
    """None while some of the work need not wait."""
    if earliest := min((each.retry_at or 0 for each in stops), default=0):
        message.retry_at.FromMilliseconds(int(earliest * 1000) + 1)
