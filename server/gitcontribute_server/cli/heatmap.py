"""A contribution calendar, in which a day that was not seen never looks like a quiet one."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime
from typing import TYPE_CHECKING

from rich.text import Text

from gitcontribute_server.inputs.periods import DAY, Period, midnight

if TYPE_CHECKING:
    from gitcontribute import ContributionPeriod, Interval

Calendar = Mapping[date, int | None]
"""Each day's count, in order. None is unknown."""

_UNKNOWN = ("?", "dim yellow")
_ZERO = ("·", "dim")
_SHADES = [(glyph, "green") for glyph in "░▒▓█"]
_WEEKDAYS = ("", "Mon", "", "Wed", "", "Fri", "")
_MARGIN = 4


def calendar(window: Period, periods: Iterable[ContributionPeriod], gaps: Sequence[Interval]) -> Calendar:
    """The window's days. Where periods overlap, the newest read wins."""
    oldest_first = sorted(periods, key=lambda period: period.observed_at or window.start)
    seen = {day.date: day.count for period in oldest_first for day in period.days}

    def count(start: datetime) -> int | None:
        day = Period(start, start + DAY)
        return None if any(day.overlap(gap.start, gap.end) for gap in gaps) else seen.get(f"{start:%Y-%m-%d}")

    first = midnight(window.start)
    starts = (first + offset * DAY for offset in range(-((first - window.end) // DAY)))
    return {start.date(): count(start) for start in starts}


def heat_map(days: Calendar) -> Text:
    """A column for each week from Sunday, as on GitHub. The shades are the quartiles of these days."""
    busy = sorted(count for count in days.values() if count)

    def cell(day: date) -> tuple[str, str]:
        if day not in days:
            return " ", ""
        if not (count := days[day]):
            return _UNKNOWN if count is None else _ZERO
        return _SHADES[bisect_left(busy, count) * len(_SHADES) // len(busy)]

    first, last = min(days), max(days)
    sunday = first - (first.isoweekday() % 7) * DAY
    weeks = [sunday + 7 * week * DAY for week in range((last - sunday).days // 7 + 1)]
    rows = [
        Text.assemble((name.ljust(_MARGIN), "dim"), *(cell(week + weekday * DAY) for week in weeks))
        for weekday, name in enumerate(_WEEKDAYS)
    ]
    legend = Text.assemble(" " * _MARGIN, _UNKNOWN, " unknown  ", _ZERO, " none  ", *_SHADES, " less to more")
    return Text("\n", no_wrap=True).join([Text(_month_names(weeks, first, last), "dim"), *rows, legend])


def _month_names(weeks: list[date], first: date, last: date) -> str:
    line = " " * _MARGIN
    for column, week in enumerate(weeks, _MARGIN):
        saturday = min(week + 6 * DAY, last)
        if (saturday.day <= 7 or (week <= first and saturday.day <= 14)) and (column == _MARGIN or len(line) < column):
            line = line.ljust(column) + f"{saturday:%b}"
    return line
