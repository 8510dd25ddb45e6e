"""The planner: what a sync reads of each account, and in which passes. Calls and jobs both go by it."""

import calendar
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import pairwise

from gitcontribute import InvalidArgumentError, InvalidIntervalError
from gitcontribute import v1 as pb
from gitcontribute_server.github.reader import Bounds
from gitcontribute_server.model import facets, times
from gitcontribute_server.model.refs import Ref, parse_ref
from gitcontribute_server.model.times import Span

DEFAULT_MAX_REQUESTS, DEFAULT_MAX_PAGES, DEFAULT_MAX_ITEMS = 20_000, 2000, 100_000
MAX_PINS = 6
MAX_YEARS = 100

_ANSWERED = (pb.SYNC_STATUS_COMPLETE, pb.SYNC_STATUS_PARTIAL, pb.SYNC_STATUS_FRESH, pb.SYNC_STATUS_NOT_APPLICABLE)


@dataclass(frozen=True)
class Plan:
    facets: list[pb.Facet.ValueType]
    """FACET_UNSPECIFIED, alone, is a check of identity."""
    span: Span | None
    organization: Ref | None
    bounds: Bounds
    pins: int
    fresh_since: int | None
    asked_at: int
    public_only: bool
    """For a caller who may not see the viewer scope. Even the status or the cost of a read there would tell of it."""

    def bounds_of(self, facet: pb.Facet.ValueType) -> Bounds:
        if facet == pb.FACET_PINNED_ITEMS:
            return replace(self.bounds, max_items=min(self.pins, self.bounds.max_items))
        return self.bounds

    def passes(self) -> list[Plan]:
        """GitHub serves a year at a time. The first year shares its queries with the other facets."""
        if not self.span:
            return [self]
        first, *later = (year for year in _years(self.span) if year[0] < self.asked_at)
        return [replace(self, span=first), *(replace(self, facets=[pb.FACET_CONTRIBUTIONS], span=y) for y in later)]

    def period_of(self, facet: pb.Facet.ValueType) -> pb.Interval | None:
        """What a result speaks for. That is never the future, so it can be less than the span."""
        if facet != pb.FACET_CONTRIBUTIONS or not self.span:
            return None
        return times.interval((self.span[0], min(self.span[1], self.asked_at)))

    @property
    def advice(self) -> list[str]:
        if not self.span or self.span[1] <= self.asked_at:
            return []
        return ["The period has not ended, so it is read only up to now. Sync it again once it has."]


def plan(request: pb.SyncActorsRequest, *, has_token: bool, asked_at: int, public_only: bool = False) -> Plan:
    """Refuses a bad request before anything is sent. It leaves `users` to the caller."""
    pins = request.pinned_limit.value if request.HasField("pinned_limit") else MAX_PINS
    if not 1 <= pins <= MAX_PINS:
        raise InvalidArgumentError(f"The limit on pins is {pins}. Give 1 to {MAX_PINS}.")
    with_contributions = pb.FACET_CONTRIBUTIONS in request.facets
    if not with_contributions and (
        request.HasField("start") or request.HasField("end") or request.organization_node_id
    ):
        raise InvalidArgumentError("start, end and organization_node_id are for contributions. Ask for that facet too.")
    defaults = _default_facets(has_token=has_token) if request.default_facets else []
    return Plan(
        facets=list(dict.fromkeys([*defaults, *request.facets])) or [pb.FACET_UNSPECIFIED],
        span=_span(request, asked_at) if with_contributions else None,
        organization=parse_ref(request.organization_node_id) if request.organization_node_id else None,
        bounds=Bounds(request.max_pages or DEFAULT_MAX_PAGES, request.max_items_per_user or DEFAULT_MAX_ITEMS),
        pins=pins,
        fresh_since=times.now() - request.max_age.ToMicroseconds() if request.HasField("max_age") else None,
        asked_at=asked_at,
        public_only=public_only,
    )


def next_ref(ref: str, actor_key: str, reads: Sequence[pb.SyncResult | pb.JobRead]) -> str | None:
    """How to ask for an account after these reads of it. None if there is nobody to ask for.

    Once it has answered, it is asked for by ID, as its login may change hands between two passes.
    """
    if any(map(means_nobody, reads)):
        return None
    return actor_key if actor_key and any(read.status in _ANSWERED for read in reads) else ref


def means_nobody(read: pb.SyncResult | pb.JobRead) -> bool:
    return read.status == pb.SYNC_STATUS_NOT_FOUND or read.reason == pb.ERROR_REASON_FORGOTTEN


def check_one_year(request: pb.SyncActorsRequest) -> None:
    """The specification's limit on SyncUserContributions."""
    if not _fits_a_year(_span(request, times.now())):
        raise InvalidIntervalError("From start to end is more than a year. Sync a year at a time, or use SyncActors.")


def _fits_a_year(span: Span) -> bool:
    """A year in any time zone: its leap day may lie just outside it in UTC."""
    start, end = span
    before, after = (times.to_datetime(instant).timetuple()[:3] for instant in (start - times.DAY, end + times.DAY))
    years = range(before[0], after[0] + 1)
    has_leap_day = any(calendar.isleap(year) and before <= (year, 2, 29) <= after for year in years)
    return end - start <= (365 + has_leap_day) * times.DAY


def _default_facets(*, has_token: bool) -> list[pb.Facet.ValueType]:
    undated = (facet for facet in facets.BY_DEFAULT if facet != pb.FACET_CONTRIBUTIONS)
    return [f for f in undated if has_token or f == pb.FACET_PROFILE or facets.SETS[f].rest]


def _years(span: Span) -> list[Span]:
    """The span whole if it fits a year, and otherwise cut at each New Year in UTC."""
    if _fits_a_year(span):
        return [span]
    start, end = span
    years = range(times.to_datetime(start).year, times.to_datetime(end).year + 1)
    new_years = (times.from_datetime(datetime(year, 1, 1, tzinfo=UTC)) for year in years)
    return list(pairwise([start, *(cut for cut in new_years if start < cut < end), end]))


def _span(request: pb.SyncActorsRequest, asked_at: int) -> Span:
    if not (request.HasField("start") and request.HasField("end")):
        raise InvalidIntervalError("Contributions need both start and end, such as 2025-01-01T00:00:00Z.")
    start, end = times.span_of(request)
    first, last = times.to_datetime(start), times.to_datetime(end)
    if first.year < 1970 or last.year > 9000 or start >= end:
        raise InvalidIntervalError("start must be before end, and both between the years 1970 and 9000.")
    if start >= asked_at:
        raise InvalidIntervalError(f"The period has not begun: it starts on {first:%Y-%m-%d at %H:%M} UTC.")
    if last.year - first.year >= MAX_YEARS:
        raise InvalidIntervalError(f"From start to end is more than {MAX_YEARS} years. Give the years that you need.")
    return start, end
