"""Running counts of the large tables, so that statistics and sums of everyone need not visit their rows.

Each revision that adds or closes a counted row opens a new version of its tally, even if the count stays. So a row
holds for the whole of a tally's version or for none of it, and a deleted row can be taken out of every snapshot.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Table, select, update

from gitcontribute_server.corpus.schema import EVERYONE, GLOBAL, OPEN, at_snapshot, is_open, tallies
from gitcontribute_server.corpus.sql import Query, Row, Session, number, one_of, string

type Record = Mapping[str, Any]

ITEMS_BY_REPOSITORY = "project_items by repository"

_KEY = ("subject", "first", "second", "audience")
_COUNTED_BY = {
    "actor_versions": ("", "", "audience"),
    "repository_versions": ("", "", "audience"),
    "project_items": ("kind", "", "audience"),
    ITEMS_BY_REPOSITORY: ("repository_id", "", ""),
    "coverage": ("facet", "status", "audience"),
    "observations": ("scope", "", ""),
    "item_versions": ("kind", "month", ""),
}
"""By subject, which begins with its table's name: the columns that give a tally's `first`, `second` and `audience`."""

_tally = tallies.c
_OPEN_TALLIES = Query(select(tallies).where(one_of(_tally.subject, "subjects"), is_open(tallies)))
_AT_SNAPSHOT = Query(
    select(*_tally["subject", "first", "second", "row_count", "count"]).where(
        one_of(_tally.subject, "subjects"), at_snapshot(tallies), _tally.row_count > 0
    )
)
_VERSIONS = Query(
    select(*_tally[_KEY], _tally.until)
    .where(_tally.subject == string("subject"), _tally.until > number("after"))
    .order_by(_tally.until)
)
_CORRECT = Query(
    update(tallies)
    .where(
        _tally.subject == string("own_subject"),
        *(_tally[name] == number(f"own_{name}") for name in (*_KEY[1:], "until")),
    )
    .values(row_count=_tally.row_count + number("more_rows"), count=_tally["count"] + number("more"))
)


class Tally(NamedTuple):
    subject: str
    first: int
    second: int
    rows: int
    contributions: int


def tallies_of(view: Session, *tables: Table) -> list[Tally]:
    """Those that the view sees, and that count any rows. Two audiences may each have one under the same key."""
    return [Tally(*row) for row in view.rows(_AT_SNAPSHOT, subjects=[table.name for table in tables])]


class Movements:
    """By tally: how many rows, and how many contributions, it gains."""

    def __init__(self) -> None:
        self._gains: dict[Row, list[int]] = defaultdict(lambda: [0, 0])

    def note(self, table: Table, rows: Sequence[Record], sign: int) -> None:
        for subject in _subjects(table):
            for key, row in _keyed(subject, rows):
                gain = self._gains[key]
                gain[0] += sign
                gain[1] += sign * row.get("count", 0)

    def versions(self, session: Session) -> tuple[list[Record], list[Record]]:
        """The tallies to close, and those that follow them."""
        subjects = list({key[0] for key in self._gains})
        held = {itemgetter(*_KEY)(row): row for row in session.records(_OPEN_TALLIES, subjects=subjects)}
        following: list[Record] = []
        for key, (rows, count) in self._gains.items():
            before = held.get(key, {"row_count": 0, "count": 0})
            totals = {"row_count": before["row_count"] + rows, "count": before["count"] + count}
            following.append(dict(zip(_KEY, key, strict=True)) | totals)
        return [held[key] for key in self._gains if key in held], following


def counted_columns(table: Table) -> list[Any]:
    """What `uncount` must be told of a deleted row. Nothing if its table has no tallies."""
    others = "organization_id", "count", "revision", "since", "until"
    wanted = {name for subject in _subjects(table) for name in (*_COUNTED_BY[subject], *others)}
    return [column for column in table.c if column.name in wanted]


def uncount(session: Session, table: Table, deleted: Sequence[Record]) -> None:
    """Takes rows out of the tallies of every snapshot."""
    for subject in _subjects(table):
        _uncount(session, subject, deleted)


def _uncount(session: Session, subject: str, deleted: Iterable[Record]) -> None:
    steps: dict[Row, list[tuple[int, int, int]]] = defaultdict(list)
    for key, row in _keyed(subject, deleted):
        count = row.get("count", 0)
        steps[key] += (row.get("since") or row["revision"], -1, -count), (row.get("until", OPEN), 1, count)
    if not steps:
        return
    for own in steps.values():
        own.sort(reverse=True)
    versions = session.rows(_VERSIONS, subject=subject, after=min(own[-1][0] for own in steps.values()))
    corrections = []
    for key, own_versions in groupby(sorted(each for each in versions if each[:-1] in steps), lambda each: each[:-1]):
        rows = count = 0
        for *_, until in own_versions:
            while steps[key] and steps[key][-1][0] < until:
                _, more_rows, more = steps[key].pop()
                rows, count = rows + more_rows, count + more
            if rows:
                where = {f"own_{name}": value for name, value in zip(_KEY[1:], key[1:], strict=True)}
                corrections.append(where | {"own_until": until, "more_rows": rows, "more": count})
    session.run_many(_CORRECT, corrections, own_subject=subject)


@cache
def _subjects(table: Table) -> list[str]:
    return [subject for subject in _COUNTED_BY if subject.split()[0] == table.name]


def _keyed(subject: str, rows: Iterable[Record]) -> Iterator[tuple[Row, Record]]:
    """Leaves out the contributions that were read within an organization, which repeat others."""
    first, second, audience = _COUNTED_BY[subject]
    for row in rows:
        if subject != "item_versions" or row["organization_id"] == GLOBAL:
            yield (subject, row.get(first, 0), row.get(second, 0), row[audience] if audience else EVERYONE), row
