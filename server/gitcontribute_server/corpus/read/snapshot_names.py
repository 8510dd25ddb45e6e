"""A snapshot's name stands wherever its token does."""

import re

from sqlalchemy import select

from gitcontribute import InvalidSnapshotError
from gitcontribute_server.corpus.read.schema import snapshot_names
from gitcontribute_server.corpus.schema import revisions
from gitcontribute_server.corpus.sql import Query, Session, string
from gitcontribute_server.corpus.tokens import Commit, Tokens

NAME = re.compile(r"[A-Za-z][A-Za-z0-9._-]{0,35}")
"""Unlike a time, a name begins with a letter. A token is longer."""

_BY_NAME = Query(
    select(revisions.c.number, revisions.c.nonce)
    .join(snapshot_names, snapshot_names.c.number == revisions.c.number)
    .where(snapshot_names.c.name == string("name"))
)


def named_commit(session: Session, name: str) -> Commit | None:
    rows = session.rows(_BY_NAME, name=name.lower())
    return Commit(*rows[0]) if rows else None


def token_of(session: Session, tokens: Tokens, snapshot: str) -> str:
    """The token of the snapshot with that name. Any other text is returned as it is."""
    if not NAME.fullmatch(snapshot):
        return snapshot
    if commit := named_commit(session, snapshot):
        return tokens.snapshot(commit)
    raise InvalidSnapshotError(f"No snapshot is named {snapshot}. Give a name from the list of them, or a whole token.")
