"""Which index leads a page of projects' items.

A walk passes the items that the other filters reject, so its length follows from their shares of all items. The
tallies give those of kinds and repositories. Actors' items are counted, up to a limit.
"""

from collections.abc import Mapping
from math import prod, sqrt
from typing import Any

from sqlalchemy import func, select

from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.read.item_selection import Matching
from gitcontribute_server.corpus.read.planning import Filter
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import is_open, tallies
from gitcontribute_server.corpus.sql import Query, one_of
from gitcontribute_server.corpus.tallies import ITEMS_BY_REPOSITORY

_SHORT_WALK = 3000
"""In items. No plan is worth looking for beside one that is this cheap."""
_STEPS_A_SEEK = 15

_tally = tallies.c
_OF_KINDS = Query(select(_tally.first, _tally.row_count).where(_tally.subject == project_items.name, is_open(tallies)))
_IN_REPOSITORIES = Query(
    select(func.sum(_tally.row_count)).where(
        _tally.subject == ITEMS_BY_REPOSITORY, is_open(tallies), one_of(_tally.first, "repositories")
    )
)


def page_matching(view: View, asked: Matching, values: Mapping[str, Any], limit: int) -> Matching:
    """`asked` with the leader that takes the fewest steps to find `limit` items. Any leader gives the same items."""
    items = asked.items
    given = [each for each in asked.filters if each in items.lists]
    lists = {each: len(values[next(iter(items.lists[each]))]) for each in (*given, items.kinds)}
    if len(given) == 1 and lists[given[0]] <= lists[items.kinds]:
        return asked._replace(leader=given[0])

    of_kinds = view.rows(_OF_KINDS)
    everything = max(1, sum(rows for _, rows in of_kinds))
    at_most = {items.kinds: sum(rows for kind, rows in of_kinds if kind in values["kinds"])}
    if items.repositories in given:
        at_most[items.repositories] = int(view.scalar(_IN_REPOSITORIES, **values) or 0)
    at_least = dict(at_most)

    def steps(leader: Filter) -> float:
        kept = prod(max(1, at_least[each]) / everything for each in given if each is not leader)
        return min(at_most[leader], limit * sqrt(lists[leader]) / kept) + _STEPS_A_SEEK * lists[leader]

    if items.actors in given:
        at_most[items.actors] = everything
        if steps(items.actors) <= _SHORT_WALK:
            return asked._replace(leader=items.actors)
        counted = at_least[items.actors] = view.scalar(items.actors.probe, **values, few=_SHORT_WALK)
        at_most[items.actors] = counted if counted < _SHORT_WALK else everything
    return asked._replace(leader=min(lists, key=steps))
