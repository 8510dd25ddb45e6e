"""How far counts can be trusted, and the verdicts that follow. All of it is judged from coverage alone."""

from calendar import monthrange
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache

from gitcontribute import v1 as pb
from gitcontribute_server.model import certainty, times
from gitcontribute_server.model.times import Span

type Certainty = pb.Certainty.ValueType

# Beside gaps, these mean that a count may be too low. Of the bounded ones, coverage says by how much at most.
_BOUNDED = {pb.DOUBT_KIND_HIDDEN_REVIEWS, pb.DOUBT_KIND_PARTIAL_DAY}
_UNBOUNDED = {
    pb.DOUBT_KIND_POSSIBLY_PRIVATE,
    pb.DOUBT_KIND_OWN_PRIVATE_WORK,
    pb.DOUBT_KIND_UNKNOWN_NAME,
    pb.DOUBT_KIND_REPOSITORY_MOVED,
    pb.DOUBT_KIND_NO_PROJECT,
}
_LOWERING = _BOUNDED | _UNBOUNDED
_MOST_MONTHS = 1200


def combined(parts: Iterable[Certainty]) -> Certainty:
    return certainty.combined(parts, lower_bound=pb.CERTAINTY_LOWER_BOUND, not_applicable=pb.CERTAINTY_NOT_APPLICABLE)


def certainty_of(coverage: pb.ContributionCoverage, span: Span) -> Certainty:
    """For one actor's count over the window that was asked about, or over a part of it."""
    if coverage.status == pb.COVERAGE_STATUS_NOT_APPLICABLE:
        return pb.CERTAINTY_NOT_APPLICABLE
    if coverage.status not in (pb.COVERAGE_STATUS_COMPLETE, pb.COVERAGE_STATUS_PARTIAL):
        return pb.CERTAINTY_UNKNOWN
    covered = times.without(span, map(times.span_of, coverage.gaps)) if coverage.gaps else [span]
    if not covered:
        return pb.CERTAINTY_UNKNOWN
    is_whole = covered == [span] and not any(doubt.kind in _LOWERING for doubt in coverage.doubts)
    return pb.CERTAINTY_COMPLETE if is_whole else pb.CERTAINTY_LOWER_BOUND


def with_items(known: Certainty) -> Certainty:
    """Items can lie in a gap, such as those of a partial read. Then something is known after all."""
    return pb.CERTAINTY_COMPLETE if known == pb.CERTAINTY_COMPLETE else pb.CERTAINTY_LOWER_BOUND


def uncounted_at_most(coverage: pb.ContributionCoverage) -> int | None:
    """The most work that an actor's count can lack. None if nothing bounds it."""
    if coverage.status != pb.COVERAGE_STATUS_COMPLETE or any(doubt.kind in _UNBOUNDED for doubt in coverage.doubts):
        return None
    return coverage.restricted_at_most.value + coverage.hidden_reviews_at_most + coverage.partial_day_commits_at_most


def judge_coverage(coverages: Iterable[pb.ContributionCoverage], window: Span, *, by_month: bool = False) -> None:
    for coverage in coverages:
        coverage.certainty = certainty_of(coverage, window)
        for month, span in _months(window) if by_month else ():
            coverage.months.add(month=month, certainty=certainty_of(coverage, span))


def judge_sums(
    response: pb.SummarizeContributionsResponse,
    window: Span,
    *,
    by_month: bool,
    of_anyone: pb.ContributionCoverage | None = None,
) -> None:
    """`of_anyone` is the coverage that holds whoever the contributor is, where the source has one."""
    judge_coverage(response.coverage, window, by_month=by_month)
    by_actor = {coverage.actor_key: coverage for coverage in response.coverage}
    whole_of = list(response.coverage) or [of_anyone or pb.ContributionCoverage(status=pb.COVERAGE_STATUS_UNKNOWN)]

    @lru_cache(None)
    def of_group(actor_key: str, month: str) -> Certainty:
        span = _part_of(window, month) if month else window
        coverages = [by_actor[actor_key]] if actor_key and by_actor else whole_of
        return combined(certainty_of(each, span) for each in coverages)

    for each in response.items:
        each.certainty = with_items(of_group(each.actor_key, each.month))
        each.lower_bound = each.certainty != pb.CERTAINTY_COMPLETE
    whole = of_group("", "")
    response.certainty = with_items(whole) if response.items else whole


@lru_cache(16)
def _months(window: Span) -> list[tuple[str, Span]]:
    """Empty for a window without both ends, or of more than a century."""
    if window[1] - window[0] > _MOST_MONTHS * 31 * times.DAY:
        return []
    first, last = (times.to_datetime(instant) for instant in (window[0], window[1] - 1))
    counts = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    return [(month, _part_of(window, month)) for month in (f"{n // 12:04}-{n % 12 + 1:02}" for n in counts)]


def _part_of(window: Span, month: str) -> Span:
    first = datetime(int(month[:4]), int(month[5:]), 1, tzinfo=UTC)
    start = times.from_datetime(first)
    return max(window[0], start), min(window[1], start + monthrange(first.year, first.month)[1] * times.DAY)
