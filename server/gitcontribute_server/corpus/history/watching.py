"""The changes of each snapshot in turn. They depend on the corpus alone, so every watcher and replica sees the same."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from sqlalchemy import select

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history import changes
from gitcontribute_server.corpus.history.ends import Ends
from gitcontribute_server.corpus.history.snapshots import committed_at
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.paging import Page, Position
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import revisions
from gitcontribute_server.corpus.sql import Query, number
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.corpus.tokens import Commit

POLL_SECONDS = 0.25
PROGRESS_SECONDS = 15.0
"""The longest that a stream is silent."""

_revision = revisions.c
_FIRST_FROM = Query(
    select(_revision.number, _revision.nonce)
    .where(_revision.number >= number("first"))
    .order_by(_revision.number)
    .limit(1)
)


class _Place(NamedTuple):
    """How far a stream has come."""

    origin: int
    """The revision after which it began."""
    done: Commit
    """Every change up to this snapshot has been sent."""
    after: Position | None = None
    """The last change that was sent of the step after `done`."""


def watch_changes(
    corpus: Corpus, request: pb.WatchChangesRequest, is_wanted: Callable[[], bool], *, sees_viewer_scope: bool
) -> Iterator[pb.WatchChangesResponse]:
    """No transaction stays open while it waits, or while the caller is slow."""
    with corpus.view(sees_viewer_scope=sees_viewer_scope) as view:
        watch = _Watch(view, request)
    sent_at, owes_progress = time.monotonic(), True
    while is_wanted():
        with corpus.view(
            sees_viewer_scope=sees_viewer_scope, snapshot=corpus.tokens.snapshot(watch.place.done)
        ) as view:
            response = watch.advance(view)
            is_idle = response is None
            is_silent = time.monotonic() - sent_at >= PROGRESS_SECONDS
            if not (response and response.items):
                is_due = is_silent or (is_idle and owes_progress)
                response = watch.progress(view, is_caught_up=is_idle) if is_due else None
            owes_progress = not is_idle
        if response:
            yield response
            sent_at = time.monotonic()
        if is_idle:
            if request.snapshot:
                return
            time.sleep(POLL_SECONDS)


class _Watch:
    def __init__(self, view: View, request: pb.WatchChangesRequest) -> None:
        if request.since and request.from_start:
            raise InvalidArgumentError("Give since or from_start, not both.")
        self._request = request
        view.bookmark = view.tokens.read_cursor(request.cursor) if request.cursor else None
        bound = pb.WatchChangesRequest(
            actors=request.actors, kinds=request.kinds, hide_private_names=request.hide_private_names
        )
        bound.page_size = request.page_size
        self._page = Page(view, bound)
        if view.bookmark:
            self.place = _Place(view.bookmark.position[0], view.bookmark.commit, view.bookmark.position[1])
        else:
            start = _first_from(view, 0) if request.from_start else None
            start = start or self._at(view, request.since).commit
            self.place = _Place(start.revision, start)
        self._until = self._at(view, request.snapshot).commit.revision if request.snapshot else None
        if self._until is not None and self._until < self.place.done.revision:
            raise InvalidArgumentError("snapshot, where the stream ends, is earlier than where it begins.")
        origin = _first_from(view, self.place.origin) or view.commit
        self._first_holders = self._holders(self._at(view, view.tokens.snapshot(origin)))

    def advance(self, view: View) -> pb.WatchChangesResponse | None:
        """Moves on by one message, which may have no items. None if there is no further snapshot."""
        origin, done, after = self.place
        following = _first_from(view, done.revision + 1)
        if not following or (self._until is not None and following.revision > self._until):
            return None
        ends = Ends(*(self._at(view, view.tokens.snapshot(commit)) for commit in (done, following)))
        actor_ids = self._first_holders | self._holders(ends.earlier) | self._holders(ends.later)
        every = changes.walk(ends, actor_ids, after)
        wanted = (each for each in every if not self._request.kinds or each[1].kind in self._request.kinds)
        found = list(islice(wanted, self._page.size + 1))
        response = pb.WatchChangesResponse()
        taken = self._page.add(response.items, (change.SerializeToString() for _, change in found))
        self.place = _Place(origin, done, found[taken - 1][0]) if taken < len(found) else _Place(origin, following)
        return self._stamped(response, ends)

    def progress(self, view: View, *, is_caught_up: bool) -> pb.WatchChangesResponse:
        here = self._at(view, view.tokens.snapshot(self.place.done))
        response = pb.WatchChangesResponse(is_caught_up=is_caught_up)
        if is_caught_up:
            matches = zip(self._request.actors, names.resolve(here, self._request.actors), strict=True)
            response.unknown_actors.extend(ref for ref, match in matches if match.actor_id == names.NOBODY)
        return self._stamped(response, Ends(here, here))

    def _stamped(self, response: pb.WatchChangesResponse, ends: Ends) -> pb.WatchChangesResponse:
        response.since, response.snapshot = ends.earlier.token, ends.later.token
        response.committed_at.FromMicroseconds(committed_at(ends.later, ends.later.commit))
        response.cursor = self._page.cursor(self.place.done, [self.place.origin, self.place.after])
        return response

    def _holders(self, view: View) -> set[int]:
        return {match.actor_id for match in names.resolve(view, self._request.actors)}

    def _at(self, view: View, snapshot: str) -> View:
        other = View(view, view.tokens, sees_viewer_scope=view.sees_viewer_scope, snapshot=snapshot)
        other.hides_private_names = self._request.hide_private_names
        return other


def _first_from(view: View, revision: int) -> Commit | None:
    return next((Commit(*row) for row in view.rows(_FIRST_FROM, first=revision)), None)
