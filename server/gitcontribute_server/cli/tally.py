"""Adds up contributions for a report, and says how far each sum can be trusted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import product
from typing import TYPE_CHECKING, Literal

from gitcontribute_server.cli.activity import Person
from gitcontribute_server.cli.output import PRIVATE, repository_name
from gitcontribute_server.inputs.periods import Period

if TYPE_CHECKING:
    from gitcontribute import ContributionSum

Dimension = Literal["person", "month", "owner", "repository", "kind"]
Certainty = Literal["complete", "lower_bound", "unknown", "not_applicable"]
Verdict = Literal["yes", "no", "undetermined"]

_Slot = tuple[Person | None, str]
"""A person, or everyone, and a month, or the whole period."""
_Groups = dict[tuple[str, ...], Counter[str]]
"""A slot's counts of each kind, by the labels of the other dimensions."""


@dataclass(frozen=True)
class Row:
    person: Person | None
    """None if the row is about everyone."""
    labels: dict[Dimension, str]
    kinds: Counter[str]
    certainty: Certainty

    def count(self, kind: str | None = None) -> int | None:
        """Of one kind, or of all. None where a zero would be a guess."""
        if self.certainty in ("unknown", "not_applicable"):
            return None
        return self.kinds[kind] if kind else self.kinds.total()

    @property
    def restricted_at_most(self) -> int | None:
        return self.person.coverage.restricted_at_most if self.person and self.person.coverage else None

    def reaches(self, threshold: int) -> Verdict:
        """Whether the person made that many. "No" only if nothing that was not seen could tip it."""
        count = self.count()
        if count is None or self.person is None or self.person.coverage is None or self.person.doubtful:
            return "undetermined"
        if count >= threshold:
            return "yes"
        hidden = (self.restricted_at_most or 0) + self.person.coverage.hidden_reviews_at_most
        proven = self.certainty == "complete" and count + hidden < threshold
        return "no" if proven else "undetermined"


@dataclass(frozen=True)
class Tally:
    people: Sequence[Person]
    sums: Sequence[ContributionSum]
    """Grouped by actor and kind, and by repository or month where the rows will be."""
    period: Period
    include_private: bool
    filters_known: bool
    """False if the corpus does not know a repository or owner that was asked about: it may have another name."""

    def rows(self, by: Sequence[Dimension]) -> list[Row]:
        """Every person and month has a row, so that a missing one is never taken for zero."""
        people: Sequence[Person | None] = self.people if "person" in by else [None]
        months = (
            {f"{month.start:%Y-%m}": month for month in self.period.months()} if "month" in by else {"": self.period}
        )
        others = [name for name in by if name not in ("person", "month")]
        groups = self._groups(by, others)

        rows = []
        for person, (month, window) in product(people, months.items()):
            certainty = _certainty([person] if person else self.people, window)
            if certainty == "complete" and not self.filters_known:
                certainty = "lower_bound"
            found = groups.get((person, month)) or {("",) * len(others): Counter()}
            for names, kinds in sorted(found.items(), key=lambda group: (-group[1].total(), group[0])):
                labels: dict[Dimension, str] = {"person": person.login if person else "", "month": month}
                labels.update(zip(others, names, strict=True))
                # Items can lie in a gap: those of a partial read, and of the last two days.
                known = "lower_bound" if certainty == "unknown" and kinds else certainty
                rows.append(Row(person, {name: labels[name] for name in by}, kinds, known))
        return rows

    def total(self) -> Row:
        return self.rows([])[0]

    def _groups(self, by: Sequence[Dimension], others: Sequence[Dimension]) -> dict[_Slot, _Groups]:
        owners = {person.actor.key: person for person in self.people if person.actor}
        groups: dict[_Slot, _Groups] = defaultdict(lambda: defaultdict(Counter))
        for each in self.sums:
            slot = owners[each.actor_key] if "person" in by else None, each.month if "month" in by else ""
            groups[slot][tuple(self._label(each, name) for name in others)][str(each.kind)] += each.count
        return groups

    def _label(self, each: ContributionSum, dimension: Dimension) -> str:
        if dimension == "kind":
            return str(each.kind)
        name = repository_name(each.repository, self.include_private)
        return name if dimension == "repository" or name == PRIVATE else name.partition("/")[0]


def _certainty(people: Iterable[Person], window: Period) -> Certainty:
    """How far a sum over these people and this window can be trusted."""
    each = {_certainty_of(person, window) for person in people} - {"not_applicable"}
    if len(each) > 1:
        return "lower_bound"
    return each.pop() if each else "not_applicable"


def _certainty_of(person: Person, window: Period) -> Certainty:
    if person.status == "not_applicable":
        return "not_applicable"
    if person.coverage is None or person.status not in ("complete", "partial"):
        return "unknown"
    missing = sum((window.overlap(gap.start, gap.end) for gap in person.coverage.gaps), timedelta())
    if missing >= window.end - window.start:
        return "unknown"
    return "lower_bound" if missing or person.coverage.possibly_private else "complete"
