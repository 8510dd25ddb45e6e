"""What is read in private stays in the viewer scope, and who was forgotten stays out."""

import pytest

from gitcontribute import PermissionDeniedError
from gitcontribute_server.sandbox import add_project
from support.project_truth import SINCE_2025, assert_exact, gaps, project_coverage, served, truth
from support.reading import actor, only, verdict


@pytest.fixture
def guild(hub):
    project = add_project(hub.projects, "guild", items=100, repositories=2, end="2026-01-01")
    hub.viewer.private_organizations.append(project.organization)
    return project


@pytest.fixture
def vault(hub, guild):
    repository = hub.add_repository(guild.organization, "vault", private=True)
    hub.projects.open_issue(repository, hub.add_user("insider"), "2025-05-01")
    return repository


def sync(client, project="guild", **options):
    return client.github.sync_projects([project], **SINCE_2025 | options)


def test_a_private_repository_is_read_only_when_asked_for(client, hub, vault):
    assert only(sync(client)).repositories == 2
    assert verdict(sync(client, "guild/vault")) == ("not_found", "not_found")
    assert actor(client, "insider") is None

    assert only(sync(client, include_private=True)).repositories == 3

    assert_exact(client, hub, include_private=True)
    assert_exact(client, hub)


def test_a_caller_without_the_viewer_scope_can_neither_ask_for_it_nor_learn_its_names(client, hub, vault):
    sync(client, include_private=True)
    vault.blocked = True
    assert gaps(only(sync(client, include_private=True))) == [("guild/vault", "repository_blocked")]

    stranger = client.public_only()
    with pytest.raises(PermissionDeniedError, match="include_private"):
        sync(stranger, include_private=True)
    reply = sync(stranger)
    assert (verdict(reply), only(reply).repositories) == (("complete", None), 2)
    assert "vault" not in str(reply.to_dict())
    assert verdict(sync(stranger, "guild/vault")) == verdict(sync(stranger, "guild/nothing"))
    assert actor(stranger, "insider") is None


def test_what_happens_after_a_repository_turns_private_is_not_public(client, hub, guild):
    core = guild.repositories[0]
    sync(client)
    public = served(client, "guild")
    core.private = True
    hub.projects.delete_thread(hub.projects.contents[core].shown("Issue")[0])
    hub.projects.open_issue(core, guild.people[0])

    assert verdict(sync(client, include_private=True)) == ("complete", None)

    assert_exact(client, hub, include_private=True)
    assert served(client, "guild") == public
    assert gaps(project_coverage(client, start=SINCE_2025["start"])) == [("guild/core", "repository_gone")]

    core.private = False
    assert verdict(sync(client)) == ("complete", None)
    assert_exact(client, hub)
    assert_exact(client, hub, include_private=True)
    assert project_coverage(client, start=SINCE_2025["start"]).status == "complete"


def test_a_repository_that_turns_private_in_mid_walk_gives_nothing_more(client, hub, guild):
    core = guild.repositories[0]

    def turn_private():
        core.private = True
        hub.projects.open_issue(core, hub.add_user("insider"))

    hub.script(None, None, turn_private)

    assert gaps(only(sync(client))) == [("guild/core", "repository_gone")]
    assert actor(client, "insider") is None


def test_a_forgotten_author_is_never_stored_again(client, hub, guild):
    sync(client)
    busiest = guild.people[0]
    client.corpus.forget_actors([busiest.login])
    hub.projects.commit(guild.repositories[0], busiest, co_authors=[guild.people[1]])
    hub.projects.review_comment(hub.projects.open_pull_request(guild.repositories[0], busiest), busiest)
    nobodys = project_coverage(client, include_total=True).unattributed

    for full in (False, True):
        assert verdict(sync(client, full=full)) == ("complete", None)

        others = {item: n for item, n in truth(hub, "guild", **SINCE_2025).items() if item[1] != busiest.login}
        assert served(client, "guild", **SINCE_2025) == others
        assert actor(client, busiest.login) is None
        assert project_coverage(client, include_total=True).unattributed == nobodys


def test_a_forgotten_owner_is_not_read(client, hub, guild):
    client.corpus.forget_actors([f"github:id:{guild.organization.id}"])

    assert verdict(sync(client)) == ("failed", "forgotten")
    assert not served(client, "guild")
