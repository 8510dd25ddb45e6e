"""Checks a call's arguments against its tool's schema, and turns them into the SDK's."""

from datetime import UTC, datetime, timedelta
from typing import Any

from google.protobuf.descriptor import Descriptor

from gitcontribute import InvalidArgumentError
from gitcontribute_server.mcp.schemas import Schema

_PYTHON_TYPES: dict[str, tuple[type, ...]] = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
}


def read_arguments(given: dict[str, Any], schema: Schema, message: Descriptor, path: str = "") -> dict[str, Any]:
    """Null counts as not given. A field that the schema lacks is refused, which keeps the private ones from agents."""
    given = {name: value for name, value in given.items() if value is not None}
    properties = schema["properties"]
    for name in given.keys() - properties.keys():
        raise InvalidArgumentError(f"There is no argument {_shown(path + name)}. There are: {', '.join(properties)}.")
    for name in schema.get("required", ()):
        if name not in given:
            raise InvalidArgumentError(f"`{path}{name}` is required. {properties[name].get('description', '')}".strip())
    types = {field.name: field.message_type for field in message.fields}
    return {name: _read(value, properties[name], types.get(name), path + name) for name, value in given.items()}


def _read(value: Any, schema: Schema, message: Any, path: str) -> Any:
    if type(value) not in _PYTHON_TYPES[schema["type"]]:
        raise InvalidArgumentError(f"`{path}` must be of the type {schema['type']}, not {_shown(value)}.")
    if "enum" in schema and value not in schema["enum"]:
        raise InvalidArgumentError(f"`{path}` must be one of {', '.join(schema['enum'])}, not {_shown(value)}.")
    if "maximum" in schema and value > schema["maximum"]:
        raise InvalidArgumentError(f"`{path}` must be at most {schema['maximum']}, not {_shown(value)}.")
    match schema["type"], message and message.name:
        case "array", _:
            return [_read(each, schema["items"], message, f"{path}[{at}]") for at, each in enumerate(value)]
        case "object", _:
            return read_arguments(value, schema, message, f"{path}.")
        case _, "Timestamp":
            return _time(value, path)
        case _, "Duration":
            return _seconds(value, path)
    return value


def _time(text: str, path: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise InvalidArgumentError(
            f"`{path}` must be a time such as 2026-01-01T00:00:00Z, or a date, not {_shown(text)}."
        ) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _seconds(seconds: int, path: str) -> timedelta:
    if not 0 <= seconds <= 10**10:
        raise InvalidArgumentError(f"`{path}` must be from 0 to 10,000,000,000 seconds, not {_shown(seconds)}.")
    return timedelta(seconds=seconds)


def _shown(value: object) -> str:
    return f"{value!a:.80}"
