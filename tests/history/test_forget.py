import zlib

import pytest
from sqlalchemy import select

from gitcontribute import InvalidRefError
from gitcontribute_server.corpus.projects.schema import project_items, project_lists, project_repositories
from gitcontribute_server.corpus.schema import forgotten
from gitcontribute_server.corpus.tables import metadata
from gitcontribute_server.runtime.admin import Admin
from support import released_world
from support.plans import watching_plans
from support.reading import read_facet
from support.released import ReleasedCorpus

ACTOR_COLUMNS = ("actor_id", "member_id", "organization_id", "owner_id")


def everything(corpus):
    with corpus.database.engine.connect() as connection:
        return {name: sorted(connection.execute(select(table)), key=repr) for name, table in metadata.tables.items()}


def tables_holding(corpus, text):
    def readable(name, row):
        return repr(zlib.decompress(row.body) if name == "payloads" else row).lower()

    return {name for name, rows in everything(corpus).items() if any(text in readable(name, row) for row in rows)}


def tables_pointing_at(corpus, actor_id):
    return {
        name
        for name, rows in everything(corpus).items()
        for row in rows
        if actor_id in (getattr(row, column, None) for column in ACTOR_COLUMNS)
        or (name == "actor_ids" and row.id == actor_id)
    }


def internal_id(corpus, account):
    return next(row.id for row in everything(corpus)["actor_ids"] if row.database_id == account.id)


def statuses(response):
    return [str(result.status) for result in response.results]


def test_no_table_keeps_a_row_of_the_actor(hub, client, corpus, sync, ada):
    hub.rename(ada, "lovelace")
    sync("lovelace", "bob", facets=["profile", "repositories_owned"])
    ada.repositories[0].name = "engine-two"
    hub.edit(ada, login="countess", name="Augusta Byron")
    sync("countess", "bob")
    ada_id = internal_id(corpus, ada)
    with corpus.database.engine.begin() as connection:
        for table in (project_items, project_lists, project_repositories, metadata.tables["headcounts"]):
            required = {column.name: 1 for column in table.c if not column.nullable}
            connection.execute(table.insert(), required | dict.fromkeys(set(ACTOR_COLUMNS) & set(required), ada_id))
    # So that a new table with an actor column fails here until this test fills it, and erasure empties it.
    with_actors = {name for name, table in metadata.tables.items() if set(ACTOR_COLUMNS) & set(table.c.keys())}
    assert tables_pointing_at(corpus, ada_id) == with_actors | {"actor_ids"}

    [result] = client.corpus.forget_actors(["Lovelace"]).results

    assert (str(result.status), result.login, result.replay_ref) == ("erased", "countess", f"github:id:{ada.id}")
    assert tables_pointing_at(corpus, ada_id) == set()
    for text in ("lovelace", "countess", "byron", "ada example", "ada@example.org", ada.node_id.lower(), "engine"):
        assert tables_holding(corpus, text) == set(), text


def test_the_actor_is_in_no_snapshot_and_others_are_as_they_were(hub, client, sync, ada):
    first = sync("ada", "bob")
    hub.edit(ada, bio="New")
    second = sync("ada", "bob")
    bob = client.corpus.get_actors(["bob"], snapshot=first)
    client.corpus.forget_actors(["ada"])

    for snapshot in (first, second, None):
        found = client.corpus.get_actors(["ada", ada.node_id, f"github:id:{ada.id}"], snapshot=snapshot)
        assert [result.actor for result in found.results] == [None] * 3
        assert list(client.corpus.search_actors("ada", snapshot=snapshot)) == []
        assert [item.login for item in client.corpus.search_contributions(snapshot=snapshot)] == ["bob"]
    assert list(client.corpus.list_changes(first)) == []
    assert client.corpus.get_actors(["bob"], snapshot=first) == bob


def test_neither_a_sync_nor_a_search_brings_it_back(hub, client, corpus, sync, ada):
    sync("ada")
    client.corpus.forget_actors(["ada"])
    hub.rename(ada, "countess")
    assert [str(each.reason) for each in client.github.sync_users(["countess"]).results] == ["forgotten"]
    client.github.search_users("countess")
    assert tables_holding(corpus, "countess") == set()


def test_a_dry_run_gives_the_true_counts_and_changes_nothing(client, corpus, sync, ada):
    sync("ada", "bob")
    sync("ada", "bob", facets=["contributions"], organization_node_id="github:login:guild")
    before = everything(corpus)
    planned = client.corpus.forget_actors(["ada", "guild"], dry_run=True)
    assert everything(corpus) == before
    assert client.corpus.forget_actors(["ada", "guild"]) == planned
    lost = {name: len(before[name]) - len(rows) for name, rows in everything(corpus).items()}
    assert {each.table: each.rows for each in planned.deleted} == {name: n for name, n in lost.items() if n > 0}


def test_each_ref_is_answered(client, sync, ada):
    sync("ada")
    refs = ["nobody", "ada", "github:id:77", ada.legacy_node_id]
    assert statuses(client.corpus.forget_actors(refs)) == ["not_found", "erased", "barred", "erased"]
    assert statuses(client.corpus.forget_actors(refs)) == ["not_found", *["already_forgotten"] * 3]


def test_a_bad_ref_erases_nobody(client, sync, ada):
    sync("ada")
    with pytest.raises(InvalidRefError):
        client.corpus.forget_actors(["ada", "not a login"])
    assert client.corpus.get_actors(["ada"]).results[0].actor


def test_the_replay_list_bars_an_id_that_the_corpus_has_not_seen(client, connect, new_database, sync, ada):
    sync("ada")
    replay = [result.replay_ref for result in client.corpus.forget_actors(["ada"]).results]
    restored = connect(database=new_database())
    assert statuses(restored.corpus.forget_actors(replay)) == ["barred"]
    sync("ada", through=restored)
    assert restored.corpus.get_actors(["ada"]).results[0].actor is None


def test_mentions_in_others_records_stay(hub, client, sync, ada):
    hub.contribute("bob", "issue", ada.repositories[0], "2024-06-01T12:00:00")
    sync("ada", "bob")
    client.corpus.forget_actors(["ada"])
    [item] = client.corpus.search_contributions(["bob"], kinds=["issue"])
    assert (item.repository.full_name, item.repository.owner_key) == ("ada/engine", "")


def test_a_forgotten_organization_takes_its_periods_along(hub, client, corpus, sync, rows, ada):
    guild = hub.account("guild")
    first = sync("bob")
    sync("bob", facets=["contributions"], organization_node_id=guild.node_id)
    guild_id = internal_id(corpus, guild)
    client.corpus.forget_actors(["guild"])

    assert tables_pointing_at(corpus, guild_id) == set()
    assert [row["organization_key"] for row in rows("contribution_periods", include_private=True)] == [None]
    [member] = client.corpus.read_actor_facet("gitcontribute://actor/bob/facet/organizations")
    assert (member.organization.database_id, member.organization.login) == (guild.id, "")
    sync("bob")
    assert list(client.corpus.list_changes(first)) == []


@pytest.mark.parametrize("keeps_logins", [True, False], ids=["forgotten now", "forgotten by the first release"])
def test_a_login_does_not_fall_back_to_its_earlier_holder(hub, client, corpus, sync, ada, keeps_logins):
    first = sync("ada")
    hub.rename(ada, "countess")
    stranger = hub.add_user("ada")
    sync("ada")
    client.corpus.forget_actors([stranger.node_id])
    if not keeps_logins:
        with corpus.database.engine.begin() as connection:
            connection.execute(forgotten.delete().where(forgotten.c.digest == corpus.tokens.tombstone("login:ada")))
    sync("ada")

    assert client.corpus.get_actors(["ada"], snapshot=first).results[0].actor.database_id == ada.id
    assert statuses(client.corpus.forget_actors(["ada"])) == ["ambiguous"]
    assert client.corpus.get_actors(["countess"]).results[0].actor.database_id == ada.id


def test_the_viewers_login_leaves_what_its_token_read(hub, client, corpus, sync, ada):
    first = sync("ada", hub.viewer.login)
    ada.organizations.clear()
    sync("ada")
    client.corpus.forget_actors([hub.viewer.login])
    assert tables_holding(corpus, hub.viewer.login) == set()
    assert [change.before.child.organization.login for change in client.corpus.list_changes(first)] == ["guild"]


def test_a_tokens_owner_who_was_never_synced_is_erased_and_stays_so(hub, client, connect, corpus, sync, ada):
    first, owner = sync("ada"), hub.viewer
    reply = client.corpus.forget_actors([owner.login])
    assert [(each.table, each.rows) for each in reply.deleted] == [("viewers", 1)]
    [result] = reply.results
    assert (str(result.status), result.replay_ref) == ("erased", f"github:id:{owner.id}")
    assert tables_holding(corpus, owner.login) == set()

    ada.organizations.clear()
    sync("ada")
    assert tables_holding(corpus, owner.login) == set()
    assert [change.before.child.organization.login for change in client.corpus.list_changes(first)] == ["guild"]
    hub.rename(owner, "renamed-owner")
    sync("ada", "renamed-owner", through=connect())
    assert tables_holding(corpus, "renamed-owner") == set()


def test_a_tokens_owner_is_found_by_its_id(hub, client, corpus, sync, ada):
    sync("ada")
    assert statuses(client.corpus.forget_actors([f"github:id:{hub.viewer.id}"])) == ["erased"]
    assert tables_holding(corpus, hub.viewer.login) == set()


def test_another_tokens_owner_is_still_recorded(hub, client, connect, sync, ada):
    sync("ada")
    client.corpus.forget_actors([hub.viewer.login])
    sync("ada", through=connect(github_token=hub.add_token("bob")))
    assert {seen.viewer for seen in client.corpus.list_observations("ada")} == {None, "bob"}


@pytest.mark.bare_database
@pytest.mark.parametrize("login", ["former-owner", "owner"], ids=["whose ID is barred already", "never forgotten"])
def test_a_tokens_owner_is_erased_from_a_corpus_of_the_first_release(hub, database, request, login):
    ReleasedCorpus(database, hub)
    Admin(database).migrate()
    token = released_world.OWNER_TOKEN if login == "owner" else released_world.FORMER_TOKEN
    client, corpus = request.getfixturevalue("connect")(github_token=token), request.getfixturevalue("corpus")
    assert tables_holding(corpus, f"'{login}") >= {"observations", "period_versions"}

    assert statuses(client.corpus.forget_actors([login])) == ["erased"]
    client.github.sync_actors(["countess"], facets=["organizations"])

    assert tables_holding(corpus, f"'{login}") == set()
    assert statuses(client.corpus.forget_actors([login])) == ["already_forgotten"]


def test_a_login_that_changed_hands_erases_nobody_and_names_its_holders(hub, client, sync, ada):
    sync("ada")
    hub.rename(ada, "countess")
    stranger = hub.add_user("ada")
    sync("ada")

    def answer():
        [result] = client.corpus.forget_actors(["ada"]).results
        return str(result.status), result.replay_ref, [(each.ref, each.login) for each in result.candidates]

    holders = [(f"github:id:{ada.id}", "countess"), (f"github:id:{stranger.id}", "ada")]
    assert answer() == ("ambiguous", "", holders)
    assert statuses(client.corpus.forget_actors([holders[0][0]])) == ["erased"]
    assert answer() == ("ambiguous", "", holders[1:]), "a repeated request must not reach the stranger"
    assert client.corpus.get_actors(["ada"]).results[0].actor.database_id == stranger.id


def test_a_login_that_a_tokens_owner_gave_up_is_ambiguous(hub, client, sync, ada):
    sync("ada")
    login = hub.viewer.login
    hub.rename(hub.viewer, "moved-on")
    stranger = hub.add_user(login)
    sync(login)
    [result] = client.corpus.forget_actors([login]).results
    assert {each.ref for each in result.candidates} == {f"github:id:{each.id}" for each in (stranger, hub.viewer)}


def test_no_table_of_facts_is_read_whole(client, sync, ada):
    sync("ada", "bob")
    sync("bob", facets=["contributions"], organization_node_id="github:login:guild")
    with watching_plans() as plans:
        client.corpus.forget_actors(["ada", "guild"])
    assert plans.scanned <= {"corpus", "revisions", "viewers", "pending_wipes", "jobs", "job_accounts"}


def test_a_forgotten_person_leaves_the_lists_of_members_and_teams(hub, client, corpus, sync, ada):
    guild = hub.account("guild")
    hub.viewer.organizations.append(guild)
    hub.add_team(guild, "core", members=[ada, hub.account("bob")])
    first = sync("guild", facets=["members", "teams"])
    planned = client.corpus.forget_actors(["ada"], dry_run=True)
    assert client.corpus.forget_actors(["ada"]) == planned
    sync("guild", facets=["members", "teams"])

    assert not [row for row in everything(corpus)["set_members"] if ada.id == row.position]
    for snapshot in (first, None):
        assert {item.account.login for item in read_facet(client, "guild", "members", snapshot=snapshot)} == {
            "bob",
            hub.viewer.login,
        }
    assert tables_holding(corpus, '"ada"') == tables_holding(corpus, "'ada'") == set()
