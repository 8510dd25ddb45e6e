"""Adds up the contributions of one source."""

from collections.abc import Iterator
from functools import cache, lru_cache

from sqlalchemy import Table, and_, case, func, literal_column, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.item_selection import ItemSelection, Matching
from gitcontribute_server.corpus.read.paging import Page, beyond, in_order, keyset
from gitcontribute_server.corpus.read.tallied_sums import are_tallied, tallied_sums
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot, repository_versions
from gitcontribute_server.corpus.sql import Query, Row, distinct_values, number, unindexed
from gitcontribute_server.model import times

_MANY = 50_000
"""Up to this many items, a page of sums visits them all."""

_COLUMNS: dict[int, str] = {
    pb.CONTRIBUTION_GROUP_ACTOR: "actor_id",
    pb.CONTRIBUTION_GROUP_REPOSITORY: "repository_id",
    pb.CONTRIBUTION_GROUP_OWNER: "repository_id",
    pb.CONTRIBUTION_GROUP_KIND: "kind",
    pb.CONTRIBUTION_GROUP_MONTH: "month",
}
_STEPPED = (pb.CONTRIBUTION_GROUP_ACTOR, pb.CONTRIBUTION_GROUP_REPOSITORY, pb.CONTRIBUTION_GROUP_OWNER)
_repository = repository_versions.c
_OWNER = func.coalesce(_repository.owner_id, literal_column(str(names.NOBODY)))
# With literals: PostgreSQL takes two parameters of equal value for different expressions, and refuses the GROUP BY.
_PUBLIC_OWNER = case((_repository.is_private == literal_column("0"), _OWNER), else_=literal_column(str(names.NOBODY)))


def summarize_contributions(
    asked: ItemSelection, request: pb.SummarizeContributionsRequest
) -> pb.SummarizeContributionsResponse:
    view = asked.view
    page, groups = Page(view, request), tuple(dict.fromkeys(request.group_by))
    sums, count = _queries(asked.matching, groups, False, view.hides_private_names)

    def added_up(span: times.Span) -> list[Row]:
        values = asked.values | {"sorted_from": span[0], "sorted_to": span[1] - 1}
        return view.rows(sums, **values, **keyset(None, times.NO_END))

    total = None
    if are_tallied(asked, groups):
        every = tallied_sums(asked, groups, added_up)
        total, rows = len(every), [row for row in every if not page.after or row[:-2] > tuple(page.after)]
    else:
        rows = _page_of_sums(asked, groups, page)
    if not page.after and len(rows) <= page.size:
        total = len(rows)

    response = pb.SummarizeContributionsResponse(**asked.caveats)
    response.next_cursor = page.fill(response.items, [row[:-2] for row in rows], named_sums(view, groups, rows))
    if request.include_total and not response.withheld:
        response.total.value = view.scalar(count, **asked.values) if total is None else total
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


def _page_of_sums(asked: ItemSelection, groups: tuple[int, ...], page: Page) -> list[Row]:
    """Where many items match, it adds up a few actors, repositories or owners at a time, until the page is full."""
    view, matching, resumed = asked.view, asked.matching, page.after is not None
    if not (groups and groups[0] in _STEPPED and matching.leader is not matching.items.actors and _are_many(asked)):
        sums, _ = _queries(matching, groups, resumed, view.hides_private_names)
        return [row for row in view.rows(sums, **asked.values, **page.keyset) if row[-1] is not None]
    step = matching.items.some_actors if groups[0] == pb.CONTRIBUTION_GROUP_ACTOR else matching.items.some_repositories
    sums, _ = _queries(
        Matching(matching.items, (step, *matching.filters), step), groups, resumed, view.hides_private_names
    )
    found: list[Row] = []
    first, size = page.after[0] if page.after else names.NOBODY, page.size + 2
    while len(found) <= page.size and (keys := _next_keys(asked, groups[0], first, size)):
        some = keys
        if groups[0] == pb.CONTRIBUTION_GROUP_OWNER:
            owned = view.rows(_owners(view.hides_private_names)[1], first=keys[0], last=keys[-1])
            named = _named_repositories(asked)
            some = [each for (each,) in owned if named is None or each in named]
        found += view.rows(sums, **asked.values, **keyset(page.after, page.size + 1 - len(found)), some=some)
        first, size = keys[-1] + 1, size * 2 if len(found) < page.size // 2 else size // 2 + 1
    return found


def _are_many(asked: ItemSelection) -> bool:
    return bool(asked.view.rows(_past_many(asked.matching), **asked.values, many=_MANY))


@lru_cache(128)
def _past_many(matching: Matching) -> Query:
    led = Matching(matching.items, (matching.leader,), matching.leader).every_match()
    return Query(
        select(literal_column("1")).select_from(matching.items.table).where(*led).limit(1).offset(number("many"))
    )


def _named_repositories(asked: ItemSelection) -> set[int] | None:
    items = asked.matching.items
    lists = [items.lists[each] for each in asked.matching.filters if each in (items.repositories, items.owned)]
    return set(asked.values[next(iter(lists[0]))]) if lists else None


def _next_keys(asked: ItemSelection, group: int, first: int, size: int) -> list[int]:
    """The next IDs that a group can have, in order."""
    if group == pb.CONTRIBUTION_GROUP_OWNER:
        query = _owners(asked.view.hides_private_names)[0]
    elif group == pb.CONTRIBUTION_GROUP_REPOSITORY and (named := _named_repositories(asked)) is not None:
        return sorted(each for each in named if each >= first)[:size]
    else:
        query = _distinct(asked.matching.items.table, _COLUMNS[group])
    return sorted(key for (key,) in asked.view.rows(query, first=first, limit=size))


@cache
def _distinct(table: Table, name: str) -> Query:
    return Query(distinct_values(table.c[name], above=number("first") - 1).limit(number("limit")))


@cache
def _owners(hides_private_names: bool) -> tuple[Query, Query]:
    """The next owners, and the repositories of a range of them."""
    owner, held = _PUBLIC_OWNER if hides_private_names else _OWNER, at_snapshot(repository_versions)
    return (
        Query(select(owner).distinct().where(owner >= number("first"), held).order_by(owner).limit(number("limit"))),
        Query(select(_repository.database_id).where(owner.between(number("first"), number("last")), held)),
    )


@lru_cache(512)
def _queries(
    matching: Matching, groups: tuple[int, ...], resumed: bool, hides_private_names: bool
) -> tuple[Query, Query]:
    """A page of sums, and the number of all of them."""
    item = matching.items.table.c
    columns = list(dict.fromkeys(_COLUMNS[group] for group in groups))
    # Grouped by the leading index's own column, rows need no sorting.
    is_in_order = len(columns) == 1 and matching.items.leads_by(matching.leader) is item[columns[0]]
    keys = [item[name] if is_in_order else unindexed(item[name]) for name in columns]
    totals = func.sum(matching.items.count), func.max(unindexed(item.occurred_at))
    sums = select(*(key.label(name) for key, name in zip(keys, columns, strict=True)))
    sums = sums.add_columns(totals[0].label("total"), totals[1].label("last_at")).select_from(matching.items.table)
    sums = sums.where(*matching.every_match()).group_by(*keys)
    if pb.CONTRIBUTION_GROUP_OWNER in groups:  # each repository is looked up once, and not once for each item
        parts = sums.subquery()
        owner = _PUBLIC_OWNER if hides_private_names else _OWNER
        keys = [unindexed(owner if each == pb.CONTRIBUTION_GROUP_OWNER else parts.c[_COLUMNS[each]]) for each in groups]
        named = and_(unindexed(parts.c.repository_id) == _repository.database_id, at_snapshot(repository_versions))
        sums = select(*keys, func.sum(parts.c.total), func.max(parts.c.last_at)).select_from(parts)
        sums = sums.join(repository_versions, named).group_by(*keys)
    page = in_order(sums, keys, resumed=False)
    if resumed:
        page = page.where(beyond([unindexed(key) for key in keys], descending=False))
    return Query(page), Query(select(func.count()).select_from(sums.subquery()))
