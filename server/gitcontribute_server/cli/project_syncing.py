"""Runs SyncProjects until it has finished, however many calls and hours that takes, and says how it ended."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gitcontribute_server.cli import output
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import moment, note, say
from gitcontribute_server.cli.syncing import Spending, begun_period, progress_bar
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import Period
from gitcontribute_server.model.wording import counted, listed

if TYPE_CHECKING:
    from gitcontribute import Client, ProjectGap, ProjectSyncResult, SnapshotToken, SyncProjectsResponse

_EACH_CALL = timedelta(seconds=10)
"""How often the progress bar moves."""
_WORTH_A_NOTE = timedelta(minutes=2)
_SETTLED = ("complete", "fresh")


@dataclass(frozen=True)
class ProjectOptions:
    """The options of a verb that reads projects from GitHub."""

    project: Annotated[
        list[str] | None,
        typer.Option(
            metavar="OWNER[/NAME]",
            help="Read every comment, review, merge and commit in its repositories. Repeatable.",
            rich_help_panel="Projects",
        ),
    ] = None
    include_private: Annotated[
        bool,
        typer.Option(
            "--include-private", help="Also the private repositories that the token sees.", rich_help_panel="Projects"
        ),
    ] = False
    full: Annotated[
        bool,
        typer.Option("--full", help="Read the period again, which finds deleted comments.", rich_help_panel="Projects"),
    ] = False

    def __post_init__(self) -> None:
        if (self.include_private or self.full) and not self.project:
            raise InputError("--include-private and --full are for projects. Name one with --project.")

    def period(self, written: str | None) -> Period:
        if written is None:
            raise InputError("A project is read by period. Add one, such as --period 365d.")
        return begun_period(written)


@dataclass
class ProjectRun:
    """What one command's calls came to."""

    results: Sequence[ProjectSyncResult] = ()
    snapshot: SnapshotToken | None = None
    unfinished: bool = True
    items_added: int = 0
    items_removed: int = 0
    spent: Spending = field(default_factory=Spending)

    def add(self, reply: SyncProjectsResponse) -> None:
        self.results, self.snapshot, self.unfinished = reply.results, reply.snapshot, reply.unfinished
        self.items_added += reply.items_added
        self.items_removed += reply.items_removed
        self.spent.add(reply.usage)

    def exit_code(self) -> ExitCode:
        return ExitCode.of(
            anything=any(result.name for result in self.results),
            everything=all(result.status in _SETTLED for result in self.results),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "results": [result.to_dict() for result in self.results],
            "unfinished": self.unfinished,
            "items_added": self.items_added,
            "items_removed": self.items_removed,
            "snapshot": self.snapshot,
            "usage": self.spent.to_dict(),
        }

    def print(self) -> None:
        for result in self.results:
            _print_result(result)
        if any(result.name for result in self.results):
            removed = f", {self.items_removed:,} removed" if self.items_removed else ""
            say(f"{counted(self.items_added, 'item')} added{removed}.")
            say(f"{self.spent}. Snapshot: {self.snapshot}", style="dim")
        if self.unfinished:
            note("What was read is stored. Repeat the command to go on from here.")


def sync_projects(
    client: Client,
    projects: Sequence[str],
    period: Period,
    *,
    include_private: bool = False,
    full: bool = False,
    max_age: timedelta | None = None,
    max_requests: int | None = None,
) -> ProjectRun:
    """Waits out GitHub's limits. Only `max_requests` ends it unfinished."""
    run, fresh_since = ProjectRun(), None
    activity = f"Reading {listed(projects, 3)}"
    with progress_bar() as bar:
        task = bar.add_task(output.visible(activity), total=None)
        while run.unfinished and run.spent.requests != max_requests:
            reply = client.github.sync_projects(
                projects,
                start=period.start,
                end=period.end,
                include_private=include_private,
                full=full,
                max_age=max_age,
                fresh_since=fresh_since,
                max_duration=_EACH_CALL,
                max_requests=max_requests and max_requests - run.spent.requests,
            )
            run.add(reply)
            fresh_since = reply.fresh_since
            state = f"{activity}: {counted(run.items_added, 'item')}, {run.spent}"
            bar.update(task, description=output.visible(state), total=1, completed=reply.progress)
            if reply.retry_at and run.spent.requests != max_requests:
                _wait_until(reply.retry_at)
    return run


def _wait_until(retry_at: datetime) -> None:
    left = retry_at - datetime.now(UTC)
    if left > _WORTH_A_NOTE:
        note(f"GitHub's rate limit is reached. Waiting until {moment(retry_at)}. Ctrl-C loses nothing.")
    time.sleep(max(left.total_seconds(), 1))  # the server's clock may be behind this one


def _print_result(result: ProjectSyncResult) -> None:
    status = output.status(str(result.status))
    if not result.name:
        say(status, f": {result.project}. {result.detail}")
        return
    renamed = f" (now {result.name})" if result.name.lower() not in result.project.lower() else ""
    read = f"{result.repositories_read:,} of " * (result.repositories_read != result.repositories)
    why = f" {result.detail}" if result.status == "retryable" else ""
    say(
        status, f": {result.project}{renamed}, {read}{counted(result.repositories, 'repository', 'repositories')}.{why}"
    )
    for gap in result.gaps:
        say("  ", output.text(_name_of(gap, result), "yellow"), f": {gap.detail}")


def _name_of(gap: ProjectGap, result: ProjectSyncResult) -> str:
    return gap.repository.full_name if gap.repository else result.name
