from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, Literal

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts, in_calls
from gitcontribute_server.cli.activity import (
    Person,
    Selection,
    add_coverage,
    find_people,
    note_doubts,
    restricted_at_most,
)
from gitcontribute_server.cli.connection import Connection, latest_snapshot, resolve_snapshot
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.options import KINDS
from gitcontribute_server.cli.output import Cell, note, text
from gitcontribute_server.cli.tally import Dimension, Row, Tally
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.model.wording import label, listed

if TYPE_CHECKING:
    from gitcontribute import Client, ContributionSum, SnapshotToken

NOT_COUNTED = (
    "GitHub does not count comments, commits in forks or off the default branch, or commits from an address that is "
    "not linked to the account. It counts only the latest review of a pull request, and private work only for those "
    "who choose to show it."
)
_SHORT_KINDS = {
    "commit": "commits",
    "issue": "issues",
    "pull_request": "PRs",
    "pull_request_review": "reviews",
    "repository": "repos",
}


def report(
    accounts: Accounts,
    selection: Selection,
    connection: Connection,
    by: Annotated[
        list[Dimension] | None, options.choice("--by", Dimension, "A row for each. Repeatable. Default: person.")
    ] = None,
    at_least: Annotated[
        int | None,
        options.count("--at-least", "Say of each person whether they made this many: yes, no or undetermined."),
    ] = None,
    at: options.At = None,
    include_private: options.IncludePrivate = False,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
) -> ExitCode:
    """Add up a roster's contributions in a period.

    Unknown is `?`, never 0, and a sum that may be too low is marked `≥`. The roster's other columns are carried along.

    * `gitcontribute report --file roster.csv --period 2025Q1 --at-least 10`
    * `gitcontribute report --file roster.csv --period 2025 --by person --by month --csv`
    """
    options.one_format(as_json, as_csv)
    dimensions: list[Dimension] = list(dict.fromkeys(by or ["person"]))
    if selection.window is None:
        raise InputError("A report is about a period. Add one, such as --period 2025Q1.")
    if at_least and dimensions != ["person"]:
        raise InputError("--at-least judges each person's total, so it cannot go with another --by.")
    with connection.open() as client:
        snapshot = resolve_snapshot(client, at) or latest_snapshot(client)
        people = find_people(client, accounts, snapshot)
        sums = _read_sums(client, people, selection, dimensions, snapshot)
        unheard_of = _unheard_of(client, selection, snapshot)

    tally = Tally(people, sums, selection.window, include_private, filters_known=not unheard_of)
    sheet = Sheet(tally, dimensions, [kind for kind in KINDS if kind in (selection.kind or KINDS)], at_least)
    if as_json:
        about: dict[str, Any] = {"period": vars(selection.window), "at_least": at_least, "not_counted": NOT_COUNTED}
        about["restricted_at_most"] = restricted_at_most(people)
        output.print_json(sheet.to_dict() | about | {"snapshot": snapshot})
    elif as_csv:
        sheet.print_csv()
    else:
        sheet.print_table()
    everything = note_doubts(people, selection, accounts, connection) and not unheard_of
    if unheard_of:
        note(f"The corpus has no contribution at all in {listed(unheard_of)}. Is it misspelt, or renamed?", "yellow")
    note(NOT_COUNTED)
    return ExitCode.of(anything=tally.total().certainty != "unknown", everything=everything)


def _read_sums(
    client: Client, people: list[Person], selection: Selection, by: list[Dimension], snapshot: SnapshotToken | None
) -> list[ContributionSum]:
    groups: list[Literal["actor", "kind", "month", "repository"]] = ["actor", "kind"]
    if "month" in by:
        groups.append("month")
    if "repository" in by or "owner" in by:  # Only the repository says whether its owner's name is private.
        groups.append("repository")
    pages = [
        client.corpus.summarize_contributions(
            keys, **selection.request(), group_by=groups, snapshot=snapshot, page_size=options.LARGEST_PAGE
        )
        for keys in in_calls(person.actor.key for person in people if person.actor)
    ]
    add_coverage(people, [each for page in pages for each in page.coverage])
    return [each for page in pages for each in page]


def _unheard_of(client: Client, selection: Selection, snapshot: SnapshotToken | None) -> list[str]:
    """The named repositories and owners in which nobody ever contributed. A zero there proves nothing."""
    scope = options.organization_key(selection.org)
    sample = partial(client.corpus.search_contributions, organization_node_id=scope, snapshot=snapshot, page_size=1)
    repositories = [name for name in selection.repo or [] if not sample(repositories=name).items]
    return repositories + [name for name in selection.owner or [] if not sample(repository_owners=name).items]


@dataclass(frozen=True)
class Sheet:
    """A tally's rows, laid out."""

    tally: Tally
    by: list[Dimension]
    kinds: list[str]
    at_least: int | None

    @property
    def _kind_columns(self) -> list[str]:
        return [] if "kind" in self.by else self.kinds

    @property
    def _roster_columns(self) -> list[str]:
        people = self.tally.people if "person" in self.by else []
        return list(dict.fromkeys(name for person in people for name in person.member.columns))

    def _record(self, row: Row) -> dict[str, Any]:
        record: dict[str, Any] = {"login" if name == "person" else name: value for name, value in row.labels.items()}
        if row.person:
            record["database_id"] = row.person.actor.database_id if row.person.actor else None
        record |= {f"{kind}_count": row.count(kind) for kind in self._kind_columns}
        record |= {"total": row.count(), "coverage": row.certainty}
        if row.person:  # of the whole period: GitHub does not say where or of what kind it is
            private = row.person.coverage.possibly_private if row.person.coverage else None
            record |= {"restricted_at_most": row.restricted_at_most, "possibly_private": private}
        if self.at_least and row.person:
            record["verdict"] = row.reaches(self.at_least)
        return record

    def to_dict(self) -> dict[str, Any]:
        def about(person: Person | None) -> dict[str, Any]:
            if person is None:
                return {}
            gaps = [gap.to_dict() for gap in person.coverage.gaps] if person.coverage else [vars(self.tally.period)]
            roster = dict(zip(self._roster_columns, self._roster_cells(person), strict=True))
            return {"listed_as": person.member.ref, "roster": roster, "gaps": gaps}

        rows = [self._record(row) | about(row.person) for row in self.tally.rows(self.by)]
        return {"rows": rows, "total": self._record(self.tally.total())}

    def _roster_cells(self, person: Person | None) -> list[str]:
        return ["; ".join(person.member.columns.get(name, [])) if person else "" for name in self._roster_columns]

    def print_csv(self) -> None:
        rows = self.tally.rows(self.by)
        ours = list(self._record(rows[0]))
        theirs = [f"roster_{name}" if name.lower() in ours else name for name in self._roster_columns]
        output.print_csv(
            ours + theirs, ([*self._record(row).values(), *self._roster_cells(row.person)] for row in rows)
        )

    def print_table(self) -> None:
        rows = self.tally.rows(self.by)
        kinds = [] if self.at_least else self._kind_columns
        restricted = self.by == ["person"] and any(row.restricted_at_most for row in rows)

        def cells(row: Row) -> list[Cell]:
            hidden = [f"≤{row.restricted_at_most:,}" if row.restricted_at_most else ""] if restricted else []
            verdict = [output.status(row.reaches(self.at_least)) if row.person else ""] if self.at_least else []
            counts = [_count_cell(row, kind) for kind in kinds]
            return [*self._roster_cells(row.person), *counts, _count_cell(row, None), *hidden, *verdict]

        numbers = [*(_SHORT_KINDS[kind] for kind in kinds), "total", *["private"] * restricted]
        headers = [*self.by, *self._roster_columns, *numbers, *([f"≥{self.at_least:,}?"] if self.at_least else [])]
        table: list[list[Cell]] = [[*_label_cells(row), *cells(row)] for row in rows]
        if len(rows) > 1:
            blanks = [""] * (len(self.by) - 1)
            table.append([text(f"all, {self.tally.period}", "bold"), *blanks, *cells(self.tally.total())])
        output.print_table(headers, table, right=numbers)
        if self.at_least:
            verdicts = Counter(row.reaches(self.at_least) for row in rows)
            output.say(", ".join(f"{verdicts[name]:,} {name}" for name in ("yes", "no", "undetermined")), ".")


def _label_cells(row: Row) -> list[Cell]:
    cells: dict[str, Cell] = {name: label(value) if name == "kind" else value for name, value in row.labels.items()}
    if row.person and row.person.member.login not in (None, row.person.login.lower()):
        cells["person"] = f"{row.person.login} (listed as {row.person.member.login})"
    return list(cells.values())


def _count_cell(row: Row, kind: str | None) -> Cell:
    count = row.count(kind)
    if count is None:
        return output.UNKNOWN if row.certainty == "unknown" else text("n/a", "dim")
    if row.certainty == "lower_bound":
        return text(f"≥{count:,}", "yellow")
    return text(count, "" if kind else "bold")
