"""Contribution items: searched, and added up."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Any

from sqlalchemy import ColumnElement, and_, func, literal_column, select, union_all

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.paging import Page, Position, beyond, bounded, in_order, keyset
from gitcontribute_server.corpus.read.periods import contribution_coverage
from gitcontribute_server.corpus.read.planning import Filter, conditions, merged, narrowest
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot, item_versions, repository_versions
from gitcontribute_server.corpus.sql import Query, Row, number, one_of, unindexed
from gitcontribute_server.model import times

_FEW = 5000
"""How many rows of each filter are counted, to tell which of several should lead."""

_item, _repository = item_versions.c, repository_versions.c
_IN_SCOPE = and_(_item.organization_id == number("scope"), at_snapshot(item_versions))
ITEM_COLUMNS = _item["actor_id", "repository_id", "facts"]
_ITEMS = Query(select(_item.id, *ITEM_COLUMNS).where(one_of(_item.id, "ids")))


class _Order(Enum):
    TIME = auto()
    COUNT = auto()
    EACH_COUNT = auto()
    """By count, as one list in time for each count: a window is then a range of every list."""


def _filter(name: str, column: ColumnElement[Any]) -> Filter:
    leads = one_of(column, name)
    return Filter(one_of(unindexed(column), name), leads, select(_item.id).where(leads, _IN_SCOPE))


_LISTS = {
    _filter(name, column): (name, column)
    for name, column in (
        ("actors", _item.actor_id),
        ("repositories", _item.repository_id),
        ("owned", _item.repository_id),
        ("kinds", _item.kind),
    )
}
_ACTORS, _REPOSITORIES, _OWNERS, _KINDS = _LISTS
_ALL_KINDS = [kind for kind in pb.ContributionKind.values() if kind]
_OWNED = Query(
    select(_repository.database_id).where(one_of(_repository.owner_id, "owners"), at_snapshot(repository_versions))
)

_GROUP_KEYS: dict[int, ColumnElement[Any]] = {
    pb.CONTRIBUTION_GROUP_ACTOR: _item.actor_id,
    pb.CONTRIBUTION_GROUP_REPOSITORY: _item.repository_id,
    pb.CONTRIBUTION_GROUP_OWNER: func.coalesce(_repository.owner_id, names.NOBODY),
    pb.CONTRIBUTION_GROUP_KIND: _item.kind,
    pb.CONTRIBUTION_GROUP_MONTH: _item.month,
}


class _Selection:
    """The filters that both requests share. Every item has the one source, so `sources` narrows nothing."""

    def __init__(self, view: View, request: pb.SearchContributionsRequest | pb.SummarizeContributionsRequest) -> None:
        window = times.span_of(request)
        actor_ids = [match.actor_id for match in names.resolve(view, request.actors)]
        scope = names.organization_scope(view, request.organization_node_id)
        owners = [match.actor_id for match in names.resolve(view, request.repository_owners)]
        self.values: dict[str, Any] = {
            "scope": scope if view.sees_viewer_scope else names.NOBODY,
            "actors": list(set(actor_ids)),
            "repositories": list(set(names.resolve_repositories(view, request.repositories))),
            "owned": [database_id for (database_id,) in view.rows(_OWNED, owners=owners)] if owners else [],
            "kinds": list(set(request.kinds)) or _ALL_KINDS,
            "sorted_from": window[0],
            "sorted_to": min(window[1] - 1, view.latest_fact_time),
        }
        self.has_window = window != (times.NO_START, times.NO_END)
        asked = {
            _ACTORS: request.actors,
            _REPOSITORIES: request.repositories,
            _OWNERS: request.repository_owners,
            _KINDS: request.kinds,
        }
        self.filters = tuple(each for each, is_asked in asked.items() if is_asked) or (_KINDS,)
        # They are in the order of how much they tend to narrow.
        probed = narrowest(view, self.filters, self.values, _FEW)[0] if len(self.filters) > 1 else None
        self.leader = probed or self.filters[0]
        self.coverage = contribution_coverage(view, request.actors, actor_ids, scope, window)
        if request.kinds and pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW not in request.kinds:
            for coverage in self.coverage:
                coverage.hidden_reviews_at_most = 0
        self.caveats: dict[str, Any] = {
            "coverage": self.coverage,
            "synced_actors_only": not request.actors,
            "withheld": not view.sees_viewer_scope,
        }


def search_contributions(view: View, request: pb.SearchContributionsRequest) -> pb.SearchContributionsResponse:
    request.sort = request.sort or pb.CONTRIBUTION_SORT_OCCURRED_AT
    request.order = request.order or pb.SORT_ORDER_DESCENDING
    page, asked = Page(view, request), _Selection(view, request)
    positions = _positions(view, request, page, asked)
    ids = [position[-1] for position in positions[: page.size]]
    rows = {row[0]: row[1:] for row in view.rows(_ITEMS, ids=ids)}
    response = pb.SearchContributionsResponse(**asked.caveats)
    response.next_cursor = page.fill(response.items, positions, named_items(view, [rows[each] for each in ids]))
    if request.include_total and view.sees_viewer_scope:
        response.total.value = view.scalar(_count(asked.filters, asked.leader), **asked.values)
    return response


def _positions(view: View, request: pb.SearchContributionsRequest, page: Page, asked: _Selection) -> list[Row]:
    descending = request.order == pb.SORT_ORDER_DESCENDING

    def run(order: _Order, after: Position | None, limit: int, **values: Any) -> list[Row]:
        query = _search(asked.filters, asked.leader, order, descending, after is not None)
        return view.rows(query, **asked.values, **keyset(after, limit), **values)

    if request.sort != pb.CONTRIBUTION_SORT_COUNT:
        return run(_Order.TIME, page.after, page.size + 1)
    if not asked.has_window or asked.leader is not _KINDS:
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
    repositories = {
        database_id: pb.Contribution(repository=repository).SerializeToString()
        for database_id, repository in names.repositories(view, (row[1] for row in rows)).items()
    }
    return (facts + actors[actor_id] + repositories[repository_id] for actor_id, repository_id, facts in rows)


def summarize_contributions(view: View, request: pb.SummarizeContributionsRequest) -> pb.SummarizeContributionsResponse:
    page, asked = Page(view, request), _Selection(view, request)
    groups = tuple(dict.fromkeys(request.group_by))
    sums, count = _sums(asked.filters, asked.leader, groups, page.after is not None)
    rows = [row for row in view.rows(sums, **asked.values, **page.keyset) if row[-1] is not None]
    response = pb.SummarizeContributionsResponse(**asked.caveats)
    response.next_cursor = page.fill(response.items, [row[:-1] for row in rows], _named_sums(view, asked, groups, rows))
    if request.include_total and view.sees_viewer_scope:
        response.total.value = view.scalar(count, **asked.values) if groups else len(rows)
    return response


def _named_sums(view: View, asked: _Selection, groups: tuple[int, ...], rows: list[Row]) -> Iterator[bytes]:
    keyed = [dict(zip(groups, row, strict=False)) for row in rows]
    people = (pb.CONTRIBUTION_GROUP_ACTOR, pb.CONTRIBUTION_GROUP_OWNER)
    actors = names.summaries(view, (keys.get(group) for keys in keyed for group in people))
    repositories = names.repositories(view, (keys.get(pb.CONTRIBUTION_GROUP_REPOSITORY) for keys in keyed))
    with_gaps = {coverage.actor_key for coverage in asked.coverage if coverage.gaps}
    nobody = pb.ActorSummary()
    for keys, row in zip(keyed, rows, strict=True):
        actor, owner = (actors.get(keys.get(group, 0), nobody) for group in people)
        month = keys.get(pb.CONTRIBUTION_GROUP_MONTH)
        yield pb.ContributionSum(
            actor_key=actor.key,
            login=actor.login,
            repository=repositories.get(keys.get(pb.CONTRIBUTION_GROUP_REPOSITORY, 0)),
            owner=owner.login,
            kind=keys.get(pb.CONTRIBUTION_GROUP_KIND, pb.CONTRIBUTION_KIND_UNSPECIFIED),
            month=f"{month // 100:04}-{month % 100:02}" if month else "",
            count=int(row[-1]),
            lower_bound=not asked.coverage or (actor.key in with_gaps if actor.key else bool(with_gaps)),
        ).SerializeToString()


def _where(filters: tuple[Filter, ...], leader: Filter) -> list[ColumnElement[bool]]:
    """For a query that visits every row. Naming the time picks the leader's index that has it next."""
    return [_IN_SCOPE, *conditions(filters, leader), *bounded(_item.occurred_at, resumed=False, descending=False)]


@lru_cache(512)
def _search(filters: tuple[Filter, ...], leader: Filter, order: _Order, descending: bool, resumed: bool) -> Query:
    name, column = _LISTS[leader]
    lists, in_time = {name: column}, [_item.occurred_at, _item.id]
    keys = in_time if order is _Order.TIME else [_item["count"], *in_time]
    where = [_IN_SCOPE, *conditions([each for each in filters if each is not leader], None)]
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
            for kind in _ALL_KINDS
        )
    )
    hops = select(firsts.subquery()).cte(recursive=True)
    following = least.where(_item.kind == hops.c.kind, _item["count"] > hops.c.n).scalar_subquery()
    hops = hops.union_all(select(hops.c.kind, following).where(hops.c.n.is_not(None)))
    return Query(select(hops.c.n).where(hops.c.n.is_not(None)).distinct())


_COUNTS = _distinct_counts()


@lru_cache(128)
def _count(filters: tuple[Filter, ...], leader: Filter) -> Query:
    return Query(select(func.count()).select_from(item_versions).where(*_where(filters, leader)))


@lru_cache(512)
def _sums(filters: tuple[Filter, ...], leader: Filter, groups: tuple[int, ...], resumed: bool) -> tuple[Query, Query]:
    """A page of sums, and the number of all of them."""
    source: Any = item_versions
    if pb.CONTRIBUTION_GROUP_OWNER in groups:
        named = and_(unindexed(_item.repository_id) == _repository.database_id, at_snapshot(repository_versions))
        source = source.join(repository_versions, named)
    keys = [unindexed(_GROUP_KEYS[group]) for group in groups]
    sums = select(*keys, func.sum(_item["count"])).select_from(source).where(*_where(filters, leader)).group_by(*keys)
    return Query(in_order(sums, keys, resumed=resumed)), Query(select(func.count()).select_from(sums.subquery()))
