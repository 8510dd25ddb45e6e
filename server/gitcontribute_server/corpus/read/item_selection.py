"""What the two sources of contributions share: a table of items, its filters, and a walk of it in time."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Table, exists, func, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.paging import beyond, bounded
from gitcontribute_server.corpus.read.planning import Filter, conditions, merged, narrowest
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot, repository_versions
from gitcontribute_server.corpus.sql import Query, one_of, unindexed

type Request = pb.SearchContributionsRequest | pb.SummarizeContributionsRequest

_FEW = 5000
"""How many rows of each filter are counted, to tell which of several should lead."""

_repository = repository_versions.c


class ItemTable:
    """A source's items. The table has an index for each actor's, each repository's and each kind's items in time."""

    def __init__(self, table: Table, in_scope: ColumnElement[bool], count: ColumnElement[Any]) -> None:
        self.table, self.in_scope, self.count = table, in_scope, count
        item = table.c
        columns = {"actors": item.actor_id, "repositories": item.repository_id, "owned": item.repository_id}
        self.lists = {
            Filter(one_of(unindexed(column), name), leads, select(item.id).where(leads, in_scope)): {name: column}
            for name, column in (columns | {"kinds": item.kind}).items()
            for leads in [one_of(column, name)]
        }
        """The filters that can lead a query, each with the name of the list that it binds."""
        self.actors, self.repositories, self.owned, self.kinds = self.lists
        self._stepping = {
            Filter(one_of(unindexed(column), "some"), one_of(column, "some")): column
            for column in (item.actor_id, item.repository_id)
        }
        self.some_actors, self.some_repositories = self._stepping
        """These lead a query through the list `some`, whatever lists the request has."""
        is_own = exists().where(
            _repository.database_id == unindexed(item.repository_id),
            unindexed(_repository.owner_id) == unindexed(item.actor_id),
            at_snapshot(repository_versions),
        )
        self.external = Filter(~is_own.correlate(table))

    def leads_by(self, leader: Filter) -> ColumnElement[Any]:
        return self._stepping[leader] if leader in self._stepping else next(iter(self.lists[leader].values()))

    def matching(self, view: View, filters: Sequence[Filter], values: Mapping[str, Any]) -> Matching:
        """Give the filters in the order of how much they tend to narrow. If none can lead, all of `kinds` do."""
        leaders = [each for each in filters if each in self.lists]
        if not leaders:
            return Matching(self, (self.kinds, *filters), self.kinds)
        probed = narrowest(view, leaders, values, _FEW)[0] if len(leaders) > 1 else None
        return Matching(self, tuple(filters), probed or leaders[0])


class Matching(NamedTuple):
    """The shape of a query, without its values. Statements are cached by it."""

    items: ItemTable
    filters: tuple[Filter, ...]
    leader: Filter

    def every_match(self) -> list[ColumnElement[bool]]:
        """For a query that visits every row. Naming the time picks the leader's index that has it next."""
        in_window = bounded(self.items.table.c.occurred_at, resumed=False, descending=False)
        return [self.items.in_scope, *conditions(self.filters, self.leader), *in_window]

    def beside_leader(self) -> list[ColumnElement[bool]]:
        return [self.items.in_scope, *conditions([each for each in self.filters if each is not self.leader], None)]

    def leading_list(self) -> Mapping[str, ColumnElement[Any]]:
        return self.items.lists[self.leader]


class ItemSelection:
    """One request's filters on one source."""

    view: View
    """The view whose names the reply uses."""
    matching: Matching
    values: dict[str, Any]
    """What the statements of `matching` bind."""
    coverage: list[pb.ContributionCoverage]
    caveats: dict[str, Any]
    """The fields of a reply that say how far its items can be trusted."""

    def total(self) -> int:
        return int(self.view.scalar(_count(self.matching), **self.values))


@lru_cache(128)
def _count(matching: Matching) -> Query:
    return Query(select(func.count()).select_from(matching.items.table).where(*matching.every_match()))


@lru_cache(512)
def in_time(matching: Matching, descending: bool, resumed: bool, within_counts: bool = False) -> Query:
    """A page of times and IDs. `within_counts` puts the count first, and takes only those in the list `counts`."""
    item = matching.items.table.c
    keys, lists = [item.occurred_at, item.id], dict(matching.leading_list())
    where = [*matching.beside_leader(), *bounded(item.occurred_at, resumed=resumed, descending=descending)]
    where += [beyond(keys, descending)] if resumed else []
    if within_counts:
        keys, lists = [item["count"], *keys], lists | {"counts": item["count"]}
    return merged(select(*keys).where(*where), lists, keys, descending)
