"""Instants as microseconds since 1970, and half-open spans of them."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any

from google.protobuf.timestamp_pb2 import Timestamp

from gitcontribute import v1 as pb

SECOND = 1_000_000
DAY = 86_400 * SECOND
NO_START, NO_END = -(2**62), 2**62
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Span = tuple[int, int]


def now() -> int:
    return time.time_ns() // 1000


def micros(moment: Timestamp) -> int:
    return moment.seconds * SECOND + moment.nanos // 1000


def micros_of(message: Any, field: str) -> int | None:
    return micros(getattr(message, field)) if message.HasField(field) else None


def stamp(instant: int | None) -> Timestamp | None:
    return None if instant is None else Timestamp(seconds=instant // SECOND, nanos=instant % SECOND * 1000)


def to_datetime(instant: int) -> datetime:
    return _EPOCH + timedelta(microseconds=instant)


def from_datetime(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def span_of(message: Any) -> Span:
    """The span between a message's `start` and `end`, open where one is not set."""
    start, end = micros_of(message, "start"), micros_of(message, "end")
    return NO_START if start is None else start, NO_END if end is None else end


def interval(span: Span) -> pb.Interval:
    start, end = span
    return pb.Interval(start=None if start == NO_START else stamp(start), end=None if end == NO_END else stamp(end))


def union(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(span for span in spans if span[0] < span[1]):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def without(whole: Span, spans: Iterable[Span]) -> list[Span]:
    """What is left of `whole` once the spans are taken out."""
    left, (at, end) = [], whole
    for start, stop in sorted(spans):
        if start < stop and start < end and stop > at:
            if at < start:
                left.append((at, start))
            at = stop
    return [*left, (at, end)] if at < end else left


def within(instant: int, spans: Iterable[Span]) -> bool:
    return any(start <= instant < end for start, end in spans)
