"""Searches the contributions that were read from profiles."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import Any

from sqlalchemy import func, literal_column, select, union_all

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names, private_names
from gitcontribute_server.corpus.read.contribution_filters import PROFILE_ITEMS, PROFILE_KINDS, Selection
from gitcontribute_server.corpus.read.item_selection import Matching, in_time
from gitcontribute_server.corpus.read.paging import Position, beyond, bounded, keyset
from gitcontribute_server.corpus.read.planning import merged
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import item_versions
from gitcontribute_server.corpus.sql import Query, Row, number, one_of, unindexed

_item = item_versions.c
ITEM_COLUMNS = _item["actor_id", "repository_id", "facts"]
_ITEMS = Query(select(_item.id, *ITEM_COLUMNS).where(one_of(_item.id, "ids")))


class ProfileSearch(Selection):
    def positions(self, by_count: bool, descending: bool, after: Position | None, limit: int) -> list[Row]:
        def run(query: Callable[..., Query], after: Position | None, limit: int, **values: Any) -> list[Row]:
            statement = query(self.matching, descending, after is not None)
            return self.view.rows(statement, **self.values, **keyset(after, limit), **values)

        if not by_count:
            return run(in_time, after, limit)
        if not self.has_window or self.matching.leader is not PROFILE_ITEMS.kinds:
            return run(_by_count, after, limit)
        # As one list in time for each count: the window is then a range of every list.
        each_count = partial(in_time, within_counts=True)
        found = run(each_count, after[1:], limit, counts=[after[0]]) if after else []
        if len(found) < limit:
            counts = sorted((count for (count,) in self.view.rows(_COUNTS, **self.values)), reverse=descending)
            if after:
                counts = [count for count in counts if (count < after[0] if descending else count > after[0])]
            found += run(each_count, None, limit - len(found), counts=counts)
        return found

    def items(self, ids: list[int]) -> Iterator[bytes]:
        return items_by_id(self.view, ids)


def items_by_id(view: View, ids: list[int]) -> Iterator[bytes]:
    rows = {row[0]: row[1:] for row in view.rows(_ITEMS, ids=ids)}
    return named_items(view, [rows[each] for each in ids])


def all_items(asked: Selection) -> list[Row]:
    """Each row is an item's ID, repository, time, month and count."""
    return asked.view.rows(_all_items(asked.matching), **asked.values)


@lru_cache(32)
def _all_items(matching: Matching) -> Query:
    return Query(select(*_item["id", "repository_id", "occurred_at", "month", "count"]).where(*matching.every_match()))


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
def _by_count(matching: Matching, descending: bool, resumed: bool) -> Query:
    keys = list(_item["count", "occurred_at", "id"])
    where = [*matching.beside_leader(), *bounded(unindexed(_item.occurred_at), resumed=False, descending=descending)]
    where.append(beyond(keys, descending) if resumed else _item["count"] >= 0)  # either picks the index by count
    return merged(select(*keys).where(*where), matching.leading_list(), keys, descending)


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
