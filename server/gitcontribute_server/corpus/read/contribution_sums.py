"""Adds up the contributions that were read from profiles."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, and_, case, func, literal_column, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.contribution_filters import Selection, every_match
from gitcontribute_server.corpus.read.paging import Page, in_order, keyset
from gitcontribute_server.corpus.read.planning import Filter
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot, item_versions, repository_versions
from gitcontribute_server.corpus.sql import Query, Row, unindexed
from gitcontribute_server.model import times

_item, _repository = item_versions.c, repository_versions.c
_OWNER = func.coalesce(_repository.owner_id, literal_column(str(names.NOBODY)))
_GROUP_KEYS: dict[int, ColumnElement[Any]] = {
    pb.CONTRIBUTION_GROUP_ACTOR: _item.actor_id,
    pb.CONTRIBUTION_GROUP_REPOSITORY: _item.repository_id,
    pb.CONTRIBUTION_GROUP_OWNER: _OWNER,
    pb.CONTRIBUTION_GROUP_KIND: _item.kind,
    pb.CONTRIBUTION_GROUP_MONTH: _item.month,
}
# With literals: PostgreSQL takes two parameters of equal value for different expressions, and refuses the GROUP BY.
_PUBLIC_OWNER = case((_repository.is_private == literal_column("0"), _OWNER), else_=literal_column(str(names.NOBODY)))


def summarize_contributions(view: View, request: pb.SummarizeContributionsRequest) -> pb.SummarizeContributionsResponse:
    page, asked = Page(view, request), Selection(view, request)
    groups = tuple(dict.fromkeys(request.group_by))
    sums, count = _queries(asked.filters, asked.leader, groups, page.after is not None, view.hides_private_names)
    rows = [row for row in view.rows(sums, **asked.values, **page.keyset) if row[-1] is not None]

    response = pb.SummarizeContributionsResponse(**asked.caveats)
    response.next_cursor = page.fill(response.items, [row[:-2] for row in rows], named_sums(view, groups, rows))
    if request.include_total and view.sees_viewer_scope:
        response.total.value = view.scalar(count, **asked.values) if groups else len(rows)
    return response


def all_sums(view: View, asked: Selection, groups: tuple[int, ...]) -> list[Row]:
    """Each row is its group's keys, its sum and the time of its latest item."""
    sums, _ = _queries(asked.filters, asked.leader, groups, False, False)
    return view.rows(sums, **asked.values, **keyset(None, times.NO_END))


def named_sums(view: View, groups: tuple[int, ...], rows: list[Row]) -> Iterator[bytes]:
    """Rows as `all_sums` gives them, as serialized `ContributionSum`s."""
    keyed = [dict(zip(groups, row, strict=False)) for row in rows]
    people = (pb.CONTRIBUTION_GROUP_ACTOR, pb.CONTRIBUTION_GROUP_OWNER)
    actors = names.summaries(view, (keys.get(group) for keys in keyed for group in people))
    repositories = names.repositories(view, (keys.get(pb.CONTRIBUTION_GROUP_REPOSITORY) for keys in keyed))
    nobody = pb.ActorSummary()
    for keys, (*_, count, last_at) in zip(keyed, rows, strict=True):
        actor, owner = (actors.get(keys.get(group, 0), nobody) for group in people)
        month = keys.get(pb.CONTRIBUTION_GROUP_MONTH)
        yield pb.ContributionSum(
            actor_key=actor.key,
            login=actor.login,
            repository=repositories.get(keys.get(pb.CONTRIBUTION_GROUP_REPOSITORY, 0)),
            owner=owner.login,
            kind=keys.get(pb.CONTRIBUTION_GROUP_KIND, pb.CONTRIBUTION_KIND_UNSPECIFIED),
            month=f"{month // 100:04}-{month % 100:02}" if month else "",
            count=int(count),
            last_occurred_at=times.stamp(last_at),
        ).SerializeToString()


@lru_cache(512)
def _queries(
    filters: tuple[Filter, ...], leader: Filter, groups: tuple[int, ...], resumed: bool, hides_private_names: bool
) -> tuple[Query, Query]:
    """A page of sums, and the number of all of them."""
    source: Any = item_versions
    if pb.CONTRIBUTION_GROUP_OWNER in groups:
        named = and_(unindexed(_item.repository_id) == _repository.database_id, at_snapshot(repository_versions))
        source = source.join(repository_versions, named)
    columns = _GROUP_KEYS | ({pb.CONTRIBUTION_GROUP_OWNER: _PUBLIC_OWNER} if hides_private_names else {})
    keys = [unindexed(columns[group]) for group in groups]
    sums = select(*keys, func.sum(_item["count"]), func.max(unindexed(_item.occurred_at))).select_from(source)
    sums = sums.where(*every_match(filters, leader)).group_by(*keys)
    return Query(in_order(sums, keys, resumed=resumed)), Query(select(func.count()).select_from(sums.subquery()))
