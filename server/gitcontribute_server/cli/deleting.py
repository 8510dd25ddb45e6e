"""What the verbs that delete share: they say what would go, and ask first."""

import sys
from typing import Annotated

import typer

from gitcontribute_server.cli.exits import CommandError
from gitcontribute_server.inputs.errors import InputError

DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would be deleted, and change nothing.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def confirm(question: str, *, yes: bool) -> None:
    if yes:
        return
    if not _has_terminal():
        raise InputError("This deletes for good, and there is no terminal to ask on. Check with --dry-run, then --yes.")
    print(f"{question} This cannot be undone. [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise CommandError("Nothing was deleted.")


def _has_terminal() -> bool:
    return sys.stdin.isatty()
