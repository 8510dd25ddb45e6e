from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from gitcontribute.enums import ContributionKindText
from gitcontribute_server.cli import options
from gitcontribute_server.cli.accounts import Accounts
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import Cell, say
from gitcontribute_server.cli.rules import wording
from gitcontribute_server.cli.rules.result import print_table, record
from gitcontribute_server.cli.rules.running import Freshness, RuleRun
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import parse_period
from gitcontribute_server.inputs.roster import Place, TeamMention
from gitcontribute_server.inputs.rule_file import FILE_PREFIX
from gitcontribute_server.model.wording import counted, listed

if TYPE_CHECKING:
    from gitcontribute import Client, PersonVerdict, SnapshotToken

_FINDINGS = {"no": "inactive", "undetermined": "undetermined"}


def inactive(
    accounts: Accounts,
    connection: Connection,
    freshness: Freshness,
    project: Annotated[
        list[str] | None, typer.Option(metavar="OWNER[/NAME]", help="Where work counts. Required. Repeatable.")
    ] = None,
    except_project: Annotated[
        list[str] | None, typer.Option(metavar="OWNER/NAME", help="Neither count nor miss this. Takes `*`. Repeatable.")
    ] = None,
    period: options.PeriodText = "12m",
    kind: Annotated[
        list[ContributionKindText] | None, options.choice("--kind", ContributionKindText, "Only this kind. Repeatable.")
    ] = None,
    include_private: Annotated[
        bool, typer.Option("--include-private", help="Also read and count work in private repositories.")
    ] = False,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
) -> ExitCode:
    """List who has done nothing in a project, and when each was last seen. It first reads from GitHub what it needs.

    Emeritus people and bots are left out. Exits with 3 if that cannot be told of someone, or the list may be short.

    * `gitcontribute inactive --project acme --period 12m --members acme/maintainers`
    * `gitcontribute inactive --project acme/tool --file CODEOWNERS`
    """
    options.one_format(as_json, as_csv)
    if not project:
        raise InputError("Give --project. A profile can show that someone was active, and never that they were not.")
    groups = [f"{'team' if '/' in name else 'org'}:{name}" for name in accounts.groups or ()]
    listing = accounts.without_groups()
    named = [f"{FILE_PREFIX}{listed([*map(str, accounts.files or ()), *(accounts.logins or ())])}"]
    rule = {
        "title": f"Inactive in {listed(project)}",
        **vars(parse_period(period or "")),
        "projects": project,
        "except_projects": except_project or [],
        "people": groups + (named if listing.given or not groups else []),
        "tests": [{"at_least": 1, "kinds": kind or []}],
        "include_private": include_private,
    }
    run = RuleRun(rule, lambda _: listing, lambda _: "")
    with connection.open(create=freshness.syncs) as client:
        result = run.run(client, freshness)
        teams = listing.roster.teams if listing.given else []
        through_teams = _places_of_members(client, teams, result.reply.snapshot)

    entries = {listing.ref_of(entry): entry for entry in listing.roster.entries} if listing.given else {}

    def places(person: PersonVerdict) -> list[str]:
        own = [place for ref in person.refs if ref in entries for place in entries[ref].places]
        return list(dict.fromkeys(map(str, own + through_teams.get(person.actor_key, []))))

    quiet = [person for person in result.people if person.verdict != "yes"]
    if as_json:
        found = [record(each) | {"finding": _FINDINGS[str(each.verdict)], "places": places(each)} for each in quiet]
        result.print_json(found, checked=len(result.people))
        return result.exit_code

    rows: list[list[Cell]] = [
        [
            *(person.login, _FINDINGS[str(person.verdict)], wording.day(person.last_active_at) or None),
            " ".join(places(person)),
            wording.remarks(person),
        ]
        for person in quiet
    ]
    if as_csv:
        result.print_csv(["login", "finding", "last_seen", "listed_at", "reasons"], rows)
        return result.exit_code
    result.print_heading()
    if rows:
        print_table(["login", "finding", "last seen", "listed at", "why"], rows)
    _, idle, undetermined = result.totals().values()
    say(
        f"{idle:,} inactive and {undetermined:,} undetermined, of {counted(len(result.people), 'person', 'people')}.",
        style="bold",
    )
    if any(person.last_active_at is None for person in quiet):
        say("Last seen goes back only as far as the projects were synced.", style="dim")
    result.print_ending()
    return result.exit_code


def _places_of_members(client: Client, teams: Sequence[TeamMention], snapshot: SnapshotToken) -> dict[str, list[Place]]:
    """By actor key, the lines that name a team of theirs."""
    of_teams: dict[str, list[Place]] = defaultdict(list)
    for team in teams:
        if not team.emeritus:
            of_teams[team.name].append(team.place)
    of_members: dict[str, list[Place]] = defaultdict(list)
    for name, places in of_teams.items():
        organization, slug = name.split("/", 1)
        members = client.corpus.list_members(organization, team=slug, snapshot=snapshot, page_size=options.LARGEST_PAGE)
        for actor in filter(None, (member.actor for member in members)):
            of_members[actor.key] += places
    return of_members
