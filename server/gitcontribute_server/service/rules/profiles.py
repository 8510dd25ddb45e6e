"""Counts for a rule from the contributions that were read from profiles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import batched
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.contribution_filters import Selection
from gitcontribute_server.corpus.read.contribution_sums import all_sums
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times
from gitcontribute_server.service.rules.counts import Count, count_of
from gitcontribute_server.service.rules.people import Person

_AT_ONCE = 1000
_FILTERS = ("repositories", "repository_owners", "except_owners", "external_only", "organization_node_id")


class ProfileCounter:
    def __init__(self, view: View, rule: pb.Rule) -> None:
        self._view = view
        self._filters = {name: getattr(rule, name) for name in _FILTERS}

    def counts(self, people: Sequence[Person], test: pb.RuleTest) -> Iterator[Count]:
        groups = (pb.CONTRIBUTION_GROUP_ACTOR, *([pb.CONTRIBUTION_GROUP_REPOSITORY] if test.in_repositories else []))
        for some, asked in self._selections(people, kinds=test.kinds, start=test.start, end=test.end):
            sums: dict[int, list[int]] = defaultdict(list)
            for actor_id, *_, count, _ in all_sums(self._view, asked, groups):
                sums[actor_id].append(int(count))
            for person, coverage in zip(some, asked.coverage, strict=True):
                yield count_of(coverage, times.span_of(test), sums[person.actor_id], test.in_repositories)

    def last_active(self, people: Sequence[Person], before: int) -> dict[int, int]:
        """By actor."""
        return {
            actor_id: last_at
            for _, asked in self._selections(people, end=times.stamp(before))
            for actor_id, _, last_at in all_sums(self._view, asked, (pb.CONTRIBUTION_GROUP_ACTOR,))
        }

    def _selections(self, people: Sequence[Person], **fields: Any) -> Iterator[tuple[Sequence[Person], Selection]]:
        for some in batched(people, _AT_ONCE, strict=False):
            refs = [person.ref for person in some]
            yield some, Selection(self._view, pb.SummarizeContributionsRequest(actors=refs, **self._filters, **fields))
