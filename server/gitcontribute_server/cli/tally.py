"""Groups the server's sums into a report's rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from typing import TYPE_CHECKING

from gitcontribute.enums import Certainty
from gitcontribute_server.cli.activity import Person
from gitcontribute_server.cli.output import PRIVATE, repository_name
from gitcontribute_server.inputs.periods import Period
from gitcontribute_server.model import certainty

if TYPE_CHECKING:
    from gitcontribute import ContributionSum

TIMES = ("month", "quarter", "year")
OF_ITEMS = ("owner", "repository", "kind")
DIMENSIONS = ("person", *TIMES, *OF_ITEMS)
"""Any other dimension is a column of the roster."""

type _Labels = tuple[str, ...]


@dataclass(slots=True)
class Row:
    person: Person | None
    """None if the row is about several people."""
    labels: dict[str, str]
    certainty: Certainty
    kinds: Counter[str] = field(default_factory=Counter)
    last_active_at: datetime | None = None

    def count(self, kind: str | None = None) -> int | None:
        """Of one kind, or of all. None where a zero would be a guess."""
        if self.certainty in ("unknown", "not_applicable"):
            return None
        return self.kinds[kind] if kind else self.kinds.total()

    @property
    def restricted_at_most(self) -> int | None:
        return self.person.coverage.restricted_at_most if self.person and self.person.coverage else None

    @property
    def key(self) -> tuple[str | None, ...]:
        """The same for this row in another period's tally."""
        return self.person.member.identity if self.person else None, *self.labels.values()


@dataclass(slots=True)
class _Slot:
    """One person or group in one span of time."""

    certainties: set[Certainty] = field(default_factory=set)
    sums: list[ContributionSum] = field(default_factory=list)


class Tally:
    """`sums` are grouped by actor and kind, and by repository or month where the rows will be."""

    def __init__(self, people: Sequence[Person], sums: Iterable[ContributionSum], period: Period) -> None:
        self.people, self.period = people, period
        self._sums: dict[str, list[ContributionSum]] = defaultdict(list)
        for each in sums:
            self._sums[each.actor_key].append(each)

    def rows(self, by: Sequence[str]) -> list[Row]:
        """Every person, group and span of time has a row, so that a missing one is never taken for zero."""
        columns = [name for name in by if name not in DIMENSIONS]
        times, of_items = ([name for name in by if name in names] for names in (TIMES, OF_ITEMS))
        months = [f"{month.start:%Y-%m}" for month in self.period.months()] if times else [""]
        spans = {month: tuple(_time_label(month, name) for name in times) for month in months}

        slots: dict[tuple[Person | None, _Labels], _Slot] = defaultdict(_Slot)
        for person in self.people:
            cells = self._cells(person, months)
            for group in product(*(person.member.columns.get(name) or [""] for name in columns)):
                for month, cell in cells.items():
                    slot = slots[person if "person" in by else None, group + spans[month]]
                    slot.certainties |= cell.certainties
                    slot.sums += cell.sums

        rows = []
        for (one, names), slot in slots.items():
            labels = {"person": one.login if one else "", **dict(zip(columns + times, names, strict=True))}
            rows += _rows_of(slot, one, {name: labels.get(name, "") for name in by}, of_items)
        return rows

    def total(self) -> Row:
        return self.rows([])[0] if self.people else Row(None, {}, Certainty.COMPLETE)

    def _cells(self, person: Person, months: list[str]) -> dict[str, _Slot]:
        """Coverage says whether the kinds and months that have no sum are zeros."""
        coverage, is_monthly = person.coverage, months != [""]
        cells = {month: _Slot() for month in months}
        for each in self._sums.get(coverage.actor_key, ()) if coverage else ():
            cell = cells[each.month if is_monthly else ""]
            cell.sums.append(each)
            cell.certainties.add(each.certainty or Certainty.LOWER_BOUND)
        known = {"": coverage.certainty, **{each.month: each.certainty for each in coverage.months}} if coverage else {}
        for month, cell in cells.items():
            cell.certainties.add(known.get(month) or Certainty.UNKNOWN)
        return cells


def _rows_of(slot: _Slot, person: Person | None, labels: dict[str, str], of_items: Sequence[str]) -> list[Row]:
    known = certainty.combined(
        slot.certainties, lower_bound=Certainty.LOWER_BOUND, not_applicable=Certainty.NOT_APPLICABLE
    )
    rows: dict[_Labels, Row] = {}
    for each in slot.sums:
        names = tuple(_item_label(each, name) for name in of_items)
        if names not in rows:
            rows[names] = Row(person, labels | dict(zip(of_items, names, strict=True)), known)
        row = rows[names]
        row.kinds[str(each.kind)] += each.count
        row.last_active_at = max(filter(None, (row.last_active_at, each.last_occurred_at)), default=None)
    largest_first = sorted(rows, key=lambda names: (-rows[names].kinds.total(), names))
    return [rows[names] for names in largest_first] or [Row(person, labels, known)]


def _time_label(month: str, dimension: str) -> str:
    return {"month": month, "quarter": f"{month[:4]}Q{(int(month[5:]) + 2) // 3}", "year": month[:4]}[dimension]


def _item_label(each: ContributionSum, dimension: str) -> str:
    if dimension == "kind":
        return str(each.kind)
    name = repository_name(each.repository)
    return name if dimension == "repository" or name == PRIVATE else name.partition("/")[0]
