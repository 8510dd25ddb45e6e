"""An actor's contribution periods, with GitHub's totals and calendar."""

from typing import Any

from sqlalchemy import select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.contribution_coverage import (
    Period,
    contribution_coverage,
    periods_of,
    span_of_period,
    touching,
)
from gitcontribute_server.corpus.read.contribution_filters import PROFILE_KINDS
from gitcontribute_server.corpus.read.paging import Page
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import (
    PERIOD_KEY,
    PERIOD_TOTALS,
    at_snapshot,
    day_versions,
    period_versions,
    total_versions,
)
from gitcontribute_server.corpus.sql import Query, number
from gitcontribute_server.model import times
from gitcontribute_server.model.times import Span

_period, _day, _total = period_versions.c, day_versions.c, total_versions.c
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


def list_contribution_periods(
    view: View, request: pb.ListContributionPeriodsRequest
) -> pb.ListContributionPeriodsResponse:
    page, window = Page(view, request), times.span_of(request)
    [match], scope = names.resolve(view, [request.actor]), names.organization_scope(view, request.organization_node_id)
    [coverage] = contribution_coverage(view, [request.actor], [match], scope, window, PROFILE_KINDS)
    actor_id = match.actor_id if coverage.actor_key else names.NOBODY
    response = pb.ListContributionPeriodsResponse(coverage=coverage)
    response.next_cursor, total = page_of_periods(view, page, response.items, actor_id, scope, window, True)
    if request.include_total and view.sees_viewer_scope:
        response.total.value = total
    return response


def page_of_periods(
    view: View, page: Page, items: Any, actor_id: int, scope: int, window: Span, detailed: bool
) -> tuple[str, int]:
    """Fills `items`. Returns the next cursor, and the number of all the periods."""
    periods = touching(periods_of(view, [actor_id])[actor_id], scope, window)
    left = [period for period in periods if page.after is None or list(span_of_period(period)) > list(page.after)]
    serialized = (period_message(view, period, detailed).SerializeToString() for period in left)
    return page.fill(items, [span_of_period(period) for period in left], serialized), len(periods)


def period_message(view: View, period: Period, detailed: bool) -> pb.ContributionPeriod:
    """`detailed` adds the days and the totals by repository."""
    message = pb.ContributionPeriod(
        start=times.stamp(period["start_at"]),
        end=times.stamp(period["end_at"]),
        organization=names.summaries(view, [period["organization_id"]]).get(period["organization_id"]),
        complete=bool(period["complete"]),
        reason=period["reason"],
        possibly_private=bool(period["possibly_private"]),
        lacks_own_private_work=bool(period["lacks_own_private_work"]),
        hidden_reviews_at_most=period["hidden_reviews_at_most"],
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
