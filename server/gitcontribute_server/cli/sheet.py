"""A report's rows, laid out as a table, CSV or JSON."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from gitcontribute.enums import Certainty, Verdict
from gitcontribute_server.cli import output
from gitcontribute_server.cli.activity import Person
from gitcontribute_server.cli.output import Cell, text
from gitcontribute_server.cli.tally import DIMENSIONS, OF_ITEMS, Row, Tally
from gitcontribute_server.model.wording import label

_SHORT_KINDS = {
    "pull_request": "PRs",
    "pull_request_review": "reviews",
    "repository": "repos",
    "review_comment": "inline",
    "commit_comment": "on commits",
    "discussion_comment": "in discussions",
    "merged_pull_request": "merged PRs",
    "co_authored_commit": "co-authored",
}


class Sheet:
    def __init__(
        self,
        tally: Tally,
        by: list[str],
        kinds: list[str],
        at_least: int | None,
        verdicts: Mapping[str, Verdict | None],
        compared: Tally | None,
    ) -> None:
        self.tally, self.by, self.at_least, self.compared = tally, by, at_least, compared
        self.rows, self.total = tally.rows(by), tally.total()
        self._verdicts = verdicts
        self._kinds = [] if "kind" in by else kinds
        people = tally.people if "person" in by else []
        names = dict.fromkeys(name for person in people for name in person.member.columns)
        self._roster_columns = [name for name in names if name in DIMENSIONS or name not in by]
        self._compared_rows: dict[Any, Row] = {}
        if compared:
            self.rows, earlier = _aligned(self.rows, compared.rows(by))
            self._compared_rows = {row.key: row for row in [*earlier, compared.total()]}

    def to_dict(self) -> dict[str, Any]:
        def about(person: Person | None) -> dict[str, Any]:
            if person is None:
                return {}
            gaps = [gap.to_dict() for gap in person.coverage.gaps] if person.coverage else [vars(self.tally.period)]
            roster = dict(zip(self._roster_columns, self._roster_cells(person), strict=True))
            doubts = [doubt.to_dict() for doubt in person.doubts]
            return {"listed_as": person.member.ref, "roster": roster, "gaps": gaps, "doubts": doubts}

        return {"rows": [self._record(row) | about(row.person) for row in self.rows], "total": self._record(self.total)}

    def print_csv(self) -> None:
        ours = list(self._record(self.rows[0] if self.rows else self.total))
        theirs = [f"roster_{name}" if name.lower() in ours else name for name in self._roster_columns]
        output.print_csv(
            ours + theirs, ([*self._record(row).values(), *self._roster_cells(row.person)] for row in self.rows)
        )

    def print_table(self) -> None:
        headers, rows, numbers = self.table()
        output.print_table(headers, rows, right=numbers)
        if self.at_least:
            verdicts = Counter(map(self._verdict, self.rows))
            output.say(", ".join(f"{verdicts[verdict]:,} {verdict}" for verdict in Verdict), ".")

    def table(self) -> tuple[list[str], list[list[Cell]], list[str]]:
        """The headers, the rows, and the headers of those columns that hold numbers."""
        kinds = (
            [] if self.at_least else [kind for kind in self._kinds if len(self._kinds) <= 5 or self.total.count(kind)]
        )
        is_by_person = self.by == ["person"]
        restricted = is_by_person and any(row.restricted_at_most for row in self.rows)

        def cells(row: Row) -> list[Cell]:
            line: list[Cell] = [*self._roster_cells(row.person), *(_count_cell(row, kind) for kind in [*kinds, None])]
            if restricted:
                line.append(f"≤{row.restricted_at_most:,}" if row.restricted_at_most else "")
            if self.compared:
                change = self._change(row)
                line += [
                    _count_cell(self._compared_rows[row.key], None),
                    output.UNKNOWN if change is None else f"{change:+,}",
                ]
            if self.at_least:
                line.append(output.status(self._verdict(row)) if row.person else "")
            elif is_by_person:
                line.append(f"{row.last_active_at:%Y-%m-%d}" if row.last_active_at else None)
            return line

        numbers = [*(_SHORT_KINDS.get(kind, f"{label(kind)}s") for kind in kinds), "total", *["private"] * restricted]
        numbers += [str(self.compared.period), "change"] if self.compared else []
        last = [f"≥{self.at_least:,}?"] if self.at_least else ["last active"] * is_by_person
        table: list[list[Cell]] = [[*_label_cells(row), *cells(row)] for row in self.rows]
        if len(self.rows) > 1:
            table.append([text(f"all, {self.tally.period}", "bold"), *[""] * (len(self.by) - 1), *cells(self.total)])
        return [*self.by, *self._roster_columns, *numbers, *last], table, numbers

    def _verdict(self, row: Row) -> Verdict:
        return (row.person and self._verdicts.get(row.person.ref or "")) or Verdict.UNDETERMINED

    def _change(self, row: Row) -> int | None:
        """None unless both totals are whole: the difference of two lower bounds bounds nothing."""
        earlier = self._compared_rows[row.key]
        is_known = row.certainty == earlier.certainty == Certainty.COMPLETE
        return row.kinds.total() - earlier.kinds.total() if is_known else None

    def _record(self, row: Row) -> dict[str, Any]:
        coverage = row.person.coverage if row.person else None
        facts: dict[str, Any] = {"database_id": coverage and coverage.database_id} if row.person else {}
        facts |= {f"{kind}_count": row.count(kind) for kind in self._kinds}
        facts |= {"total": row.count(), "coverage": row.certainty}
        if row.person:  # of the whole period: GitHub does not say where or of what kind it is
            facts["restricted_at_most"] = row.restricted_at_most
            facts["possibly_private"] = coverage and coverage.possibly_private
            if self.at_least:
                facts["verdict"] = self._verdict(row)
            facts["login_changed_hands"] = row.person.changed_hands
        facts["last_active_at"] = row.last_active_at and f"{row.last_active_at:%Y-%m-%dT%H:%M:%SZ}"
        if self.compared:
            earlier = self._compared_rows[row.key]
            facts |= {
                "compared_total": earlier.count(),
                "compared_coverage": earlier.certainty,
                "change": self._change(row),
            }
        names = {name: f"roster_{name}" for name in (*facts, "login")} | {"person": "login"}
        return {names.get(name, name): value for name, value in row.labels.items()} | facts

    def _roster_cells(self, person: Person | None) -> list[str]:
        return ["; ".join(person.member.columns.get(name, [])) if person else "" for name in self._roster_columns]


def _aligned(first: Sequence[Row], second: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Gives each period a row wherever either has one: a repository may have work in only one of them."""

    def slot(row: Row) -> tuple[str | None, ...]:
        return row.key[0], *(value for name, value in row.labels.items() if name not in OF_ITEMS)

    def is_placeholder(row: Row) -> bool:
        return not row.kinds and not set(OF_ITEMS).isdisjoint(row.labels)

    slots: dict[Any, dict[Any, Row]] = defaultdict(dict)
    for row in (*first, *second):
        slots[slot(row)].setdefault(row.key, row)
    wanted = [row for rows in slots.values() for row in rows.values() if len(rows) == 1 or not is_placeholder(row)]

    def filled(rows: Sequence[Row]) -> list[Row]:
        own, neighbours = {row.key: row for row in rows}, {slot(row): row for row in rows}
        return [
            own.get(row.key) or Row((near := neighbours[slot(row)]).person, row.labels, near.certainty)
            for row in wanted
        ]

    return filled(first), filled(second)


def _label_cells(row: Row) -> list[Cell]:
    cells: dict[str, Cell] = {name: label(value) if name == "kind" else value for name, value in row.labels.items()}
    if row.person and row.person.changed_hands:
        cells["person"] = text(f"{row.person.login} (changed hands)", "red")
    elif row.person and row.person.member.login not in (None, row.person.login.lower()):
        cells["person"] = f"{row.person.login} (listed as {row.person.member.login})"
    return list(cells.values())


def _count_cell(row: Row, kind: str | None) -> Cell:
    count = row.count(kind)
    if count is None:
        return output.UNKNOWN if row.certainty == "unknown" else text("n/a", "dim")
    if row.certainty == "lower_bound":
        return text(f"≥{count:,}", "yellow")
    return text(count, "" if kind else "bold")
