"""Where a verb finds its corpus: embedded in this process, or on a server."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from gitcontribute_server.cli.exits import CommandError
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import parse_past
lazy from gitcontribute import Client, SnapshotToken
lazy from gitcontribute_server import embedded
lazy from gitcontribute_server.runtime.admin import Admin
lazy from gitcontribute_server.runtime.settings import Settings


def _variable(setting: str) -> str:
    return f"GITCONTRIBUTE_{setting.upper()}"


def _flag(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"


def setting_option(setting: str, metavar: str | None, summary: str, panel: str = "Connection") -> Any:
    """A flag that its `GITCONTRIBUTE_*` variable can stand in for."""
    return typer.Option(_flag(setting), envvar=_variable(setting), metavar=metavar, help=summary, rich_help_panel=panel)


@dataclass(frozen=True)
class OwnDatabase:
    """The option of a verb that opens the database itself."""

    database: Annotated[
        str | None,
        setting_option("database", "PATH|URL", "A SQLite file or postgresql:// URL. Default: your own corpus."),
    ] = None

    def __post_init__(self) -> None:
        if self.database is not None and not self.database.strip():
            raise InputError("--database is empty. Give a path or a URL, or leave it out for the default corpus.")

    def admin(self) -> Admin:
        """A shell that is set up for a server must not have the default corpus taken for that server's."""
        if not self.database and os.environ.get(_variable("server")):
            raise InputError(f"This works on a database, not through {_variable('server')}. Give --database.")

        return Admin(self.database)


@dataclass(frozen=True)
class LocalCorpus(OwnDatabase):
    """The options of a verb that opens the database itself, and may reach GitHub."""

    github_url: Annotated[
        str | None, setting_option("github_url", "URL", "GitHub's API. Default: `GITHUB_API_URL`, or github.com's.")
    ] = None

    def settings(self) -> dict[str, Any]:
        """Only what the user gave, so that the server's own defaults apply to the rest."""
        given = {"database": self.database, "github_url": self.github_url}
        return {name: value for name, value in given.items() if value is not None}

    def require_existing(self) -> None:
        """Stops a mistyped path from becoming a new, empty corpus."""
        if self.database and "://" not in self.database and not Path(self.database).expanduser().exists():
            raise CommandError(f"There is no corpus at {self.database}. Check the path, or sync into it first.")


@dataclass(frozen=True)
class Connection(LocalCorpus):
    """The options of a verb that works through the SDK."""

    server: Annotated[str | None, setting_option("server", "HOST:PORT", "Use a running server and its corpus.")] = None
    key: Annotated[
        str | None, setting_option("key", "KEY", "The server's key. Prefer the variable: others see flags.")
    ] = None
    ca: Annotated[Path | None, setting_option("ca", "FILE", "Trust this certificate authority for the server.")] = None
    plaintext: Annotated[bool, setting_option("plaintext", None, "Reach the server without TLS, key and all.")] = False

    @contextmanager
    def open(self, *, create: bool = False) -> Iterator[Client]:
        """Yields a client. Only a verb that records something should `create` a missing corpus."""
        if self._uses_server():
            with self._remote() as client:
                yield client
            return
        if not create:
            self.require_existing()

        with embedded(**self.settings()) as client:
            yield client

    def describe(self) -> str:
        """Which corpus this is, without secrets."""
        if self._uses_server():
            return f"the server at {self.server}"

        return re.sub(r"(?<=://).*@|(?<=[^?])\?.*", "", Settings(**self.settings()).database)

    def command(self, *words: str) -> str:
        """A command line to suggest, aimed at the same corpus, and without secrets."""
        line = ["gitcontribute", *words]
        for setting in ("database", "github_url", "server", "ca"):
            if value := self._typed(setting):
                line += [_flag(setting), "URL" if "://" in value and ("@" in value or "?" in value) else value]
        return shlex.join(line + ["--plaintext"] * self.plaintext)

    def _typed(self, setting: str) -> str | None:
        """A setting's value, if it came from its flag rather than its variable."""
        value = getattr(self, setting)
        return None if value is None or str(value) == os.environ.get(_variable(setting)) else str(value)

    def _uses_server(self) -> bool:
        """A flag beats a variable. Where neither wins, the user must choose."""
        if not self.server or not self.database:
            return bool(self.server)
        if bool(self._typed("server")) == bool(self._typed("database")):
            raise InputError("A server has its own corpus: give --server or --database, not both.")
        return bool(self._typed("server"))

    def _remote(self) -> Client:

        assert self.server
        if self._typed("github_url"):
            raise InputError("A server has its own GitHub URL: give --server or --github-url, not both.")
        if self.plaintext:
            return Client(self.server, key=self.key, ca=self.ca, tls=False, allow_plaintext_key=True)
        return Client(self.server, key=self.key, ca=self.ca)


def resolve_snapshot(client: Client, at: str | None) -> SnapshotToken | None:
    """The snapshot that `--at` names by a time, a name or a token. None is the latest."""

    if at is None:
        return None
    written = at.strip()
    if written[:1].isdigit():
        return client.corpus.get_snapshot(at=parse_past(written)).snapshot
    return client.corpus.get_snapshot(snapshot=written).snapshot


def latest_snapshot(client: Client) -> SnapshotToken | None:
    """The corpus as it is now. Any read returns that, and a look-up by ID is the cheapest."""
    return client.corpus.get_actors("github:id:1").snapshot
