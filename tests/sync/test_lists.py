"""A list is read as far as GitHub allows, and what goes wrong with one entry or one page costs no more than that."""

from datetime import UTC, datetime, timedelta

import pytest

from support.reading import YEAR_2025, coverage, names, only, verdict


@pytest.fixture
def ada(hub):
    owner = hub.add_user("ada")
    for n in range(250):
        hub.add_repository(owner, f"r{n}")
    return owner


def owned(client):
    return client.github.sync_user_repositories(["ada"], relationship="owned")


@pytest.mark.parametrize("pages_before", [1, 2])
def test_one_entry_leaving_and_one_coming_between_two_pages_removes_no_other(hub, client, ada, pages_before):
    before = owned(client).snapshot
    hub.script(*[None] * pages_before, lambda: (ada.repositories.pop(0), hub.add_repository(ada, "new")))

    assert verdict(owned(client)) == ("complete", None)
    assert names(client, "ada", "repositories_owned") == [each.full_name for each in ada.repositories]
    changes = client.corpus.list_changes(before)
    assert [(c.kind, (c.before or c.after).child.affiliation.repository.full_name) for c in changes] == [
        ("child_removed", "ada/r0"),
        ("child_added", "ada/new"),
    ]


def test_a_list_that_stands_still_takes_one_request_a_page(client, ada):
    assert owned(client).usage.requests == 3


def test_a_page_that_is_too_heavy_is_made_smaller(hub, client, ada):
    hub.heavy_page = 30

    reply = owned(client)

    assert verdict(reply) == ("complete", None)
    assert len(names(client, "ada", "repositories_owned")) == 250
    assert reply.usage.requests <= 2 * 3 + 13


def failing_on(hub, name):
    """A step that nulls this repository wherever it is listed, as GitHub does when it fails on one."""

    def null_it(reply):
        for field, connection in (reply.body["data"].get("a0") or {}).items():
            for place, node in enumerate(connection["nodes"] if isinstance(connection, dict) else []):
                if node["name"] == name:
                    connection["nodes"][place] = None
                    reply.body["errors"] = [{"type": "INTERNAL", "path": ["a0", field, "nodes", place]}]

    return hub.rewrite(null_it)


@pytest.mark.parametrize("broken", ["r150", "r99"], ids=["within a page", "at a page's end"])
def test_an_entry_that_always_fails_costs_only_itself(hub, client, ada, broken):
    hub.default_step = failing_on(hub, broken)

    assert verdict(owned(client)) == ("partial", "github_bad_response")
    assert names(client, "ada", "repositories_owned") == [r.full_name for r in ada.repositories if r.name != broken]


def test_an_entry_that_fails_once_is_asked_for_again(hub, client, ada):
    hub.script(failing_on(hub, "r7"))

    assert verdict(owned(client)) == ("complete", None)


@pytest.fixture
def guarded(hub):
    """Someone who committed to a repository that the token may not name, and to one that it may."""
    person = hub.add_user("ada")
    lately = datetime.now(UTC) - timedelta(days=3)
    walled = hub.add_repository(hub.add_organization("walled", saml=True), "vault")
    for repository in (walled, hub.add_repository(person, "open")):
        hub.contribute(person, "commit", repository, lately)
        hub.contribute(person, "commit", repository, "2025-03-01")


def test_a_guarded_repository_in_the_commits_does_not_fail_the_contributed_ones(client, guarded):
    reply = client.github.sync_actors(["ada"], facets=["repositories_contributed", "contributions"], **YEAR_2025)

    assert [(result.status, result.reason) for result in reply.results] == [("partial", "github_forbidden")] * 2
    assert names(client, "ada", "repositories_contributed") == ["ada/open"]


def test_githubs_reason_is_given_and_its_own_words_only_in_the_viewer_scope(hub, client):
    walled = hub.add_organization("walled", saml=True)
    hub.add_user("ada", organizations=[walled], collaborations=[hub.add_repository(walled, "tool")])
    said = "The `hush-hush` organization has an IP allow list enabled."
    hub.default_step = hub.rewrite(lambda reply: [error.update(message=said) for error in reply.body["errors"]])

    public = only(client.github.sync_user_repositories(["ada"], relationship="affiliated"))
    private = only(client.github.sync_user_organizations(["ada"]))

    assert "IP allow list does not have this address" in public.detail
    assert said in private.detail
    assert coverage(client, "ada", "repositories_affiliated").detail == public.detail
    seen = client.corpus.list_observations("ada")
    assert {each.authorization_scope for each in seen if "hush-hush" in each.detail} == {"viewer"}
