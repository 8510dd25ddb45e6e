"""A child of any set facet, in words. It goes by what the child holds, so a new facet needs nothing here."""

from collections.abc import Callable
from typing import Any

from gitcontribute_server.cli.output import PRIVATE
from gitcontribute_server.model.wording import counted

type _Fields = dict[str, Any]

_DETAILS: dict[str, Callable[[Any], str]] = {
    "language": str,
    "stars": lambda stars: counted(stars, "star"),
    "is_fork": lambda _: "fork",
    "description": str,
}


def child_name(item: Any) -> str:
    """The account, repository, team or link that a `FacetItem` names."""
    held = _held(item)
    parts = [held, *(value for value in held.values() if isinstance(value, dict))]
    names = [name for part in parts if (name := _name(part))]
    return ": ".join(names) or " ".join(str(value) for value in held.values() if value)


def child_details(item: Any) -> str:
    held = _held(item)
    return "".join(f"  {spell(held[name])}" for name, spell in _DETAILS.items() if held.get(name))


def _held(item: Any) -> _Fields:
    return next((value for value in item.to_dict().values() if value is not None), {})


def _name(part: _Fields) -> str | None:
    if "login" in part:
        return str(part["login"] or f"(forgotten, ID {part['database_id']})")
    if "full_name" in part:
        return str(part["full_name"] or PRIVATE)
    if "name" in part and "url" in part:
        return f"gist {part['name']}"
    return part.get("slug") or part.get("url")
