"""Start a job again and again, for as long as `serve` runs."""

from typing import Annotated

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.job_options import JobOptions
from gitcontribute_server.cli.output import moment, note, say
from gitcontribute_server.cli.schedules import note_no_server, print_schedules
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import is_age, parse_duration, parse_past
from gitcontribute_server.model.wording import counted

Name = Annotated[str, typer.Argument(metavar="NAME", help="The schedule's name.", show_default=False)]


def add(
    name: Name,
    job: JobOptions,
    connection: Connection,
    every: Annotated[str, typer.Option(metavar="AGE", help="The time between two runs: `30m`, `12h`, `1d`, `2w`.")],
    first: Annotated[
        str | None, typer.Option(metavar="TIME", help="When the first run is due: `2027-01-06T03:00Z`. Default: now.")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Take the place of a schedule of that name.")] = False,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Add a schedule. It takes what `jobs start` does.

    Each run works out `--members`, `--observed-before 7d` and a period such as `90d` or `last-month` anew. A roster is
    read now: after an edit, add it again with `--replace`.

    * `gitcontribute schedule add roster --every 1d --file roster.csv --period 90d`
    * `gitcontribute schedule add staff --every 1d --members kubernetes --facet profile`
    * `gitcontribute schedule add stale --every 6h --observed-before 7d --facet profile`
    """
    if first and is_age(first):
        raise InputError("--first takes a date or a time, such as 2027-01-06T03:00Z.")
    interval, first_run_at, request = parse_duration(every), parse_past(first) if first else None, job.request()
    with connection.open(create=True) as client:
        added = client.github.add_schedule(
            name, every=interval, request=request, first_run_at=first_run_at, replace=replace
        )
    assert added.schedule
    if as_json:
        output.print_json(added.to_dict())
    else:
        say(f"Schedule {added.schedule.name} is stored. Its next run is due at {moment(added.schedule.next_run_at)}.")
    if added.forgotten_accounts:
        note(f"Left out {counted(added.forgotten_accounts, 'forgotten account')}.", "yellow")
    if not added.has_server:
        note_no_server(connection)
    return ExitCode.COMPLETE


def list_schedules(connection: Connection, as_json: options.AsJson = False) -> ExitCode:
    """List the schedules, with each one's next run, last job and last success."""
    with connection.open() as client:
        page = client.github.list_schedules(page_size=options.LARGEST_PAGE)
        found = list(page)
    if as_json:
        output.print_json({"items": [each.to_dict() for each in found], "has_server": page.has_server})
    elif found:
        print_schedules(found, connection, has_server=bool(page.has_server))
    else:
        note("There are no schedules.")
    return ExitCode.COMPLETE


def remove(name: Name, connection: Connection, as_json: options.AsJson = False) -> ExitCode:
    """Remove a schedule. What its jobs read stays."""
    with connection.open() as client:
        schedule = client.github.remove_schedule(name).schedule
    assert schedule
    output.print_json(schedule.to_dict()) if as_json else say(f"Schedule {schedule.name} is removed.")
    if (job := schedule.last_job) and job.state == "running":
        note(f"Its last job goes on. To stop it: {connection.command('jobs', 'cancel', job.id)}")
    return ExitCode.COMPLETE


SUBCOMMANDS = {"add": add, "list": list_schedules, "remove": remove}
