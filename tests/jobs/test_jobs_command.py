import json
import shlex
from datetime import datetime

import pytest
from typer.testing import CliRunner

from gitcontribute_server.cli.app import app
from gitcontribute_server.inputs import periods


@pytest.fixture
def jobs(hub, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    monkeypatch.setenv("GITCONTRIBUTE_GITHUB_URL", hub.url)
    monkeypatch.setenv("GITHUB_TOKEN", hub.token)
    return lambda line: CliRunner().invoke(app, ["jobs", *shlex.split(line)], catch_exceptions=False)


def test_start_list_and_show(hub, jobs):
    hub.add_user("ada", location="Atlantis")
    started = jobs("start ada nobody --period 2023..2024")
    assert started.exit_code == 3
    assert "2 of 2 accounts done" in started.stdout
    assert "nobody" in started.stdout

    assert jobs("start --search location:Atlantis --facet profile").exit_code == 0
    refreshed = json.loads(jobs("start --observed-before 2100 --facet profile --max-age 1h --json").stdout)
    assert refreshed["job"]["counts"] == [{"status": "fresh", "accounts": 1}]

    assert "the search location:Atlantis" in jobs("list").stdout
    [partial] = json.loads(jobs("list --state partial --json").stdout)["items"]
    [ada] = json.loads(jobs(f"show {partial['id']} --status complete --json").stdout)["items"]
    assert (ada["login"], len(ada["reads"])) == ("ada", 7 + 2)


def test_projects_are_listed_with_their_gaps(hub, jobs):
    hub.add_repository(hub.add_organization("labs"), "taken-down").blocked = True
    done = jobs("start --project labs --project nowhere --period 90d")
    assert done.exit_code == 3
    assert all(words in done.stdout for words in ("2 of 2 projects done", "labs/taken-down", "nowhere"))
    for line in ("start --project labs", "start ada --project labs --period 90d", "start ada --full"):
        assert jobs(line).exit_code == 2


def test_detach_and_cancel(hub, jobs):
    hub.retry_after = 600
    hub.default_step = "secondary"
    job_id = jobs("start ada --detach").stdout.strip()
    assert "cancelled" in jobs(f"cancel {job_id}").stdout
    assert jobs(f"watch {job_id}").exit_code == 1


@pytest.mark.parametrize("line", ["start", "start ada --search x", "start ada --org acme", "start ada --period 2150"])
def test_wrong_usage(jobs, line):
    assert jobs(line).exit_code == 2


def test_without_a_token_a_job_reads_what_it_can(hub, jobs, monkeypatch):
    hub.add_user("ada")
    monkeypatch.delenv("GITHUB_TOKEN")
    assert jobs("start ada").exit_code == 0
    assert jobs("start ada --facet pinned_items").exit_code == 3


@pytest.mark.parametrize("relative", ["--observed-before 7d", "ada --period 90d", "ada --period 2024.."])
def test_a_repeat_gives_the_same_job_however_the_clock_has_moved(jobs, monkeypatch, relative):
    line = f"start {relative} --request-id n1 --detach --json"
    first = json.loads(jobs(line).stdout)
    yesterday = periods.settled_until()
    monkeypatch.setattr(periods, "settled_until", lambda: yesterday + periods.DAY)

    assert json.loads(jobs(line).stdout)["request"] == first["request"]
    assert jobs(line.replace("7d", "8d").replace("90d", "91d").replace("2024", "2023")).exit_code != 0
    asked = first["request"]
    if asked["corpus_query"]:
        before = datetime.fromisoformat(asked["corpus_query"]["observed_before"])
        assert datetime.fromisoformat(first["started_at"]) - before == 7 * periods.DAY
    else:
        period = periods.Period(*(datetime.fromisoformat(asked[name]) for name in ("start", "end")))
        monkeypatch.undo()
        assert period == periods.parse_period(relative.split()[-1])
