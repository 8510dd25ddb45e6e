"""What verbs do with a roster's lines, IDs and rows with no login, and an audit of a checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from gitcontribute_server.cli.exits import ExitCode


@pytest.fixture
def people(hub, monkeypatch):
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
    return {login: hub.add_user(login) for login in ("ada", "bob", "tbd")}


@pytest.fixture
def checkout(cli, people):
    """An audited checkout, in which ada is named twice."""
    Path("repo/.github").mkdir(parents=True)
    Path("repo/.github/CODEOWNERS").write_text("# Ours\n* @bob\n/docs/ @ada\n")
    Path("repo/MAINTAINERS.md").write_text("# Emeritus\n\n- @ada\n")
    assert "with new pins for @ada, @bob" in cli.ok("audit ./repo --database first.db").stderr
    return Path("repo")


def take_over(hub, login):
    hub.rename(login, f"{login}-moved")
    return hub.add_user(login)


def test_a_row_with_no_login_is_listed_by_every_verb_and_never_sent(cli, hub, people):
    Path("team.csv").write_text("name,login\nAda,ada\nBo,TBD\n")
    cli.ok("sync ada --facet contributions --period 2025")
    cli.ok("snapshot name before")
    verbs = [
        "sync --facet profile",
        "jobs start --facet profile",
        "audit",
        "report --period 2025",
        "contributions",
        "changes --since before",
        "forget --dry-run",
    ]
    for verb in verbs:
        done = cli(f"{verb} --file team.csv")
        assert done.exit_code == ExitCode.PARTIAL, verb
        assert done.stderr.count("Left out team.csv:3: 'TBD' is not a login.") == 1, verb
    assert "tbd" not in Path("team.lock").read_text()
    assert cli.json("search tbd")["items"] == []

    hub.delete("ada")
    assert cli("audit --file team.csv").exit_code == ExitCode.GONE
    assert [(each["file"], each["line"]) for each in cli.json("audit --file team.csv")["left_out"]] == [("team.csv", 3)]


def test_a_company_named_github_hides_no_takeover(cli, hub, people):
    Path("team.csv").write_text(",login,company\n0,ada,GitHub\n1,bob,tbd\n")
    cli.ok("audit --file team.csv")
    take_over(hub, "bob")
    assert cli("audit --file team.csv --locked").exit_code == ExitCode.TAKEN_OVER


def test_an_id_beside_a_login_is_its_pin(cli, hub, people):
    roster = Path("team.csv")
    roster.write_text(f"login,github_id\nada,{people['ada'].id}\n")
    stranger = take_over(hub, "ada")
    assert cli("audit --file team.csv --locked").exit_code == ExitCode.TAKEN_OVER
    cli("sync --file team.csv --facet profile --database synced.db")
    assert [each["login"] for each in cli.json("search --coverage complete --database synced.db")["items"]] == [
        "ada-moved"
    ]

    refused = cli(f"audit --file team.csv --accept-takeover ada={stranger.id}")
    assert (refused.exit_code, "team.csv:2 gives ada the ID" in refused.stderr) == (ExitCode.USAGE, True)
    roster.write_text(f"login,github_id\nada,{stranger.id}\n")
    cli.ok("audit --file team.csv")
    assert not Path("team.lock").exists()

    Path("team.lock").write_text(f"ada {people['ada'].id}\n")
    assert cli("audit --file team.csv").exit_code == ExitCode.USAGE
    cli.ok(f"audit --file team.csv --accept-takeover ada={stranger.id}")
    cli.ok("audit --file team.csv --locked")


def test_an_audit_of_a_checkout_gives_the_lines_of_a_finding(cli, hub, checkout):
    take_over(hub, "ada")
    done = cli("audit ./repo --locked")
    assert done.exit_code == ExitCode.TAKEN_OVER
    assert "repo/MAINTAINERS.md:3, repo/.github/CODEOWNERS:3" in done.stdout
    assert "::error" not in done.output
    assert "both a folder and a login" in cli("audit repo").stderr


def test_an_audit_of_a_checkout_does_not_pass_over_the_lock_of_one_of_its_files(cli, checkout):
    (checkout / "gitcontribute.lock").rename(checkout / "MAINTAINERS.lock")
    done = cli("audit ./repo")
    assert (done.exit_code, "To keep the pins in repo/MAINTAINERS.lock" in done.stderr) == (ExitCode.USAGE, True)


def test_under_actions_findings_are_annotations_and_others_text_is_no_command(cli, hub, people, checkout, monkeypatch):
    odd = checkout / "a,b\n::stop-commands::x"
    odd.mkdir()
    (odd / "OWNERS").write_text('approvers: ["100%\\n::error::x ##[error]y"]\n')
    stranger = take_over(hub, "bob")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(checkout.resolve()))

    done = cli("audit ./repo --locked --json")

    lines = done.stderr.splitlines()
    assert [line for line in lines if line.lstrip().startswith("::") or "##[" in line] == [
        "::error file=.github/CODEOWNERS,line=2,title=Taken over::"
        f"@bob: Now ID {stranger.id}. It was ID {people['bob'].id}, which is now bob-moved.",
        "::warning file=a%2Cb%0A%3A%3Astop-commands%3A%3Ax/OWNERS,line=1,title=Not audited::"
        "'100%25 ::error::x ##[error]y' is not a login.",
    ]
    assert json.loads(done.stdout)["results"][1]["places"][0]["line"] == 2


def test_the_action_audits_each_path_against_the_lock(hub, checkout, tmp_path):
    action = YAML(typ="safe").load(Path(__file__).parents[2] / "action.yml")
    installed = tmp_path / "runner/gitcontribute"
    installed.mkdir(parents=True)
    (installed / "bin").symlink_to(Path(sys.executable).parent)
    inputs = {
        "paths": "repo/.github\nrepo/MAINTAINERS.md\n",
        "lock": "repo/gitcontribute.lock",
        "column": "",
        "token": hub.token,
    }
    step = action["runs"]["steps"][-1]
    env = {name: inputs[value.strip("${} ").removeprefix("inputs.")] for name, value in step["env"].items()}
    env |= {"RUNNER_TEMP": str(installed.parent), "GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(tmp_path)}
    take_over(hub, "ada")

    done = subprocess.run(["bash", "-eo", "pipefail", "-c", step["run"]], env=os.environ | env, capture_output=True)

    assert (done.returncode, set(inputs)) == (ExitCode.TAKEN_OVER, set(action["inputs"]))
    assert b"::error file=repo/.github/CODEOWNERS,line=3," in done.stderr
    assert b"::error file=repo/MAINTAINERS.md,line=3," in done.stderr
