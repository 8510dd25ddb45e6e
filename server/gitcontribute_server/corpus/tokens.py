"""Snapshot tokens and cursors: signed, so that one which is cut, altered or from another corpus is refused.

A token is URL-safe base64 of a version, a kind, a revision, that commit's nonce, a cursor's request hash and position,
and a MAC under the corpus's secret. It grants no access.
"""

import base64
import hmac
import json
import re
import struct
from dataclasses import dataclass
from typing import Any, NamedTuple

from gitcontribute import InvalidCursorError, InvalidSnapshotError

_VERSION = 1
_SNAPSHOT, _CURSOR = b"s", b"c"
_HEAD = struct.Struct(">Bcqq")
_SPELLING = re.compile(r"[\w-]+", re.ASCII)
_MAC_SIZE = 12
REQUEST_HASH_SIZE = 8


class Commit(NamedTuple):
    """A revision, told by its nonce from one of the same number in a restored backup."""

    revision: int
    nonce: int


class Bookmark(NamedTuple):
    commit: Commit
    request_hash: bytes
    position: list[Any]


@dataclass(frozen=True)
class Tokens:
    secret: bytes

    def snapshot(self, commit: Commit) -> str:
        return self._seal(_SNAPSHOT, commit, b"")

    def cursor(self, bookmark: Bookmark) -> str:
        position = json.dumps(bookmark.position, separators=(",", ":")).encode()
        return self._seal(_CURSOR, bookmark.commit, bookmark.request_hash + position)

    def read_snapshot(self, token: str) -> Commit:
        if opened := self._open(_SNAPSHOT, token):
            return opened[0]
        raise InvalidSnapshotError(
            "The snapshot token is cut, altered or from another corpus. Pass it as it came, or none for the latest."
        )

    def read_cursor(self, token: str) -> Bookmark:
        if opened := self._open(_CURSOR, token):
            commit, rest = opened
            return Bookmark(commit, rest[:REQUEST_HASH_SIZE], json.loads(rest[REQUEST_HASH_SIZE:]))
        raise InvalidCursorError(
            "The cursor is cut, altered or from another corpus. Pass it as it came, or none for the first page."
        )

    def tombstone(self, identity: int | str) -> str:
        """What is kept of a forgotten account's numeric ID or node ID."""
        return hmac.digest(self.secret, f"forgotten:{identity}".encode(), "sha256").hex()

    def _seal(self, kind: bytes, commit: Commit, rest: bytes) -> str:
        return self._signed(_HEAD.pack(_VERSION, kind, *commit) + rest)

    def _signed(self, body: bytes) -> str:
        mac = hmac.digest(self.secret, body, "sha256")[:_MAC_SIZE]
        return base64.urlsafe_b64encode(body + mac).decode().rstrip("=")

    def _open(self, kind: bytes, token: str) -> tuple[Commit, bytes] | None:
        if not _SPELLING.fullmatch(token):
            return None
        try:
            body = base64.urlsafe_b64decode(token + "==")[:-_MAC_SIZE]
            version, found, *commit = _HEAD.unpack_from(body)
        except ValueError, struct.error:
            return None
        if hmac.compare_digest(self._signed(body), token) and (version, found) == (_VERSION, kind):
            return Commit(*commit), body[_HEAD.size :]
        return None
