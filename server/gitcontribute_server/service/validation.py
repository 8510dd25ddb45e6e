"""The checks that every request gets, by the types and names of its fields."""

from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from gitcontribute import InvalidArgumentError, InvalidIntervalError
from gitcontribute_server.corpus.jobs.schema import MAX_ACCOUNTS

MAX_ITEMS = 100
MAX_TEXT = 2000
_LONGER_LISTS = {
    "Rule.people": 100_000,
    "AuditActorsRequest.users": 100_000,
    "AuditActorsRequest.pins": 200_000,
    "ExportRequest.actors": 100_000,
    "WatchChangesRequest.actors": 10_000,
    "StartJobRequest.accounts": MAX_ACCOUNTS,
}
_REQUIRED_LISTS = ("refs", "users")
_EARLIEST, _LATEST = -62_135_596_800, 253_402_300_799  # the years 1 to 9999


def validate(request: Any) -> None:
    for field, value in request.ListFields():
        if field.is_repeated and len(value) > (most := _most_entries(field)):
            raise InvalidArgumentError(f"{field.name} has {len(value)} entries. Give at most {most} a call.")
        for each in value if field.is_repeated else (value,):
            _check(field, each)
    fields = request.DESCRIPTOR.fields_by_name
    for name in _REQUIRED_LISTS:
        if name in fields and not getattr(request, name):
            raise InvalidArgumentError(f"{name} is empty. Give 1 to {_most_entries(fields[name])}.")
    has_interval = "start" in fields and request.HasField("start") and request.HasField("end")
    if has_interval and request.start.ToNanoseconds() >= request.end.ToNanoseconds():
        raise InvalidIntervalError("The interval is empty or reversed: start must be before end, which it leaves out.")


def _most_entries(field: FieldDescriptor) -> int:
    return _LONGER_LISTS.get(field.full_name.removeprefix("gitcontribute.v1."), MAX_ITEMS)


def _check(field: FieldDescriptor, value: Any) -> None:
    if field.type == field.TYPE_STRING:
        if len(value) > MAX_TEXT:
            raise InvalidArgumentError(f"{field.name} is longer than {MAX_TEXT} characters.")
    elif field.enum_type:
        if not value or value not in field.enum_type.values_by_number:
            names = ", ".join(each.name for each in field.enum_type.values if each.number)
            raise InvalidArgumentError(f"{field.name} has the unknown value {value}. Give one of {names}.")
    elif field.message_type:
        _check_message(field.name, field.message_type.name, value)
    elif field.type in (field.TYPE_INT32, field.TYPE_INT64) and value < 0:
        raise InvalidArgumentError(f"{field.name} is negative.")


def _check_message(name: str, kind: str, value: Any) -> None:
    if kind in ("Timestamp", "Duration"):
        if not ((_EARLIEST if kind == "Timestamp" else 0) <= value.seconds <= _LATEST and 0 <= value.nanos < 10**9):
            raise InvalidArgumentError(
                f"{name} is {'no valid time' if kind == 'Timestamp' else 'negative or too long'}."
            )
    elif kind in ("Int32Value", "Int64Value"):
        if value.value < 0:
            raise InvalidArgumentError(f"{name} is negative.")
    else:
        validate(value)
