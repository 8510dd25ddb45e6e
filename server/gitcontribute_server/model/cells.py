"""The contract's values as the cells of an exported row."""

from functools import cache
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.model import times

type Cells = tuple[Any, ...]
type Columns = dict[str, str]
"""Each column's name, and the field of the contract that gives its type and description: `Message.field`."""


def columns_of(message: str, *fields: str, prefix: str = "", **renamed: str) -> Columns:
    """`renamed` takes a column's name to its field's."""
    named = {field: field for field in fields} | renamed
    return {prefix + name: f"{message}.{field}" for name, field in named.items()}


REPOSITORY_COLUMNS = {
    "repository_id": "Repository.database_id",
    **columns_of("Repository", "node_id", "full_name", "owner_key", "is_private", prefix="repository_"),
}


def spelt_time(instant: int | None) -> str | None:
    return None if instant is None else times.to_datetime(instant).isoformat().replace("+00:00", "Z")


@cache
def spellings(enum: Any) -> dict[int, str | None]:
    """An enum's values in lower case, without their prefix. Zero is null."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return {number: name.removeprefix(prefix).lower() if number else None for name, number in enum.items()}


def nullable(message: Any, *fields: str) -> list[Any]:
    """The values of wrappers and timestamps."""
    given = {field.name: value for field, value in message.ListFields()}
    return [
        None if value is None else value.value if hasattr(value, "value") else spelt_time(times.micros(value))
        for value in map(given.get, fields)
    ]


def actor_columns(role: str, summary: str) -> Columns:
    """`summary` is the field that holds the `ActorSummary`."""
    return columns_of(summary, prefix=f"{role}_", key="key", id="database_id", login="login")


def actor_cells(actor: pb.ActorSummary) -> Cells:
    return actor.key or None, actor.database_id.value or None, actor.login or None


def repository_cells(repository: pb.Repository) -> Cells:
    if not repository.database_id:
        return None, None, None, None, repository.is_private or None
    named = repository.node_id.value or None, repository.full_name or None, repository.owner_key or None
    return repository.database_id, *named, repository.is_private
