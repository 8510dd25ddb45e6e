"""Values out of GitHub's JSON. Whatever is not of the documented form raises `BadResponse`."""

import json
import re
from datetime import datetime
from typing import Any, NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from gitcontribute import v1 as pb
from gitcontribute_server.model import refs
from gitcontribute_server.model.readings import RepositorySighting, Sighting
from gitcontribute_server.model.shortfalls import BadResponse

MAX_TEXT = 8192
_MAX_COUNT = 2**40
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_KINDS = {
    "User": pb.ACTOR_KIND_USER,
    "Organization": pb.ACTOR_KIND_ORGANIZATION,
    "Bot": pb.ACTOR_KIND_BOT,
    "Mannequin": pb.ACTOR_KIND_MANNEQUIN,
}

OWNER_FIELDS = "__typename id login ... on User { databaseId }"
"""Any field of `Organization` needs `read:org`, so an organization's number comes from its node ID."""

REPOSITORY_FIELDS = f"id databaseId name isPrivate owner {{ {OWNER_FIELDS} }}"


class Seen(NamedTuple):
    """The request that brought a payload, for the sightings in it."""

    sequence: int
    public: bool = True


def serialized(payload: Any) -> bytes:
    return json.dumps(payload, separators=(",", ":")).encode()


def _typed(source: Any, path: str, kind: type) -> Any:
    """The value at a dotted path. None if it, or anything above it, is null or absent."""
    if type(source) is dict and type(value := source.get(path)) is kind:  # nearly every call, millions in a project
        return value
    value = source
    for key in path.split("."):
        if value is None:
            return None
        if type(value) is not dict:
            raise _malformed(path)
        value = value.get(key)
    if value is not None and type(value) is not kind:
        raise _malformed(path)
    return value


def _malformed(path: str) -> BadResponse:
    return BadResponse(f"In GitHub's answer, {path} is missing or not of the documented form.")


def required(parse: Any, source: Any, path: str) -> Any:
    value = parse(source, path)
    if value is None:
        raise _malformed(path)
    return value


def text(source: Any, path: str) -> str | None:
    """Empty text is one of GitHub's spellings of nothing. What no database can hold becomes U+FFFD."""
    value: str | None = _typed(source, path, str)
    if value and len(value) > MAX_TEXT:
        raise BadResponse(f"In GitHub's answer, {path} is longer than {MAX_TEXT} characters.")
    if not value:
        return None
    return value if value.isprintable() else _UNSTORABLE.sub("\ufffd", value)


def count(source: Any, path: str) -> int | None:
    value: int | None = _typed(source, path, int)
    if value is not None and not 0 <= value <= _MAX_COUNT:
        raise _malformed(path)
    return value


def flag(source: Any, path: str) -> bool | None:
    value: bool | None = _typed(source, path, bool)
    return value


def entries(source: Any, path: str) -> list[Any] | None:
    value: list[Any] | None = _typed(source, path, list)
    return value


def moment(source: Any, path: str) -> Timestamp | None:
    found = seconds(source, path)
    return None if found is None else Timestamp(seconds=found)


def seconds(source: Any, path: str) -> int | None:
    """A time, as seconds since 1970."""
    value = _typed(source, path, str)
    if value is None:
        return None
    try:
        parsed = datetime.fromisoformat(value)
    except ValueError:
        raise _malformed(path) from None
    if parsed.tzinfo is None or not 1900 < parsed.year < 9999:
        raise _malformed(path)
    return int(parsed.timestamp())


def node_id(source: Any, path: str) -> str | None:
    value = text(source, path)
    if value and not refs.NODE_ID.fullmatch(value):
        raise _malformed(path)
    return value


def wrapped(**values: Any) -> dict[str, Any]:
    """As keyword arguments for fields of protobuf's wrapper types."""
    return {name: {"value": value} for name, value in values.items() if value is not None}


def next_cursor(connection: Any) -> str | None:
    if required(flag, connection, "pageInfo.hasNextPage"):
        cursor: str = required(text, connection, "pageInfo.endCursor")
        return cursor
    return None


def _ids(source: Any, types: tuple[str, ...]) -> tuple[int | None, str | None]:
    """The numeric ID and the node ID, of a REST or a GraphQL object."""
    is_rest = type(source) is dict and type(source.get("id")) is int
    number = _typed(source, "id" if is_rest else "databaseId", int)
    node = node_id(source, "node_id" if is_rest else "id")
    if (number is None and not node) or (number is not None and not 0 < number <= refs.MAX_ID):
        raise _malformed("id")
    return number or (refs.number_in(node, types) if node else None), node


def kind_of(source: Any) -> pb.ActorKind.ValueType | None:
    """None for what is no account. GitHub may add types of account, and each has a login."""
    type_name = text(source, "__typename") or text(source, "type")
    return _KINDS.get(type_name, pb.ACTOR_KIND_OTHER if text(source, "login") else None) if type_name else None


def account(source: Any, seen: Seen, kind: pb.ActorKind.ValueType | None = None) -> Sighting:
    login, kind = required(text, source, "login"), kind or kind_of(source)
    if not kind or not refs.LOGIN.fullmatch(login):
        raise _malformed("login" if kind else "the account's type")
    return Sighting(*_ids(source, refs.ACCOUNT_TYPES), kind, login, *seen)


def repository(source: Any, seen: Seen) -> RepositorySighting:
    number, node = _ids(source, ("Repository",))
    name = required(text, source, "name")
    if number is None or len(name) > 200:
        raise _malformed("a repository's ID or name")
    is_private = required(flag, source, "private" if "private" in source else "isPrivate")
    owner = account(source.get("owner"), Seen(seen.sequence, seen.public and not is_private))
    return RepositorySighting(number, node, name, is_private, owner)
