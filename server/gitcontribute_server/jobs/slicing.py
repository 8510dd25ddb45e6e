"""A GitHub search of any size, as slices by `created:` that each stay under GitHub's cap on results."""

import math
import re
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from gitcontribute import InvalidArgumentError
from gitcontribute_server.github.search import RESULT_CAP

_TERM = re.compile(r'(?:"[^"]*"|\S)+')
_QUALIFIER = "created:"
_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d))?)?")
_GITHUB_BEGAN = int(datetime(2007, 10, 1, tzinfo=UTC).timestamp())
_AIM, _MOST_PARTS = RESULT_CAP // 2, 8


class Slice(NamedTuple):
    """The accounts made from second `first` to second `last`, and how far their pages have been read."""

    first: int
    last: int
    is_whole: bool = False
    """Whether it is the search as it was given."""
    page: int = 1
    total: int = 0
    """As its first page counted."""
    tries: int = 0


def whole(query: str, now: int) -> Slice:
    """Refuses a `created:` that it cannot read."""
    ranges = [term[len(_QUALIFIER) :].strip('"') for term in _TERM.findall(query) if _is_created(term)]
    if len(ranges) > 1:
        raise InvalidArgumentError("The search has created: twice. Give one range, such as created:2019..2021.")
    try:
        first, last = _bounds(ranges[0]) if ranges else (-math.inf, math.inf)
    except ValueError, OverflowError:
        raise InvalidArgumentError(
            f"Cannot read created:{ranges[0][:80]}. Write dates as YYYY-MM-DD, alone, after > or <, or as A..B."
        ) from None
    return Slice(int(max(first, 0)), int(min(last, now + 86_400)), is_whole=True)


def query_of(query: str, part: Slice) -> str:
    if part.is_whole:
        return query
    first, last = (f"{datetime.fromtimestamp(second, UTC):%Y-%m-%dT%H:%M:%SZ}" for second in (part.first, part.last))
    return " ".join([*(term for term in _TERM.findall(query) if not _is_created(term)), f"created:{first}..{last}"])


def split(part: Slice, total: int) -> list[Slice]:
    """Empty if it is too short. Neighbours share a second, so nobody falls between them, whichever ends count."""
    begin = _GITHUB_BEGAN if part.first < _GITHUB_BEGAN < part.last else part.first
    count = min(math.ceil(total / _AIM), _MOST_PARTS)
    cuts = sorted({part.first, part.last, *(begin + (part.last - begin) * n // count for n in range(1, count))})
    return [Slice(first, last) for first, last in pairwise(cuts)] if len(cuts) > 2 else []


def _is_created(term: str) -> bool:
    return term.lower().startswith(_QUALIFIER)


def _bounds(written: str) -> tuple[float, float]:
    """Both inclusive."""
    low, dots, high = written.partition("..")
    if dots:
        return -math.inf if low == "*" else _seconds(low)[0], math.inf if high == "*" else _seconds(high)[1]
    term = written.lstrip("<>=")
    first, last = _seconds(term)
    match written.removesuffix(term):
        case "":
            return first, last
        case ">":
            return last + 1, math.inf
        case ">=":
            return first, math.inf
        case "<":
            return -math.inf, first - 1
        case "<=":
            return -math.inf, last
    raise ValueError(written)


def _seconds(term: str) -> tuple[float, float]:
    """The first and last second of a year, month, day or time."""
    date = _DATE.fullmatch(term)
    if not date:
        moment = datetime.fromisoformat(term.upper())
        second = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return second, second
    year, month, day = date.groups()
    start = datetime(int(year), int(month or 1), int(day or 1), tzinfo=UTC)
    end = start + timedelta(days=1) if day else (start + timedelta(days=31 if month else 366)).replace(day=1)
    return start.timestamp(), end.timestamp() - 1
