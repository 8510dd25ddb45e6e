"""The rows that go with some actors. Each is reached through an index, so the work grows with what is erased."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Table, and_, exists, null, or_, select, union_all, update

from gitcontribute import v1 as pb
from gitcontribute_server.corpus import words
from gitcontribute_server.corpus.history.deleting import TABLES, Deletion, delete_rows
from gitcontribute_server.corpus.projects.forgotten_authors import note_before_erasing
from gitcontribute_server.corpus.projects.schema import project_lists, project_repositories
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import (
    actor_ids,
    actor_logins,
    actor_versions,
    actor_words,
    observations,
    payloads,
    repository_versions,
    set_members,
    tallies,
)
from gitcontribute_server.corpus.sql import Query, afterwards, one_of, unindexed
from gitcontribute_server.corpus.tallies import ITEMS_BY_REPOSITORY
from gitcontribute_server.model import facets

_observation, _repository, _member = observations.c, repository_versions.c, set_members.c
_LISTS_PEOPLE = _member.facet.in_([facet for facet, entry in facets.SETS.items() if entry.lists_people])
"""An entry of such a set is a fact about the person. In any other set it is a mention, which stays."""
_WITH_ACTORS = [table for table in TABLES if "actor_id" in table.c]
_WITH_REPOSITORIES = [table for table in TABLES if "repository_id" in table.c]
_KEYED_BY_TEXT = {actor_words: (actor_words.c.word, "words"), actor_logins: (actor_logins.c.login_key, "logins")}


def _belongs(table: Table) -> ColumnElement[bool]:
    """The actors' own rows, and those of others' contributions that were read within one of them. Uses no index."""
    own = one_of(unindexed(table.c.actor_id), "ids")
    if "organization_id" not in table.c:
        return own
    scope = unindexed(table.c.organization_id)
    return or_(own, and_(scope.is_not(None), one_of(scope, "ids")))


def _found(table: Table) -> ColumnElement[bool]:
    """The same rows, through the table's index."""
    column, values = _KEYED_BY_TEXT.get(table, (table.c.actor_id, "ids"))
    if "organization_id" in table.c:
        return and_(one_of(column, "involved"), afterwards(_belongs(table)))
    return and_(one_of(column, values), one_of(table.c.actor_id, "ids"))


_VERSIONS = Query(select(actor_versions.c.facts).where(one_of(actor_versions.c.actor_id, "ids")))
_READ_WITHIN = Query(
    select(unindexed(_observation.actor_id)).where(
        _observation.organization_id.is_not(None), one_of(_observation.organization_id, "ids")
    )
)
_PAYLOAD_USES = Query(
    select(_observation.payload_id, _belongs(observations)).where(one_of(_observation.actor_id, "involved"))
)
# A repository has no owner once that was forgotten. It stays only as long as others' records mention it.
_UNMENTIONED_REPOSITORIES = Query(
    union_all(
        *(
            select(_repository.database_id).where(
                owned,
                *(
                    afterwards(~exists().where(table.c.repository_id == _repository.database_id, ~_belongs(table)))
                    for table in _WITH_REPOSITORIES
                    if table in _WITH_ACTORS
                ),
            )
            for owned in (one_of(_repository.owner_id, "ids"), _repository.owner_id.is_(None))
        )
    )
)
_DELETIONS = [
    Deletion(payloads, one_of(payloads.c.id, "payloads")),
    Deletion(actor_ids, one_of(actor_ids.c.id, "ids")),
    *(Deletion(table, _found(table)) for table in _WITH_ACTORS if table is not payloads),
    Deletion(set_members, and_(one_of(_member.member_id, "ids"), _LISTS_PEOPLE, afterwards(~_belongs(set_members)))),
    *(Deletion(table, one_of(table.c.owner_id, "ids")) for table in (project_lists, project_repositories)),
    Deletion(repository_versions, one_of(_repository.database_id, "repositories")),
    Deletion(tallies, and_(tallies.c.subject == ITEMS_BY_REPOSITORY, one_of(tallies.c.first, "repositories"))),
    *(
        Deletion(table, one_of(table.c.repository_id, "repositories"))
        for table in _WITH_REPOSITORIES
        if table not in (*_WITH_ACTORS, project_repositories)
    ),
]
_UNLINK_MENTIONS = [
    Query(update(column.table).where(one_of(column, "ids")).values({column: null()}))
    for column in (_repository.owner_id, _member.member_id)
]


def erase_rows(view: View, ids: Collection[int], *, dry_run: bool) -> list[pb.DeletedRows]:
    """Takes internal IDs."""
    values: dict[str, Any] = {"ids": list(ids)}
    versions = [pb.Actor.FromString(facts) for (facts,) in view.rows(_VERSIONS, **values)]
    values["words"] = list({word for actor in versions for word in words.indexed(actor)})
    values["logins"] = list({alias.lower() for actor in versions for alias in actor.aliases})
    values["involved"] = list({*ids, *(actor_id for (actor_id,) in view.rows(_READ_WITHIN, **values))})
    uses = view.rows(_PAYLOAD_USES, **values)
    kept = {payload for payload, is_erased in uses if not is_erased}
    values["payloads"] = list({payload for payload, _ in uses if payload} - kept)
    values["repositories"] = [database_id for (database_id,) in view.rows(_UNMENTIONED_REPOSITORIES, **values)]

    if not dry_run:
        note_before_erasing(view, ids, set(values["repositories"]))
    deleted = delete_rows(view, _DELETIONS, dry_run=dry_run, **values)
    for unlink in () if dry_run else _UNLINK_MENTIONS:
        view.run(unlink, **values)
    return deleted
