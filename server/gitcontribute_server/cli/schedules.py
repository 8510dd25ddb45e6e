"""The table of schedules, for `schedule list` and `status`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from gitcontribute_server.cli import output
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.output import Cell, moment, note
from gitcontribute_server.model.wording import counted, listed

if TYPE_CHECKING:
    from gitcontribute import Schedule

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}


def print_schedules(schedules: Sequence[Schedule], connection: Connection, *, has_server: bool) -> None:
    headers = ["schedule", "every", "of", "next run", "last success", "last job", "state"]
    output.print_table(headers, map(_row, schedules))
    for schedule in schedules:
        if why := schedule.detail or (schedule.last_job and schedule.last_job.detail):
            note(f"{schedule.name}: {why}", "yellow")
    if not has_server:
        note_no_server(connection)


def note_no_server(connection: Connection) -> None:
    note(f"No server runs on this corpus, and only one runs schedules: {connection.command('serve')}", "yellow")


def _row(schedule: Schedule) -> list[Cell]:
    assert schedule.every
    seconds, request, job = int(schedule.every.total_seconds()), schedule.request, schedule.last_job
    every = next(f"{seconds // size}{unit}" for unit, size in _UNITS.items() if seconds % size == 0)
    sources = [
        schedule.accounts and counted(schedule.accounts, "account"),
        request.members and f"the members of {listed(request.members, 3)}",
        request.github_search and f"the search {request.github_search}",
        request.corpus_query and "a corpus query",
        request.projects and listed(request.projects, 3),
        request.period,
    ]
    return [
        schedule.name,
        every,
        ", ".join(str(each) for each in sources if each),
        moment(schedule.next_run_at) or "stopped",
        moment(schedule.last_success_at) or "never",
        *((job.id, output.status(str(job.state))) if job else (None, None)),
    ]
