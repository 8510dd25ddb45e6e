import re
from pathlib import Path
from typing import Annotated

import typer

from gitcontribute.errors import InvalidArgumentError
from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import Cell, note, say
from gitcontribute_server.cli.pages.roll import write_roll
from gitcontribute_server.cli.rules import voters, wording
from gitcontribute_server.cli.rules.result import Roll, print_table, record
from gitcontribute_server.cli.rules.running import Freshness, RuleRun, roster_beside
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster import RosterEntry
from gitcontribute_server.inputs.rule_file import read_rule


def roll(
    rule_path: Annotated[Path, typer.Argument(metavar="RULE", help="A rule file, in TOML.", show_default=False)],
    connection: Connection,
    freshness: Freshness,
    voters_path: Annotated[
        Path | None,
        typer.Option("--voters", metavar="FILE", help="Write Elekto's `eligible_voters`, if nothing is in doubt."),
    ] = None,
    html: options.HtmlFile = None,
    explain: Annotated[
        str | None, typer.Option("--explain", metavar="LOGIN", help="Show one person's reasons, and every item.")
    ] = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Also read, count and name work in private repositories.")
    ] = False,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
) -> ExitCode:
    """Say who meets a rule: yes, no or undetermined. It first reads from GitHub whatever the rule needs.

    Exits with 3 if anyone is undetermined, or the list of people may be short.

    * `gitcontribute roll election.toml --voters voters.yaml --html roll.html`
    * `gitcontribute roll election.toml --explain octocat --offline`
    """
    options.one_format(as_json, as_csv)
    if explain and (voters_path or html or as_csv):
        raise InputError("--explain is about one person, so it cannot go with --voters, --html or --csv.")
    if explain:
        RosterEntry.parse(explain)
    file = read_rule(rule_path)
    rule = file.rule | {"include_private": include_private}
    run = RuleRun(rule, roster_beside(rule_path), lambda text: f"{file.where(text)}: ")
    with connection.open(create=freshness.syncs) as client:
        try:
            result = run.run(client, freshness, explain=explain, include_evidence=bool(html))
        except InvalidArgumentError as error:
            test = re.match(r"Test (\d+) ", error.message)
            raise InputError(f"{file.where_test(int(test[1])) if test else rule_path}: {error}") from None

    if as_json:
        evidence = {"tests": [each.to_dict() for each in result.people[0].counts]} if explain else {}
        result.print_json([record(person) | evidence for person in result.people])
    elif as_csv:
        _print_csv(result)
    else:
        result.print_heading()
        _print_explanation(result) if explain else _print_people(result)
        result.print_ending()

    if html:
        write_roll(html, result)
        note(f"Wrote {html}.")
    if voters_path and (why := voters.objection(result)):
        note(f"Did not write {voters_path}: {why}.", "red")
        return ExitCode.PARTIAL
    if voters_path:
        voters.write_voters(voters_path, result)
        note(f"Wrote {voters_path}.")
    return result.exit_code


def _print_people(result: Roll) -> None:
    rows: list[list[Cell]] = [
        [
            person.login,
            output.status(str(person.verdict)),
            *map(wording.count, person.counts),
            wording.day(person.last_active_at) or None,
            wording.remarks(person),
        ]
        for person in result.people
    ]
    headings = result.count_headings()
    print_table(["login", "verdict", *headings, "last active", "why"], rows, right=headings)
    say(", ".join(f"{count:,} {verdict}" for verdict, count in result.totals().items()), ".", style="bold")


def _print_csv(result: Roll) -> None:
    counts = [
        f"{heading.replace(' ', '_')}{part}" for heading in result.count_headings() for part in ("", "_certainty")
    ]
    rows = [
        [
            *(person.login, person.database_id, person.verdict),
            *(cell for each in person.counts for cell in (each.count, each.certainty)),
            *(person.last_active_at and f"{person.last_active_at:%Y-%m-%dT%H:%M:%SZ}", person.concealed),
            " ".join(person.reasons),
        ]
        for person in result.people
    ]
    result.print_csv(["login", "database_id", "verdict", *counts, "last_active_at", "concealed", "reasons"], rows)


def _print_explanation(result: Roll) -> None:
    [person] = result.people
    say(
        output.text(person.login, "bold"),
        f" (ID {person.database_id or 'unknown'}): ",
        output.status(str(person.verdict)),
    )
    for reason in person.reasons:
        say(f"  {reason}")
    for heading, test in zip(result.count_headings(), person.counts, strict=True):
        if test.evidence:
            say()
            say(f"{heading.capitalize()}, by month. {wording.months(test)}")
            rows: list[list[Cell]] = [
                [
                    output.moment(item.occurred_at),
                    wording.item_kind(item),
                    wording.commits_in(item) or "",
                    item.target_url or output.repository_name(item.repository),
                ]
                for item in test.evidence
            ]
            print_table(["when", "kind", "commits", "where"], rows, right=["commits"])
            if test.has_more_evidence:
                say(f"These are the latest {len(rows):,}. `gitcontribute contributions` lists them all.")
    say()
