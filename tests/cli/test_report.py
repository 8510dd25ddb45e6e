"""`report`, `contributions` and the calendar."""

import csv
import io
from datetime import date
from pathlib import Path

import pytest
from rich.text import Text

Q1 = "--period 2025Q1"


@pytest.fixture
def engine(hub):
    """A repository in which ada made 5 contributions in 2025Q1, and bob 1."""
    engine = hub.add_repository(hub.add_organization("guild"), "engine")
    ada, bob = hub.add_user("ada"), hub.add_user("bob")
    hub.contribute(ada, "commit", engine, "2025-01-10", count=4)
    hub.contribute(ada, "issue", engine, "2025-03-31T23:00:00Z")
    hub.contribute(ada, "issue", engine, "2025-04-01T01:00:00Z")
    hub.contribute(bob, "pull_request", engine, "2025-01-15T12:00:00Z")
    return engine


def sync(cli, arguments):
    return cli.ok(f"sync --facet contributions {arguments}")


def columns(reply, *names):
    return [tuple(row[name] for name in names) for row in reply["rows"]]


def test_no_is_said_only_when_nothing_unseen_could_tip_it(cli, hub, engine):
    for login in ("gappy", "quiet", "hushed"):
        hub.contribute(hub.add_user(login), "commit", engine, "2025-01-10")
    hub.account("quiet").restricted = {date(2025, 2, 3): 4}
    hub.account("hushed").restricted = {date(2025, 2, 3): 3}
    hub.add_user("private", private_profile=True), hub.add_user("new")
    sync(cli, f"ada bob quiet hushed private guild {Q1}")
    sync(cli, "gappy --period 2025-01")
    line = f"report ada bob gappy quiet hushed private new guild {Q1} --at-least 5"
    reply = cli.json(line)
    assert columns(reply, "login", "total", "coverage", "verdict") == [
        ("ada", 5, "complete", "yes"),
        ("bob", 1, "complete", "no"),
        ("gappy", 1, "lower_bound", "undetermined"),
        ("quiet", 1, "complete", "undetermined"),
        ("hushed", 1, "complete", "no"),
        ("private", 0, "lower_bound", "undetermined"),
        ("new", None, "unknown", "undetermined"),
        ("guild", None, "not_applicable", "undetermined"),
    ]
    assert (reply["total"]["total"], reply["total"]["coverage"]) == (9, "lower_bound")

    table = cli(line)
    rows = {row.split()[0]: row.split()[1:] for row in table.stdout.splitlines()}
    assert (table.exit_code, rows["new"][0], rows["gappy"][0]) == (3, "?", "≥1")
    cli.ok(table.stderr.split("missing: gitcontribute ")[1].splitlines()[0])
    cli.ok(line)


def test_a_month_is_zero_only_if_it_was_read(cli, engine):
    sync(cli, "ada --period 2025-01..2025-02")
    sync(cli, "bob --period 2025-01")
    assert columns(cli.json(f"report ada {Q1} --by month"), "month", "total") == [
        ("2025-01", 4),
        ("2025-02", 0),
        ("2025-03", None),
    ]
    both = cli.json(f"report ada bob {Q1} --by month")
    assert columns(both, "total", "coverage") == [(5, "complete"), (0, "lower_bound"), (None, "unknown")]


def test_a_name_that_the_corpus_does_not_know_proves_no_zero(cli, engine):
    sync(cli, f"ada bob {Q1}")
    line = f"report ada bob {Q1} --at-least 2"
    for known, unknown in (("--repo guild/engine", "--repo guild/engin"), ("--owner guild", "--owner gild")):
        assert columns(cli.json(f"{line} {known}"), "verdict") == [("yes",), ("no",)]
        assert columns(cli.json(f"{line} {unknown}"), "verdict") == [("undetermined",)] * 2


def test_one_person_under_two_logins_counts_once(cli, hub, engine, tmp_path):
    sync(cli, f"ada {Q1}")
    hub.rename("ada", "countess")
    cli.ok("sync countess --facet profile")
    (tmp_path / "team.csv").write_text("login;team;total\nada;core;=1+1\nCountess;docs;\nADA;core;\n")
    (row,) = csv.DictReader(io.StringIO(cli.ok(f"report --file team.csv {Q1} --csv").stdout))
    assert (row["login"], row["total"], row["team"], row["roster_total"]) == ("countess", "5", "core; docs", "'=1+1")
    assert columns(cli.json(f"report --file team.csv {Q1} --by kind"), "kind", "total") == [("commit", 4), ("issue", 1)]
    assert cli.json(f"contributions --file team.csv {Q1}")["total"] == 2


def test_a_lock_keeps_a_stranger_from_being_credited(cli, hub, engine, tmp_path):
    (tmp_path / "team.txt").write_text("ada\n")
    cli.ok("audit --file team.txt --database elsewhere.db")
    hub.rename("ada", "countess")
    hub.contribute(hub.add_user("ada"), "commit", engine, "2025-02-01", count=99)
    sync(cli, f"ada {Q1}")
    assert columns(cli.json(f"report --file team.txt {Q1}"), "total") == [(None,)]
    assert "ada was renamed to countess" in sync(cli, f"--file team.txt {Q1}").stdout
    assert columns(cli.json(f"report --file team.txt {Q1}"), "login", "listed_as", "total") == [("countess", "ada", 5)]


def test_a_login_that_changed_hands_gets_no_verdict_without_a_lock(cli, hub, engine):
    sync(cli, f"ada {Q1}")
    hub.rename("ada", "countess")
    hub.contribute(hub.add_user("ada"), "commit", engine, "2025-02-01")
    sync(cli, f"ada {Q1}")
    line = f"report ada {Q1} --at-least 5"
    assert columns(cli.json(line), "total", "verdict", "login_changed_hands") == [(None, "undetermined", True)]
    done = cli(line, "--csv")
    [row] = csv.DictReader(io.StringIO(done.stdout))
    assert (done.exit_code, row["total"], row["coverage"], row["login_changed_hands"]) == (3, "", "unknown", "True")
    assert "ada (changed hands)" in cli(line).stdout


@pytest.mark.parametrize(
    "command",
    [
        *(f"report {{}} --by repository --by owner {form}" for form in ("", "--csv", "--json")),
        *(f"contributions {{}} {form}" for form in ("", "--csv", "--json")),
        "show {} --json",
    ],
)
def test_private_names_stay_out_unless_asked_for(cli, hub, command):
    hub.viewer.private_organizations.append(owner := hub.add_organization("secret-owner"))
    repository = hub.add_repository(owner, "secret-plan", private=True)
    issue = hub.contribute(hub.viewer, "issue", repository, "2025-02-01T12:00:00Z")
    sync(cli, f"{hub.viewer.login} {Q1}")
    line = command.format(f"{hub.viewer.login} {Q1}")
    printed = cli.ok(line).output
    assert not any(trace in printed for trace in ("secret", issue.node_id, repository.node_id, owner.node_id))
    assert "secret-owner/secret-plan" in cli.ok(line, "--include-private").stdout


def test_a_link_does_not_tell_the_name_that_a_repository_had_while_private(cli, hub):
    plan = hub.add_repository(hub.viewer, "codename", private=True)
    hub.contribute(hub.viewer, "issue", plan, "2025-02-01")
    sync(cli, f"{hub.viewer.login} {Q1}")
    plan.name, plan.private = "launched", False
    cli.ok(f"sync {hub.viewer.login} --facet repositories_owned")
    for form in ("--json", "--csv"):
        printed = cli.ok(f"contributions {form}").stdout
        assert ("codename" in printed, "/launched/issues/" in printed) == (False, True)


def test_a_row_that_does_not_apply_adds_to_no_total(cli, hub, engine):
    sync(cli, f"ada bob {Q1}")
    hub.account("ada").type = "Organization"
    cli.ok("sync ada --facet profile")
    rows = {row.split()[0]: row.split() for row in cli(f"report ada bob {Q1}").stdout.splitlines()}
    assert (rows["ada"][1:7], rows["all,"][2:8]) == (["n/a"] * 6, ["0", "0", "1", "0", "0", "1"])


def test_an_organization_has_periods_of_its_own(cli, hub, engine):
    hub.contribute("ada", "commit", hub.add_repository("ada", "own"), "2025-02-01", count=7)
    sync(cli, f"ada {Q1} --org Guild")
    assert columns(cli.json(f"report ada {Q1} --org guild"), "total") == [(5,)]
    assert cli(f"report ada {Q1}").exit_code == 1


def test_nobody_known_lists_nobody(cli, engine):
    sync(cli, f"ada {Q1}")
    assert (cli.json("contributions")["total"], cli.json("contributions bob")["items"]) == (2, [])
    assert cli("contributions bob").exit_code == 1


def test_more_than_a_call_of_people_are_merged_in_order(cli, hub, engine, tmp_path):
    logins = [f"user{number}" for number in range(130)]
    for number, login in enumerate(logins):
        hub.contribute(hub.add_user(login), "commit", engine, "2025-01-10", count=1 + number * 7 % 130)
    (tmp_path / "all.txt").write_text("\n".join(logins))
    sync(cli, "--file all.txt --period 2025-01")
    items = cli.json("contributions --file all.txt --sort count --limit 0")["items"]
    assert [item["count"] for item in items] == list(range(130, 0, -1))
    assert columns(cli.json("report --file all.txt --period 2025-01 --by owner"), "owner", "total") == [("guild", 8515)]


def test_the_calendar_tells_unknown_from_zero_and_takes_the_newest_read(cli, hub, engine):
    sync(cli, "ada --period 2025-01-05..2025-01-20")
    hub.contribute("ada", "issue", engine, "2025-01-10T12:00:00Z")
    sync(cli, "ada --period 2025-01-01..2025-01-12")
    days = cli.json("show ada --period 2025-01")["contributions"]["days"]
    assert [days[f"2025-01-{day}"] for day in ("09", "10", "20", "21")] == [0, 5, 0, None]
    friday = next(row for row in cli.ok("show ada --period 2025-01").stdout.splitlines() if row.startswith("Fri"))
    assert friday == "Fri ·░·??"


def test_a_review_that_a_later_one_hides_is_never_a_no(cli, hub, engine):
    for at in ("2025-03-05", "2025-04-05"):
        hub.contribute("bob", "pull_request_review", engine, at, pull_request=1)
    sync(cli, "bob --period 2025")
    line = f"report bob {Q1} --at-least 2"

    assert columns(cli.json(line), "total", "verdict") == [(1, "undetermined")]
    cli.ok(cli(line).stderr.split("missing: gitcontribute ")[1].splitlines()[0])
    assert columns(cli.json(line), "total", "verdict") == [(2, "yes")]


def test_restricted_work_is_told_in_every_shape_of_report(cli, hub, engine):
    hub.account("bob").restricted = {date(2025, 2, 3): 40}
    sync(cli, f"bob {Q1}")

    assert "up to 40 more" in cli(f"report bob {Q1} --by month --csv").stderr
    assert cli.json(f"report bob {Q1} --by kind")["restricted_at_most"] == 40
    assert columns(cli.json(f"report bob {Q1} --by person --by kind"), "restricted_at_most") == [(40,)]


def test_a_person_in_two_teams_counts_in_each(cli, engine, tmp_path):
    (tmp_path / "team.csv").write_text("login,Team\nada,core\nada,docs\nbob,docs\n")
    sync(cli, "ada bob --period 2025")
    reply = cli.json("report --file team.csv --period 2025H1 --by team --by quarter")
    assert columns(reply, "Team", "quarter", "total") == [
        ("core", "2025Q1", 5),
        ("core", "2025Q2", 1),
        ("docs", "2025Q1", 6),
        ("docs", "2025Q2", 1),
    ]
    assert (reply["total"]["total"], reply["total"]["last_active_at"]) == (7, "2025-04-01T01:00:00Z")
    assert columns(cli.json("report ada --period 2024..2025 --by year"), "year", "total") == [
        ("2024", None),
        ("2025", 6),
    ]
    done = cli("report --file team.csv --period 2025 --by taem")
    assert (done.exit_code, "Team" in done.stderr) == (2, True)


def test_two_periods_side_by_side(cli, hub, engine):
    hub.contribute("ada", "commit", hub.add_repository("ada", "own"), "2025-05-01", count=3)
    sync(cli, "ada --period 2025")
    sync(cli, f"bob {Q1}")
    line = "report ada bob --period 2025Q2 --compare 2025Q1"
    assert columns(cli.json(line), "total", "compared_total", "change") == [(4, 5, -1), (None, 1, None)]
    assert columns(cli.json("report ada --period 2025Q1 --compare 2025Q2 --by repository"), "total", "change") == [
        (5, 4),
        (0, -3),
    ]
    assert cli(line).stdout.splitlines()[2].split()[-3:] == ["5", "-1", "2025-05-01"]
    for only, expected in (("--external", 1), ("--except-owner guild", 3)):
        assert columns(cli.json(f"report ada --period 2025Q2 {only}"), "total") == [(expected,)]


def test_no_sync_is_suggested_where_github_would_refuse_again(cli, hub, engine):
    hub.contribute("ada", "commit", hub.add_repository(hub.add_organization("walled", saml=True), "x"), "2025-02-01")
    cli(f"sync ada --facet contributions {Q1}")
    for verb in ("report", "contributions"):
        done = cli(f"{verb} ada {Q1}")
        assert (done.exit_code, "SAML" in done.stderr, "gitcontribute sync" in done.stderr) == (3, True, False)


def test_a_month_that_was_not_read_makes_the_total_of_months_a_lower_bound(cli, engine):
    sync(cli, "bob --period 2025-01")

    total = cli.json(f"report bob {Q1} --by month")["total"]

    assert (total["total"], total["coverage"]) == (1, "lower_bound")


def test_a_pipe_gets_the_table_that_a_wide_terminal_does(cli, engine, monkeypatch):
    sync(cli, f"ada bob {Q1}")
    Path("team.csv").write_text("login,team\nada,核心\nbob,docs and more\n")
    piped = cli.ok(f"report --file team.csv {Q1}").stdout

    monkeypatch.setenv("FORCE_COLOR", "1")
    drawn = cli.ok(f"report --file team.csv {Q1}").stdout

    assert drawn != piped
    assert [line.rstrip() for line in Text.from_ansi(drawn).plain.splitlines()] == piped.splitlines()
