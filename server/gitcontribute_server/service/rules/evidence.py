"""The items behind a count, by which a reader can check it."""

import collections
from collections.abc import Iterator

from gitcontribute import v1 as pb
from gitcontribute_server.service.rules.counts import Counter, Item

MOST_ITEMS = 10_000
"""Of one person in one test, which keeps an explanation within a message."""


def add(result: pb.TestResult, counter: Counter, items: list[Item], test: pb.RuleTest, *, in_full: bool) -> None:
    items = sorted(items, key=lambda item: (-item.occurred_at, item.id))
    months: collections.Counter[int] = collections.Counter()
    for item in items:
        months[item.month] += item.amount
    for month, count in sorted(months.items()):
        result.months.add(month=f"{month // 100:04}-{month % 100:02}", count=count)

    if test.measure == pb.RULE_MEASURE_THREADS:  # the latest item of each stands for it
        items = list({(item.repository_id, item.thread): item for item in reversed(items)}.values())
        items.sort(key=lambda item: (-item.occurred_at, item.id))
    is_far_past = result.count.value > 2 * test.at_least
    shown = (list(_enough(items, test)) if is_far_past and not in_full else items)[:MOST_ITEMS]
    result.has_more_evidence = len(shown) < len(items)
    for contribution in counter.contributions([item.id for item in shown]):
        result.evidence.add().MergeFromString(contribution)


def _enough(items: list[Item], test: pb.RuleTest) -> Iterator[Item]:
    def place(item: Item) -> int:
        return item.repository_id if test.in_repositories else 0

    totals: collections.Counter[int] = collections.Counter()
    for item in items:
        totals[place(item)] += item.amount
    lacking = {each: test.at_least for each, _ in totals.most_common(max(test.in_repositories, 1))}
    for item in items:
        if lacking.get(place(item), 0) > 0:
            lacking[place(item)] -= item.amount
            yield item
