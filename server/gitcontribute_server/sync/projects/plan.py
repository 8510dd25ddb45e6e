"""What one sync of projects asks for, checked before anything is sent."""

from dataclasses import dataclass

from gitcontribute import InvalidArgumentError, InvalidIntervalError
from gitcontribute import v1 as pb
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import ProjectRef, parse_project
from gitcontribute_server.model.times import NO_END, NO_START, SECOND, Span


@dataclass(frozen=True)
class ProjectPlan:
    projects: list[ProjectRef]
    window: Span
    """What was asked for, widened to whole seconds."""
    span: Span
    """What to read. If the window ends about now it has no end: the threads in between are passed on the way."""
    include_private: bool
    is_full: bool
    fresh_since: int
    goes_on: bool
    """It is a later call of an unfinished sync."""


def plan_projects(request: pb.SyncProjectsRequest, now: int) -> ProjectPlan:
    if not request.projects:
        raise InvalidArgumentError("projects is empty. Give 1 to 100, each OWNER or OWNER/NAME.")
    start, end = times.span_of(request)
    if start >= now:
        raise InvalidIntervalError("The period has not begun.")
    if start >= end or end <= SECOND:
        raise InvalidIntervalError("start must be before end, and end after 1970.")
    start = start // SECOND * SECOND if start > 0 else NO_START
    end = min(-(-end // SECOND) * SECOND, NO_END)
    ends_about_now = now - end <= (end - max(start, 0)) // 4 and (start != NO_START or now - end < 365 * times.DAY)
    goes_on = request.HasField("fresh_since")
    fresh_since = times.micros(request.fresh_since) if goes_on else now - request.max_age.ToMicroseconds()
    if (asked_end := times.span_of(request)[1]) <= now:  # a read from before it cannot cover it, however recent
        fresh_since = max(fresh_since, asked_end)
    return ProjectPlan(
        projects=[parse_project(text) for text in request.projects],
        window=(start, end),
        span=(start, NO_END if ends_about_now else end),
        include_private=request.include_private,
        is_full=request.full,
        fresh_since=min(max(fresh_since, 1), now),
        goes_on=goes_on,
    )
