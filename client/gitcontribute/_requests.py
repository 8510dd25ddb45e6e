"""Turns a method's arguments into its request, or says which one cannot be sent."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from functools import cache, partial
from typing import Any

from google.protobuf import message_factory
from google.protobuf.descriptor import Descriptor, FieldDescriptor
from google.protobuf.duration_pb2 import Duration
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from gitcontribute._tokens import Cursor, SnapshotToken
from gitcontribute._view import View
from gitcontribute.errors import InvalidArgumentError, InvalidIntervalError

Converter = Callable[[Any], Any]

_REFUSALS = (TypeError, ValueError, OverflowError)


def build_request[M: Message](request_type: type[M], arguments: Mapping[str, object]) -> M:
    """An argument of None is left unset."""
    request = request_type()
    converters = _converters(request.DESCRIPTOR)
    for name, value in arguments.items():
        if value is None:
            continue
        if name not in converters:
            raise InvalidArgumentError(f"{name!r} is no field of {request_type.__name__}: {', '.join(converters)}.")
        field, convert = converters[name]
        try:
            _assign(request, field, convert, value)
        except _REFUSALS as refusal:
            error = InvalidIntervalError if name in ("start", "end") else InvalidArgumentError
            cause = "it is not valid Unicode text" if isinstance(refusal, UnicodeError) else refusal
            raise error(f"Cannot send `{name}`: {cause}.") from None
    return request


def as_list(value: Any) -> list[Any]:
    """A lone value, text above all, is one item."""
    return [value] if isinstance(value, str | bytes | dict) or not isinstance(value, Iterable) else list(value)


def _assign(request: Message, field: FieldDescriptor, convert: Converter, value: object) -> None:
    if field.containing_oneof and (rival := request.WhichOneof(field.containing_oneof.name)):
        raise ValueError(f"`{rival}` is given too, and only one of them may be")
    if field.is_repeated:
        getattr(request, field.name).extend([convert(each) for each in as_list(value)])
    elif field.message_type:
        getattr(request, field.name).CopyFrom(convert(value))
    else:
        setattr(request, field.name, convert(value))


@cache
def _converters(request: Descriptor) -> dict[str, tuple[FieldDescriptor, Converter]]:
    return {field.name: (field, _converter(field)) for field in request.fields}


def _converter(field: Any) -> Converter:
    if enum := field.enum_type:
        prefix = enum.values[0].name.removesuffix("UNSPECIFIED")
        numbers = {value.name.removeprefix(prefix).lower(): value.number for value in enum.values if value.number}
        return partial(_enum, numbers)
    if field.message_type:
        return _message_converter(field.message_type)
    if field.type == FieldDescriptor.TYPE_STRING and field.name in ("snapshot", "since"):
        return _snapshot
    if field.name == "cursor":
        return lambda value: str(Cursor(value))
    if field.type == FieldDescriptor.TYPE_STRING:
        return partial(_expect, str)
    if field.type == FieldDescriptor.TYPE_BOOL:
        return partial(_expect, bool)
    return _bound if field.name.startswith("max_") and not field.has_presence else lambda value: value


def _message_converter(message: Descriptor) -> Converter:
    message_type: Any = message_factory.GetMessageClass(message)
    if message.file.name == "google/protobuf/wrappers.proto":
        convert = _converter(message.fields[0])
        return lambda value: message_type(value=convert(value))
    well_known: dict[type, Converter] = {Timestamp: _timestamp, Duration: _duration}
    return well_known.get(message_type, partial(_nested, message_type))


def _nested(message_type: type[Message], value: object) -> Message:
    """Its fields, or the view of such a message that a reply gave."""
    if isinstance(value, View) and isinstance(value._message, message_type):
        return value._message
    return build_request(message_type, _expect(dict, value))


def _snapshot(value: Any) -> str:
    """A token, its text or a name. The server tells a name from a token."""
    return (isinstance(value, str) and value.strip()) or str(SnapshotToken(value))


def _expect(kind: type, value: object) -> Any:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, not {type(value).__name__}")
    return value


def _bound(value: object) -> object:
    # On the wire 0 is "not set", which would turn "none at all" into the generous default.
    if value == 0:
        raise ValueError("it must be at least 1, or left out for the default")
    return value


def _enum(numbers: dict[str, int], value: object) -> int:
    if isinstance(value, str) and (number := numbers.get(value.lower())):
        return number
    raise ValueError(f"{value!r} is not one of {', '.join(numbers)}")


def _timestamp(value: object) -> Timestamp:
    moment = datetime.fromisoformat(value.strip()) if isinstance(value, str) else _expect(datetime, value)
    if moment.utcoffset() is None:
        raise ValueError(f"{moment.isoformat()} has no UTC offset. Give it one, such as tzinfo=UTC or a final Z")
    timestamp = Timestamp()
    timestamp.FromDatetime(moment)
    return timestamp


def _duration(value: object) -> Duration:
    duration = Duration()
    duration.FromTimedelta(_expect(timedelta, value))
    return duration
