import csv
import io
import json
from datetime import UTC, datetime
from itertools import pairwise

import pytest
from typer.testing import CliRunner

from gitcontribute import (
    Client,
    CursorMismatchError,
    InvalidArgumentError,
    ServerUnavailableError,
    SnapshotExpiredError,
    UnauthenticatedError,
)
from gitcontribute_server.cli import following
from gitcontribute_server.cli.app import app
from gitcontribute_server.corpus.history import watching
from gitcontribute_server.runtime.admin import Admin
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from gitcontribute_server.service import access


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(watching, "POLL_SECONDS", 0.01)


@pytest.fixture
def history(hub, sync, ada):
    """The snapshots of four syncs. No change in them touches what another did."""
    snapshots = [sync("ada", "bob")]
    hub.edit(ada, name="Ada King", bio="Poet", followers=9)
    ada.private_organizations.clear()
    snapshots += [sync("ada"), sync("bob")]
    hub.edit("bob", bio="=1+1", location="Oslo")
    return [*snapshots, sync("bob")]


def until_caught_up(stream):
    items = []
    for message in stream:
        items += message.items
        if message.is_caught_up:
            return items
    raise AssertionError("the stream ended")


def facts(changes):
    """In one order, and without the times of the reads that were compared."""
    return sorted(repr({**change.to_dict(), "between": None}) for change in changes)


def test_a_watcher_cut_off_after_every_message_gets_what_list_changes_gives(client, connect, history):
    replicas, got, cursor = [client, connect()], [], None
    for turn in range(20):
        stream = replicas[turn % 2].corpus.watch_changes(history[0], cursor=cursor, page_size=1 + turn % 2)
        message = next(stream)
        stream.close()
        got, cursor = [*got, *message.items], message.cursor
        if message.is_caught_up:
            break
    assert len(got) == 6
    assert got == [each for since, to in pairwise(history) for each in client.corpus.list_changes(since, snapshot=to)]
    assert got == until_caught_up(client.corpus.watch_changes(history[0]))
    assert facts(got) == facts(client.corpus.list_changes(history[0]))


def test_a_change_that_was_undone_is_told_both_ways_however_late_the_watcher_is(hub, client, sync, ada):
    first = sync("ada")
    live = client.corpus.watch_changes()
    assert next(live).snapshot == first
    seen = []
    for name in ("Other", "Ada Example"):
        hub.edit(ada, name=name)
        sync("ada")
        seen += until_caught_up(live)
    assert [change.after.text for change in seen] == ["Other", "Ada Example"]
    assert until_caught_up(client.corpus.watch_changes(first)) == seen
    assert not client.corpus.list_changes(first).items


def test_a_partial_read_between_two_whole_ones_hides_nothing(hub, client, sync, ada):
    first = sync("ada", facets=["organizations"])
    ada.organizations[:] = [hub.add_organization(login) for login in ("one", "two")]
    sync("ada", facets=["organizations"], max_items_per_user=1)
    sync("ada", facets=["organizations"])
    watched = until_caught_up(client.corpus.watch_changes(first))
    assert len(watched) == 3
    assert watched == list(client.corpus.list_changes(first))


def test_an_idle_stream_tells_its_progress(client, sync, ada, monkeypatch):
    first = sync("ada")
    stream = client.corpus.watch_changes(actors=["ada", "nobody"], timeout=60)
    message = next(stream)
    assert (message.snapshot, message.is_caught_up, list(message.unknown_actors)) == (first, True, ["nobody"])
    unchanged = sync("ada")
    message = next(stream)
    assert (message.snapshot, len(message.items)) == (unchanged, 0)
    monkeypatch.setattr(watching, "PROGRESS_SECONDS", 0)
    assert next(stream) == message


def test_a_login_follows_its_first_holder_among_many_refs_and_a_cursor_binds_the_filters(hub, client, sync, ada):
    refs = ["ada", *(hub.add_user(f"user{number}").login for number in range(210))]
    for start in range(0, len(refs), 100):
        sync(*refs[start : start + 100], facets=[])
    first = sync("ada", "bob", facets=["profile"])
    hub.rename(ada, "countess")
    hub.add_user("ada")
    sync("countess", "ada", facets=["profile"])
    renamed = list(client.corpus.watch_changes(first, actors=refs, snapshot=client.corpus.get_snapshot().snapshot))
    assert [str(change.kind) for change in renamed[0].items] == ["login_reassigned", "renamed"]
    hub.edit(ada, bio="Poet")
    hub.edit("bob", bio="Unwatched")
    sync("countess", "bob", facets=["profile"])
    [change] = until_caught_up(client.corpus.watch_changes(actors=refs, cursor=renamed[-1].cursor))
    assert (change.actor.login, change.after.text) == ("countess", "Poet")
    with pytest.raises(CursorMismatchError):
        next(client.corpus.watch_changes(cursor=renamed[-1].cursor))
    with pytest.raises(InvalidArgumentError, match="earlier than where"):
        next(client.corpus.watch_changes(snapshot=first))


def test_prune_expires_only_a_watcher_that_is_behind_and_a_name_bridges_the_gap(client, history):
    behind = next(client.corpus.watch_changes(history[0])).cursor
    current = list(client.corpus.watch_changes(history[0], snapshot=history[-1]))[-1].cursor
    client.corpus.name_snapshot("kept", snapshot=history[0])
    client.corpus.prune(datetime.now(UTC))
    with pytest.raises(SnapshotExpiredError):
        next(client.corpus.watch_changes(cursor=behind))
    assert until_caught_up(client.corpus.watch_changes(cursor=current)) == []
    step = next(client.corpus.watch_changes("kept"))
    assert (step.since, step.snapshot) == (history[0], history[-1])
    assert list(step.items) == list(client.corpus.list_changes("kept"))


def test_a_resumed_watcher_hears_nothing_of_a_forgotten_account(client, history):
    cursor = next(client.corpus.watch_changes(history[0], page_size=1)).cursor
    client.corpus.forget_actors(["ada"])
    rest = until_caught_up(client.corpus.watch_changes(cursor=cursor))
    assert [(change.actor.login, change.field) for change in rest] == [("bob", "bio"), ("bob", "location")]


def test_a_public_key_gets_public_changes_until_it_is_revoked_or_the_server_stops(database, history, monkeypatch):
    monkeypatch.setattr(access, "KEYS_HELD_SECONDS", 0)
    admin = Admin(database)
    keys = [admin.create_key(name, "public")[1] for name in ("revoked", "kept")]
    with Server(Settings(database=database, listen="127.0.0.1:0")) as server:
        clients = [Client(server.address, key=key) for key in keys]
        revoked, kept = (each.corpus.watch_changes(history[0], timeout=60) for each in clients)
        for stream in (revoked, kept):
            assert {str(change.kind) for change in until_caught_up(stream)} == {"profile_field"}
        admin.revoke_key(keys[0])
        with pytest.raises(UnauthenticatedError):
            next(revoked)
    with pytest.raises(ServerUnavailableError, match="shutting down"):
        next(kept)
    for each in clients:
        each.close()


def test_the_verb_follows_resumes_writes_csv_and_takes_a_time_before_the_corpus(database, history):
    def changes(*words, code=0):
        done = CliRunner().invoke(app, ["changes", "--database", database, *words], catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done

    table = changes("--since", history[0], "--csv").stdout
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [(row["login"], row["field"], row["before"], row["after"]) for row in rows if row["login"] == "bob"] == [
        ("bob", "bio", "", "'=1+1"),
        ("bob", "location", "", "Oslo"),
    ]
    younger = changes("--since", "1d", "--csv")
    assert "younger than 1d" in younger.stderr
    assert len(younger.stdout.splitlines()) == len(table.splitlines()) == 7
    assert "not seen nobody" in changes("bob", "nobody", "--since", "1d", code=3).stderr
    assert "No snapshot is named" in changes("--since", "unnamed", code=2).stderr

    first = changes("--follow", "--since", history[0], "--at", history[1], "--csv")
    rest = changes("--follow", "--cursor", first.stderr.split()[-1], "--at", history[-1], "--csv")
    assert first.stdout + rest.stdout == younger.stdout
    lines = changes("--follow", "--since", "1d", "--at", history[-1], "--json").stdout.splitlines()
    assert [len(json.loads(line)["items"]) for line in lines] == [4, 2, 0]
    assert "bob  location: - -> Oslo" in changes("bob", "--follow", "--since", "1d", "--at", history[-1]).stdout


def test_following_reconnects_only_to_a_server_that_has_answered(monkeypatch):
    monkeypatch.setattr(following.time, "sleep", lambda _: None)

    def streams(*scripts):
        remaining = iter(scripts)

        def stream():
            for step in next(remaining):
                if step is None:
                    raise ServerUnavailableError("away")
                yield step

        return following.reconnecting(stream)

    assert list(streams([1, None], [None], [2])) == [1, 2]
    with pytest.raises(ServerUnavailableError):
        list(streams([None], [1]))
