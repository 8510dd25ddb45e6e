import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stderr
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from gitcontribute_server.cli.connection import Connection, latest_snapshot
from gitcontribute_server.cli.exits import CommandError, ExitCode
from gitcontribute_server.cli.output import say
lazy from gitcontribute_server.cli.app import app
lazy from gitcontribute_server.sandbox import Sandbox, add_project, populate

_ROSTER = """\
login,team
ada-example,core
quiet-example,core
private-example,docs
user1,docs
"""
_RULE = """\
title = "Steering election"
period = "{year}"
projects = ["sample"]
people = ["org:sample"]

[[test]]
at_least = 50
"""


def demo() -> ExitCode:
    """Take a short tour, with no token and no network.

    It runs real commands against a made-up GitHub on loopback, in a corpus of its own that it then deletes.
    """
    with Sandbox() as hub, TemporaryDirectory() as folder, chdir(folder), redirect_stderr(sys.stdout):
        populate(hub, crowd=2)
        database = str(Path(folder, "demo.db"))
        with _only_variables(GITCONTRIBUTE_DATABASE=database, GITCONTRIBUTE_GITHUB_URL=hub.url, GITHUB_TOKEN=hub.token):
            _tour(hub)
    return ExitCode.COMPLETE


def _tour(hub: Sandbox) -> None:
    # The latest year that is certainly settled.
    year = (datetime.now(UTC) - timedelta(days=2)).year - 1
    say("A tour on a made-up GitHub. Everyone in it is invented.", style="dim")
    _hold_an_election(hub, year)

    _step("Sync a team's profiles in a few shared queries, and pin each login to its account.")
    roster = Path("team.csv")
    roster.write_text(_ROSTER)
    _run(f"sync --file team.csv --period {year}")
    _run("audit --file team.csv")
    with Connection().open() as client:
        snapshot = latest_snapshot(client)

    _step("Read it offline. A day that was never synced is unknown, not quiet.")
    _run(f"show ada-example --facet contributions --period {year - 1}-10..{year}-09")

    _step("Someone joins the team. Who made 50 contributions? What was not seen never becomes a no.")
    roster.write_text(_ROSTER + "user0,new\n")
    _run(f"report --file team.csv --period {year} --at-least 50", ExitCode.PARTIAL)

    _step("Two people change their logins, and a stranger claims one of the old ones.")
    hub.rename("user1", "renamed-example")
    hub.rename("ada-example", "countess-example")
    hub.add_user("ada-example", name="A Stranger")
    _run("audit --file team.csv", ExitCode.TAKEN_OVER)

    _step("The stranger gets none of Ada's facts, and the earlier snapshot has not changed.")
    _run("search ada")
    _run(f"search ada --at {snapshot}")

    say()
    say(f"All that took {hub.stats.requests} requests. Now try your own: gitcontribute sync LOGIN", style="bold")


def _hold_an_election(hub: Sandbox, year: int) -> None:
    project = add_project(hub.projects, "sample", items=400, people=5, start=f"{year}-01-01", end=f"{year + 1}-01-01")
    for member in (*project.people, hub.viewer):
        member.organizations.append(project.organization)
    rule = Path("election.toml")
    rule.write_text(_RULE.format(year=year))

    _step("Who may vote? One command reads the members, and every comment, review, merge and commit of the year.")
    say(f"$ cat {rule}", style="cyan")
    print(rule.read_text(), end="")
    _run(f"roll {rule} --voters voters.yaml --html roll.html")


def _step(story: str) -> None:
    say()
    say(story, style="bold")


def _run(command: str, expected: ExitCode = ExitCode.COMPLETE) -> None:
    say(f"$ gitcontribute {command}", style="cyan")
    code = app(command.split(), prog_name="gitcontribute", standalone_mode=False)
    if code != expected:
        raise CommandError(f"The tour stopped: that command should exit with {expected}, and exited with {code}.")


@contextmanager
def _only_variables(**variables: str) -> Iterator[None]:
    """Keeps the user's corpus, server, tokens and proxies out of the tour."""
    theirs = dict(os.environ)
    for name in theirs:
        if name.upper().startswith(("GITCONTRIBUTE_", "GITHUB_", "GH_")) or name.upper().endswith("_PROXY"):
            del os.environ[name]
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(theirs)
