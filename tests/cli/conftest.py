import json
import shlex

import pytest
from typer.testing import CliRunner

from gitcontribute_server.cli.app import app


class Command:
    """Runs the command in this process."""

    def __call__(self, line, *more):
        return CliRunner().invoke(app, [*shlex.split(line), *more], catch_exceptions=False)

    def ok(self, line, *more):
        done = self(line, *more)
        assert done.exit_code == 0, done.output
        return done

    def json(self, line, *more):
        return json.loads(self(line, *more, "--json").stdout)


@pytest.fixture
def cli(hub, tmp_path, monkeypatch):
    """The command, in an empty folder, aimed at the sandbox and a corpus of its own."""
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("GITCONTRIBUTE_GITHUB_URL", hub.url)
    monkeypatch.setenv("GITHUB_TOKEN", hub.token)
    monkeypatch.chdir(tmp_path)
    return Command()
