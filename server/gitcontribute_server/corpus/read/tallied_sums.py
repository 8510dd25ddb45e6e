"""Sums of everyone's profile contributions by kind and month. Whole months come from the tallies."""

from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.contribution_filters import COMMITS_BY_DATE, PROFILE_ITEMS
from gitcontribute_server.corpus.read.item_selection import ItemSelection, in_time
from gitcontribute_server.corpus.read.paging import keyset
from gitcontribute_server.corpus.schema import GLOBAL, item_versions
from gitcontribute_server.corpus.sql import Row
from gitcontribute_server.corpus.tallies import tallies_of
from gitcontribute_server.model import times
from gitcontribute_server.model.times import Span

GROUPS = (pb.CONTRIBUTION_GROUP_KIND, pb.CONTRIBUTION_GROUP_MONTH)


def are_tallied(asked: ItemSelection, groups: tuple[int, ...]) -> bool:
    only_by_kind_and_time = {*asked.matching.filters} <= {PROFILE_ITEMS.kinds, COMMITS_BY_DATE}
    return only_by_kind_and_time and asked.values["scope"] == GLOBAL and {*groups} <= {*GROUPS}


def tallied_sums(asked: ItemSelection, groups: tuple[int, ...], added_up: Callable[[Span], list[Row]]) -> list[Row]:
    """Rows as `all_sums` gives them. `added_up` gives such rows for a span, from its items."""
    values = asked.values
    start, end = values["sorted_from"], values["sorted_to"] + 1
    whole_from = max(values["commits_from"], values["others_from"])
    whole_until = min(values["commits_until"], values["others_until"])
    counts: Counter[Row] = Counter()
    months: dict[Row, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for _, kind, month, _, count in tallies_of(asked.view, item_versions):
        if kind in values["kinds"] and whole_from <= _span(month)[0] and _span(month)[1] <= whole_until:
            key = tuple((kind, month)[GROUPS.index(group)] for group in groups)
            counts[key] += count
            months[key][month].append(kind)
    last_at = {key: _last_at(asked, max(own), own[max(own)]) for key, own in months.items()}

    tallied = [_span(month) for own in months.values() for month in own]
    for span in times.without((start, end), times.union(tallied)) if start < end else ():
        for *own_key, count, last in added_up(span):
            if last is not None:
                key = tuple(own_key)
                counts[key] += count
                last_at[key] = max(last, last_at.get(key, times.NO_START))
    return sorted((*key, count, last_at[key]) for key, count in counts.items())


def _last_at(asked: ItemSelection, month: int, kinds: list[int]) -> int:
    values = asked.values | {"kinds": kinds, "sorted_to": _span(month)[1] - 1}
    return int(asked.view.scalar(in_time(asked.matching, True, False), **values, **keyset(None, 1)))


@cache
def _span(month: int) -> Span:
    following = month + 1 if month % 100 < 12 else month + 89
    start, end = (times.from_datetime(datetime(*divmod(each, 100), 1, tzinfo=UTC)) for each in (month, following))
    return start, end
