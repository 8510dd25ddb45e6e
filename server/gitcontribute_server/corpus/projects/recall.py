"""What a sync of projects needs to know before it asks GitHub."""

from typing import NamedTuple

from sqlalchemy import and_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.schema import (
    project_items,
    project_lists,
    project_progress,
    project_reads,
    project_repositories,
)
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import EVERYONE, VIEWER_READERS, at_snapshot, repository_versions
from gitcontribute_server.corpus.sql import Query, number, one_of, unindexed
from gitcontribute_server.model.projects import ProjectRef
from gitcontribute_server.model.readings import Sighting
from gitcontribute_server.model.refs import Ref

_member, _repository, _item = project_repositories.c, repository_versions.c, project_items.c
_REPOSITORIES = Query(
    select(_member.repository_id, *_repository["node_id", "name_key", "is_private"], _member.left_at)
    .join(repository_versions, and_(_repository.database_id == _member.repository_id, at_snapshot(repository_versions)))
    .where(_member.owner_id == number("owner"), at_snapshot(project_repositories))
    .order_by(_member.repository_id)
)
_LISTS = Query(
    select(*project_lists.c["audience", "listed_at", "reason"]).where(
        project_lists.c.owner_id == number("owner"), at_snapshot(project_lists)
    )
)
_READS = Query(
    select(project_reads.c.observed_at).where(one_of(project_reads.c.repository_id, "ids"), at_snapshot(project_reads))
)
_PROGRESS = Query(select(project_progress).where(one_of(project_progress.c.repository_id, "ids")))
_COMMIT_TIMES = Query(
    select(_item.occurred_at)
    .where(
        _item.repository_id == number("repository"),
        unindexed(_item.kind) == pb.CONTRIBUTION_KIND_COMMIT,
        at_snapshot(project_items),
    )
    .order_by(_item.occurred_at)
)


class KnownRepository(NamedTuple):
    database_id: int
    node_id: str
    name_key: str
    is_private: bool
    left_at: int | None


class KnownProject(NamedTuple):
    owner: Sighting
    repositories: list[KnownRepository]
    listed_at: int | None = None
    """When the latest whole list of public repositories began. None for one repository."""
    seen_at: int | None = None
    """When GitHub last told which repositories it has, of all that the view may see."""


def project_named(view: View, project: ProjectRef) -> KnownProject | None:
    [owner] = names.resolve_refs(view, [Ref(login=project.owner)])
    if owner.actor_id == names.NOBODY:
        return None
    known = project_of(view, owner.actor_id, None)
    if not project.name:
        return known
    named = [each for each in known.repositories if each.name_key == project.name]
    present = [each for each in named if each.left_at is None]
    read_at = view.scalar(_READS, ids=[present[0].database_id]) if len(present) == 1 else None
    return KnownProject(known.owner, present or named, seen_at=read_at)


def project_of(view: View, owner_id: int, only: list[int] | None) -> KnownProject:
    """All of an owner's repositories, or `only` those with these numeric IDs."""
    found = names.summaries(view, [owner_id])[owner_id]
    owner = Sighting(found.database_id.value or None, found.node_id.value or None, found.kind, found.login, 0, False)
    repositories = [
        KnownRepository(database_id, node_id, name_key, bool(is_private), left_at)
        for database_id, node_id, name_key, is_private, left_at in view.rows(_REPOSITORIES, owner=owner_id)
        if only is None or database_id in only
    ]
    if only is not None:
        return KnownProject(owner, repositories)
    lists = {audience: (listed_at, reason) for audience, listed_at, reason in view.rows(_LISTS, owner=owner_id)}
    seen_at, reason = lists.get(VIEWER_READERS if view.sees_viewer_scope else EVERYONE, (None, 0))
    return KnownProject(owner, repositories, lists.get(EVERYONE, (None, 0))[0], None if reason else seen_at)


def progress(view: View, repository_ids: list[int]) -> dict[int, tuple[int, bytes]]:
    """Each repository's stored progress, with its version."""
    return {row[0]: (row[1], bytes(row[2])) for row in view.rows(_PROGRESS, ids=repository_ids)}


def commit_times(view: View, repository_id: int) -> list[int]:
    return [at for (at,) in view.rows(_COMMIT_TIMES, repository=repository_id)]
