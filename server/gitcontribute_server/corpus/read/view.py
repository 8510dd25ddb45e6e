"""The corpus at one revision, as one caller may see it."""

from copy import copy
from functools import cached_property
from typing import Any

from sqlalchemy import select

from gitcontribute import CursorMismatchError, InvalidSnapshotError, SnapshotExpiredError
from gitcontribute_server.corpus.read.snapshot_names import token_of
from gitcontribute_server.corpus.schema import PUBLIC_READERS, VIEWER_READERS, corpus, revisions
from gitcontribute_server.corpus.sql import Query, Row, Session, number
from gitcontribute_server.corpus.tokens import Commit, Tokens

_REVISION = select(*revisions.c["number", "nonce", "latest_fact_time", "actors"])
_LATEST = Query(_REVISION.order_by(revisions.c.number.desc()).limit(1))
_NUMBERED = Query(_REVISION.where(revisions.c.number == number("wanted")))
HOST = Query(select(corpus.c.github_host))
_HEAD = Query(select(corpus.c.revision))


class View(Session):
    """A read transaction in which `at_snapshot` holds for the view's revision and audience."""

    hides_private_names = False
    """Set it to have private repositories served without their names: see `private_names`."""

    def __init__(
        self, session: Session, tokens: Tokens, *, sees_viewer_scope: bool, snapshot: str = "", cursor: str = ""
    ) -> None:
        super().__init__(session.cursor, session.dialect)
        self.tokens = tokens
        self.sees_viewer_scope = sees_viewer_scope
        """Whether the caller may see facts of the viewer scope."""
        self.bookmark = tokens.read_cursor(cursor) if cursor else None
        asked = tokens.read_snapshot(token_of(session, tokens, snapshot)) if snapshot else None
        if self.bookmark and asked not in (None, self.bookmark.commit):
            raise CursorMismatchError(
                "The cursor belongs to another snapshot. Pass the cursor alone: it holds its own."
            )
        asked = self.bookmark.commit if self.bookmark else asked
        revision, nonce, latest_fact_time, actors = self._existing(asked) if asked else self.rows(_LATEST)[0]
        self.commit = Commit(revision, nonce)
        self.latest_fact_time: int = latest_fact_time or 0
        """No fact in this snapshot is dated later, which bounds a walk of an index by time."""
        self.about_actors: int = actors or 0
        self.ambient: dict[str, Any] = {
            "revision": self.commit.revision,
            "hidden": PUBLIC_READERS if sees_viewer_scope else VIEWER_READERS,
        }

    def as_public(self) -> View:
        """The same snapshot and transaction, as a `public` key sees it."""
        public = copy(self)
        public.sees_viewer_scope, public.ambient = False, self.ambient | {"hidden": VIEWER_READERS}
        return public

    @property
    def token(self) -> str:
        return self.tokens.snapshot(self.commit)

    @property
    def github_host(self) -> str | None:
        """None while nothing was recorded."""
        host: str | None = self.scalar(HOST) if self.commit.revision else None
        return host

    @cached_property
    def is_latest(self) -> bool:
        return bool(self.commit.revision == self.scalar(_HEAD))

    def _existing(self, commit: Commit) -> Row:
        found = self.rows(_NUMBERED, wanted=commit.revision)
        if found and found[0][1] == commit.nonce:
            return found[0]
        if not found and commit.revision < self.scalar(_HEAD):
            raise SnapshotExpiredError("The snapshot was pruned. Read a later one, and name a snapshot to keep it.")
        raise InvalidSnapshotError(
            "The snapshot is not in this corpus's history: the corpus was restored from a backup older than it."
        )
