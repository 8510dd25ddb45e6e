"""From refs to internal IDs, and from IDs to names, at a snapshot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import and_, exists, func, or_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import private_names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import (
    GLOBAL,
    actor_logins,
    actor_nodes,
    actor_versions,
    at_snapshot,
    repository_versions,
)
from gitcontribute_server.corpus.sql import Query, Row, afterwards, number, one_of, string
from gitcontribute_server.model.refs import Ref, parse_ref, parse_repository

NOBODY = -1
"""An ID that matches no row."""

_actor, _repository = actor_versions.c, repository_versions.c
_HOLDERS = Query(
    select(*actor_logins.c["login_key", "actor_id", "latest_holder"], _actor.login_key)
    .join(actor_versions, and_(_actor.actor_id == actor_logins.c.actor_id, at_snapshot(actor_versions)))
    .where(one_of(actor_logins.c.login_key, "logins"), at_snapshot(actor_logins))
)
_BY_NODE = Query(
    select(actor_nodes.c.node_id, _actor.actor_id)
    .join(actor_versions, and_(_actor.actor_id == actor_nodes.c.actor_id, at_snapshot(actor_versions)))
    .where(one_of(actor_nodes.c.node_id, "nodes"), actor_nodes.c.since <= number("revision"))
)
_BY_NUMBER = Query(
    select(_actor.database_id, _actor.actor_id).where(
        one_of(_actor.database_id, "numbers"), at_snapshot(actor_versions)
    )
)
_SUMMARIES = Query(
    select(*_actor["actor_id", "key", "login", "kind", "node_id", "database_id"]).where(
        one_of(_actor.actor_id, "ids"), at_snapshot(actor_versions)
    )
)
_REPOSITORIES = Query(
    select(
        *_repository["database_id", "node_id", "is_private"],
        func.coalesce(_actor.login, _repository.owner_login) + "/" + _repository.name,
        _actor.key,
    )
    .outerjoin(actor_versions, and_(_actor.actor_id == _repository.owner_id, at_snapshot(actor_versions)))
    .where(one_of(_repository.database_id, "ids"), at_snapshot(repository_versions))
)
_HOLDS_ITS_LOGIN = exists().where(
    actor_logins.c.login_key == _actor.login_key,
    actor_logins.c.actor_id == _actor.actor_id,
    actor_logins.c.latest_holder == 1,
    at_snapshot(actor_logins),
)
_STALE = Query(
    select(_actor.actor_id).where(
        one_of(_actor.actor_id, "ids"),
        at_snapshot(actor_versions),
        afterwards(or_(_actor.unavailable_at.is_not(None), ~_HOLDS_ITS_LOGIN)),
    )
)
_BY_NAME = Query(
    select(_repository.database_id).where(
        _repository.owner_id == number("owner"),
        _repository.name_key == string("name"),
        at_snapshot(repository_versions),
    )
)


class Match(NamedTuple):
    actor_id: int = NOBODY
    matched_by: pb.MatchedBy.ValueType = pb.MATCHED_BY_UNSPECIFIED
    previous_holders: Sequence[int] = ()


def resolve(view: View, texts: Iterable[str]) -> list[Match]:
    return resolve_refs(view, [parse_ref(text) for text in texts])


def resolve_refs(view: View, refs: Sequence[Ref]) -> list[Match]:
    """A login names its latest observed holder."""
    logins = [ref.login for ref in refs if ref.login]
    holders, others = {}, defaultdict(list)
    for login, actor_id, is_latest, current_login in view.rows(_HOLDERS, logins=logins) if logins else ():
        if is_latest:
            holders[login] = actor_id, pb.MATCHED_BY_LOGIN if login == current_login else pb.MATCHED_BY_ALIAS
        else:
            others[login].append(actor_id)
    nodes = [node for ref in refs if ref.login not in holders and (node := ref.node_id or ref.bare)]
    numbers = [ref.database_id for ref in refs if ref.database_id]
    by_node: dict[str | None, int] = dict(view.rows(_BY_NODE, nodes=nodes)) if nodes else {}
    by_number: dict[int | None, int] = dict(view.rows(_BY_NUMBER, numbers=numbers)) if numbers else {}

    def match(ref: Ref) -> Match:
        if ref.login in holders:
            return Match(*holders[ref.login], sorted(others.get(ref.login, ())))
        if actor_id := by_node.get(ref.node_id or ref.bare) or by_number.get(ref.database_id):
            return Match(actor_id, pb.MATCHED_BY_NODE_ID if ref.node_id or ref.bare else pb.MATCHED_BY_DATABASE_ID)
        return Match()

    return [match(ref) for ref in refs]


def organization_scope(view: View, text: str) -> int:
    return resolve(view, [text])[0].actor_id if text else GLOBAL


def resolve_repositories(view: View, texts: Iterable[str]) -> list[int]:
    """The numeric IDs. A name may have several: a repository can be deleted and made again."""
    parsed = [parse_repository(text) for text in texts]
    named = [each for each in parsed if not isinstance(each, int)]
    owners = resolve_refs(view, [owner for owner, _ in named])
    return [each for each in parsed if isinstance(each, int)] + [
        database_id
        for owner, (_, name) in zip(owners, named, strict=True)
        for (database_id,) in view.rows(_BY_NAME, owner=owner.actor_id, name=name)
    ]


def summaries(view: View, actor_ids: Iterable[int | None]) -> dict[int, pb.ActorSummary]:
    found = {}
    for actor_id, key, login, kind, node_id, database_id in _look_up(view, _SUMMARIES, actor_ids):
        summary = found[actor_id] = pb.ActorSummary(key=key, login=login, kind=kind)
        if node_id:
            summary.node_id.value = node_id
        if database_id:
            summary.database_id.value = database_id
    return found


def with_stale_logins(view: View, actor_ids: Iterable[int]) -> set[int]:
    """Those that GitHub no longer finds, or whose login was since seen on another account."""
    return {actor_id for (actor_id,) in _look_up(view, _STALE, actor_ids)}


def repositories(view: View, database_ids: Iterable[int | None]) -> dict[int, pb.Repository]:
    found = {}
    for database_id, node_id, is_private, full_name, owner_key in _look_up(view, _REPOSITORIES, database_ids):
        repository = found[database_id] = pb.Repository(
            database_id=database_id, full_name=full_name, owner_key=owner_key, is_private=bool(is_private)
        )
        if node_id:
            repository.node_id.value = node_id
        if view.hides_private_names:
            found[database_id] = private_names.repository(repository)
    return found


def _look_up(view: View, query: Query, ids: Iterable[int | None]) -> list[Row]:
    wanted = list({each for each in ids if each})
    return view.rows(query, ids=wanted) if wanted else []
