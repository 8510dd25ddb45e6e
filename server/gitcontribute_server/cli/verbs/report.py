from collections.abc import Sequence
from dataclasses import replace
from itertools import batched
from typing import Annotated, Any

import typer

from gitcontribute.enums import ContributionGroupText, ContributionKindText, Verdict
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.activity import (
    PROFILE_KINDS,
    Person,
    Selection,
    add_coverage,
    find_people,
    note_doubts,
    note_unknown_names,
    refs_in_calls,
    remarks_on,
    restricted_at_most,
    unknown_names_in,
)
from gitcontribute_server.cli.connection import Connection, latest_snapshot, resolve_snapshot
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.output import note
from gitcontribute_server.cli.pages.report import write_report
from gitcontribute_server.cli.project_activity import (
    NOT_COUNTED_IN_PROJECTS,
    contributors,
    note_project_gaps,
    note_unknown_people,
    remarks_on_gaps,
)
from gitcontribute_server.cli.sheet import Sheet
from gitcontribute_server.cli.tally import DIMENSIONS, TIMES, Tally
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import Period
from gitcontribute_server.model.wording import listed
lazy from gitcontribute import Client, SnapshotToken, SummarizeContributionsPage

NOT_COUNTED = (
    "GitHub does not count comments, commits in forks or off the default branch, or commits from an address that is "
    "not linked to the account. It counts only the latest review of a pull request, and private work only for those "
    "who choose to show it."
)
_PROJECT_KINDS: list[ContributionKindText] = [
    kind for kind in options.KINDS if kind not in ("repository", "merged_pull_request")
]
"""As in a rule's test: that a pull request was merged is not its author's act."""
_PEOPLE_PER_RULE = 10_000
_BY_HELP = f"A row for each. Repeatable. Default: person. One of `{'`, `'.join(DIMENSIONS)}`, or a roster's column."


def report(
    accounts: Accounts,
    selection: Selection,
    connection: Connection,
    by: Annotated[list[str] | None, typer.Option("--by", metavar="NAME", help=_BY_HELP)] = None,
    at_least: Annotated[
        int | None,
        options.count("--at-least", "Say of each person whether they made this many: yes, no or undetermined."),
    ] = None,
    compare: Annotated[
        str | None, typer.Option("--compare", metavar="PERIOD", help="Show this period's totals too, and the change.")
    ] = None,
    at: options.At = None,
    include_private: options.IncludePrivate = False,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
    html: options.HtmlFile = None,
) -> ExitCode:
    """Add up a roster's contributions in a period.

    Unknown is `?`, never 0, and a sum that may be too low is marked `≥`. The roster's other columns are carried along.
    With --project and no accounts, it is about everyone who worked there, but bots.

    * `gitcontribute report --file roster.csv --period 2025Q1 --at-least 10`
    * `gitcontribute report --file roster.csv --period 2025 --by person --by month --csv`
    * `gitcontribute report --file roster.csv --period 2025 --compare 2024 --by team --except-owner acme`
    * `gitcontribute report --project acme --period 2025 --at-least 50 --html report.html`
    """
    options.one_format(as_json, as_csv)
    if selection.window is None:
        raise InputError("A report is about a period. Add one, such as --period 2025Q1.")
    dimensions = _dimensions(by or ["person"], accounts)
    if at_least and dimensions != ["person"]:
        raise InputError("--at-least judges each person's total, so it cannot go with another --by.")
    if compare and not set(TIMES).isdisjoint(dimensions):
        raise InputError(
            "--compare sets two whole periods side by side, so it cannot go with --by month, quarter or year."
        )
    if selection.project:
        selection = replace(selection, kind=selection.kind or _PROJECT_KINDS)
    selections = [selection, *([replace(selection, period=compare)] if compare else [])]
    periods = [each.window for each in selections if each.window]

    with connection.open() as client:
        snapshot = resolve_snapshot(client, at) or latest_snapshot(client)
        privacy = {"hide_private_names": not include_private, "include_private": include_private}
        if selection.project and not accounts.given:
            found = (contributors(client, each.request() | privacy, snapshot) for each in selections)
            people = list({person.ref: person for some in found for person in some}.values())
        else:
            people = find_people(client, accounts, snapshot)
        for each in () if people else selections:
            _confirm_nobody_worked(client, each, connection, snapshot, include_private)
        request = {"group_by": _groups(dimensions), **privacy, "snapshot": snapshot}
        tallies, first_pages = zip(
            *(
                _tally(client, people, period, each.request() | request)
                for each, period in zip(selections, periods, strict=True)
            ),
            strict=True,
        )
        verdicts = _verdicts(client, people, selection, at_least, snapshot, include_private) if at_least else {}
        if html:
            monthly = selection.request() | request | {"group_by": ["actor", "month"]}
            by_month, _ = _tally(client, people, periods[0], monthly)
            moment = client.corpus.get_snapshot(snapshot=snapshot)

    tally = tallies[0]
    kinds: list[str] = [kind for kind in options.KINDS if kind in (selection.kind or PROFILE_KINDS)]
    projects = [pages[0].project_coverage if pages else () for pages in first_pages]
    not_counted = NOT_COUNTED_IN_PROJECTS if selection.project else NOT_COUNTED
    sheet = Sheet(tally, dimensions, kinds, at_least, verdicts, tallies[1] if compare else None)
    if as_json:
        about: dict[str, Any] = {"period": vars(tally.period), "at_least": at_least, "not_counted": not_counted}
        about["restricted_at_most"] = restricted_at_most(tally.people)
        about["project_coverage"] = [each.to_dict() for each in projects[0]]
        about["compared_period"] = vars(periods[1]) if compare else None
        output.print_json(sheet.to_dict() | about | {"snapshot": snapshot})
    elif as_csv:
        sheet.print_csv()
    else:
        sheet.print_table()

    if selection.project:
        everything = note_unknown_people(tally.people, selection, accounts, connection)
        for each, coverages in zip(selections, projects, strict=True):
            everything &= note_project_gaps(coverages, each, connection, include_private=include_private)
    else:
        everything = not note_unknown_names(first_pages[0])
        for each, its_tally in zip(selections, tallies, strict=True):
            everything &= note_doubts(its_tally.people, each, accounts, connection)
    note(not_counted)
    if html:
        warnings = [
            remark
            for each, its_tally, coverages in zip(selections, tallies, projects, strict=True)
            for remark in (*remarks_on_gaps(coverages, each), *remarks_on(its_tally.people, each))
        ]
        warnings += unknown_names_in(first_pages[0])
        write_report(html, sheet, by_month, selection, moment, list(dict.fromkeys(warnings)), not_counted)
        note(f"Wrote {html}.")
    anything = sheet.total.certainty != "unknown" or any(person.changed_hands for person in tally.people)
    return ExitCode.of(anything=anything, everything=everything)


def _dimensions(asked: Sequence[str], accounts: Accounts) -> list[str]:
    columns = dict.fromkeys(name for member in (accounts.members if accounts.given else ()) for name in member.columns)
    known = {name.casefold(): name for name in (*columns, *DIMENSIONS)}
    if unknown := [name for name in asked if name.casefold() not in known]:
        raise InputError(
            f"--by {unknown[0]} is no dimension or roster column. Give one of {listed(known.values(), 20)}."
        )
    return list(dict.fromkeys(known[name.casefold()] for name in asked))


def _groups(dimensions: Sequence[str]) -> list[ContributionGroupText]:
    groups: list[ContributionGroupText] = ["actor", "kind"]
    if not set(TIMES).isdisjoint(dimensions):
        groups.append("month")
    if "repository" in dimensions or "owner" in dimensions:  # Only a sum's repository says whether it is private.
        groups.append("repository")
    return groups


def _tally(
    client: Client, people: Sequence[Person], period: Period, request: dict[str, Any]
) -> tuple[Tally, list[SummarizeContributionsPage]]:
    """Also gives the first page of each call."""
    people = [replace(person) for person in people]
    pages = [
        client.corpus.summarize_contributions(refs, **request, page_size=options.LARGEST_PAGE)
        for refs in refs_in_calls(people)
    ]
    add_coverage(people, (each for page in pages for each in page.coverage))
    return Tally(people, (each for page in pages for each in page), period), pages


def _verdicts(
    client: Client,
    people: Sequence[Person],
    selection: Selection,
    at_least: int,
    snapshot: SnapshotToken | None,
    include_private: bool,
) -> dict[str, Verdict | None]:
    """By ref."""
    rule: Any = {
        **selection.places(),
        **vars(selection.window),
        **({"include_private": include_private} if selection.project else {}),
        "tests": [{"at_least": at_least, "kinds": selection.kind}],
    }
    return {
        ref: person.verdict
        for refs in batched((person.ref for person in people if person.ref), _PEOPLE_PER_RULE, strict=False)
        for person in client.corpus.evaluate_rule(rule | {"people": refs}, snapshot=snapshot).people
        for ref in person.refs
    }


def _confirm_nobody_worked(
    client: Client, selection: Selection, connection: Connection, snapshot: SnapshotToken | None, include_private: bool
) -> None:
    """An empty report says that nobody worked, so it needs the whole period to have been read."""
    sums = client.corpus.summarize_contributions(
        **selection.request(), include_private=include_private, snapshot=snapshot
    )
    where = f"in {listed(selection.project or ())} in {selection.window}"
    if not note_project_gaps(sums.project_coverage, selection, connection, include_private=include_private):
        raise CommandError(f"The corpus has no such work {where}, so there is nobody to list.")
    note(f"Nobody did any such work {where}.")
