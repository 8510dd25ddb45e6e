from typing import Annotated

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.groups import GroupReader, named_group
from gitcontribute_server.cli.output import moment, note
from gitcontribute_server.model.wording import counted


def members(
    group: Annotated[str, typer.Argument(metavar="ORG[/TEAM]", help="An organization, or one of its teams.")],
    connection: Connection,
    max_age: Annotated[
        str | None, typer.Option(metavar="AGE", help="Use a list that was read whole this recently: `12h`, `7d`.")
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="List what the corpus holds. `--at` implies it.")] = False,
    at: options.At = None,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
) -> ExitCode:
    """Read and list the members of an organization, or of a team and its child teams.

    The list is whole only with a token that may see concealed members. Those are listed too, and marked.

    * `gitcontribute members guild`
    * `gitcontribute members guild/maintainers --csv > maintainers.csv`
    """
    options.one_format(as_json, as_csv)
    asked = named_group(group)
    reader = GroupReader.for_verb(connection, {"at": at, "max_age": max_age, "offline": offline}, syncs=True)
    listing = reader.read([asked])[asked]
    if not listing.coverage:
        raise CommandError(listing.problem)

    rows = [(each.actor.login, each.actor.database_id, each.concealed) for each in listing.members if each.actor]
    if as_json:
        items = [each.to_dict() for each in listing.members]
        output.print_json({"items": items, "coverage": listing.coverage.to_dict(), "snapshot": reader.snapshot})
    elif as_csv:
        output.print_csv(["login", "database_id", "membership"], (_cells(*row) for row in rows))
    elif rows:
        output.print_table(["login", "ID", "membership"], (_cells(*row) for row in rows), right=["ID"])
    if listing.problem:
        note(listing.problem, "yellow")
        return ExitCode.PARTIAL
    concealed = sum(each.concealed for each in listing.members)
    note(f"{counted(len(rows), 'member')}, {concealed:,} of them concealed, on {moment(listing.coverage.observed_at)}.")
    return ExitCode.COMPLETE


def _cells(login: str, database_id: int | None, concealed: bool) -> list[str]:
    return [login, str(database_id or ""), "concealed" if concealed else "public"]
