"""Which repositories lack a forgotten author's work, so that a list of their people never passes for whole."""

from collections.abc import Collection, Iterable

from sqlalchemy import func, insert, select

from gitcontribute_server.corpus.projects.schema import project_forgotten_authors, project_items
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import OPEN, actor_ids, at_snapshot
from gitcontribute_server.corpus.sql import Query, one_of, unindexed
from gitcontribute_server.corpus.write import Write

_item, _author = project_items.c, project_forgotten_authors.c
_PLACE = actor_ids.c.database_id, unindexed(_item.repository_id), unindexed(_item.audience)
_WORKED_IN = Query(
    select(*_PLACE, func.min(_item.since))
    .select_from(project_items.join(actor_ids, actor_ids.c.id == _item.actor_id))
    .where(one_of(_item.actor_id, "ids"), one_of(actor_ids.c.id, "ids"))
    .group_by(*_PLACE)
)
_ADD = Query(insert(project_forgotten_authors))
_IN_REPOSITORIES = Query(
    select(_author.digest).where(one_of(_author.repository_id, "ids"), at_snapshot(project_forgotten_authors))
)


def note_before_erasing(view: View, ids: Collection[int], erased_repositories: Collection[int]) -> None:
    """Each note holds from the first snapshot that had an item of the author's."""
    tombstone = view.tokens.tombstone
    notes = [
        {"repository_id": repository, "digest": tombstone(author), "audience": audience, "since": since, "until": OPEN}
        for author, repository, audience, since in view.rows(_WORKED_IN, ids=list(ids))
        if repository not in erased_repositories
    ]
    if notes:
        view.run_many(_ADD, notes)


def note_left_out(write: Write, repository_id: int, audience: int, digests: set[str]) -> None:
    """For the authors whose items a sync has just read, and did not store."""
    place = {"repository_id": repository_id, "audience": audience}
    write.flush()
    for digest in digests - {row["digest"] for row in write.current(project_forgotten_authors, **place)}:
        write.add(project_forgotten_authors, place | {"digest": digest})


def forgotten_in(view: View, repository_ids: Iterable[int]) -> set[str]:
    """Their tombstones."""
    return {digest for (digest,) in view.rows(_IN_REPOSITORIES, ids=list(repository_ids))}
