"""One person's count in one test, and the verdict that it allows."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from gitcontribute import v1 as pb
from gitcontribute_server.model.times import Span
from gitcontribute_server.service import certainty
from gitcontribute_server.service.rules.people import Contributors, Person


class Count(NamedTuple):
    seen: int | None
    certainty: pb.Certainty.ValueType
    uncounted_at_most: int | None
    """None if nothing bounds what was not seen."""
    doubts: Sequence[str] = ()

    def verdict(self, at_least: int) -> pb.Verdict.ValueType:
        if self.seen is None:
            return pb.VERDICT_UNDETERMINED
        if self.seen >= at_least:
            return pb.VERDICT_YES
        is_proven = self.uncounted_at_most is not None and self.seen + self.uncounted_at_most < at_least
        return pb.VERDICT_NO if is_proven else pb.VERDICT_UNDETERMINED


def count_of(coverage: pb.ContributionCoverage, window: Span, sums: Sequence[int], in_repositories: int) -> Count:
    """`sums` has one for each repository where the test counts by repository. Without items it is empty."""
    known = certainty.certainty_of(coverage, window)
    doubts = [doubt.detail for doubt in coverage.doubts]
    if not sums and known in (pb.CERTAINTY_UNKNOWN, pb.CERTAINTY_NOT_APPLICABLE):
        return Count(None, known, None, doubts)
    place = max(in_repositories, 1)
    seen = sorted(sums, reverse=True)[place - 1] if len(sums) >= place else 0
    return Count(seen, certainty.with_items(known), certainty.uncounted_at_most(coverage), doubts)


class Item(NamedTuple):
    """What a test needs of one contribution."""

    id: int
    repository_id: int
    occurred_at: int
    month: int
    amount: int
    """What it adds to the test's count."""
    thread: int = 0


class Counter(Protocol):
    """One source's counts for one rule."""

    def contributors(self) -> Contributors:
        """The actors who have an item in some test's projects and period."""

    def last_active(self, people: Sequence[Person]) -> dict[int, int]:
        """By actor."""

    def counts(self, people: Sequence[Person], number: int) -> Iterator[Count]:
        """In the test of that index. The methods below need every test counted first."""

    def describe(self, response: pb.EvaluateRuleResponse) -> None:
        """Adds what was and was not read."""

    def items(self, person: Person, number: int) -> list[Item]: ...

    def contributions(self, item_ids: list[int]) -> Iterator[bytes]:
        """Those items as serialized `Contribution`s."""
