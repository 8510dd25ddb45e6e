"""Projects' items and coverage as the rows of an export."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from sqlalchemy import func, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.coverage import covered_spans, last_listing, last_reads
from gitcontribute_server.corpus.projects.items import ITEM_COLUMNS, Item, site_of
from gitcontribute_server.corpus.projects.schema import UNATTRIBUTED, project_items
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot
from gitcontribute_server.corpus.sql import Query, Row, number, one_of, unindexed
from gitcontribute_server.model import times
from gitcontribute_server.model.cells import REPOSITORY_COLUMNS, columns_of, repository_cells, spellings, spelt_time

ITEM_HEADERS = {
    **columns_of("ExportColumns", "actor_key", "occurred_at"),
    **columns_of("Contribution", "kind", "source"),
    **REPOSITORY_COLUMNS,
    **columns_of("ExportColumns", "thread", "target_node_id", "target_url"),
    **columns_of("Contribution", "state", "commits"),
}
COVERAGE_HEADERS = {
    **columns_of("ProjectCoverage", "owner_key"),
    **columns_of("ExportColumns", "listed_at"),
    **REPOSITORY_COLUMNS,
    **columns_of("ExportColumns", "left_at", "observed_at", "reason", "start", "end", "unattributed"),
}

_KINDS, _STATES, _REASONS = map(spellings, (pb.ContributionKind, pb.ReviewState, pb.ErrorReason))
_item = project_items.c
_OF_ACTORS = select(*ITEM_COLUMNS).where(one_of(_item.actor_id, "ids"), at_snapshot(project_items))
_ITEMS = Query(_OF_ACTORS)
_ITEMS_IN = Query(_OF_ACTORS.where(one_of(unindexed(_item.repository_id), "repositories")))
_UNATTRIBUTED = Query(
    select(func.count()).where(
        _item.repository_id == number("repository"),
        _item.occurred_at >= number("start"),
        _item.occurred_at < number("end"),
        unindexed(_item.actor_id) == UNATTRIBUTED,
        at_snapshot(project_items),
    )
)


def item_rows(view: View, actors: Mapping[int, pb.Actor], repository_ids: list[int] | None) -> Iterator[Row]:
    """Without `repository_ids`, in every repository."""
    by_actor = defaultdict(list)
    for row in view.rows(
        _ITEMS if repository_ids is None else _ITEMS_IN, ids=list(actors), repositories=repository_ids
    ):
        by_actor[row[0]].append(Item(*row))
    repositories = names.repositories(view, (item.repository_id for own in by_actor.values() for item in own))
    places = {database_id: (each.full_name, repository_cells(each)) for database_id, each in repositories.items()}
    site = site_of(view)
    for actor_id, actor in actors.items():
        for item in sorted(by_actor[actor_id], key=Item.identity):
            full_name, place = places[item.repository_id]
            what = actor.key, spelt_time(item.occurred_at), _KINDS[item.kind], "github_repository"
            target = item.thread or None, item.node_id, item.url(site, full_name)
            yield *what, *place, *target, _STATES[item.state or 0], item.commits


def coverage_rows(
    view: View, owners: Mapping[int, pb.Actor], repositories: Mapping[int, Mapping[int, int | None]]
) -> Iterator[Row]:
    """For each owner: a row for each of its `repositories` and covered span, or one with nulls for none."""
    for owner_id, actor in owners.items():
        owner, left_at = (actor.key, spelt_time(last_listing(view, owner_id).began_at)), repositories[owner_id]
        named, spans, reads = names.repositories(view, left_at), covered_spans(view, left_at), last_reads(view, left_at)
        if not left_at:
            yield *owner, *[None] * (len(COVERAGE_HEADERS) - len(owner))
        for each in sorted(left_at):
            read = spelt_time(left_at[each]), spelt_time(reads[each].began_at), _REASONS[reads[each].shortfall]
            lead = *owner, *repository_cells(named[each]), *read
            if not spans[each]:
                yield *lead, None, None, None
            for start, end in times.union(spans[each]):
                unattributed = view.scalar(_UNATTRIBUTED, repository=each, start=start, end=end)
                yield *lead, None if start == times.NO_START else spelt_time(start), spelt_time(end), unattributed
