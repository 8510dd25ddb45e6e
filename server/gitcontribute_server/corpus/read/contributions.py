"""Searches the contributions that were read from profiles."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from sqlalchemy import func, literal_column, select, union_all

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names, private_names
from gitcontribute_server.corpus.read.contribution_filters import (
    IN_SCOPE,
    KINDS,
    LISTS,
    PROFILE_KINDS,
    Selection,
    every_match,
)
from gitcontribute_server.corpus.read.paging import Page, Position, beyond, bounded, keyset
from gitcontribute_server.corpus.read.planning import Filter, conditions, merged
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import item_versions
from gitcontribute_server.corpus.sql import Query, Row, number, one_of, unindexed

_item = item_versions.c
ITEM_COLUMNS = _item["actor_id", "repository_id", "facts"]
_ITEMS = Query(select(_item.id, *ITEM_COLUMNS).where(one_of(_item.id, "ids")))


class _Order(Enum):
    TIME = auto()
    COUNT = auto()
    EACH_COUNT = auto()
    """By count, as one list in time for each count: a window is then a range of every list."""


def search_contributions(view: View, request: pb.SearchContributionsRequest) -> pb.SearchContributionsResponse:
    request.sort = request.sort or pb.CONTRIBUTION_SORT_OCCURRED_AT
    request.order = request.order or pb.SORT_ORDER_DESCENDING
    page, asked = Page(view, request), Selection(view, request)
    positions = _positions(view, request, page, asked)
    ids = [position[-1] for position in positions[: page.size]]
    rows = {row[0]: row[1:] for row in view.rows(_ITEMS, ids=ids)}
    response = pb.SearchContributionsResponse(**asked.caveats)
    response.next_cursor = page.fill(response.items, positions, named_items(view, [rows[each] for each in ids]))
    if request.include_total and view.sees_viewer_scope:
        response.total.value = view.scalar(_count(asked.filters, asked.leader), **asked.values)
    return response


def _positions(view: View, request: pb.SearchContributionsRequest, page: Page, asked: Selection) -> list[Row]:
    descending = request.order == pb.SORT_ORDER_DESCENDING

    def run(order: _Order, after: Position | None, limit: int, **values: Any) -> list[Row]:
        query = _search(asked.filters, asked.leader, order, descending, after is not None)
        return view.rows(query, **asked.values, **keyset(after, limit), **values)

    if request.sort != pb.CONTRIBUTION_SORT_COUNT:
        return run(_Order.TIME, page.after, page.size + 1)
    if not asked.has_window or asked.leader is not KINDS:
        return run(_Order.COUNT, page.after, page.size + 1)
    found = run(_Order.EACH_COUNT, page.after[1:], page.size + 1, counts=[page.after[0]]) if page.after else []
    if len(found) <= page.size:
        counts = sorted((count for (count,) in view.rows(_COUNTS, **asked.values)), reverse=descending)
        if page.after:
            counts = [count for count in counts if (count < page.after[0] if descending else count > page.after[0])]
        found += run(_Order.EACH_COUNT, None, page.size + 1 - len(found), counts=counts)
    return found


def named_items(view: View, rows: Sequence[Row]) -> Iterator[bytes]:
    """Rows of `ITEM_COLUMNS` as serialized `Contribution`s, with the names that hold at the snapshot."""
    actors = {
        actor_id: pb.Contribution(actor_key=actor.key, login=actor.login).SerializeToString()
        for actor_id, actor in names.summaries(view, (row[0] for row in rows)).items()
    }
    repositories = names.repositories(view, (row[1] for row in rows))
    places = {
        database_id: pb.Contribution(repository=repository).SerializeToString()
        for database_id, repository in repositories.items()
    }
    for actor_id, repository_id, facts in rows:
        if view.hides_private_names:
            item = pb.Contribution.FromString(facts)
            if url := private_names.target_url(repositories[repository_id], item.target_url.value):
                item.target_url.value = url
            else:
                item.ClearField("target_node_id")
                item.ClearField("target_url")
            facts = item.SerializeToString()
        yield facts + actors[actor_id] + places[repository_id]


@lru_cache(512)
def _search(filters: tuple[Filter, ...], leader: Filter, order: _Order, descending: bool, resumed: bool) -> Query:
    name, column = LISTS[leader]
    lists, in_time = {name: column}, [_item.occurred_at, _item.id]
    keys = in_time if order is _Order.TIME else [_item["count"], *in_time]
    where = [IN_SCOPE, *conditions([each for each in filters if each is not leader], None)]
    if order is _Order.COUNT:
        where += bounded(unindexed(_item.occurred_at), resumed=False, descending=descending)
        where.append(beyond(keys, descending) if resumed else _item["count"] >= 0)  # either picks the index by count
    else:
        where += bounded(_item.occurred_at, resumed=resumed, descending=descending)
        where += [beyond(in_time, descending)] if resumed else []
        lists |= {"counts": _item["count"]} if order is _Order.EACH_COUNT else {}
    return merged(select(*keys).where(*where), lists, keys, descending)


def _distinct_counts() -> Query:
    """Hops from each count of a kind to the next, and so reads one index entry for each."""
    least = select(func.min(_item["count"])).where(_item.organization_id == number("scope"))
    firsts = union_all(
        *(
            select(
                literal_column(str(kind)).label("kind"), least.where(_item.kind == kind).scalar_subquery().label("n")
            )
            for kind in PROFILE_KINDS
        )
    )
    hops = select(firsts.subquery()).cte(recursive=True)
    following = least.where(_item.kind == hops.c.kind, _item["count"] > hops.c.n).scalar_subquery()
    hops = hops.union_all(select(hops.c.kind, following).where(hops.c.n.is_not(None)))
    return Query(select(hops.c.n).where(hops.c.n.is_not(None)).distinct())


_COUNTS = _distinct_counts()


@lru_cache(128)
def _count(filters: tuple[Filter, ...], leader: Filter) -> Query:
    return Query(select(func.count()).select_from(item_versions).where(*every_match(filters, leader)))
