import os
import signal
import subprocess
import threading
from datetime import timedelta

import pytest

from gitcontribute_server import embedded
from gitcontribute_server.cli import project_syncing
from gitcontribute_server.sandbox import add_project, true_items
from support.project_truth import assert_exact
from support.reading import YEAR_2025
from support.serving import COMMAND

SYNC = "sync --project guild --period 2025"


@pytest.fixture
def guild(hub):
    return add_project(hub.projects, "guild", items=150, end="2026-01-01")


def assert_corpus_is_exact(hub):
    with embedded() as client:
        assert_exact(client, hub, **YEAR_2025)


def test_it_carries_on_over_many_calls_and_tells_the_quota(cli, hub, guild, monkeypatch):
    monkeypatch.setattr(project_syncing, "_EACH_CALL", timedelta(microseconds=1))

    lines = cli.ok(SYNC).stdout.splitlines()

    items = len(true_items(hub.projects, "guild", **YEAR_2025))
    assert lines[:2] == ["complete: guild, 3 repositories.", f"{items} items added."]
    assert lines[2].startswith(f"{len(hub.requests)} requests to GitHub; ")
    assert "GraphQL points left" in lines[2]
    assert_corpus_is_exact(hub)


def test_it_waits_out_a_limit_that_outlasts_a_call(cli, hub, guild, monkeypatch):
    monkeypatch.setenv("GITCONTRIBUTE_MAX_WAIT", "0")
    hub.script(None, None, "primary")

    cli.ok(SYNC)

    assert hub.stats.ignored_limit == 0
    assert_corpus_is_exact(hub)


def test_max_requests_bounds_the_whole_command(cli, hub, guild):
    stopped = cli(SYNC, "--max-requests", "3")

    assert (stopped.exit_code, len(hub.requests)) == (3, 3)
    assert "Repeat the command" in stopped.stderr
    assert cli.json(SYNC)["results"][0]["status"] == "complete"
    assert cli.json(SYNC, "--max-age", "1h")["usage"]["requests"] == 0


def test_a_gap_is_named(cli, guild):
    guild.repositories[2].blocked = True

    done = cli(SYNC)

    assert done.exit_code == 3
    assert done.stdout.splitlines()[:2] == [
        "partial: guild, 2 of 3 repositories.",
        "  guild/part2: GitHub blocks the repository.",
    ]


@pytest.mark.parametrize(
    ("line", "code", "words"),
    [
        ("sync --project nobody --period 2025", 1, "GitHub finds no user or organization nobody."),
        ("sync --project guild", 2, "--period"),
        ("sync ada --project guild --period 2025", 2, "takes no logins"),
        ("sync ada --full", 2, "--project"),
        ("sync --project a/b/c --period 2025", 2, "OWNER/NAME"),
    ],
)
def test_a_mistake_gets_one_line(cli, line, code, words):
    done = cli(line)

    [said] = done.output.splitlines()
    assert (done.exit_code, words in said) == (code, True)


def test_a_missing_token_gets_one_line(cli, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")

    done = cli(SYNC)

    assert (done.exit_code, done.output) == (1, "Error: Reading a project needs a GitHub token. Set GITHUB_TOKEN.\n")


def test_after_ctrl_c_it_picks_up_where_it_stopped(cli, hub):
    ada, core = hub.add_user("ada"), hub.add_repository(hub.add_organization("guild"), "core")
    for _ in range(150):
        hub.projects.open_issue(core, ada, "2025-03-01")
    reached, interrupted = threading.Event(), threading.Event()
    hub.script(*[None] * 6, lambda: (reached.set(), interrupted.wait(30)))
    with subprocess.Popen([*COMMAND, *SYNC.split()], env=os.environ, stderr=subprocess.PIPE, text=True) as process:
        assert reached.wait(60)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
        interrupted.set()

    assert cli.json(SYNC)["items_added"] == 50
    assert_corpus_is_exact(hub)
