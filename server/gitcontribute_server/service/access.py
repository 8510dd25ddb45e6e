"""Who may make which call."""

import math
import secrets
import time
from collections.abc import Mapping
from typing import NamedTuple

from gitcontribute import PermissionDeniedError, StorageUnavailableError, UnauthenticatedError
from gitcontribute_server.corpus.access import keys
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.model.roles import Role, covers
from gitcontribute_server.service.backend import Call

KEYS_HELD_SECONDS = 1.0
"""How long a server trusts the keys that it has read, and so how long a revocation can take."""


class Identity(NamedTuple):
    key_id: str | None
    role: Role

    @property
    def caller(self) -> str:
        """Whose share of the server's places its calls take."""
        return self.key_id or self.role


OWNER = Identity(None, "admin")
"""The user who runs the server."""

KEYLESS = Identity(None, "public")
"""Anyone else on the machine, while the corpus has no keys."""

_OWNER_KEY_PREFIX = "gck_owner_"
_HOW_TO_GET_IN = "The user who runs the server has that with the command and the SDK, and can make keys for others."


class _Held(NamedTuple):
    read_at: float
    any_ever: bool
    by_digest: Mapping[str, Identity]


class Keyring:
    """A server's view of the corpus's keys.

    Until one is made, and unless `always_locked`, it admits its owner by `owner_key` and others without a key.
    """

    def __init__(self, database: Database, *, always_locked: bool, owner_key: str = "") -> None:
        self._database = database
        self._always_locked = always_locked
        self._held = _Held(-math.inf, True, {})
        self.owner_key = owner_key or _OWNER_KEY_PREFIX + secrets.token_hex(32)
        self._owner_digest = keys.digest_of(self.owner_key)

    def is_locked(self) -> bool:
        return self._always_locked or self._read().any_ever

    def has_live_key(self) -> bool:
        return bool(self._read().by_digest)

    def caller_of(self, authorization: str) -> str:
        """As `identify(...).caller`, from the keys that are held alone. Unknown keys all count as one caller."""
        if not authorization:
            return KEYLESS.caller
        digest = _digest_in(authorization)
        identity = OWNER if digest == self._owner_digest else self._held.by_digest.get(digest)
        return identity.caller if identity else "unknown"

    def identify(self, authorization: str) -> Identity:
        digest = _digest_in(authorization)
        held = self._held
        is_owner = digest == self._owner_digest
        may_be_new = digest and not is_owner and digest not in held.by_digest
        if may_be_new or time.monotonic() - held.read_at > KEYS_HELD_SECONDS:
            held = self._read()
        if digest in held.by_digest:
            return held.by_digest[digest]
        if is_owner or not authorization:
            if not (held.any_ever or self._always_locked):
                return OWNER if is_owner else KEYLESS
            raise UnauthenticatedError(
                "This server needs a key. Its operator makes one with gitcontribute keys create."
            )
        if not digest:
            raise UnauthenticatedError("Send the key as the header `authorization: Bearer KEY`.")
        raise UnauthenticatedError("The key is unknown to this server, or was revoked.")

    def _read(self) -> _Held:
        read_at = time.monotonic()
        try:
            every = keys.every(self._database)
        except StorageUnavailableError as error:  # its text says where the database is, and the caller is a stranger
            raise StorageUnavailableError("The server cannot reach its database. Try again later.") from error
        live = {key.digest: Identity(key.id, key.role) for key in every if key.revoked_at is None}
        self._held = held = _Held(read_at, bool(every), live)
        return held


def _digest_in(authorization: str) -> str:
    scheme, _, secret = authorization.strip().partition(" ")
    return keys.digest_of(secret.strip()) if scheme.lower() == "bearer" else ""


def require_viewer_scope(call: Call, what: str) -> None:
    """For a handler to refuse part of a request, such as `include_private`. `what` begins the message."""
    if not call.sees_viewer_scope:
        raise PermissionDeniedError(f"{what} needs a key of the role read or above. {_HOW_TO_GET_IN}")


def authorize(identity: Identity, rpc: str, needed: Role, *, allows_keyless: bool) -> None:
    if identity == KEYLESS:
        if not (allows_keyless or covers(identity.role, needed)):
            raise PermissionDeniedError(f"{rpc} needs a key of the role {needed} or above. {_HOW_TO_GET_IN}")
    elif not covers(identity.role, needed):
        raise PermissionDeniedError(f"{rpc} needs a key of the role {needed} or above. This one has {identity.role}.")
