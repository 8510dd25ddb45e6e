"""What an operator does to the database itself, beside any server: keys, backups and migrations."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gitcontribute_server.corpus import backup, formats
from gitcontribute_server.corpus.access import keys
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.model import times
from gitcontribute_server.model.roles import Role
from gitcontribute_server.runtime.settings import Settings


@dataclass(frozen=True)
class KeyInfo:
    id: str
    name: str
    role: Role
    created_at: datetime
    revoked_at: datetime | None


class Admin:
    """Takes a path or URL. The default is the corpus that a server would open."""

    def __init__(self, database: str | Path | None = None) -> None:
        self._location = str(database or Settings().database)

    def create_key(self, name: str, role: Role) -> tuple[KeyInfo, str]:
        """Makes the corpus too, if there is none. The key is the second value, and cannot be had again."""
        with self._corpus(create=True) as database:
            key, secret = keys.create(database, name, role)
        return _info(key), secret

    def list_keys(self) -> list[KeyInfo]:
        with self._corpus(create=False) as database:
            return [_info(key) for key in keys.every(database)]

    def revoke_key(self, which: str) -> KeyInfo:
        """Takes a key's ID, its name, or the key itself."""
        with self._corpus(create=False) as database:
            return _info(keys.revoke(database, which))

    def back_up(self, destination: str | Path, *, replace: bool = False) -> None:
        with closing(Database(self._location)) as database:
            backup.back_up(database, Path(destination), replace=replace)

    def migrate(self) -> tuple[str, str]:
        """Returns the corpus's formats before and after."""
        with closing(Database(self._location)) as database:
            return formats.migrate(database)

    @contextmanager
    def _corpus(self, *, create: bool) -> Iterator[Database]:
        with closing(Database(self._location)) as database:
            if not create:
                formats.existing_format(database)
            formats.prepare(database)
            yield database


def _info(key: keys.Key) -> KeyInfo:
    revoked_at = None if key.revoked_at is None else times.to_datetime(key.revoked_at)
    return KeyInfo(key.id, key.name, key.role, times.to_datetime(key.created_at), revoked_at)
