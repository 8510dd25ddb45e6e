"""What an actor's periods cover of a window, and why a count over it may be short."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import func, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.record.periods import covered_by
from gitcontribute_server.corpus.schema import (
    PERIOD_KEY,
    at_snapshot,
    day_versions,
    item_versions,
    observations,
    period_versions,
)
from gitcontribute_server.corpus.sql import Query, number, one_of, string, unindexed
from gitcontribute_server.model import commit_days, times
from gitcontribute_server.model.doubts import add_doubt
from gitcontribute_server.model.times import Span

type Period = dict[str, Any]

_REFUSALS = (pb.ERROR_REASON_GITHUB_FORBIDDEN, pb.ERROR_REASON_GITHUB_RESOURCE_LIMIT)
_interval = lru_cache(256)(times.interval)  # actors that were synced together have the same gaps

_period, _day = period_versions.c, day_versions.c
_PERIODS = Query(
    select(period_versions)
    .where(one_of(_period.actor_id, "ids"), at_snapshot(period_versions))
    .order_by(*_period[PERIOD_KEY])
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
_CALENDAR_COUNT = Query(
    select(_day["count"]).where(
        *(_day[name] == number(name) for name in PERIOD_KEY), _day.date == string("date"), at_snapshot(day_versions)
    )
)
_COUNTED = Query(
    select(func.sum(_item["count"])).where(
        _item.actor_id == number("actor"),
        _item.organization_id == number("scope"),
        _item.occurred_at >= number("start"),
        _item.occurred_at < number("end"),
        unindexed(_item.kind) == pb.CONTRIBUTION_KIND_COMMIT,
        at_snapshot(item_versions),
    )
)
_DETAIL = Query(
    select(observations.c.detail).where(observations.c.actor_id == number("actor"), observations.c.id == number("id"))
)


def periods_of(view: View, actor_ids: list[int]) -> dict[int, list[Period]]:
    """In every organization scope. Contributions are all of the viewer scope, so a `public` key gets none."""
    found = defaultdict(list)
    for period in view.records(_PERIODS, ids=actor_ids) if view.sees_viewer_scope and actor_ids else ():
        found[period["actor_id"]].append(period)
    return found


def contribution_coverage(
    view: View, refs: Sequence[str], matches: Sequence[names.Match], scope: int, window: Span, kinds: Sequence[int]
) -> list[pb.ContributionCoverage]:
    actor_ids = [match.actor_id for match in matches]
    actors, periods = names.summaries(view, actor_ids), periods_of(view, actor_ids)
    found = []
    for ref, match in zip(refs, matches, strict=True):
        actor = actors.get(match.actor_id)
        found.append(coverage := named_coverage(ref, match, actor))
        if match.previous_holders:
            coverage.gaps.append(_interval(window))
        elif actor and actor.kind != pb.ACTOR_KIND_USER:
            coverage.status = pb.COVERAGE_STATUS_NOT_APPLICABLE
            add_doubt(coverage, pb.DOUBT_KIND_NOT_A_USER)
        elif not view.sees_viewer_scope:
            coverage.status = pb.COVERAGE_STATUS_WITHHELD
            coverage.gaps.append(_interval(window))
            add_doubt(coverage, pb.DOUBT_KIND_WITHHELD)
        else:
            _describe(view, coverage, touching(periods[match.actor_id], scope, window), window, kinds)
    return found


def named_coverage(ref: str, match: names.Match, actor: pb.ActorSummary | None) -> pb.ContributionCoverage:
    """Whom a ref stands for, with the status unknown. A login that changed hands stands for none of its holders."""
    coverage = pb.ContributionCoverage(ref=ref, status=pb.COVERAGE_STATUS_UNKNOWN)
    if match.previous_holders:
        add_doubt(coverage, pb.DOUBT_KIND_LOGIN_CHANGED_HANDS)
    elif actor:
        coverage.actor_key, coverage.login = actor.key, actor.login
        if actor.HasField("database_id"):
            coverage.database_id.value = actor.database_id.value
    return coverage


def _describe(
    view: View, coverage: pb.ContributionCoverage, periods: list[Period], window: Span, kinds: Sequence[int]
) -> None:
    gaps = times.without(window, covered_by(periods))
    coverage.gaps.extend(map(_interval, gaps))
    if not periods:
        add_doubt(coverage, pb.DOUBT_KIND_NOT_SYNCED, sync_helps=True)
        return
    in_use = _in_use(periods, window)
    complete = [period for period in in_use if period["complete"]]
    coverage.status = pb.COVERAGE_STATUS_PARTIAL if gaps else pb.COVERAGE_STATUS_COMPLETE
    coverage.authorization_scope = pb.AUTHORIZATION_SCOPE_VIEWER
    coverage.observed_at.FromMicroseconds(min(period["observed_at"] for period in in_use))
    coverage.viewers.extend(sorted({period["viewer"] for period in in_use if period["viewer"]}))
    coverage.possibly_private = any(period["possibly_private"] for period in complete)
    if gaps != [window]:
        restricted = (each[name] or 0 for each in complete for name in ("restricted_count", "restricted_in_margins"))
        coverage.restricted_at_most.value = sum(restricted)
    if pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW in kinds:
        coverage.hidden_reviews_at_most = _hidden_reviews(view, in_use, window)
    if pb.CONTRIBUTION_KIND_COMMIT in kinds:
        coverage.partial_day_commits_at_most = _partial_day_commits(view, in_use, window)

    if gaps:
        _explain_gaps(view, coverage, gaps, in_use)
    for kind, applies in (
        (pb.DOUBT_KIND_POSSIBLY_PRIVATE, coverage.possibly_private),
        (pb.DOUBT_KIND_OWN_PRIVATE_WORK, any(period["lacks_own_private_work"] for period in complete)),
        (pb.DOUBT_KIND_RESTRICTED_WORK, coverage.restricted_at_most.value),
        (pb.DOUBT_KIND_HIDDEN_REVIEWS, coverage.hidden_reviews_at_most),
        (pb.DOUBT_KIND_PARTIAL_DAY, coverage.partial_day_commits_at_most),
    ):
        if applies:
            is_longer = any(period["end_at"] > window[1] for period in in_use)
            add_doubt(coverage, kind, sync_helps=kind == pb.DOUBT_KIND_HIDDEN_REVIEWS and is_longer)


def _explain_gaps(view: View, coverage: pb.ContributionCoverage, gaps: list[Span], in_use: list[Period]) -> None:
    refused = [period for period in in_use if period["reason"] in _REFUSALS]
    if refused:
        detail = view.scalar(_DETAIL, actor=refused[0]["actor_id"], id=refused[0]["observation_id"])
        add_doubt(coverage, pb.DOUBT_KIND_REFUSED, detail.rstrip("."))
    if any(times.without(gap, map(span_of_period, refused)) for gap in gaps):
        add_doubt(coverage, pb.DOUBT_KIND_GAPS, sync_helps=True)


def _hidden_reviews(view: View, in_use: list[Period], window: Span) -> int:
    """Those behind a review past the window's end: one within a period in use, or one just past that period's end."""
    last = max(in_use, key=lambda period: period["end_at"])
    hidden: int = sum(
        period["hidden_reviews_at_most"] for period in in_use if period["end_at"] > window[1] - 2 * times.DAY
    )
    if last["end_at"] > window[1]:
        later = {"actor": last["actor_id"], "scope": last["organization_id"], "end": window[1], "reach": last["end_at"]}
        hidden += view.scalar(_LATER_REVIEWS, **later)
    return hidden


def _partial_day_commits(view: View, in_use: list[Period], window: Span) -> int:
    """GitHub's calendar bounds a day's commits. Unlike items, it is kept for every date that a period touches."""
    most = 0
    for day in commit_days.partial_days(window):
        date = f"{times.to_datetime(day):%Y-%m-%d}"
        on_calendar = max(view.scalar(_CALENDAR_COUNT, **period, date=date) or 0 for period in in_use)
        if on_calendar and times.within(day, [commit_days.commit_span(window)]):
            actor, scope = in_use[0]["actor_id"], in_use[0]["organization_id"]
            on_calendar -= int(view.scalar(_COUNTED, actor=actor, scope=scope, start=day, end=day + times.DAY) or 0)
        most += max(on_calendar, 0)
    return most


def _in_use(periods: list[Period], window: Span) -> list[Period]:
    """Those that have the last word on some part of the window."""
    if len(periods) == 1:
        return periods
    in_use: list[Period] = []
    for period in sorted(periods, key=lambda each: (each["complete"], each["sequence"]), reverse=True):
        part = max(period["start_at"], window[0]), min(period["end_at"], window[1])
        if times.without(part, map(span_of_period, in_use)):
            in_use.append(period)
    return in_use


def touching(periods: list[Period], scope: int, window: Span) -> list[Period]:
    start, end = window
    return [p for p in periods if p["organization_id"] == scope and p["start_at"] < end and p["end_at"] > start]


def span_of_period(period: Period) -> Span:
    return period["start_at"], period["end_at"]
