"""`roll` and `inactive`, from an empty corpus."""

import csv
import io
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from gitcontribute_server.inputs.rule_file import read_rule
from gitcontribute_server.model.rule_people import parse_selector
from support.guild import RULE, add_guild

EXAMPLES = sorted((Path(__file__).parents[2] / "docs/rules").glob("*.toml"))


@pytest.fixture
def tool(hub, tmp_path):
    (tmp_path / "rule.toml").write_text(RULE)
    return add_guild(hub)


def rewrite(old, new):
    Path("rule.toml").write_text(RULE.replace(old, new))


def verdicts(reply):
    return {person["login"]: person["verdict"] for person in reply["people"]}


def test_from_an_empty_corpus_to_a_roll_in_every_format(cli, hub, tool):
    hub.rename("bob", "12345")
    rewrite("at_least = 2", "at_least = 1")
    table = cli.ok("roll rule.toml --voters voters.yaml").stdout
    assert YAML().load(Path("voters.yaml"))["eligible_voters"] == ["12345", "Ada"]
    assert "2 yes, 1 no, 0 undetermined." in table
    assert "1 member whose membership is not public" in table

    sent = len(hub.requests)
    reply = cli.json("roll rule.toml --offline")
    assert (reply["people_complete"], reply["gaps"], reply["unattributed"]) == (True, [], 1)
    ada = reply["people"][1]
    assert (ada["database_id"], ada["counts"], ada["last_active_at"]) == (
        hub.account("ada").id,
        [3],
        "2025-03-01T00:00:00Z",
    )
    spreadsheet = cli.ok("roll rule.toml --offline --csv").stdout
    assert [row["verdict"] for row in csv.DictReader(io.StringIO(spreadsheet))] == ["yes", "yes", "no"]
    for text in (table, spreadsheet, Path("voters.yaml").read_text()):
        assert all(part in text for part in ("at least 1 contribution", "during 2025", reply["snapshot"]))
    assert len(hub.requests) == sent


def test_the_vote_goes_to_a_renamed_account_and_not_to_its_old_login(cli, hub, tool):
    rewrite('"org:guild"', '"everyone"')
    before = cli.json("roll rule.toml")["snapshot"]
    hub.rename("ada", "Countess")
    hub.add_user("ada")
    assert verdicts(cli.json("roll rule.toml")) == {"bob": "no", "Countess": "yes", "outsider": "no"}
    assert verdicts(cli.json(f"roll rule.toml --at {before}"))["Ada"] == "yes"


@pytest.mark.parametrize(
    ("trouble", "why"),
    [
        (lambda hub: hub.add_repository("guild", "taken-down", blocked=True), "undetermined for bob, cy"),
        (lambda hub: hub.viewer.organizations.clear(), "may be short"),
        (lambda hub: rewrite('"org:guild"', '"org:guild", "adda"'), "undetermined for adda"),
        (lambda hub: (rewrite('"org:guild"', '"everyone"'), hub.delete("ada")), "no longer finds Ada"),
    ],
)
def test_no_voters_are_written_while_anything_is_in_doubt(cli, hub, tool, trouble, why):
    cli.ok("roll rule.toml")
    trouble(hub)
    done = cli("roll rule.toml --voters voters.yaml")
    assert (done.exit_code, why in done.stderr, Path("voters.yaml").exists()) == (3, True, False), done.output
    assert done.stdout.startswith("The list of people may be short.") == (why == "may be short")


def test_a_short_list_of_members_is_explained_once(cli, hub, tool):
    hub.viewer.organizations.clear()

    assert " ".join(cli("roll rule.toml").stdout.split()).count("only the organization's public members") == 1


def test_people_come_from_a_file_beside_the_rule_with_its_lock(cli, hub, tool, tmp_path):
    (folder := tmp_path / "election").mkdir()
    (folder / "OWNERS").write_text("approvers: [ada, cy]\nemeritus_approvers: [bob]\n")
    (folder / "rule.toml").write_text(RULE.replace("org:guild", "file:OWNERS"))
    cli.ok("audit --file election/OWNERS --database elsewhere.db")
    hub.rename("ada", "countess")
    hub.add_user("ada")
    assert verdicts(cli.json("roll election/rule.toml")) == {"countess": "yes", "cy": "no"}


def test_a_file_that_bars_people_bars_its_emeritus_ones(cli, tool):
    Path("OWNERS").write_text("emeritus_approvers: [ada]\n")
    Path("rule.toml").write_text(RULE + '[[exclude]]\npeople = ["file:OWNERS"]\nreason = "Left"\n')
    assert verdicts(cli.json("roll rule.toml"))["Ada"] == "no"


def test_a_rule_can_name_a_rosters_column(cli, tool):
    Path("pairs.csv").write_text("mentor,student\nada,bob\n")
    rewrite("org:guild", "file:pairs.csv")
    assert "file:PATH#COLUMN" in cli("roll rule.toml").stderr
    rewrite("org:guild", "file:pairs.csv#student")
    assert verdicts(cli.json("roll rule.toml")) == {"bob": "no"}


def test_an_explanation_lists_every_item(cli, tool):
    done = cli.ok("roll rule.toml --explain ADA")
    assert (done.stdout.count("/guild/tool/issues/1#issuecomment-"), "3, of 2 needed." in done.stdout) == (3, True)


def test_a_rule_without_projects_counts_profiles(cli, hub, tool):
    hub.contribute("bob", "commit", tool, "2025-02-01", 2)
    rewrite('projects = ["guild"]', "")
    assert verdicts(cli.json("roll rule.toml --html roll.html"))["bob"] == "yes"
    assert verdicts(cli.json("roll rule.toml --offline"))["cy"] == "undetermined"


@pytest.mark.parametrize(
    ("old", "new", "line", "mend"),
    [
        ("projects =", "project =", 3, "Did you mean projects?"),
        ("at_least", "atleast", 8, "Did you mean at_least?"),
        ("at_least = 2", 'at_least = "2"', 8, "without quotation marks"),
        ("at_least = 2", 'at_least = 2\nkinds = [\n"merge",\n"reviews"]', 11, "Did you mean pull_request_review?"),
        ("at_least = 2", 'at_least = 2\nneeds = "any"', 9, "Move it above"),
        ("at_least = 2", 'at_least = 2\n[[test]]\nat_least = 1\nkinds = ["repository"]', 9, "projects do not have"),
        ("[[test]]\nat_least = 2", "", 1, "Add one: [[test]]"),
        ("[[test]]", "[[tests]]", 7, "Did you mean test?"),
        ('"2025"', '"last year or so"', 2, "Write it as"),
        ('"2025"', "2025Q1", 2, "not TOML"),
        ("org:guild", "guild/maintainers", 4, "team:ORG/SLUG"),
        ("org:guild", "team:guild/maintainer", 4, "Did you mean maintainers?"),
        ("org:guild", "org:gild", 4, "no organization gild"),
        ('["guild"]', '["gild"]', 3, "gild"),
    ],
)
def test_a_mistake_is_named_with_its_line_before_any_project_is_read(cli, hub, tool, old, new, line, mend):
    rewrite(old, new)
    done = cli("roll rule.toml")
    assert (done.exit_code, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.output
    assert f"rule.toml:{line}: " in done.stderr
    assert mend in done.stderr
    assert not any("pullRequests(" in str(request.body) and "guild" in str(request.body) for request in hub.requests)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_the_manuals_rules_run(cli, hub, tmp_path, example):
    rule = read_rule(example).rule
    idle, busy = hub.add_user("idle"), hub.add_user("busy")
    for owner, _, name in (project.partition("/") for project in rule["projects"]):
        for person in (hub.viewer, idle, busy):
            person.organizations.append(hub.find(owner) or hub.add_organization(owner))
        repositories = [hub.add_repository(owner, each) for each in (name or "first", "second")]
    everybody = [*rule["people"], *(text for each in rule["include"] for text in each["people"])]
    for group in filter(None, map(parse_selector, everybody)):
        if group.team:
            hub.add_team(
                hub.account(group.organization), group.team, members=[idle, busy][everybody[0] != f"team:{group}" :]
            )
    last = rule["tests"][-1]
    when = last.get("start") or rule["start"]
    for repository in repositories:
        hub.projects.commit(repository, busy, when)
        for _ in range(13):
            hub.projects.merge(hub.projects.open_pull_request(repository, busy, when), busy, when)
    hub.projects.open_issue(repositories[0], idle, "2020-01-01")
    (tmp_path / "approvers-and-maintainers.txt").write_text("busy\n")
    (tmp_path / "banned.txt").write_text("idle\n")
    (tmp_path / "rule.toml").write_text(example.read_text())

    found = verdicts(cli.json("roll rule.toml"))
    assert (found["busy"], found.get("idle", "no")) == ("yes", "no")
    assert example.read_text().startswith("# Our reading of")


def test_inactive_lists_who_did_nothing_and_where_they_stand(cli, hub, tool):
    hub.projects.open_issue(tool, "cy", "2024-03-14")
    line = "inactive --project guild --period 2025"
    cli.ok("sync --project guild --period 2024")
    [cy] = cli.json(f"{line} --members guild/maintainers")["people"]
    assert (cy["login"], cy["finding"], cy["last_active_at"]) == ("cy", "inactive", "2024-03-14T00:00:00Z")

    Path("CODEOWNERS").write_text("* @ada\n/docs @Cy @bob\n/ci @guild/maintainers\n")
    table = cli.ok(f"{line} --file CODEOWNERS").stdout
    assert ["cy", "inactive", "2024-03-14", "CODEOWNERS:2"] in [row.split()[:4] for row in table.splitlines()]
    assert "1 inactive and 0 undetermined, of 3 people." in table
    assert cli.json(f"{line} --file CODEOWNERS --offline")["people"][0]["places"] == ["CODEOWNERS:2", "CODEOWNERS:3"]

    hub.add_repository("guild", "taken-down", blocked=True)
    done = cli(f"{line} cy --csv")
    assert (done.exit_code, next(csv.DictReader(io.StringIO(done.stdout)))["finding"]) == (3, "undetermined")
    cli.ok(f"{line} cy --except-project guild/taken-down")
