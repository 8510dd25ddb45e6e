"""Periods, times and durations as people write them. Dates are UTC."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from itertools import pairwise

from gitcontribute_server.inputs.errors import InputError

DAY = timedelta(days=1)

_FORMS = "2025, 2025Q1, 2025H1, 2025-03, 90d, 12m, 1y, last-month, last-quarter, last-year or 2025-01-01..2025-03-31"
_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")
_PART_OF_YEAR = re.compile(r"(\d{4})[- ]?(Q[1-4]|H[12])")
_PART_BEFORE_YEAR = re.compile(r"^([QH]\d)[- /]?(\d{4})$")
_YEAR_LAST = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d{2,4}")
_INSTANT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d.*")
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


@dataclass(frozen=True)
class Period:
    """A half-open span of time."""

    start: datetime
    end: datetime

    def __str__(self) -> str:
        """The shortest spelling that `parse_period` reads back."""
        if self.start.time() != time.min or self.end.time() != time.min:
            return f"{self.start:%Y-%m-%dT%H:%M:%SZ}..{self.end:%Y-%m-%dT%H:%M:%SZ}"
        year, month, day = f"{self.start:%Y}", f"{self.start:%Y-%m}", f"{self.start:%Y-%m-%d}"
        names = (year, f"{year}Q{(self.start.month + 2) // 3}", month, day)
        return next((name for name in names if _span(name) == self), f"{day}..{self.end - DAY:%Y-%m-%d}")

    def years(self) -> list[Period]:
        """The period whole if it is at most 365 days, else cut at each New Year."""
        if self.end - self.start <= 365 * DAY:
            return [self]
        return self._cut([_month(year, 1) for year in range(self.start.year, self.end.year + 1)])

    def months(self) -> list[Period]:
        years = range(self.start.year, self.end.year + 1)
        return self._cut([_month(year, month) for year in years for month in range(1, 13)])

    def _cut(self, cuts: list[datetime]) -> list[Period]:
        edges = [self.start, *(cut for cut in cuts if self.start < cut < self.end), self.end]
        return [Period(start, end) for start, end in pairwise(edges)]

    def overlap(self, start: datetime | None, end: datetime | None) -> timedelta:
        """How much of it lies between two times, where None is no bound."""
        return max(min(self.end, end or self.end) - max(self.start, start or self.start), timedelta())


def parse_period(written: str) -> Period:
    """Reads a year, half, quarter, month or day; `A..B` with all of B; `A..` for since A; `90d` for the last days."""
    settled = settled_until()  # Open-ended periods stop here, so that they can be complete.
    if (days := last_days(written)) is not None:
        period = Period(settled - days * DAY, settled)
    elif months := re.fullmatch(r"(\d{1,3}) ?(?:(m)(?:o|onths?)?|y(?:rs?|ears?)?)", written.strip().lower()):
        period = Period(_months_before(settled, int(months[1]) * (1 if months[2] else 12)), settled)
    elif previous := re.fullmatch(r"last[-_ ](month|quarter|year)", written.strip().lower()):
        length, now = _MONTHS_IN[previous[1]], datetime.now(UTC)
        end = _month(now.year, (now.month - 1) // length * length + 1)
        period = Period(_months_before(end, length), end)
    else:
        first, dots, last = written.partition("..")
        opening = _span(first)
        end = opening.end if not dots else _span(last).end if last.strip() else settled
        period = Period(opening.start, end)
    if period.start >= period.end:
        raise InputError(f"The period '{written}' is empty: it must end after it starts.")
    return period


def last_days(written: str) -> int | None:
    """The number in a period such as `90d`. None for any other."""
    days = re.fullmatch(r"(\d{1,4}) ?d(ays?)?", written.strip().lower())
    return int(days[1]) if days else None


def is_age(written: str) -> bool:
    """Whether a time is written as how long ago it was, such as `7d`."""
    return written.strip()[-1:].lower() in _SECONDS


def parse_past(written: str) -> datetime:
    """Reads a time with its offset, the first instant of a year, quarter, month or day, or an age such as `7d`."""
    if is_age(written):
        return datetime.now(UTC) - parse_duration(written)
    return _span(written.strip().upper().replace(" UTC", "Z")).start  # as the command prints it


def parse_duration(written: str) -> timedelta:
    match = re.fullmatch(r"(\d{1,4}(?:\.\d+)?) ?([smhdw])", written.strip().lower())
    if not match:
        raise InputError(f"'{written}' is no duration. Write it as 90s, 30m, 12h, 7d or 2w.")
    return timedelta(seconds=float(match[1]) * _SECONDS[match[2]])


def settled_until() -> datetime:
    """The end of what a sync can cover now: commits arrive up to a day late."""
    return midnight(datetime.now(UTC)) - DAY


def midnight(instant: datetime) -> datetime:
    return datetime.combine(instant.astimezone(UTC), time.min, UTC)


def _span(written: str) -> Period:
    """The span that one term names. An instant's is empty."""
    written = written.strip()
    if _YEAR_LAST.fullmatch(written):
        raise InputError(f"'{written}' could have the day or the month first. Write it as YYYY-MM-DD.")
    try:
        span = _read_span(_PART_BEFORE_YEAR.sub(r"\2\1", written.upper()))
    except (ValueError, OverflowError) as error:
        raise InputError(f"'{written}' is no date: {error}.") from None
    if span is None:
        raise InputError(f"'{written}' is no period. Write it as {_FORMS}.")
    if not 1970 <= span.start.year < 2200:
        raise InputError(f"'{written}' is not between the years 1970 and 2199.")
    return span


def _read_span(term: str) -> Period | None:
    if part := _PART_OF_YEAR.fullmatch(term):
        length = 3 if part[2][0] == "Q" else 6
        return _months(int(part[1]), (int(part[2][1]) - 1) * length + 1, length)
    if date := _DATE.fullmatch(term):
        year, month, day = date.groups()
        if day is None:
            return _months(int(year), int(month or 1), 1 if month else 12)
        start = datetime(int(year), int(month), int(day), tzinfo=UTC)
        return Period(start, start + DAY)
    if _INSTANT.fullmatch(term):
        instant = datetime.fromisoformat(term)
        if instant.tzinfo is None:
            raise InputError(f"The time '{term}' has no offset. Add Z for UTC, or one such as +02:00.")
        return Period(instant.astimezone(UTC), instant.astimezone(UTC))
    return None


def _months(year: int, first: int, length: int) -> Period:
    years_on, month = divmod(first - 1 + length, 12)
    return Period(_month(year, first), _month(year + years_on, month + 1))


def _months_before(day: datetime, months: int) -> datetime:
    """The same day of that month, or its last."""
    year, month = divmod(day.year * 12 + day.month - 1 - months, 12)
    if year < 1970:
        raise InputError("The period begins before 1970.")
    return day.replace(year=year, month=month + 1, day=min(day.day, monthrange(year, month + 1)[1]))


def _month(year: int, month: int) -> datetime:
    return datetime(year, month, 1, tzinfo=UTC)
