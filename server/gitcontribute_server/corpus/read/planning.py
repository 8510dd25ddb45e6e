"""Which index leads a filtered, sorted page.

Walking the sort's index is quick when a filter keeps many rows, and hopeless when it keeps few. No planner knows which
it is for these values at this snapshot, so each filter's own index is asked, up to a limit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from math import ceil
from typing import Any

from sqlalchemy import ColumnElement, func, select, true

from gitcontribute_server.corpus.read.paging import in_order
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.sql import Query, afterwards, list_for, number, one_of


@dataclass(frozen=True, eq=False)
class Filter:
    """Built once for each kind of filter: statements are cached by the filters in them."""

    holds: ColumnElement[bool]
    """Tests a row, without tempting the planner to use an index for it."""
    leads: ColumnElement[bool] | None = None
    """The same, for when its index is to lead."""
    candidates: Any = None
    """Selects the rows that `leads` would visit. None if no index can lead."""
    rows_a_step: int = 1
    """How many of those rows cost as much as one that must be looked up in another index."""

    @cached_property
    def probe(self) -> Query:
        return Query(select(func.count()).select_from(self.candidates.limit(number("few")).subquery()))


def narrowest(view: View, filters: Sequence[Filter], values: Mapping[str, Any], few: int) -> tuple[Filter | None, int]:
    """The filter that takes the fewest steps to lead, if fewer than `few`, and how many."""
    best = None
    for candidate in filters:
        if candidate.candidates is not None and few:
            count = view.scalar(candidate.probe, **values, few=few * candidate.rows_a_step)
            if (steps := ceil(count / candidate.rows_a_step)) < few:
                best, few = candidate, steps
    return best, few


def conditions(filters: Sequence[Filter], leader: Filter | None) -> list[ColumnElement[bool]]:
    return [each.leads if each is leader and each.leads is not None else afterwards(each.holds) for each in filters]


def merged(
    matching: Any, lists: Mapping[str, ColumnElement[Any]], keys: Sequence[ColumnElement[Any]], descending: bool
) -> Query:
    """The first rows by `keys`, where each column of `lists` has a value of the list passed under its name.

    An index of those columns and then the keys has each value's rows in order, and only the head of each is read.
    SQLite does so by itself, and PostgreSQL has to be told.
    """

    def first(statement: Any, by: Any) -> Any:
        return in_order(statement, by, resumed=False, descending=descending)

    each = {
        name: func.unnest(list_for(column, name)).table_valued("value").render_derived()
        for name, column in lists.items()
    }
    one_list = matching.where(*(column == each[name].c.value for name, column in lists.items()))
    head = first(one_list, keys).correlate(*each.values()).lateral()
    heads = reduce(lambda left, right: left.join(right, true()), [*each.values(), head])
    return Query(
        first(matching.where(*(one_of(column, name) for name, column in lists.items())), keys),
        postgresql=first(select(head).select_from(heads), list(head.c)),
    )
