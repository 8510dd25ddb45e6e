"""What differs between two snapshots: which rows to look at, and in what order."""

from collections.abc import Callable, Iterator
from itertools import batched, islice
from typing import Any

from sqlalchemy import ColumnElement, Table, and_, select, union

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.contribution_changes import WITH_OTHER_ITEMS
from gitcontribute_server.corpus.history.differences import actor_changes
from gitcontribute_server.corpus.history.ends import EARLIER, LATER, Ends
from gitcontribute_server.corpus.history.project_changes import project_changes
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.paging import Page, Position
from gitcontribute_server.corpus.read.snapshot_names import token_of
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import (
    actor_logins,
    actor_versions,
    at_snapshot,
    is_closed,
    repository_versions,
    set_members,
)
from gitcontribute_server.corpus.sql import Query, among, distinct_values, one_of

Found = Iterator[tuple[Any, list[pb.Change]]]
"""Each subject's key with its changes, in the order of the keys."""

_AT_ONCE = 128
_actor, _login, _member, _repository = actor_versions.c, actor_logins.c, set_members.c, repository_versions.c


def _ended(table: Table) -> ColumnElement[bool]:
    """The rows that held at the earlier snapshot, and not at the later."""
    return and_(is_closed(table), table.c.until > EARLIER, table.c.until <= LATER, table.c.since + 0 <= EARLIER)


# The index is sought once for each revision that closed a version, which skips the versions opened after EARLIER.
_CLOSINGS = distinct_values(_actor.until, is_closed(actor_versions), _actor.until <= LATER, above=EARLIER)
# Here and above, `+ 0` keeps the planner from walking a whole index on that column.
_TOUCHED_ACTORS = Query(
    union(
        select(_actor.actor_id + 0).where(
            is_closed(actor_versions), among(_actor.until, _CLOSINGS), _actor.since <= EARLIER
        ),
        select(_member.actor_id + 0).where(_ended(set_members)),
        select(_member.actor_id + 0).where(_member.since > EARLIER, _member.since <= LATER),
        WITH_OTHER_ITEMS,
    )
)
_LOST_LOGINS = Query(select(_login.login_key, _login.actor_id).where(_ended(actor_logins), _login.latest_holder == 1))
_HOLDERS = Query(
    select(_login.login_key, _login.actor_id).where(
        one_of(_login.login_key, "logins"), _login.latest_holder == 1, at_snapshot(actor_logins)
    )
)
_TOUCHED_REPOSITORIES = Query(select(_repository.database_id).where(_ended(repository_versions)))
_REPOSITORY_NAMES = Query(
    select(*_repository["database_id", "owner_id", "name"]).where(
        one_of(_repository.database_id, "ids"), at_snapshot(repository_versions)
    )
)


def list_changes(view: View, request: pb.ListChangesRequest) -> pb.ListChangesResponse:
    if not request.since:
        raise InvalidArgumentError("since is missing. Give the earlier snapshot's name or token.")
    request.since = token_of(view, view.tokens, request.since)  # so that a cursor binds the snapshot, and not its name
    page = Page(view, request)
    ends = Ends(View(view, view.tokens, sees_viewer_scope=view.sees_viewer_scope, snapshot=request.since), view)
    ends.earlier.hides_private_names = view.hides_private_names
    if ends.earlier.commit.revision > view.commit.revision:
        raise InvalidArgumentError("since is later than the snapshot that it is compared with. Swap the two.")
    then, now = (names.resolve(end, request.actors) for end in ends)
    actor_ids = {match.actor_id for match in (*then, *now)}
    # An actor that had another login then is known all the same.
    known = names.summaries(ends.earlier, actor_ids)
    response = pb.ListChangesResponse(
        unknown_actors=[
            ref
            for ref, *matches in zip(request.actors, then, now, strict=True)
            if not any(match.actor_id in known for match in matches)
        ]
    )

    def changes(after: Position | None) -> Iterator[tuple[Position, pb.Change]]:
        return (each for each in walk(ends, actor_ids, after) if not request.kinds or each[1].kind in request.kinds)

    found = list(islice(changes(page.after), page.size + 1))
    serialized = (change.SerializeToString() for _, change in found)
    response.next_cursor = page.fill(response.items, [position for position, _ in found], serialized)
    if request.include_total:
        is_all = page.after is None and len(found) <= page.size
        response.total.value = len(found) if is_all else sum(1 for _ in changes(None))
    return response


def walk(ends: Ends, actor_ids: set[int], after: Position | None) -> Iterator[tuple[Position, pb.Change]]:
    """A position is the part of the list, the subject's key, and the change's place among that subject's."""
    parts: list[Callable[..., Found]] = [_reassigned_logins, _changed_actors, _renamed_repositories, project_changes]
    for part, find in enumerate(parts):
        if after is None or part >= after[0]:
            for key, changes in find(ends, actor_ids, after[1] if after and part == after[0] else None):
                for place, change in enumerate(changes):
                    if after is None or [part, key, place] > list(after):
                        yield (part, key, place), change


def _in_runs(keys: Any, first: Any) -> Iterator[list[Any]]:
    ordered = sorted(key for key in keys if first is None or key >= first)
    return map(list, batched(ordered, _AT_ONCE, strict=False))


def _reassigned_logins(ends: Ends, actor_ids: set[int], first: str | None) -> Found:
    losers: dict[str, int] = dict(ends.between(_LOST_LOGINS))
    for logins in _in_runs(losers, first):
        winners: dict[str, int] = dict(ends.later.rows(_HOLDERS, logins=logins))
        seen_then = names.summaries(ends.earlier, map(losers.get, logins))
        actors = names.summaries(ends.later, [*seen_then, *winners.values()])
        for login in logins:
            old, new = losers[login], winners.get(login, names.NOBODY)
            if old != new and old in seen_then and new in actors and (not actor_ids or actor_ids & {old, new}):
                before, after = (pb.ChangeValue(holder=actors[holder]) for holder in (old, new))
                kind = pb.CHANGE_KIND_LOGIN_REASSIGNED
                yield login, [pb.Change(kind=kind, actor=actors[new], login=login, before=before, after=after)]


def _changed_actors(ends: Ends, actor_ids: set[int], first: int | None) -> Found:
    """A few actors are compared at once. Of many, it is cheaper to find those that were touched."""
    candidates = actor_ids
    if not 0 < len(actor_ids) <= _AT_ONCE:
        touched = {actor_id for (actor_id,) in ends.between(_TOUCHED_ACTORS)}
        candidates = touched & actor_ids if actor_ids else touched
    for ids in _in_runs(candidates, first):
        yield from sorted(actor_changes(ends, ids).items())


def _renamed_repositories(ends: Ends, actor_ids: set[int], first: int | None) -> Found:
    """An owner's new login is the owner's change, and not one for each of its repositories."""
    for ids in _in_runs({database_id for (database_id,) in ends.between(_TOUCHED_REPOSITORIES)}, first):
        then, now = ({row[0]: row[1:] for row in end.rows(_REPOSITORY_NAMES, ids=ids)} for end in ends)
        renamed = [each for each in ids if each in then and each in now and then[each] != now[each]]
        owners = names.summaries(ends.later, (now[each][0] for each in renamed))
        old, new = (names.repositories(end, renamed) for end in ends)
        for each in renamed:
            if not actor_ids or actor_ids & {then[each][0], now[each][0]}:
                before, after = pb.ChangeValue(repository=old[each]), pb.ChangeValue(repository=new[each])
                kind = pb.CHANGE_KIND_REPOSITORY_RENAMED
                yield each, [pb.Change(kind=kind, actor=owners.get(now[each][0]), before=before, after=after)]
