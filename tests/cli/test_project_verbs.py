"""`contributions`, `report`, `show` and `status` on projects."""

import pytest

YEAR = "--project guild --period 2025"


@pytest.fixture
def guild(hub, cli):
    """Ada has three items of her own making, Bob two and one in private, a bot one, and Idle none."""
    hub.viewer.private_organizations.append(hub.add_organization("guild"))
    for login in ("ada", "bob", "idle"):
        hub.add_user(login)
    core, projects = hub.add_repository("guild", "core"), hub.projects
    change = projects.open_pull_request(core, "ada", "2025-02-01")
    for who in ("ada", "ada", hub.add_bot("helper[bot]"), None):
        projects.comment(change, who, "2025-02-02")
    projects.review(change, "bob", "2025-02-03")
    projects.merge(change, "bob", "2025-03-01")
    projects.open_issue(hub.add_repository("guild", "vault", private=True), "bob", "2025-04-01")
    cli.ok(f"sync {YEAR} --include-private")
    cli.ok("sync idle --facet profile")


def totals(document):
    return [(row["login"], row["total"], row["coverage"], row.get("verdict")) for row in document["rows"]]


def test_a_report_without_accounts_is_of_everyone_but_bots(cli, guild):
    assert totals(cli.json(f"report {YEAR}")) == [("ada", 3, "complete", None), ("bob", 2, "complete", None)]
    assert "vault" not in cli.ok(f"report {YEAR} --by repository").output
    assert "guild/vault" in cli.ok(f"report {YEAR} --by repository --include-private").stdout
    unread = cli("report --project guild --period 2024")
    assert (unread.exit_code, "sync --project guild --period 2024" in unread.stderr) == (1, True)


def test_a_month_in_which_nobody_worked_is_an_empty_report(cli, guild):
    quiet = "report --project guild --period 2025-08"
    report = cli.json(f"{quiet} --compare 2025-07")
    assert (report["rows"], report["total"]["total"], report["total"]["coverage"]) == ([], 0, "complete")
    assert len(cli.ok(f"{quiet} --csv").stdout.splitlines()) == 1
    assert "Nobody did any such work" in cli.ok(f"{quiet} --at-least 1 --html page.html").stderr
    assert cli(f"{quiet} --compare 2024").exit_code == 1


def test_a_gap_is_named_and_can_be_excepted(hub, cli, guild):
    hub.add_repository("guild", "taken-down", blocked=True)
    cli(f"sync {YEAR}")

    done = cli(f"report ada {YEAR}")

    assert (done.exit_code, "≥3" in done.stdout) == (3, True)
    assert "GitHub blocks the repository: guild/taken-down." in done.stderr
    assert "To read what is missing" not in done.stderr
    cli.ok(f"report ada {YEAR} --except-project 'guild/taken-*'")


def test_contributions_lists_a_projects_items(cli, guild):
    document = cli.json(f"contributions bob {YEAR}")

    assert [(item["kind"], item["state"]) for item in document["items"]] == [
        ("merge", None),
        ("pull_request_review", "approved"),
    ]
    assert document["project_coverage"][0]["status"] == "complete"
    assert "guild/core#1" in cli.ok(f"contributions {YEAR} --kind merged_pull_request").stdout
    assert cli("contributions --project nowhere").exit_code == 1
    assert "--project" in cli("contributions --kind merge").stderr


def test_show_and_status_tell_of_projects(cli, guild):
    assert "guild: at least 2 items, the latest on 2025-03-01" in cli.ok("show bob").stdout
    assert "guild: at least 3 items" in cli.ok("show bob --include-private").stdout
    assert cli.json("status")["projects"] == ["guild"]
