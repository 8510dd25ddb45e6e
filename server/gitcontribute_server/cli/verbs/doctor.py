import platform
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from gitcontribute_server.cli import options, output
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.cli.output import say
from gitcontribute_server.model.wording import counted, label
lazy from gitcontribute import Client, DiagnoseResponse
lazy from gitcontribute_server import embedded

_CONCLUSIONS = {
    ExitCode.COMPLETE: "Every answer has the expected form.",
    ExitCode.FAILED: "GitHub gave no answer to check.",
    ExitCode.PARTIAL: "Some checks got no answer. Run it again later.",
    ExitCode.UNEXPECTED_ANSWER: "Some answers do not have the expected form. Please put this output in a bug report.",
}


@dataclass(frozen=True)
class WithoutCorpus(Connection):
    """Without a server it runs on a temporary corpus, so that it makes or upgrades none of the user's."""

    database: None = field(default=None, init=False)

    @contextmanager
    def open(self, *, create: bool = False) -> Iterator[Client]:
        if self.server:
            with super().open() as client:
                yield client
            return
        with TemporaryDirectory() as folder, embedded(**self.settings(), database=Path(folder, "empty.db")) as client:
            yield client


def doctor(
    connection: WithoutCorpus,
    user: Annotated[
        str | None, typer.Option(metavar="LOGIN", help="The person to ask about. Default: the token's holder.")
    ] = None,
    project: Annotated[
        str | None,
        typer.Option(metavar="OWNER[/NAME]", help="The project to ask about. Default: an organization of theirs."),
    ] = None,
    as_json: options.AsJson = False,
) -> ExitCode:
    """Check what the token can read, and whether GitHub's answers have the expected form.

    It makes about 25 small requests and stores nothing. Its output holds no token, login, name or address, so you can
    paste it into a bug report.
    """
    with connection.open() as client:
        found = client.github.diagnose(user=user, project=project)
    code = _exit_code(found)
    if as_json:
        output.print_json(found.to_dict())
    else:
        _print(found)
        say()
        say(_CONCLUSIONS[code], style="bold")
    return code


def _exit_code(found: DiagnoseResponse) -> ExitCode:
    connection = found.checks[0]
    if connection.outcome != "ok":
        return ExitCode.FAILED
    if found.gravest == "unexpected":
        return ExitCode.UNEXPECTED_ANSWER
    return ExitCode.PARTIAL if found.gravest == "unanswered" else ExitCode.COMPLETE


def _print(found: DiagnoseResponse) -> None:
    output.print_fields(
        [
            ("version", f"{found.version}, Python {platform.python_version()}, {platform.system()}"),
            ("GitHub", label(str(found.host))),
            ("credential", label(str(found.credential)) if found.credential else None),
            ("scopes", ", ".join(found.scopes) or None),
            ("cost", f"{counted(found.usage.requests, 'request')}, {counted(found.usage.points, 'point')}"),
        ]
    )
    say()
    rows = ((label(each.name), str(each.api), output.status(str(each.outcome)), each.detail) for each in found.checks)
    output.print_table(["check", "API", "outcome", "detail"], rows)
