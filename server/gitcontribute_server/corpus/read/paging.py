"""Keyset pages, and the cursors that bind them to a snapshot and a request."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

from google.protobuf.message import Message
from sqlalchemy import ColumnElement, Select, bindparam, tuple_

from gitcontribute import CursorMismatchError
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.sql import number
from gitcontribute_server.corpus.tokens import REQUEST_HASH_SIZE, Bookmark, Commit

DEFAULT_SIZE, MAX_SIZE = 50, 1000
_MAX_BYTES = 3_400_000  # gRPC's clients take 4 MB
_PAGING_FIELDS = ("snapshot", "cursor", "page_size", "include_total")

Position = Sequence[Any]


class Page:
    """Make it once the request's defaults are filled in, so that a default and its value bind alike."""

    def __init__(self, view: View, request: Any) -> None:
        self._view = view
        self._request_hash = _hash(request)
        if view.bookmark and view.bookmark.request_hash != self._request_hash:
            raise CursorMismatchError(
                "The cursor belongs to another query. Repeat the filters and sort that it came with, or leave it out."
            )
        self.after: Position | None = view.bookmark.position if view.bookmark else None
        self.size: int = min(request.page_size or DEFAULT_SIZE, MAX_SIZE)

    @property
    def keyset(self) -> dict[str, Any]:
        """The values for a statement made by `in_order`. It fetches one row more, to tell whether there is a next."""
        return keyset(self.after, self.size + 1)

    def fill(self, items: Any, positions: Sequence[Position], serialized: Iterable[bytes]) -> str:
        """Add as many of the serialized items as fit, and return the next cursor."""
        taken = self.add(items, serialized)
        return "" if taken == len(positions) else self.cursor(self._view.commit, positions[taken - 1])

    def add(self, items: Any, serialized: Iterable[bytes]) -> int:
        """Add as many of the serialized items as fit, and return how many."""
        taken = size = 0
        for item in serialized:
            size += len(item)
            if taken and size > _MAX_BYTES:
                break
            items.add().MergeFromString(item)
            taken += 1
            if taken == self.size:
                break
        return taken

    def cursor(self, commit: Commit, position: Position) -> str:
        return self._view.tokens.cursor(Bookmark(commit, self._request_hash, list(position)))


def in_order(statement: Any, keys: Sequence[ColumnElement[Any]], *, resumed: bool, descending: bool = False) -> Any:
    """Sort by the keys, which must be unique together, and begin after a position if `resumed`."""
    ordered: Select[Any] = statement.order_by(*(key.desc() if descending else key for key in keys))
    return (ordered.where(beyond(keys, descending)) if resumed else ordered).limit(number("limit"))


def beyond(keys: Sequence[ColumnElement[Any]], descending: bool) -> ColumnElement[bool]:
    position = tuple_(*(bindparam(f"after_{n}", None, type_=key.type) for n, key in enumerate(keys)))
    return tuple_(*keys) < position if descending else tuple_(*keys) > position


def bounded(key: ColumnElement[Any], *, resumed: bool, descending: bool) -> list[ColumnElement[bool]]:
    """Keeps a leading sort key between `sorted_from` and `sorted_to`.

    A position replaces the bound behind it: given both, SQLite may start from the bound.
    """
    low, high = key >= number("sorted_from"), key <= number("sorted_to")
    return [low if descending else high] if resumed else [low, high]


def keyset(after: Position | None, limit: int) -> dict[str, Any]:
    return {"limit": limit, **{f"after_{n}": value for n, value in enumerate(after or ())}}


def _hash(request: Message) -> bytes:
    """Of the whole request less its paging fields, so that a new filter is bound without being listed."""
    bound = type(request)()
    bound.CopyFrom(request)
    bound.DiscardUnknownFields()
    for name in _PAGING_FIELDS:
        if name in bound.DESCRIPTOR.fields_by_name:
            bound.ClearField(name)
    content = request.DESCRIPTOR.name.encode() + bound.SerializeToString(deterministic=True)
    return hashlib.sha256(content).digest()[:REQUEST_HASH_SIZE]
