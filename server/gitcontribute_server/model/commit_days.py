"""Where in time a profile's commits count. GitHub gives them a date alone, which it spells as Pacific midnight."""

from gitcontribute import v1 as pb
from gitcontribute_server.model.times import DAY, NO_END, NO_START, SECOND, Span

# The time of day, in UTC, that lies on the same date in every time zone from -10:00 to +13:00.
_SHARED_TIME = (10 * 3600 + 1800) * SECOND


def counted_at(kind: int, occurred_at: int) -> int:
    """The instant that a window must hold for a profile's item to count in it."""
    return occurred_at // DAY * DAY + _SHARED_TIME if kind == pb.CONTRIBUTION_KIND_COMMIT else occurred_at


def commit_span(window: Span) -> Span:
    """The whole UTC days whose commits count in a window."""
    start, end = (bound if bound in (NO_START, NO_END) else -((_SHARED_TIME - bound) // DAY) * DAY for bound in window)
    return start, end


def partial_days(window: Span) -> set[int]:
    """The first instants of the UTC days in which a window begins or ends, unless it does so at midnight."""
    return {bound // DAY * DAY for bound in window if bound not in (NO_START, NO_END) and bound % DAY}
