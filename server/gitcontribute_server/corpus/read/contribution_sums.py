"""Adds up the contributions of one source."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, and_, case, func, literal_column, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.item_selection import ItemSelection, Matching
from gitcontribute_server.corpus.read.paging import Page, in_order, keyset
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot, repository_versions
from gitcontribute_server.corpus.sql import Query, Row, unindexed
from gitcontribute_server.model import times

_repository = repository_versions.c
_OWNER = func.coalesce(_repository.owner_id, literal_column(str(names.NOBODY)))
# With literals: PostgreSQL takes two parameters of equal value for different expressions, and refuses the GROUP BY.
_PUBLIC_OWNER = case((_repository.is_private == literal_column("0"), _OWNER), else_=literal_column(str(names.NOBODY)))


def summarize_contributions(
    asked: ItemSelection, request: pb.SummarizeContributionsRequest
) -> pb.SummarizeContributionsResponse:
    view = asked.view
    page, groups = Page(view, request), tuple(dict.fromkeys(request.group_by))
    sums, count = _queries(asked.matching, groups, page.after is not None, view.hides_private_names)
    rows = [row for row in view.rows(sums, **asked.values, **page.keyset) if row[-1] is not None]

    response = pb.SummarizeContributionsResponse(**asked.caveats)
    response.next_cursor = page.fill(response.items, [row[:-2] for row in rows], named_sums(view, groups, rows))
    if request.include_total and not response.withheld:
        response.total.value = view.scalar(count, **asked.values) if groups else len(rows)
    return response


def all_sums(view: View, asked: ItemSelection, groups: tuple[int, ...]) -> list[Row]:
    """Each row is its group's keys, its sum and the time of its latest item."""
    sums, _ = _queries(asked.matching, groups, False, False)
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
    matching: Matching, groups: tuple[int, ...], resumed: bool, hides_private_names: bool
) -> tuple[Query, Query]:
    """A page of sums, and the number of all of them."""
    source: Any = matching.items.table
    item = source.c
    if pb.CONTRIBUTION_GROUP_OWNER in groups:
        named = and_(unindexed(item.repository_id) == _repository.database_id, at_snapshot(repository_versions))
        source = source.join(repository_versions, named)
    columns: dict[int, ColumnElement[Any]] = {
        pb.CONTRIBUTION_GROUP_ACTOR: item.actor_id,
        pb.CONTRIBUTION_GROUP_REPOSITORY: item.repository_id,
        pb.CONTRIBUTION_GROUP_OWNER: _PUBLIC_OWNER if hides_private_names else _OWNER,
        pb.CONTRIBUTION_GROUP_KIND: item.kind,
        pb.CONTRIBUTION_GROUP_MONTH: item.month,
    }
    keys = [unindexed(columns[group]) for group in groups]
    sums = select(*keys, func.sum(matching.items.count), func.max(unindexed(item.occurred_at))).select_from(source)
    sums = sums.where(*matching.every_match()).group_by(*keys)
    return Query(in_order(sums, keys, resumed=resumed)), Query(select(func.count()).select_from(sums.subquery()))
