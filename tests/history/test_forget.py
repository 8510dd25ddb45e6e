import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event, select

from gitcontribute import InvalidRefError, StorageUnavailableError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.forget import forget_actors
from gitcontribute_server.corpus.tables import metadata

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


def files_holding(database, text):
    path = Path(database)
    return [each.name for each in path.parent.glob(f"{path.name}*") if each.is_file() and text in each.read_bytes()]


def statuses(response):
    return [str(result.status) for result in response.results]


def sqlite_only(test):
    return pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)(test)


def test_no_table_keeps_a_row_of_the_actor(hub, client, corpus, sync, ada):
    hub.rename(ada, "lovelace")
    sync("lovelace", "bob", facets=["profile"])
    hub.edit(ada, login="countess", name="Augusta Byron")
    sync("countess", "bob")
    ada_id = internal_id(corpus, ada)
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


@sqlite_only
def test_the_bytes_leave_every_file(hub, client, database, sync, ada):
    hub.rename(ada, "lovelace")
    for number in range(3):
        hub.edit(ada, followers=number)
        sync("lovelace", "bob")
    traces = (b"lovelace", b"Ada Example", b"ada@example.org")
    assert all(files_holding(database, trace) for trace in traces)
    client.corpus.forget_actors(["lovelace"])
    assert [files_holding(database, trace) for trace in traces] == [[], [], []]


@sqlite_only
def test_a_reader_that_blocks_the_wipe_fails_the_call_and_a_repeat_ends_it(client, corpus, database, sync, ada):
    sync("ada")
    event.listen(corpus.database.engine, "checkout", lambda link, *_: link.execute("PRAGMA busy_timeout = 50"))
    with closing(sqlite3.connect(database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM actors").fetchall()
        with pytest.raises(StorageUnavailableError, match="keeps a read open"):
            forget_actors(corpus, pb.ForgetActorsRequest(refs=["ada"]))
    assert files_holding(database, b"ada@example.org")
    assert statuses(client.corpus.forget_actors(["ada"])) == ["not_found"]
    assert files_holding(database, b"ada@example.org") == []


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
    assert statuses(client.corpus.forget_actors(refs)) == ["not_found", "not_found", *["already_forgotten"] * 2]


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


def test_a_login_does_not_fall_back_to_its_earlier_holder(hub, client, sync, ada):
    first = sync("ada")
    hub.rename(ada, "countess")
    hub.add_user("ada")
    sync("ada")
    client.corpus.forget_actors(["ada"])
    sync("ada")

    assert client.corpus.get_actors(["ada"], snapshot=first).results[0].actor.database_id == ada.id
    assert statuses(client.corpus.forget_actors(["ada"])) == ["not_found"]
    assert client.corpus.get_actors(["countess"]).results[0].actor.database_id == ada.id


def test_the_viewers_login_leaves_what_its_token_read(hub, client, corpus, sync, ada):
    first = sync("ada", hub.viewer.login)
    ada.organizations.clear()
    sync("ada")
    client.corpus.forget_actors([hub.viewer.login])
    assert tables_holding(corpus, hub.viewer.login) == set()
    assert [change.before.child.organization.login for change in client.corpus.list_changes(first)] == ["guild"]
