"""Accounts that are not what most are: other types, profiles that lack a field, users who became organizations."""

import pytest

from gitcontribute import InvalidRefError
from gitcontribute_server.corpus.database import Database
from support.reading import SEVEN_FACETS, actor, only, utc, verdict


def retyped(hub, login, type_name):
    """A step that gives this account another type, in either API."""

    def change(value):
        if isinstance(value, dict) and value.get("login") == login:
            value["__typename" if "__typename" in value else "type"] = type_name
        for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            change(each)

    return hub.rewrite(lambda reply: change(reply.body))


@pytest.mark.parametrize(("type_name", "kind"), [("Mannequin", "mannequin"), ("Hologram", "other")])
def test_another_type_of_account_fails_neither_its_read_nor_a_search_page(hub, client, type_name, kind):
    for login in ("ada", "imported"):
        hub.add_user(login, location="Berlin")
    hub.default_step = retyped(hub, "imported", type_name)

    hits = client.github.search_users("location:Berlin").actors
    reply = client.github.sync_actors(["imported"], facets=SEVEN_FACETS)

    assert {hit.login: hit.kind for hit in hits} == {"ada": "user", "imported": kind}
    assert [result.status for result in reply.results] == ["complete", *["not_applicable"] * 6]
    assert (actor(client, "imported").kind, actor(client, "imported").profile.location) == (kind, "Berlin")


def test_a_mannequin_that_only_its_node_id_finds_is_not_gone_and_takes_nobodys_login(hub, client):
    ada, mannequin = hub.add_user("ada"), hub.projects.add_mannequin("ada")
    hub.nodes[mannequin.node_id] = mannequin
    client.github.sync_users(["ada"])

    for _ in range(2):
        result = only(client.github.sync_users([f"github:node:{mannequin.node_id}"]))
        assert (result.status, result.kind, result.database_id) == ("not_applicable", "mannequin", mannequin.id)
    [match] = client.corpus.get_actors(["ada"]).results
    assert (match.actor.database_id, match.previous_holders) == (ada.id, [])


def test_a_profile_without_updated_at_is_a_profile_whose_time_is_unknown(hub, connect, database):
    client = connect(github_token=None)
    ada = hub.add_user("ada", bio="old")
    client.github.sync_users(["ada", hub.add_user("bob").login])
    client.github.sync_actors([hub.add_user("stub").login])
    hub.edit(ada, bio="new")
    hub.script(hub.rewrite(lambda reply: reply.body.pop("updated_at")))

    assert verdict(client.github.sync_users(["ada"])) == ("complete", None)

    def found(**filters):
        return [each.login for each in client.corpus.search_actors(**filters)]

    assert (actor(client, "ada").profile.bio, actor(client, "ada").coverage[0].source_updated_at) == ("new", None)
    assert found(coverage_status="unknown") == ["stub"]
    assert found(profile_updated_before=utc("2100-01-01")) == ["bob"]
    assert found(sort="observed_at") == ["ada", "bob", "stub"]
    assert found(sort="profile_updated_at", order="ascending") == ["bob", "ada", "stub"]
    store = Database(database)
    with store.reading() as session:
        assert session.cursor.execute("SELECT count(*) FROM actor_profiles").fetchall() == [(2,)]
    store.close()


@pytest.mark.parametrize("rest_node_ids", ["new", "none"])
def test_a_user_who_became_an_organization_is_not_gone(hub, client, rest_node_ids):
    ada = hub.add_user("ada")
    key = only(client.github.sync_users(["ada"])).actor_key
    hub.add_repository(ada, "engine")
    del hub.nodes[ada.node_id]
    ada.type, hub.rest_node_ids = "Organization", rest_node_ids
    hub.nodes[ada.node_id] = ada

    reply = client.github.sync_actors([key], facets=["profile", "repositories_owned"])

    assert [(result.status, result.kind) for result in reply.results] == [("complete", "organization")] * 2
    assert (actor(client, "ada").key, actor(client, "ada").unavailable_at) == (key, None)


@pytest.mark.filterwarnings("error")
def test_a_node_id_in_the_wrong_alphabet_is_no_ref(client):
    with pytest.raises(InvalidRefError):
        client.corpus.get_actors(["U_kgDO+rquDw"])
