"""What every verb shares."""

import re
import subprocess
import sys

import pytest

from gitcontribute_server.cli import output
from gitcontribute_server.cli.app import VERBS
from gitcontribute_server.cli.connection import Connection
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings


def test_help_names_no_python_type_and_loads_neither_grpc_nor_the_store():
    program = """
import sys
from gitcontribute_server.cli.app import VERBS, app
for words in [[], ["jobs", "show"], *([verb] for verb in VERBS)]:
    app([*words, "--help"], standalone_mode=False)
print("loaded:", sorted({"grpc", "sqlalchemy"} & set(sys.modules)))
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.count("Usage:") == len(VERBS) + 2
    assert not re.findall(r"<[a-z].*>|\{[A-Z]+\}", printed)
    assert printed.endswith("loaded: []\n")


def test_text_cannot_steer_a_terminal():
    assert output.visible("a\x1b[2J\x9b\u202e\x00\r\nb") == r"a\x1b[2J\x9b\u202e\x00 b"
    assert output.visible("Zoë 例 👩\u200d💻") == "Zoë 例 👩\u200d💻"


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "\r=1"])
def test_text_cannot_run_in_a_spreadsheet(formula):
    assert output.csv_cell(formula).startswith("'")


def test_a_suggested_command_keeps_the_corpus_and_drops_secrets():
    assert Connection(database="my corpus.db").command("sync", "a") == "gitcontribute sync a --database 'my corpus.db'"
    assert "secret" not in Connection(database="postgresql://me:secret@localhost/db").command("sync")
    assert "secret" not in Connection(database="postgresql://me:secret@localhost/db?password=secret").describe()
    assert "secret" not in Connection(server="localhost:1", key="secret").command("sync")


@pytest.mark.parametrize("command", ["show ada", "search", "status", "contributions", "report ada --period 2025"])
def test_reading_a_missing_corpus_creates_none(cli, tmp_path, command):
    done = cli(command, "--database", "typo.db")
    assert (done.exit_code, done.stdout) == (1, "")
    assert "no corpus at typo.db" in done.stderr
    assert not (tmp_path / "typo.db").exists()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("sync", "at least one login"),
        ("sync 'not a login'", "not a login"),
        ("sync ada --file missing.csv", "Cannot read missing.csv"),
        ("sync ada --lock missing.lock", "Cannot read missing.lock"),
        ("sync ada --facet contributions", "--period"),
        ("sync ada --org acme", "--period"),
        ("sync ada --period 2199", "has not begun"),
        ("sync ada --max-age soon", "no duration"),
        ("sync ada --server localhost:1 --database a.db", "not both"),
        ("audit ada --accept", "--lock"),
        ("report ada", "--period"),
        ("report ada --period 2025 --at-least 1 --by month", "--at-least"),
        ("search --json --csv", "not both"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(cli, hub, tmp_path, command, cause):
    before = set(tmp_path.iterdir())
    done = cli(command)
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert (hub.requests, set(tmp_path.iterdir())) == ([], before)


def test_a_file_that_is_no_corpus_is_left_alone(cli, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("my notes\n" * 100)
    done = cli("status --database notes.txt")
    assert (done.exit_code, done.stderr.count("\n")) == (1, 1)
    assert notes.read_text() == "my notes\n" * 100


def test_verbs_work_through_a_server(cli, hub, tmp_path):
    hub.add_user("ada", name="Ada Example")
    with Server(Settings(database=str(tmp_path / "served.db"), listen="127.0.0.1:0")) as server:
        assert cli("sync ada --server", server.address).exit_code == 0
        assert "Ada Example" in cli("show ada --server", server.address).stdout
        taken = cli("serve --listen", server.address)
        assert (taken.exit_code, taken.stderr.count("\n")) == (1, 1)
    stopped = cli("show ada --server", server.address)
    assert (stopped.exit_code, stopped.stderr.count("\n")) == (1, 1)


@pytest.mark.bare_database
def test_the_demo_keeps_to_itself(cli, hub, tmp_path, monkeypatch):
    monkeypatch.setenv("GITCONTRIBUTE_SERVER", "localhost:1")
    before = set(tmp_path.iterdir())
    done = cli("demo")
    assert done.exit_code == 0, done.output
    assert all(sight in done.stdout for sight in ("? unknown", "undetermined", "taken over", "Now renamed-example"))
    assert done.stdout.index("0 undetermined.") < done.stdout.index("Wrote voters.yaml") < done.stdout.index("team.csv")
    assert (hub.requests, set(tmp_path.iterdir())) == ([], before)
