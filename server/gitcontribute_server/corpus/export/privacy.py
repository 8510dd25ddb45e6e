"""What an export keeps back of each column: e-mail addresses, and with pseudonyms whatever names anyone."""

import hmac
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from gitcontribute_server.corpus.export.columns import Column
from gitcontribute_server.corpus.export.tables import nulls_last
from gitcontribute_server.corpus.sql import Row

type Rewrite = Callable[[Row], Any]
"""Gives one cell's replacement, from the whole row."""

_EMAIL_FIELD = "Profile.public_email"
# What follows an `@`, as in `@ada@social.example`, is a handle and no address.
_ADDRESS = re.compile(r"(?<![\w.+@-])[\w.+-]+(?:@|%40)(?:[\w-]+\.)+[^\W\d_]{2,}")
_NEVER_AN_ADDRESS = ("key", "login", "node_id", "full_name", "target_url")
"""Endings of the fields that GitHub spells itself. Any other text is searched."""

_PSEUDONYM_KINDS = {
    "Actor.key": "actor",
    "ActorSummary.key": "actor",
    "ExportColumns.actor_key": "actor",
    "ExportColumns.organization_key": "actor",
    "ProjectCoverage.owner_key": "actor",
    "Repository.owner_key": "actor",
    "Repository.database_id": "repository",
    "TeamEntry.database_id": "team",
    "TeamEntry.parent_database_id": "team",
    "ExportColumns.thread": "thread",
}
_NAMELESS_TEXT = (
    "Coverage.unobserved_fields",
    "ExportColumns.covered",
    "RepositoryAffiliation.language",
    "SocialAccount.provider",
)
_AS_GOOD_AS_AN_ID = ("_id", ".created_at", ".pushed_at", ".source_updated_at")
"""Endings of fields. GitHub's search finds an account or a repository by the second in which it was made."""


class Pseudonyms:
    """Keyed hashes, so that nobody without the corpus's secret can work out the pseudonym of a known ID."""

    def __init__(self, secret: bytes, choice: str) -> None:
        """Each choice of rows has its own, or an export of one account would tell its pseudonym in all the others."""
        self._key = hmac.digest(secret, f"pseudonyms:{choice}".encode(), "sha256")
        self.of = lru_cache(maxsize=2**14)(self._work_out)

    def _work_out(self, kind: str, *identity: Any) -> str:
        return f"{kind}-{hmac.digest(self._key, repr((kind, *identity)).encode(), 'sha256')[:12].hex()}"


class Redaction:
    """One table's columns and rows, as they are let out."""

    def __init__(self, columns: Sequence[Column], *, include_email: bool, pseudonyms: Pseudonyms | None) -> None:
        self.columns: list[Column] = []
        self.left_out: list[str] = []
        self._kept: list[int] = []
        self._rewrites: dict[int, Rewrite] = {}
        self._sorts = pseudonyms is not None
        for place, column in enumerate(columns):
            if pseudonyms and (kind := _PSEUDONYM_KINDS.get(column.field)):
                # A thread's number means something only within its repository.
                within = [[each.name for each in columns].index("repository_id")] if kind == "thread" else []
                self._rewrites[place] = partial(_pseudonym, pseudonyms, kind, (place, *within))
                column = replace(column, is_pseudonym=True)
            elif (pseudonyms and not _is_nameless(column)) or (column.field == _EMAIL_FIELD and not include_email):
                self.left_out.append(column.name)
                continue
            elif not include_email and _may_hold_an_address(column):
                self._rewrites[place] = partial(_without_addresses, place)
            self.columns.append(column)
            self._kept.append(place)

    def rows(self, rows: Iterable[Row]) -> list[Row]:
        if not (self._rewrites or self.left_out):
            return list(rows)
        plan = [(place, self._rewrites.get(place)) for place in self._kept]
        shown = [
            tuple([rewrite(row) if rewrite and row[place] else row[place] for place, rewrite in plan]) for row in rows
        ]
        # The order of the real IDs would give the pseudonyms away.
        return sorted(shown, key=nulls_last) if self._sorts else shown


def _is_nameless(column: Column) -> bool:
    """Text is taken to name someone unless it is listed, so the columns of a new facet are safe as they come."""
    if column.type in ("text", "list"):
        return column.is_enum or column.field in _NAMELESS_TEXT
    return not column.field.endswith(_AS_GOOD_AS_AN_ID)


def _may_hold_an_address(column: Column) -> bool:
    return column.type == "text" and not column.is_enum and not column.field.endswith(_NEVER_AN_ADDRESS)


def _pseudonym(pseudonyms: Pseudonyms, kind: str, places: Sequence[int], row: Row) -> str:
    return pseudonyms.of(kind, *map(row.__getitem__, places))


def _without_addresses(place: int, row: Row) -> str:
    text: str = row[place]
    return _ADDRESS.sub("[e-mail]", text) if "@" in text or "%40" in text else text
