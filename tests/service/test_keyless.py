"""A caller without a key syncs what is public, and learns nothing of the viewer scope from any reply."""

from datetime import timedelta

import pytest

from gitcontribute import Client, NotFoundError, PermissionDeniedError
from support.reading import SEVEN_FACETS, YEAR_2025, only

EVERYTHING = [*SEVEN_FACETS, "contributions"]


@pytest.fixture
def hush(hub):
    """An organization that only the server's token links to anyone."""
    hush = hub.add_organization("hush-example")
    hub.viewer.private_organizations.append(hush)
    ada = hub.add_user("ada", organizations=[hub.add_organization("guild")], private_organizations=[hush])
    hub.contribute(ada, "commit", hub.add_repository(hush, "plans", private=True), "2025-03-01", count=4)
    return hush


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def owner(hush, server, client_of):
    client = client_of(server)
    client.github.sync_actors(["ada"], facets=EVERYTHING, **YEAR_2025)
    return client


@pytest.fixture
def keyless(server, monkeypatch):
    """The client of another user, who finds no owner's key."""
    with Client(server.address) as client:
        connection = client._connection
        monkeypatch.setattr(connection, "route", lambda: connection._given)
        yield client


def finished(client, job):
    return list(client.github.watch_job(job.id, timeout=60))[-1].job


def logins(client):
    return {actor.login for actor in client.corpus.search_actors()}


def test_a_sync_reads_what_is_public_and_nothing_else(hub, owner, keyless):
    hub.reset_stats()
    # With room for one item, the concealed membership would make the read partial. The owner's reads would be fresh.
    bounds = {"max_items_per_user": 1, "max_age": timedelta(days=1), "organization_node_id": "hush-example"}
    done = keyless.github.sync_actors(["ada"], facets=["organizations", "contributions"], **YEAR_2025, **bounds)
    organizations, contributions = done.results
    assert organizations.status in ("complete", "fresh")
    assert (contributions.status, contributions.reason.name) == ("failed", "PERMISSION_DENIED")
    assert not done.advice
    assert not any(word in str(hub.requests) for word in ("hush", "contributionsCollection", "organizations("))
    assert logins(keyless) == {"ada", "guild"}


def test_a_failed_look_up_does_not_tell_that_the_corpus_knows_the_account(hub, hush, owner, keyless):
    hub.delete(hush)
    for ref in ("hush-example", f"github:id:{hush.id}"):
        result = only(keyless.github.sync_users([ref]))
        assert (result.status, result.actor_key or None, result.login or None) == ("not_found", None, None)
    assert only(owner.github.sync_users(["hush-example"])).actor_key


def test_an_account_that_lost_its_login_to_the_one_synced_stays_hidden(hub, hush, owner, keyless):
    hub.rename(hush, "hush-renamed")
    hub.add_user("hush-example")
    assert only(keyless.github.sync_users(["hush-example"])).identity_change is None
    assert logins(owner) - logins(keyless) >= {"hush-renamed"}


@pytest.mark.parametrize("scopes", [["read:user"], []], ids=["by GraphQL", "by REST"])
@pytest.mark.parametrize(("viewer", "is_public"), [("boss_corp", False), ("outsider", True)])
def test_a_managed_account_is_not_public(hub, serve, client_of, scopes, viewer, is_public):
    hub.add_user("ada_corp")
    owner = client_of(serve(github_token=hub.add_token(hub.add_user(viewer), scopes=scopes)))
    public = owner.public_only()
    assert only(public.github.sync_users(["ada_corp"])).status == ("complete" if is_public else "not_found")
    assert only(owner.github.sync_users(["ada_corp"])).status == "complete"
    assert logins(owner) == {"ada_corp"}
    assert logins(public) == ({"ada_corp"} if is_public else set())
    assert any(b"ada_corp" in piece.data for piece in owner.corpus.export()) == is_public


def test_the_jobs_of_others_do_not_exist(owner, keyless):
    theirs = finished(owner, owner.github.start_job(["ada"], request_id="nightly").job)
    own = finished(keyless, keyless.github.start_job(["guild"], request_id="nightly").job)
    assert own.state == "complete"
    listed = keyless.github.list_jobs(include_total=True)
    assert ([job.id for job in listed], listed.total) == ([own.id], 1)
    assert {job.id for job in owner.github.list_jobs()} == {own.id, theirs.id}
    github = keyless.github
    for ask in (github.get_job, github.list_job_results, github.cancel_job, lambda id: next(github.watch_job(id))):
        with pytest.raises(NotFoundError):
            ask(theirs.id)


def test_a_job_finds_and_reads_only_what_is_public(owner, keyless):
    public = logins(keyless)
    job = finished(keyless, keyless.github.start_job(corpus_query={}, facets=EVERYTHING, **YEAR_2025).job)
    results = list(keyless.github.list_job_results(job.id))
    assert ({result.login for result in results}, job.matches) == (public, len(public))
    reads = [read for result in results for read in result.reads if read.facet == "contributions"]
    assert {read.reason.name for read in reads} == {"PERMISSION_DENIED"}
    assert "hush-example" in logins(owner) - logins(keyless)


def test_members_and_teams_are_not_read(hub, owner, keyless):
    hub.reset_stats()
    done = keyless.github.sync_actors(["hush-example"], facets=["members", "teams"])
    assert ([result.reason.name for result in done.results], hub.requests) == (["PERMISSION_DENIED"] * 2, [])


def test_a_job_without_a_key_cannot_ask_for_private_repositories(keyless):
    with pytest.raises(PermissionDeniedError, match="include_private"):
        keyless.github.start_job(projects="guild", include_private=True)
