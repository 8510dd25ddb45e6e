"""Erasure, the one exception to history: an actor's own records leave every revision."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Table, Text, delete, except_, func, insert, null, or_, select, update

from gitcontribute import StorageUnavailableError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.history.deleting import TABLES, Deletion, delete_rows, editing
from gitcontribute_server.corpus.history.schema import pending_wipes
from gitcontribute_server.corpus.jobs.erasure import forget_in_jobs
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.actors import load_actors
from gitcontribute_server.corpus.read.recall import is_forgotten
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import (
    OPEN,
    actor_ids,
    actor_logins,
    actor_nodes,
    forgotten,
    observations,
    payloads,
    period_versions,
    repository_versions,
    set_members,
)
from gitcontribute_server.corpus.sql import Query, one_of, string
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model.refs import Ref, parse_ref

_observation, _repository, _login = observations.c, repository_versions.c, actor_logins.c


def _is_theirs(table: Table) -> ColumnElement[bool]:
    """The actors' own rows, and those of others' contributions that were read within one of them."""
    own = one_of(table.c.actor_id, "ids")
    if "organization_id" not in table.c:
        return own
    return or_(own, one_of(func.coalesce(table.c.organization_id, names.NOBODY), "ids"))


_OWNED = select(_repository.database_id).where(or_(one_of(_repository.owner_id, "ids"), _repository.owner_id.is_(None)))
_UNMENTIONED = except_(
    _OWNED.correlate(None),
    *(
        select(table.c.repository_id).where(table.c.repository_id.in_(_OWNED.correlate(None)), ~_is_theirs(table))
        for table in TABLES
        if "repository_id" in table.c
    ),
)
_THEIR_PAYLOADS = except_(
    select(_observation.payload_id).where(_is_theirs(observations)),
    select(_observation.payload_id).where(~_is_theirs(observations)),
)
_DELETIONS = [
    Deletion(repository_versions, _repository.database_id.in_(_UNMENTIONED)),
    Deletion(payloads, payloads.c.id.in_(_THEIR_PAYLOADS)),
    *(Deletion(table, _is_theirs(table)) for table in TABLES if "actor_id" in table.c and table is not payloads),
    Deletion(actor_ids, one_of(actor_ids.c.id, "ids")),
]
_UNLINK_MENTIONS = [
    Query(update(column.table).where(one_of(column, "ids")).values({column: null()}))
    for column in (_repository.owner_id, set_members.c.member_id)
]

_NODES = Query(select(actor_nodes.c.node_id).where(one_of(actor_nodes.c.actor_id, "ids")))
_LOGINS = Query(
    select(_login.login_key).where(one_of(_login.actor_id, "ids"), _login.latest_holder == 1, _login.until == OPEN)
)
_GRANTS = Query(
    select(_observation.grant_key).distinct().where(one_of(func.lower(_observation.viewer, type_=Text), "logins"))
)
_REPLACE_GRANT = Query(
    update(observations).where(_observation.grant_key == string("old")).values(grant_key=string("new"))
)
_DROP_VIEWERS = [
    Query(update(table).where(one_of(func.lower(table.c.viewer, type_=Text), "logins")).values(viewer=null()))
    for table in (observations, period_versions)
]
_BAR = Query(insert(forgotten))
_WIPE_IS_DUE = Query(select(pending_wipes.c.id))
_WIPE_DUE, _WIPE_DONE = Query(insert(pending_wipes)), Query(delete(pending_wipes))


def forget_actors(corpus: Corpus, request: pb.ForgetActorsRequest) -> pb.ForgetActorsResponse:
    refs = [parse_ref(text) for text in request.refs]
    with editing(corpus, dry_run=request.dry_run) as view:
        matches = names.resolve_refs(view, refs)
        known = load_actors(view, (match.actor_id for match in matches))
        response, doomed = pb.ForgetActorsResponse(), []
        for text, ref, match in zip(request.refs, refs, matches, strict=True):
            actor = known.get(match.actor_id) or _stranger(ref)
            status = _status(view, actor)
            response.results.add(ref=text, status=status, login=actor.login, replay_ref=_replay_ref(actor))
            if status in (pb.FORGET_STATUS_ERASED, pb.FORGET_STATUS_BARRED):
                doomed.append(actor)
        if doomed and not request.dry_run:
            _bar(view, doomed, list(known))
            forget_in_jobs(view, doomed)
            _remove_mentions_as_viewer(view, list(known))
            if corpus.database.path and not view.rows(_WIPE_IS_DUE):
                view.run(_WIPE_DUE, id=1)
        if known:
            response.deleted.extend(delete_rows(view, _DELETIONS, dry_run=request.dry_run, ids=list(known)))
            for unlink in () if request.dry_run else _UNLINK_MENTIONS:
                view.run(unlink, ids=list(known))
    if not request.dry_run:
        _wipe_files(corpus.database)
    return response


def _stranger(ref: Ref) -> pb.Actor:
    """An account that the corpus does not hold, with such IDs as the ref gives."""
    actor = pb.Actor()
    if ref.database_id:
        actor.database_id.value = ref.database_id
    if ref.node_id:
        actor.node_id.value = ref.node_id
    return actor


def _identities(actor: pb.Actor) -> list[int | str]:
    given: tuple[int | str, ...] = actor.database_id.value, actor.node_id.value
    return [identity for identity in given if identity]


def _status(view: View, actor: pb.Actor) -> pb.ForgetStatus.ValueType:
    if actor.key:
        return pb.FORGET_STATUS_ERASED
    if not (identities := _identities(actor)):
        return pb.FORGET_STATUS_NOT_FOUND
    return pb.FORGET_STATUS_ALREADY_FORGOTTEN if is_forgotten(view, identities[0]) else pb.FORGET_STATUS_BARRED


def _replay_ref(actor: pb.Actor) -> str:
    if actor.database_id.value:
        return f"github:id:{actor.database_id.value}"
    return f"github:node:{actor.node_id.value}" if actor.node_id.value else ""


def _bar(view: View, actors: Sequence[pb.Actor], ids: list[int]) -> None:
    identities = {identity for actor in actors for identity in _identities(actor)}
    identities.update(node_id for (node_id,) in view.rows(_NODES, ids=ids))
    new = [identity for identity in identities if not is_forgotten(view, identity)]
    view.run_many(_BAR, [{"digest": view.tokens.tombstone(identity)} for identity in new])


def _remove_mentions_as_viewer(view: View, ids: list[int]) -> None:
    """What an actor's token read bears its login. Grants that were equal stay equal, so changes are still found."""
    if logins := [login for (login,) in view.rows(_LOGINS, ids=ids)]:
        grants = [grant for (grant,) in view.rows(_GRANTS, logins=logins) if grant]
        view.run_many(_REPLACE_GRANT, [{"old": grant, "new": view.tokens.tombstone(grant)[:16]} for grant in grants])
        for drop in _DROP_VIEWERS:
            view.run(drop, logins=logins)


def _wipe_files(database: Database) -> None:
    """SQLite leaves deleted rows in free space and in its log. This also ends a wipe that an earlier call could not."""
    with database.write_lock(), database.outside_transaction() as session:
        if not session.rows(_WIPE_IS_DUE):
            return
        unfinished = f"The actors are in no read any more, but their bytes may still be in {database.name}"
        try:
            with database.mapped_errors():
                session.cursor.execute("VACUUM")
                # It waits for readers as long as any statement waits for a lock.
                [(blocked, _, _)] = session.cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        except StorageUnavailableError as error:
            raise StorageUnavailableError(f"{unfinished}. {error.message} Mend that, and forget them again.") from error
        if blocked:
            raise StorageUnavailableError(
                f"{unfinished}: another program keeps a read open. Close it, and forget them again."
            )
        session.run(_WIPE_DONE)
