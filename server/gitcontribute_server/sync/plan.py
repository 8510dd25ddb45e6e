"""What one sync asks for, checked before anything is sent."""

import calendar
from dataclasses import dataclass, replace

from gitcontribute import InvalidArgumentError, InvalidIntervalError
from gitcontribute import v1 as pb
from gitcontribute_server.github.reader import Bounds
from gitcontribute_server.model import times
from gitcontribute_server.model.refs import Ref, parse_ref
from gitcontribute_server.model.times import Span

DEFAULT_MAX_REQUESTS, DEFAULT_MAX_PAGES, DEFAULT_MAX_ITEMS = 20_000, 2000, 100_000
MAX_PINS = 6


@dataclass(frozen=True)
class Plan:
    refs: list[Ref]
    facets: list[pb.Facet.ValueType]
    span: Span | None
    organization: Ref | None
    bounds: Bounds
    pins: int
    fresh_since: int | None

    def bounds_of(self, facet: pb.Facet.ValueType) -> Bounds:
        if facet == pb.FACET_PINNED_ITEMS:
            return replace(self.bounds, max_items=min(self.pins, self.bounds.max_items))
        return self.bounds


def plan(request: pb.SyncActorsRequest) -> Plan:
    pins = request.pinned_limit.value if request.HasField("pinned_limit") else MAX_PINS
    if not 1 <= pins <= MAX_PINS:
        raise InvalidArgumentError(f"The limit on pins is {pins}. Give 1 to {MAX_PINS}.")
    with_contributions = pb.FACET_CONTRIBUTIONS in request.facets
    if not with_contributions and (
        request.HasField("start") or request.HasField("end") or request.organization_node_id
    ):
        raise InvalidArgumentError("start, end and organization_node_id are for contributions. Ask for that facet too.")
    return Plan(
        refs=[parse_ref(user) for user in request.users],
        facets=list(dict.fromkeys(request.facets)),
        span=_span(request) if with_contributions else None,
        organization=parse_ref(request.organization_node_id) if request.organization_node_id else None,
        bounds=Bounds(request.max_pages or DEFAULT_MAX_PAGES, request.max_items_per_user or DEFAULT_MAX_ITEMS),
        pins=pins,
        fresh_since=times.now() - request.max_age.ToMicroseconds() if request.HasField("max_age") else None,
    )


def _span(request: pb.SyncActorsRequest) -> Span:
    if not (request.HasField("start") and request.HasField("end")):
        raise InvalidIntervalError("Contributions need both start and end, such as 2025-01-01T00:00:00Z.")
    start, end = times.span_of(request)
    first, last = times.to_datetime(start), times.to_datetime(end)
    if first.year < 1970 or last.year > 9000 or start >= end:
        raise InvalidIntervalError("start must be before end, and both between the years 1970 and 9000.")
    # A year in any time zone: its leap day may lie just outside it in UTC.
    before, after = (times.to_datetime(instant).timetuple()[:3] for instant in (start - times.DAY, end + times.DAY))
    has_leap_day = any(calendar.isleap(year) and before <= (year, 2, 29) <= after for year in (first.year, last.year))
    if end - start > (365 + has_leap_day) * times.DAY:
        raise InvalidIntervalError("From start to end is more than a year. Sync a year at a time.")
    return start, end
