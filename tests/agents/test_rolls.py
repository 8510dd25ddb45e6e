"""An agent finds out who may vote, by following the notes of each answer."""

import pytest

from gitcontribute_server.mcp import calls

YEAR = {"start": "2025-01-01", "end": "2026-01-01"}
RULE = {**YEAR, "projects": ["guild"], "people": ["org:guild"], "tests": [{"at_least": 2}]}


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


@pytest.fixture(autouse=True)
def guild(hub):
    """`busy` and the concealed `shy` reach the number, and `idle` and the token's holder do not."""
    guild = hub.add_organization("guild")
    hub.viewer.organizations.append(guild)
    busy, idle = (hub.add_user(login, organizations=[guild]) for login in ("busy", "idle"))
    shy = hub.add_user("shy", private_organizations=[guild])
    issue = hub.projects.open_issue(hub.add_repository(guild, "tool"), idle, "2025-02-01")
    for who in (busy, busy, shy, shy):
        hub.projects.comment(issue, who, "2025-03-01")
    return guild


def sync(agent):
    agent("github.sync_actors", users=["guild"], facets=["members"])
    return agent("github.sync_projects", projects=["guild"], **YEAR)


def voters(answer):
    return [person["login"] for person in answer["people"] if person["verdict"] == "yes"]


def test_the_notes_lead_from_an_empty_corpus_to_the_roll(new_agent):
    agent = new_agent(include_private=True)

    of_members, of_projects = agent("corpus.evaluate_rule", rule=RULE)["notes"]
    sync(agent)
    roll = agent("corpus.evaluate_rule", rule=RULE)

    assert "github.sync_actors" in of_members
    assert "github.sync_projects" in of_projects
    assert (voters(roll), roll["tally"]["no"], roll["people_complete"]) == (["busy", "shy"], 2, True)
    assert "notes" not in roll


def test_without_private_names_the_roll_is_short_and_no_sync_is_advised(agent):
    sync(agent)

    roll = agent("corpus.evaluate_rule", rule=RULE)

    assert (voters(roll), roll["people_complete"]) == (["busy"], False)
    [note] = roll["notes"]
    assert "--include-private" in note


def test_a_job_cannot_list_concealed_members(agent):
    refusal = agent.error("github.start_job", members=["guild"], facets=["contributions"], **YEAR)

    assert refusal["message"].startswith("There is no argument 'members'")


def test_a_blocked_repository_is_left_to_the_user(hub, guild, agent):
    hub.add_repository(guild, "taken-down").blocked = True
    sync(agent)

    [note] = agent("corpus.evaluate_rule", rule=RULE | {"people": ["everyone"]})["notes"]

    assert "`except_projects`" in note


def test_a_long_sync_of_a_project_goes_on_as_a_job(monkeypatch, agent):
    monkeypatch.setattr(calls, "PROJECT_SECONDS", 0.000_001)

    cut_short = sync(agent)
    ended = agent("github.watch_job", id=cut_short["job"]["id"])

    assert (cut_short["results"][0]["status"], ended["job"]["state"]) == ("retryable", "complete")
    assert agent.progress[-1] == (100, 100)
    assert voters(agent("corpus.evaluate_rule", rule=RULE)) == ["busy"]
