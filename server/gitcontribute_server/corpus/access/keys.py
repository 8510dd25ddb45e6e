"""Making, listing and revoking keys. A key is 256 random bits, so a plain hash keeps it safe."""

import hashlib
import secrets
from typing import NamedTuple

from sqlalchemy import insert, select, update

from gitcontribute import InvalidArgumentError, NotFoundError
from gitcontribute_server.corpus.access.schema import access_keys
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.sql import Query, Session, number, string
from gitcontribute_server.model import times
from gitcontribute_server.model.roles import ROLES, Role

_LONGEST_NAME = 100

_ALL = Query(select(access_keys).order_by(access_keys.c.created_at, access_keys.c.id))
_ADD = Query(insert(access_keys))
_REVOKE = Query(update(access_keys).where(access_keys.c.id == string("wanted")).values(revoked_at=number("now")))


class Key(NamedTuple):
    id: str
    digest: str
    name: str
    role: Role
    created_at: int
    revoked_at: int | None


def digest_of(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create(database: Database, name: str, role: Role) -> tuple[Key, str]:
    """The key's record, and the key itself, which is stored nowhere."""
    if role not in ROLES:
        raise InvalidArgumentError(f"A key's role is one of {', '.join(ROLES)}.")
    if not (name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise InvalidArgumentError(f"A key's name is 1 to {_LONGEST_NAME} printable characters.")
    key_id = secrets.token_hex(6)
    secret = f"gck_{key_id}_{secrets.token_hex(32)}"
    key = Key(key_id, digest_of(secret), name.strip(), role, times.now(), None)
    with database.writing() as session:
        session.run(_ADD, **key._asdict())
    return key, secret


def every(database: Database) -> list[Key]:
    """Oldest first, the revoked ones too."""
    with database.outside_transaction() as session:
        return _every(session)


def revoke(database: Database, which: str) -> Key:
    """Takes a key's ID, its name, or the key itself. Revoking it again changes nothing."""
    which = which.strip()
    with database.writing() as session:
        found = [key for key in _every(session) if which in (key.id, key.name) or key.digest == digest_of(which)]
        live = [key for key in found if key.revoked_at is None]
        if not found:  # what was typed may be a key, so it is not repeated
            raise NotFoundError("No key has that ID or name. See gitcontribute keys list.")
        if len(live) > 1:
            raise InvalidArgumentError(f"Several keys have that name. Give an ID: {', '.join(key.id for key in live)}.")
        if not live:
            return found[-1]
        revoked = live[0]._replace(revoked_at=times.now())
        session.run(_REVOKE, wanted=revoked.id, now=revoked.revoked_at)
    return revoked


def _every(session: Session) -> list[Key]:
    return [Key(**record) for record in session.records(_ALL)]
