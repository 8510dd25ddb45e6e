"""Counts for a rule from the contributions that were read from profiles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Any

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import contributions
from gitcontribute_server.corpus.read.contribution_filters import Selection
from gitcontribute_server.corpus.read.contribution_sums import all_sums
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times
from gitcontribute_server.service.rules.checking import shared_filters
from gitcontribute_server.service.rules.counts import Count, Item, count_of
from gitcontribute_server.service.rules.people import Contributors, Person

_AT_ONCE = 1000


class ProfileCounter:
    def __init__(self, view: View, rule: pb.Rule) -> None:
        self._view, self._rule = view, rule

    def counts(self, people: Sequence[Person], number: int) -> Iterator[Count]:
        test = self._rule.tests[number]
        groups = (pb.CONTRIBUTION_GROUP_ACTOR, *([pb.CONTRIBUTION_GROUP_REPOSITORY] if test.in_repositories else []))
        for some, asked in self._selections(people, kinds=test.kinds, start=test.start, end=test.end):
            sums: dict[int, list[int]] = defaultdict(list)
            for actor_id, *_, count, _ in all_sums(self._view, asked, groups):
                sums[actor_id].append(int(count))
            for person, coverage in zip(some, asked.coverage, strict=True):
                yield count_of(coverage, times.span_of(test), sums[person.actor_id], test.in_repositories)

    def last_active(self, people: Sequence[Person]) -> dict[int, int]:
        return {
            actor_id: last_at
            for _, asked in self._selections(people)
            for actor_id, _, last_at in all_sums(self._view, asked, (pb.CONTRIBUTION_GROUP_ACTOR,))
        }

    def contributors(self) -> Contributors:
        raise InvalidArgumentError("`everyone` stands for the people of projects, and the rule has none.")

    def describe(self, response: pb.EvaluateRuleResponse) -> None:
        """A profile's gaps are its own, and are among that person's reasons."""

    def items(self, person: Person, number: int) -> list[Item]:
        test = self._rule.tests[number]
        [(_, asked)] = self._selections([person], kinds=test.kinds, start=test.start, end=test.end)
        return [Item(*row) for row in contributions.all_items(asked)]

    def contributions(self, item_ids: list[int]) -> Iterator[bytes]:
        return contributions.items_by_id(self._view, item_ids)

    def _selections(self, people: Sequence[Person], **fields: Any) -> Iterator[tuple[Sequence[Person], Selection]]:
        for some in batched(people, _AT_ONCE, strict=False):
            refs = [person.ref for person in some]
            yield (
                some,
                Selection(
                    self._view, pb.SummarizeContributionsRequest(actors=refs, **shared_filters(self._rule), **fields)
                ),
            )
