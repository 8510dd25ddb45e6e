"""The verb `members`, and `--members` as a list of accounts."""

import pytest


@pytest.fixture(autouse=True)
def guild(hub):
    organization = hub.add_organization("guild")
    hub.viewer.private_organizations.append(organization)
    ada = hub.add_user("ada", organizations=[organization])
    shy = hub.add_user("shy", private_organizations=[organization])
    hub.add_team(organization, "docs", members=[shy], parent=hub.add_team(organization, "core", members=[ada]))
    hub.add_team(organization, "vacant")
    return organization


def one_line(done):
    assert (done.stdout, done.stderr.count("\n")) == ("", 1), done.output
    return done.exit_code, done.stderr


def test_it_lists_an_organization_or_a_team(cli, hub):
    listed = cli.ok("members guild --csv").stdout.splitlines()

    assert [line.split(",")[::2] for line in listed] == [
        ["login", "membership"],
        ["ada", "public"],
        ["sandbox-viewer", "concealed"],
        ["shy", "concealed"],
    ]
    assert "2 members, 1 of them concealed" in cli.ok("members @Guild/Core").stderr
    hub.requests.clear()
    assert [each["actor"]["login"] for each in cli.json("members guild/docs --offline")["items"]] == ["shy"]
    assert hub.requests == []


@pytest.mark.parametrize("verb", ["members", "sync --members"])
@pytest.mark.parametrize(
    ("group", "code", "words"),
    [
        ("nowhere", 1, "GitHub finds no organization nowhere"),
        ("ada", 1, "ada is not an organization"),
        ("guild/nothing", 1, "guild/nothing is not found, or is secret"),
        ("guild/a/b", 2, "Give ORG or ORG/TEAM"),
    ],
)
def test_what_names_no_group_is_one_line(cli, verb, group, code, words):
    exit_code, line = one_line(cli(verb, group))

    assert (exit_code, words in line) == (code, True), line


def test_a_missing_token_is_one_line(cli, monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN")

    assert one_line(cli("members guild")) == (1, "Error: GitHub shows members only to a token. Set GITHUB_TOKEN.\n")


def test_a_token_that_cannot_see_members_gives_the_public_ones_and_says_so(cli, hub, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", hub.add_token(scopes=None))

    for command in ("members guild", "sync --members guild --facet profile"):
        done = cli(command)
        assert (done.exit_code, done.stderr.count("\n"), "may be short" in done.stderr) == (3, 1, True), done.output
    assert cli.json("search --coverage complete")["items"][0]["login"] == "ada"
    exit_code, line = one_line(cli("members guild/core"))
    assert (exit_code, "read:org" in line) == (1, True)


def test_other_verbs_take_members_from_the_corpus_and_follow_them_by_id(cli, hub):
    cli.ok("sync ada")
    exit_code, line = one_line(cli("report --members guild/core --period 2025"))
    assert (exit_code, "gitcontribute members guild/core" in line) == (1, True)

    cli.ok("sync --members guild/core --period 2025")
    hub.rename("shy", "bold")
    hub.add_user("shy")
    cli.ok("sync shy")
    hub.requests.clear()

    rows = cli.ok("report --members guild/core --members guild/docs --period 2025 --csv").stdout.splitlines()
    assert ([row.split(",")[0] for row in rows[1:]], hub.requests) == (["ada", "bold"], [])


def test_reading_the_list_counts_towards_the_commands_requests(cli, hub):
    done = cli.json("sync --members guild --facet profile")
    assert done["usage"]["requests"] == len(hub.requests)

    hub.requests.clear()
    fewer = done["usage"]["requests"] - 1
    assert (cli(f"sync --members guild --facet profile --max-requests {fewer}").exit_code, len(hub.requests)) == (
        1,
        fewer,
    )


def test_show_counts_teams_with_their_memberships(cli):
    cli.ok("members guild/core")

    assert "6 teams and memberships" in cli.ok("show guild").stdout
    lines = [line.strip() for line in cli.ok("show guild --facet teams").stdout.splitlines()[3:]]
    assert len(lines) == 6
    assert lines == sorted(lines)


def test_an_empty_team_never_stands_for_everyone(cli):
    cli.ok("members guild/vacant")

    assert one_line(cli("contributions --members guild/vacant"))[0] == 1


def test_joining_and_leaving_show_in_changes(cli, hub, guild):
    cli.ok("members guild/core")
    cli.ok("snapshot name before")
    guild.teams[0].members[:] = [hub.add_user("new", organizations=[guild])]
    cli.ok("members guild/core")

    lines = [" ".join(line.split()) for line in cli.ok("changes --since before").stdout.splitlines()[2:]]
    assert lines == [
        "guild added to members - new",
        "guild removed from teams core: ada -",
        "guild added to teams - core: new",
    ]


def test_a_team_in_codeowners_is_expanded_where_it_can_be_read(cli, tmp_path):
    (tmp_path / "CODEOWNERS").write_text("* @guild/docs\n/vault @guild/hidden\n")

    done = cli("sync --file CODEOWNERS --facet profile")

    assert (done.exit_code, done.stderr.count("\n"), "@guild/hidden" in done.stderr) == (3, 1, True), done.output
    assert [each["login"] for each in cli.json("search --coverage complete")["items"]] == ["shy"]


def test_show_gives_the_reason_and_no_hint_that_cannot_help(cli, hub):
    hub.account("ada").collaborations.append(hub.add_repository(hub.add_organization("walled", saml=True), "tool"))
    cli("sync ada")

    done = cli.ok("show ada --facet repositories_affiliated")

    assert ("enforces SAML" in done.stdout, done.stderr) == (True, "")


def test_a_lock_never_names_the_people_of_a_team(cli, hub, guild, tmp_path):
    (tmp_path / "CODEOWNERS").write_text("* @ada @guild/core\n")

    assert [each["login"] for each in cli.json("audit --file CODEOWNERS")["results"]] == ["ada", "shy"]

    lock = (tmp_path / "CODEOWNERS.lock").read_text()
    assert ("ada" in lock, "shy" in lock) == (True, False)
    guild.teams[0].members.append(hub.add_user("new", organizations=[guild]))
    cli.ok("audit --file CODEOWNERS --locked")
