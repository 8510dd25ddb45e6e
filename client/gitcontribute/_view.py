"""What the generated views share. A view wraps a protobuf message and converts a field only when it is read."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any, ClassVar, overload

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from gitcontribute._tokens import Cursor, SnapshotToken

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ROWS_IN_REPR = 3


def to_datetime(timestamp: Timestamp) -> datetime:
    # Several times faster than Timestamp.ToDatetime.
    return _EPOCH + timedelta(0, timestamp.seconds, timestamp.nanos // 1000)


class View[M: Message]:
    """A read-only result. Two are equal when they hold the same facts."""

    __slots__ = ("_message",)
    _fields: ClassVar[tuple[str, ...]]

    def __init__(self, message: M) -> None:
        self._message = message

    def to_dict(self) -> dict[str, Any]:
        """Every field, ready for JSON: times as RFC 3339, durations as seconds, bytes as base64, unknown as None."""
        values = {name: getattr(self, name) for name in self._fields}
        for name, value in values.items():
            if type(value) not in _JSON_SCALARS:
                values[name] = _to_json(value)
        return values

    def __repr__(self) -> str:
        values = ((name, getattr(self, name)) for name in self._fields)
        shown = (f"{name}={_brief(value)}" for name, value in values if value not in (None, "", b"", []))
        return f"{type(self).__name__}({', '.join(shown)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, View) and bool(self._message == other._message)

    def __hash__(self) -> int:
        return hash(self._message.SerializeToString(deterministic=True))


class Rows[T](Sequence[T]):
    """A read-only list of views, each made when it is reached. It equals a list of the same views."""

    __slots__ = ("_messages", "_view")

    def __init__(self, view: Callable[[Any], T], messages: Sequence[Message]) -> None:
        self._view = view
        self._messages = messages

    def __len__(self) -> int:
        return len(self._messages)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return list(map(self._view, self._messages[index]))
        return self._view(self._messages[index])

    def __iter__(self) -> Iterator[T]:
        return map(self._view, self._messages[:])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Rows | list | tuple) and len(self) == len(other) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


_JSON_SCALARS = frozenset({type(None), str, int, bool, float})


def _to_json(value: object) -> object:
    match value:
        case View():
            return value.to_dict()
        case StrEnum() | SnapshotToken() | Cursor():
            return str(value)
        case datetime():
            return value.isoformat().replace("+00:00", "Z")
        case list() | Rows():
            return [_to_json(each) for each in value]
        case timedelta():
            return value.total_seconds()
        case bytes():
            return b64encode(value).decode()
    return value


def _brief(value: object) -> str:
    match value:
        case Rows() | list():
            more = [f"... {len(value) - _ROWS_IN_REPR} more"] if len(value) > _ROWS_IN_REPR else []
            return f"[{', '.join([*map(_brief, value[:_ROWS_IN_REPR]), *more])}]"
        case StrEnum() | datetime():
            return repr(_to_json(value))
    return repr(value)
