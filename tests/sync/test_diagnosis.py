"""Diagnose and the verb doctor: they notice an answer of a wrong form, store nothing and name nobody."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

from gitcontribute import InvalidArgumentError, NotFoundError
from gitcontribute_server.cli.app import app
from gitcontribute_server.cli.exits import ExitCode
from gitcontribute_server.github import transport
from gitcontribute_server.sandbox import Reply, SocialAccount, add_project

SECRET = "hush"  # in every name


@pytest.fixture(autouse=True)
def world(hub, monkeypatch):
    """The token's holder has something of every kind, and so has their second organization."""
    monkeypatch.setattr(transport, "REJECTION_WAITS", (0, 0))
    holder = hub.rename(hub.viewer, "hush-holder")
    project = add_project(hub.projects, "hush-guild", items=60, repositories=1)
    [core], guild = project.repositories, project.organization
    pull_request = hub.projects.open_pull_request(core, project.people[0])
    hub.projects.review_comment(pull_request, project.people[1])
    hub.projects.comment(hub.projects.open_discussion(core, holder), holder)
    hub.projects.comment(hub.projects.commit(core, holder), holder)
    own = [hub.add_repository(holder, f"hush-{number}", stars=number + 1) for number in range(2)]
    holder.pins, holder.collaborations, holder.followers = own, [core], 3
    holder.organizations = [hub.add_organization("hush-idle"), guild]
    holder.social_accounts = [SocialAccount("generic", "https://hush.example")]
    hub.contribute(holder, "commit", core, datetime.now(UTC) - timedelta(days=10), count=2)
    hub.add_team(guild, "hush-team", members=[holder])
    busy = hub.add_user("hush-busy", followers=9)
    for number in range(2):
        hub.add_repository(busy, f"hush-{number}")


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


@pytest.fixture
def doctor(hub, monkeypatch):
    monkeypatch.setenv("GITCONTRIBUTE_GITHUB_URL", hub.url)
    monkeypatch.setenv("GITHUB_TOKEN", hub.token)

    def run(*words):
        done = CliRunner().invoke(app, ["doctor", *words], catch_exceptions=False)
        for private in (SECRET, hub.token, "127.0.0.1"):
            assert private not in done.output.lower()
        return done

    return run


def not_ok(found):
    return {f"{each.name} {each.api}": str(each.outcome) for each in found.checks if each.outcome != "ok"}


def spoil(hub, field, change):
    """Has every answer's `field` changed, or with None left out."""

    def within(value):
        for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            within(each)
        if isinstance(value, dict) and field in value:
            before = value.pop(field)
            value |= {field: change(before)} if change else {}

    hub.default_step = hub.rewrite(lambda reply: within(reply.body))


def test_every_check_passes_in_a_few_requests_and_nothing_is_stored(hub, client):
    before = client.corpus.get_stats()

    found = client.github.diagnose()

    assert (not_ok(found), found.gravest, len(found.checks)) == ({}, "ok", 31)
    assert (found.credential, found.host) == ("classic", "loopback")
    assert "read:org" in found.scopes
    assert found.usage.requests == len(hub.requests) <= 30
    assert client.corpus.get_stats() == before


@pytest.mark.parametrize(
    ("field", "change", "checks"),
    [
        ("public_repos", None, {"profile rest"}),
        ("bio", lambda _: SECRET, {"profile rest"}),
        ("stargazers_count", None, {"repositories_owned rest", "repositories_affiliated rest"}),
        ("provider", lambda _: [SECRET], {"social_accounts graphql", "social_accounts rest"}),
        ("total_count", str, {"search rest"}),
        ("commitCount", lambda count: count + 1, {"contributions graphql"}),
        ("slug", None, {"teams graphql"}),
        ("hasIssuesEnabled", str, {"repository_probe graphql"}),
        ("mergedBy", None, {"pull_requests graphql"}),
        ("authors", lambda _: SECRET, {"commits graphql"}),
        ("hasPreviousPage", None, {"commit_comments graphql"}),
        ("pull_request_url", lambda url: f"{url}/{SECRET}", {"review_comments rest"}),
    ],
)
def test_an_answer_of_a_wrong_form_is_noticed_by_its_check_alone(hub, client, field, change, checks):
    spoil(hub, field, change)

    found = client.github.diagnose()

    assert {name for name, outcome in not_ok(found).items() if outcome != "not_tried"} == checks
    assert found.gravest == "unexpected"
    assert SECRET not in json.dumps(found.to_dict())


def test_a_failed_probe_is_not_taken_for_a_project_without_repositories(hub, client):
    spoil(hub, "hasIssuesEnabled", str)

    [skipped] = [each for each in client.github.diagnose().checks if each.name == "projects"]

    assert "the check before" in skipped.detail


def test_it_says_what_a_token_cannot_read(hub, connect):
    bare = connect(github_token=hub.add_token(hub.viewer, scopes=[])).github.diagnose()
    anonymous = connect(github_token=None).github.diagnose()

    closed = ("profile", "organizations", "members", "teams")
    assert not_ok(bare) == {f"{name} graphql": "not_allowed" for name in closed}
    assert "read:user" in next(each.detail for each in bare.checks if each.name == "profile")
    assert (anonymous.credential, anonymous.gravest) == ("none", "not_allowed")
    assert not {"profile rest", "repositories_owned rest"} & not_ok(anonymous).keys()


def test_a_wrong_user_or_project_is_no_finding(client):
    with pytest.raises(NotFoundError, match="no such user"):
        client.github.diagnose(user="nobody")
    with pytest.raises(NotFoundError, match="no such owner"):
        client.github.diagnose(project="nobody")
    with pytest.raises(InvalidArgumentError, match="not a person"):
        client.github.diagnose(user="hush-guild")
    with pytest.raises(NotFoundError, match="no such repository"):
        client.github.diagnose(project="hush-guild/nothing")


def test_the_verb_exits_by_the_gravest_outcome_and_makes_no_corpus(hub, doctor, tmp_path):
    well = doctor()
    spoil(hub, "slug", None)
    wrong = doctor("--project", "hush-guild/core", "--json")
    hub.default_step = None
    hub.retry_after = 3600
    hub.script(None, None, None, "secondary")
    limited = doctor()

    assert (well.exit_code, wrong.exit_code, limited.exit_code) == (0, ExitCode.UNEXPECTED_ANSWER, ExitCode.PARTIAL)
    assert "Every answer has the expected form." in well.stdout
    [teams] = (each for each in json.loads(wrong.stdout)["checks"] if each["outcome"] == "unexpected")
    assert (teams["name"], "slug" in teams["detail"]) == ("teams", True)
    assert not list(tmp_path.rglob("*.db"))


def test_the_verb_repeats_nothing_of_a_failure_that_names_a_host_or_an_organization(hub, doctor):
    hub.default_step = Reply(401, {"message": f"Bad credentials for {SECRET}"})
    rejected = doctor()
    hub.default_step = None
    hub.account("hush-guild").saml = True
    guarded = doctor("--project", "hush-guild")
    unreachable = doctor("--github-url", f"http://127.0.0.1:9/{SECRET}")

    assert (rejected.exit_code, unreachable.exit_code) == (ExitCode.FAILED, ExitCode.FAILED)
    assert "valid token" in rejected.stdout
    assert "SAML" in guarded.stdout
    assert "Cannot connect" in unreachable.stdout
