"""Whether a window is covered for a project, and what is missing if not."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from sqlalchemy import select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.schema import project_lists, project_reads, project_spans
from gitcontribute_server.corpus.projects.scope import Project
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import EVERYONE, VIEWER_READERS, at_snapshot
from gitcontribute_server.corpus.sql import Query, number, one_of
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import Reason, explain_gap
from gitcontribute_server.model.times import Span

MOST_NAMED_GAPS = 100

_list, _span, _read = project_lists.c, project_spans.c, project_reads.c
_LIST = Query(
    select(*_list["listed_at", "reason"]).where(
        _list.owner_id == number("owner"), _list.audience == number("audience"), at_snapshot(project_lists)
    )
)
_SPANS = Query(
    select(*_span["repository_id", "start_at", "end_at"]).where(
        one_of(_span.repository_id, "ids"), at_snapshot(project_spans)
    )
)
_READS = Query(
    select(*_read["repository_id", "observed_at", "reason"])
    .where(one_of(_read.repository_id, "ids"), at_snapshot(project_reads))
    .order_by(_read.audience)
)
_SHORTFALLS = Query(
    select(*_read["repository_id", "reason"]).where(
        one_of(_read.repository_id, "ids"), at_snapshot(project_reads), _read.reason != 0
    )
)


class LastRead(NamedTuple):
    began_at: int | None = None
    """Of the latest whole read."""
    shortfall: Reason = pb.ERROR_REASON_UNSPECIFIED
    """Why a later one fell short."""


class _Gap(NamedTuple):
    repository_id: int | None
    span: Span
    reason: Reason


def last_listing(view: View, owner_id: int) -> LastRead:
    """In the viewer scope, only a list that had the private repositories counts."""
    audience = VIEWER_READERS if view.sees_viewer_scope else EVERYONE
    return LastRead(*next(iter(view.rows(_LIST, owner=owner_id, audience=audience)), ()))


def last_reads(view: View, ids: Collection[int]) -> dict[int, LastRead]:
    return defaultdict(LastRead, {row[0]: LastRead(*row[1:]) for row in view.rows(_READS, ids=list(ids))})


def covered_spans(view: View, ids: Collection[int]) -> dict[int, list[Span]]:
    spans: dict[int, list[Span]] = defaultdict(list)
    for repository_id, start, end in view.rows(_SPANS, ids=list(ids)):
        spans[repository_id].append((start, end))
    return spans


def project_coverage(view: View, project: Project, window: Span) -> pb.ProjectCoverage:
    """Of the repositories that the view sees. `unattributed` is left to whoever knows the filters on items."""
    spans = covered_spans(view, project.left_at)
    if project.is_whole_owner:
        listing = last_listing(view, project.owner_id)
        observed_at, gaps = listing.began_at, list(_owner_gaps(view, project, listing, spans, window))
    else:
        reads = last_reads(view, project.left_at)
        observed_at = max(filter(None, (read.began_at for read in reads.values())), default=None)
        gaps = list(_repository_gaps(project, spans, reads, window))

    owner = names.summaries(view, [project.owner_id]).get(project.owner_id)
    coverage = pb.ProjectCoverage(
        project=project.text,
        owner_key=owner.key if owner else "",
        status=pb.COVERAGE_STATUS_PARTIAL if gaps else pb.COVERAGE_STATUS_COMPLETE,
        observed_at=times.stamp(observed_at),
        authorization_scope=pb.AUTHORIZATION_SCOPE_VIEWER if view.sees_viewer_scope else pb.AUTHORIZATION_SCOPE_PUBLIC,
        repositories=len(project.left_at),
    )
    if gaps and not any(start < window[1] and end > window[0] for own in spans.values() for start, end in own):
        coverage.status = pb.COVERAGE_STATUS_UNKNOWN
        if project.is_whole_owner and all(gap.reason == pb.ERROR_REASON_NOT_SYNCED for gap in gaps):
            gaps = [_Gap(None, window, pb.ERROR_REASON_NOT_SYNCED)]
    _add_gaps(view, coverage, gaps)
    return coverage


def _owner_gaps(
    view: View, project: Project, listing: LastRead, spans: dict[int, list[Span]], window: Span
) -> Iterator[_Gap]:
    """The owner may have made any repository since the list, so nothing after it is covered."""
    list_reason = listing.shortfall or pb.ERROR_REASON_NOT_SYNCED
    if listing.began_at is None or listing.began_at <= window[0]:
        yield _Gap(None, window, list_reason)
        return
    listed, missing = (window[0], min(window[1], listing.began_at)), {}
    for repository_id, left_at in project.left_at.items():
        own = [(start, min(end, left_at)) for start, end in spans[repository_id]] if left_at else spans[repository_id]
        if left := times.without(window if left_at else listed, own):
            missing[repository_id] = left
    shortfalls: dict[int, Reason] = dict(view.rows(_SHORTFALLS, ids=list(missing))) if missing else {}
    for repository_id, left in missing.items():
        reason = _reason(project.left_at[repository_id], shortfalls.get(repository_id))
        for span in left:
            yield _Gap(repository_id, span, reason)
    if listing.began_at < window[1] != times.NO_END:
        yield _Gap(None, (listing.began_at, window[1]), list_reason)


def _repository_gaps(
    project: Project, spans: dict[int, list[Span]], reads: dict[int, LastRead], window: Span
) -> Iterator[_Gap]:
    if not project.left_at:
        yield _Gap(None, window, pb.ERROR_REASON_NOT_SYNCED)
    for repository_id, left_at in project.left_at.items():
        read, (start, end) = reads[repository_id], window
        if end == times.NO_END and read.began_at and start < read.began_at and not (left_at or read.shortfall):
            end = read.began_at
        for span in times.without((start, end), spans[repository_id]):
            yield _Gap(repository_id, span, _reason(left_at, read.shortfall))


def _reason(left_at: int | None, shortfall: Reason | None) -> Reason:
    return pb.ERROR_REASON_REPOSITORY_GONE if left_at else shortfall or pb.ERROR_REASON_NOT_SYNCED


def _add_gaps(view: View, coverage: pb.ProjectCoverage, gaps: list[_Gap]) -> None:
    """Those that a sync cannot mend come first. Past the limit, gaps with the same reason are given together."""
    not_synced = pb.ERROR_REASON_NOT_SYNCED
    gaps.sort(key=lambda gap: (gap.reason == not_synced, gap.repository_id or 0, gap.span))
    named, others = gaps[:MOST_NAMED_GAPS], gaps[MOST_NAMED_GAPS:]
    for reason in sorted({gap.reason for gap in others}):
        named += (
            _Gap(None, span, reason) for span in times.union({gap.span for gap in others if gap.reason == reason})
        )
    repositories = names.repositories(view, (gap.repository_id for gap in named))
    for repository_id, span, reason in named:
        gap = coverage.gaps.add()
        gap.MergeFromString(_serialized_gap(span, reason))
        if repository_id in repositories:
            gap.repository.CopyFrom(repositories[repository_id])


@lru_cache(256)
def _serialized_gap(span: Span, reason: Reason) -> bytes:
    """Most of a project's repositories have the same gaps."""
    return pb.ProjectGap(span=times.interval(span), reason=reason, detail=explain_gap(reason)).SerializeToString()
