"""Erasure, the one exception to history: an actor's own records leave every revision."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from sqlalchemy import Text, delete, func, insert, null, or_, select, update

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.deleting import TABLES, editing
from gitcontribute_server.corpus.history.erased_rows import erase_rows
from gitcontribute_server.corpus.history.wiping import note_wipe_is_due, wipe_files
from gitcontribute_server.corpus.jobs.erasure import forget_in_jobs
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.actors import load_actors
from gitcontribute_server.corpus.read.recall import is_forgotten
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.record.schema import UNKNOWN_ID, viewers
from gitcontribute_server.corpus.record.viewers import anonymous_grant, viewer_tombstone
from gitcontribute_server.corpus.schema import actor_logins, actor_nodes, forgotten, is_open, observations
from gitcontribute_server.corpus.sql import Query, number, one_of, string
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model.refs import Ref, parse_ref

_viewer, _login = viewers.c, actor_logins.c

_HOLDERS = Query(select(_login.actor_id).where(_login.login_key == string("login"), is_open(actor_logins)))
_NODES = Query(select(actor_nodes.c.node_id).where(one_of(actor_nodes.c.actor_id, "ids")))
_VIEWERS = Query(select(_viewer.login_key, _viewer.database_id))
_UNLIST_VIEWER = Query(
    delete(viewers).where(
        _viewer.login_key == string("login"),
        or_(_viewer.database_id == number("id"), _viewer.database_id == UNKNOWN_ID),
    )
)
_BY_VIEWER = {
    table: one_of(func.lower(table.c.viewer, type_=Text), "logins") for table in TABLES if "viewer" in table.c
}
_GRANTS = Query(select(observations.c.grant_key).distinct().where(_BY_VIEWER[observations]))
_REPLACE_GRANT = Query(
    update(observations).where(observations.c.grant_key == string("old")).values(grant_key=string("new"))
)
_DROP_VIEWERS = [Query(update(table).where(theirs).values(viewer=null())) for table, theirs in _BY_VIEWER.items()]
_BAR = Query(insert(forgotten))
_BARRED = Query(select(forgotten.c.digest).where(one_of(forgotten.c.digest, "digests")))


@dataclass
class _Account:
    """What the corpus holds of one account: an actor, the logins under which its token read, both or neither."""

    actor: pb.Actor
    actor_id: int | None = None
    viewer_logins: list[str] = field(default_factory=list)

    @property
    def identities(self) -> list[int | str]:
        given: tuple[int | str, ...] = self.actor.database_id.value, self.actor.node_id.value
        return [identity for identity in given if identity]

    @property
    def replay_ref(self) -> str:
        if self.actor.database_id.value:
            return f"github:id:{self.actor.database_id.value}"
        return f"github:node:{self.actor.node_id.value}" if self.actor.node_id.value else ""

    @property
    def login(self) -> str:
        return self.actor.login or next(iter(self.viewer_logins), "")


def forget_actors(corpus: Corpus, request: pb.ForgetActorsRequest) -> pb.ForgetActorsResponse:
    refs = [parse_ref(text) for text in request.refs]
    response, doomed = pb.ForgetActorsResponse(), []
    with editing(corpus, dry_run=request.dry_run) as view:
        for text, ref in zip(request.refs, refs, strict=True):
            accounts = _accounts(view, ref)
            result = response.results.add(ref=text, status=_status(view, ref, accounts))
            if result.status == pb.FORGET_STATUS_AMBIGUOUS:
                for each in accounts:
                    result.candidates.add(ref=each.replay_ref, login=each.login)
            elif accounts:
                result.login, result.replay_ref = accounts[0].login, accounts[0].replay_ref
            if result.status in (pb.FORGET_STATUS_ERASED, pb.FORGET_STATUS_BARRED):
                doomed += accounts
        ids = {account.actor_id for account in doomed if account.actor_id}
        if doomed and not request.dry_run:
            _bar(view, doomed, list(ids))
            forget_in_jobs(view, [account.actor for account in doomed])
            _remove_mentions_as_viewer(view, doomed)
            note_wipe_is_due(view)
        if ids:
            response.deleted.extend(erase_rows(view, ids, dry_run=request.dry_run))
        if listed := {login for account in doomed for login in account.viewer_logins}:
            response.deleted.add(table=viewers.name, rows=len(listed))
    if not request.dry_run:
        wipe_files(corpus.database)
    return response


def _accounts(view: View, ref: Ref) -> list[_Account]:
    """The one that an ID names, or every one that was seen under a login."""
    listed: dict[str, set[int]] = {}
    for login, database_id in view.rows(_VIEWERS):
        listed.setdefault(login, set()).add(database_id)

    def account(actor: pb.Actor, actor_id: int | None = None) -> _Account:
        aliases = {alias.lower() for alias in actor.aliases}
        own = [
            login
            for login, ids in listed.items()
            if actor.database_id.value in ids - {UNKNOWN_ID} or (login in aliases and ids == {UNKNOWN_ID})
        ]
        return _Account(actor, actor_id, own)

    def by_id(wanted: Ref) -> _Account:
        [match] = names.resolve_refs(view, [wanted])
        actor = load_actors(view, [match.actor_id]).get(match.actor_id)
        return account(actor, match.actor_id) if actor else account(_stranger(wanted))

    if not ref.login:
        return [by_id(ref)]
    holders = {actor_id for (actor_id,) in view.rows(_HOLDERS, login=ref.login)}
    holders = holders or {names.resolve_refs(view, [ref])[0].actor_id}  # a bare node ID looks like a login
    found = [account(actor, actor_id) for actor_id, actor in sorted(load_actors(view, holders).items())]
    others = listed.get(ref.login, set()) - {UNKNOWN_ID, *(each.actor.database_id.value for each in found)}
    found += [by_id(Ref(database_id=database_id)) for database_id in sorted(others)]
    return found or ([_Account(pb.Actor(), viewer_logins=[ref.login])] if ref.login in listed else [])


def _stranger(ref: Ref) -> pb.Actor:
    """An account that is no actor of the corpus, with such IDs as the ref gives."""
    actor = pb.Actor()
    if ref.database_id:
        actor.database_id.value = ref.database_id
    if ref.node_id:
        actor.node_id.value = ref.node_id
    return actor


def _status(view: View, ref: Ref, accounts: Sequence[_Account]) -> pb.ForgetStatus.ValueType:
    had_forgotten_holder = bool(ref.login) and is_forgotten(view, f"login:{ref.login}")
    if not accounts:
        return pb.FORGET_STATUS_ALREADY_FORGOTTEN if had_forgotten_holder else pb.FORGET_STATUS_NOT_FOUND
    account, *rivals = accounts
    if rivals or (had_forgotten_holder and account.replay_ref):
        return pb.FORGET_STATUS_AMBIGUOUS
    if account.actor_id and names.resolve_refs(view, [ref])[0].actor_id != account.actor_id:
        return pb.FORGET_STATUS_AMBIGUOUS  # 0.1.0 forgot the login's later holder, and kept no hash of the login
    if account.actor_id or account.viewer_logins:
        return pb.FORGET_STATUS_ERASED
    return pb.FORGET_STATUS_ALREADY_FORGOTTEN if is_forgotten(view, account.identities[0]) else pb.FORGET_STATUS_BARRED


def _bar(view: View, accounts: Iterable[_Account], ids: list[int]) -> None:
    """A login's hash bars nobody. It tells a repeated request from one for the login's next holder."""
    tombstone = view.tokens.tombstone
    digests = {tombstone(node_id) for (node_id,) in view.rows(_NODES, ids=ids)}
    for account in accounts:
        digests.update(map(tombstone, account.identities))
        digests.update(tombstone(f"login:{each.lower()}") for each in (*account.actor.aliases, *account.viewer_logins))
        if not account.identities:
            digests.update(viewer_tombstone(view.tokens, login) for login in account.viewer_logins)
    digests -= {digest for (digest,) in view.rows(_BARRED, digests=list(digests))}
    view.run_many(_BAR, [{"digest": digest} for digest in digests])


def _remove_mentions_as_viewer(view: View, accounts: Iterable[_Account]) -> None:
    """What an account's token read bears its login."""
    own = [{"login": login, "id": each.actor.database_id.value} for each in accounts for login in each.viewer_logins]
    if logins := [each["login"] for each in own]:
        grants = [grant for (grant,) in view.rows(_GRANTS, logins=logins) if grant]
        view.run_many(_REPLACE_GRANT, [{"old": grant, "new": anonymous_grant(view.tokens, grant)} for grant in grants])
        for drop in _DROP_VIEWERS:
            view.run(drop, logins=logins)
        view.run_many(_UNLIST_VIEWER, own)
