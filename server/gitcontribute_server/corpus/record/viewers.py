"""The owner of the token, whose login each read bears unless that account was forgotten."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import select

from gitcontribute_server.corpus.record.schema import UNKNOWN_ID, viewers
from gitcontribute_server.corpus.schema import forgotten
from gitcontribute_server.corpus.sql import Query, number, one_of, string
from gitcontribute_server.corpus.tokens import Tokens
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model.readings import Reading

_FORGOTTEN = Query(select(forgotten.c.digest).where(one_of(forgotten.c.digest, "digests")))
_LISTED = Query(select(viewers).where(viewers.c.login_key == string("login"), viewers.c.database_id == number("id")))


def record_viewers(write: Write, tokens: Tokens, readings: Iterable[Reading]) -> None:
    """Lists each viewer, so that erasure can find it. Takes one who was forgotten out of the readings."""
    by_viewer = defaultdict(list)
    for reading in readings:
        if login := reading.observation.viewer.value:
            by_viewer[login.lower(), reading.viewer_id or UNKNOWN_ID].append(reading.observation)
    for (login, database_id), observations in by_viewer.items():
        if write.session.rows(_FORGOTTEN, digests=[tokens.tombstone(database_id), viewer_tombstone(tokens, login)]):
            for observation in observations:
                observation.ClearField("viewer")
                observation.grant = anonymous_grant(tokens, observation.grant)
        elif not write.session.rows(_LISTED, login=login, id=database_id):
            write.add(viewers, {"login_key": login, "database_id": database_id})


def viewer_tombstone(tokens: Tokens, login: str) -> str:
    """What is kept of a forgotten viewer whose ID the corpus never knew."""
    return tokens.tombstone(f"viewer:{login}")


def anonymous_grant(tokens: Tokens, grant: str) -> str:
    """A grant can hold its viewer's login. Those that were equal stay equal, so that changes are still found."""
    return grant and tokens.tombstone(grant)[:16]
