"""Contribution periods, and what they cover of a window."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import func, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.paging import Page
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.record.periods import covered_by
from gitcontribute_server.corpus.schema import (
    PERIOD_KEY,
    PERIOD_TOTALS,
    at_snapshot,
    day_versions,
    item_versions,
    period_versions,
    total_versions,
)
from gitcontribute_server.corpus.sql import Query, number, one_of, unindexed
from gitcontribute_server.model import times
from gitcontribute_server.model.times import Span

Period = dict[str, Any]

_interval = lru_cache(256)(times.interval)  # actors that were synced together have the same gaps
_period, _day, _total = period_versions.c, day_versions.c, total_versions.c
_PERIODS = Query(
    select(period_versions)
    .where(one_of(_period.actor_id, "ids"), at_snapshot(period_versions))
    .order_by(*_period[PERIOD_KEY])
)
_DAYS = Query(
    select(*_day["date", "count", "level"])
    .where(*(_day[name] == number(name) for name in PERIOD_KEY), at_snapshot(day_versions))
    .order_by(_day.date)
)
_TOTALS = Query(
    select(*_total["repository_id", "kind", "count"])
    .where(*(_total[name] == number(name) for name in PERIOD_KEY), at_snapshot(total_versions))
    .order_by(_total["count"].desc(), _total.repository_id, _total.kind)
)
_item = item_versions.c
# GitHub shows only the latest review of a pull request. One that was opened after a window had none in it.
_LATER_REVIEWS = Query(
    select(func.count()).where(
        _item.actor_id == number("actor"),
        _item.organization_id == number("scope"),
        _item.occurred_at >= number("end"),
        _item.occurred_at < number("reach"),
        unindexed(_item.kind) == pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW,
        _item.pull_request_opened_at < number("end"),
        at_snapshot(item_versions),
    )
)


def periods_of(view: View, actor_ids: list[int]) -> dict[int, list[Period]]:
    """In every organization scope. Contributions are all of the viewer scope, so a `public` key gets none."""
    found = defaultdict(list)
    for period in view.records(_PERIODS, ids=actor_ids) if view.sees_viewer_scope and actor_ids else ():
        found[period["actor_id"]].append(period)
    return found


def list_contribution_periods(
    view: View, request: pb.ListContributionPeriodsRequest
) -> pb.ListContributionPeriodsResponse:
    page, window = Page(view, request), times.span_of(request)
    [match], scope = names.resolve(view, [request.actor]), names.organization_scope(view, request.organization_node_id)
    [coverage] = contribution_coverage(view, [request.actor], [match.actor_id], scope, window)
    response = pb.ListContributionPeriodsResponse(coverage=coverage)
    response.next_cursor, total = page_of_periods(view, page, response.items, match.actor_id, scope, window, True)
    if request.include_total and view.sees_viewer_scope:
        response.total.value = total
    return response


def page_of_periods(
    view: View, page: Page, items: Any, actor_id: int, scope: int, window: Span, detailed: bool
) -> tuple[str, int]:
    """Fills `items`. Returns the next cursor, and the number of all the periods."""
    periods = _touching(periods_of(view, [actor_id])[actor_id], scope, window)
    left = [period for period in periods if page.after is None or list(_span(period)) > list(page.after)]
    serialized = (period_message(view, period, detailed).SerializeToString() for period in left)
    return page.fill(items, [_span(period) for period in left], serialized), len(periods)


def period_message(view: View, period: Period, detailed: bool) -> pb.ContributionPeriod:
    """`detailed` adds the days and the totals by repository."""
    message = pb.ContributionPeriod(
        start=times.stamp(period["start_at"]),
        end=times.stamp(period["end_at"]),
        organization=names.summaries(view, [period["organization_id"]]).get(period["organization_id"]),
        complete=bool(period["complete"]),
        reason=period["reason"],
        possibly_private=bool(period["possibly_private"]),
        observed_at=times.stamp(period["observed_at"]),
        covered_until=times.stamp(period["covered_until"]),
        authorization_scope=pb.AUTHORIZATION_SCOPE_VIEWER,
    )
    for name in ("viewer", *PERIOD_TOTALS):
        if period[name] is not None:
            getattr(message, name).value = period[name]
    if detailed:
        key = {name: period[name] for name in PERIOD_KEY}
        for date, count, level in view.rows(_DAYS, **key):
            day = message.days.add(date=date, count=count)
            if level is not None:
                day.level.value = level
        totals = view.rows(_TOTALS, **key)
        repositories = names.repositories(view, (total[0] for total in totals))
        for repository_id, kind, count in totals:
            message.repositories.add(repository=repositories.get(repository_id), kind=kind, count=count)
    return message


def contribution_coverage(
    view: View, refs: Sequence[str], actor_ids: list[int], scope: int, window: Span
) -> list[pb.ContributionCoverage]:
    actors, periods = names.summaries(view, actor_ids), periods_of(view, actor_ids)
    found = []
    for ref, actor_id in zip(refs, actor_ids, strict=True):
        actor = actors.get(actor_id, pb.ActorSummary())
        coverage = pb.ContributionCoverage(ref=ref, actor_key=actor.key, login=actor.login)
        if actor.key and actor.kind != pb.ACTOR_KIND_USER:
            coverage.status = pb.COVERAGE_STATUS_NOT_APPLICABLE
        else:
            reach = _describe(coverage, periods[actor_id], scope, window)
            if reach > window[1]:
                later = {"actor": actor_id, "scope": scope, "end": window[1], "reach": reach}
                coverage.hidden_reviews_at_most = view.scalar(_LATER_REVIEWS, **later)
            if not view.sees_viewer_scope:
                coverage.status = pb.COVERAGE_STATUS_WITHHELD
        found.append(coverage)
    return found


def _describe(coverage: pb.ContributionCoverage, periods: list[Period], scope: int, window: Span) -> int:
    """Returns how far the periods in use reach."""
    touching = _touching(periods, scope, window)
    gaps = times.without(window, covered_by(touching))
    coverage.gaps.extend(map(_interval, gaps))
    if not touching:
        coverage.status = pb.COVERAGE_STATUS_UNKNOWN
        return times.NO_START
    in_use = _in_use(touching, window)
    complete = [period for period in in_use if period["complete"]]
    coverage.status = pb.COVERAGE_STATUS_PARTIAL if gaps else pb.COVERAGE_STATUS_COMPLETE
    coverage.authorization_scope = pb.AUTHORIZATION_SCOPE_VIEWER
    coverage.observed_at.FromMicroseconds(min(period["observed_at"] for period in in_use))
    coverage.viewers.extend(sorted({period["viewer"] for period in in_use if period["viewer"]}))
    if gaps != [window]:
        restricted = (
            period[name] or 0 for period in complete for name in ("restricted_count", "restricted_in_margins")
        )
        coverage.restricted_at_most.value = sum(restricted)
    coverage.possibly_private = any(period["possibly_private"] for period in complete)
    return max(_span(period)[1] for period in in_use)


def _in_use(periods: list[Period], window: Span) -> list[Period]:
    """Those that have the last word on some part of the window."""
    if len(periods) == 1:
        return periods
    in_use: list[Period] = []
    for period in sorted(periods, key=lambda each: (each["complete"], each["sequence"]), reverse=True):
        part = max(period["start_at"], window[0]), min(period["end_at"], window[1])
        if times.without(part, map(_span, in_use)):
            in_use.append(period)
    return in_use


def _touching(periods: list[Period], scope: int, window: Span) -> list[Period]:
    start, end = window
    return [p for p in periods if p["organization_id"] == scope and p["start_at"] < end and p["end_at"] > start]


def _span(period: Period) -> Span:
    return period["start_at"], period["end_at"]
