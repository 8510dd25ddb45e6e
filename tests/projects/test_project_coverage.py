"""When a project's counts can be trusted, and who may see what of it."""

from datetime import UTC, datetime, timedelta

import pytest

from gitcontribute import PermissionDeniedError
from gitcontribute_server.corpus.projects import coverage
from support.reading import YEAR_2025, between, utc


@pytest.fixture
def guild(hub):
    """Its repositories by name. Ada has one issue in each, and the sandbox's viewer sees the private one."""
    hub.viewer.private_organizations.append(hub.add_organization("guild"))
    hub.add_user("ada")
    hub.add_user("idle")
    made = {name: hub.add_repository("guild", name, private=name == "vault") for name in ("core", "docs", "vault")}
    for repository in made.values():
        hub.projects.open_issue(repository, "ada", "2025-03-01")
    return made


@pytest.fixture
def public(client):
    return client.public_only()


@pytest.fixture
def sync(client):
    return lambda *projects, **more: client.github.sync_projects(projects or ["guild"], **YEAR_2025 | more)


def summary(client, *actors, **more):
    return client.corpus.summarize_contributions(actors, **{"projects": ["guild"], **YEAR_2025, **more})


def total(sums):
    return sum(each.count for each in sums), sums.certainty


def gaps(sums):
    found = (gap for project in sums.project_coverage for gap in project.gaps)
    return [(gap.repository and gap.repository.full_name, gap.reason) for gap in found]


def test_zero_is_true_only_for_an_account_whose_id_is_known(hub, client, guild, sync):
    unseen, forgotten = hub.add_user("unseen"), hub.add_user("forgotten")
    client.github.sync_users(["idle"])
    client.corpus.forget_actors([f"github:id:{forgotten.id}"])
    sync()

    sums = summary(client, "ada", "idle", f"github:id:{unseen.id}", "unseen", f"github:id:{forgotten.id}")

    assert [each.certainty for each in sums.coverage] == ["complete"] * 3 + ["unknown"] * 2
    assert total(summary(client, "idle")) == (0, "complete")
    assert total(summary(client)) == (2, "complete")
    assert total(summary(client, "ada", projects=[], sources=["github_repository"])) == (2, "lower_bound")


def test_time_that_was_not_read_is_a_gap(client, guild, sync):
    sync(**between("2025-02-01", "2025-04-01"))

    sums = summary(client, "ada", group_by=["month"], **between("2025-03-01", "2025-05-01"))

    assert [(each.month, each.certainty) for each in sums.coverage[0].months] == [
        ("2025-03", "complete"),
        ("2025-04", "unknown"),
    ]
    assert gaps(sums) == [("guild/core", "not_synced"), ("guild/docs", "not_synced")]
    assert {gap.span.start for gap in sums.project_coverage[0].gaps} == {utc("2025-04-01")}
    assert total(summary(client, "ada", **between("2024-01-01", "2025-01-01"))) == (0, "unknown")


@pytest.mark.parametrize("project", ["guild", "guild/core"])
def test_nothing_is_covered_after_the_read_began(client, guild, sync, project):
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    sync(project, end=tomorrow)

    [so_far] = summary(client, projects=[project], end=None).project_coverage
    [beyond] = summary(client, projects=[project], end=tomorrow).project_coverage

    assert (so_far.status, beyond.status) == ("complete", "partial")
    assert [(gap.span.start, gap.span.end) for gap in beyond.gaps] == [(beyond.observed_at, tomorrow)]


def test_one_repository_does_not_cover_its_owner(client, guild, sync):
    sync("guild/core")

    assert total(summary(client, projects=["guild/core"])) == (1, "complete")
    assert (total(summary(client)), gaps(summary(client))) == ((1, "lower_bound"), [(None, "not_synced")])


def test_a_blocked_repository_is_a_gap_until_it_is_excepted(hub, client, guild, sync):
    hub.add_repository("guild", "empty")
    hub.projects.open_issue(hub.add_repository("guild", "taken-down", blocked=True), "ada", "2025-03-01")
    sync()

    sums = summary(client, "ada")

    assert (total(sums), gaps(sums)) == ((2, "lower_bound"), [("guild/taken-down", "repository_blocked")])
    assert [(doubt.kind, doubt.sync_helps) for doubt in sums.coverage[0].doubts] == [("unreadable_repository", False)]
    assert total(summary(client, "ada", except_projects=["Guild/taken-*"])) == (2, "complete")


def test_gaps_past_the_limit_are_given_together(hub, client, guild, sync, monkeypatch):
    monkeypatch.setattr(coverage, "MOST_NAMED_GAPS", 1)
    hub.add_repository("guild", "third")
    sync()

    assert gaps(summary(client, start=utc("2024-01-01"))) == [("guild/core", "not_synced"), (None, "not_synced")]


def test_a_repository_that_moved_counts_for_its_old_owner_until_it_left(hub, client, guild, sync):
    sync(end=None)
    hub.projects.move_repository(guild["docs"], hub.add_organization("league"))
    sync(end=None)
    hub.projects.open_issue(guild["docs"], "ada", datetime.now(UTC) + timedelta(seconds=2))
    sync("league", end=None)

    assert total(summary(client)) == (2, "complete")
    since_2025 = summary(client, end=None)
    assert (total(since_2025), gaps(since_2025)) == ((2, "lower_bound"), [("league/docs", "repository_gone")])
    assert total(summary(client, projects=["guild", "league"], end=None))[0] == 3


def test_a_former_name_still_leads_to_a_repository(hub, client, guild, sync):
    sync()
    hub.projects.rename_repository(guild["core"], "heart")
    sync()

    [item] = client.corpus.search_contributions(projects=["guild/core"])

    assert item.target_url.endswith("/guild/heart/issues/1")


def test_unattributed_work_is_counted_apart(hub, client, guild, sync):
    hub.projects.commit(guild["core"], None, "2025-03-02", co_authors=["ada"])
    hub.projects.open_issue(guild["docs"], hub.projects.add_mannequin("imported"), "2025-03-02")
    sync()

    sums, of_issues = summary(client), summary(client, kinds=["issue"])

    assert (total(sums), sums.project_coverage[0].unattributed) == ((3, "complete"), 2)
    assert of_issues.project_coverage[0].unattributed == 1


def test_private_repositories_count_only_where_asked_for_and_allowed(client, public, guild, sync):
    sync()
    assert gaps(summary(client, include_private=True)) == [(None, "not_synced")]
    sync(include_private=True)

    assert total(summary(client, include_private=True)) == (3, "complete")
    assert total(summary(client)) == total(summary(public)) == (2, "complete")
    assert summary(public, projects=["guild/vault"]).project_coverage[0].to_dict() == (
        summary(public, projects=["guild/other"]).project_coverage[0].to_dict() | {"project": "guild/vault"}
    )
    with pytest.raises(PermissionDeniedError):
        summary(public, include_private=True)
    hidden = client.corpus.search_contributions(projects=["guild"], include_private=True, hide_private_names=True)
    assert sorted(item.repository.full_name for item in hidden) == ["", "guild/core", "guild/docs"]
    assert "vault" not in str([item.to_dict() for item in hidden])


def test_a_repository_that_turns_private_keeps_its_public_items_and_name(hub, client, public, guild, sync):
    sync(end=None)
    guild["docs"].private = True
    hub.projects.open_issue(guild["docs"], "ada", "2025-04-01")
    for name in ("secret-plan", "secret-launch"):
        hub.projects.rename_repository(guild["docs"], name)
        sync(end=None, include_private=True, full=True)

    sums = summary(public, "ada", group_by=["repository"], end=None)

    assert (total(sums), gaps(sums)) == ((2, "lower_bound"), [("guild/docs", "repository_gone")])
    items = public.corpus.search_contributions(sources=["github_repository"])
    assert "secret" not in str([each.to_dict() for each in (sums, items, public.corpus.get_stats())])
    assert total(summary(public, projects=["guild/secret-plan"])) == (0, "unknown")
    assert total(summary(client, projects=["guild/secret-plan"], include_private=True)) == (2, "complete")
