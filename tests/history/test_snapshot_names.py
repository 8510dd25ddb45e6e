"""A snapshot's name stands wherever its token does."""

import pytest

from gitcontribute import CursorMismatchError, InvalidSnapshotError, in_batches


@pytest.fixture
def first(hub, client, sync, ada):
    """The snapshot named `v1.0`, after which ada and bob changed and cy came."""
    token = sync("ada", "bob")
    client.corpus.name_snapshot("v1.0")
    hub.edit(ada, followers=4)
    hub.edit("bob", followers=9)
    hub.add_user("cy")
    sync("ada", "bob", "cy")
    return token


def test_each_way_to_a_snapshot_takes_its_name(client, exported, first):
    corpus = client.corpus
    for read in (
        lambda at: corpus.get_actors(["ada", "cy"], snapshot=at),
        lambda at: in_batches(corpus.get_actors, ["ada", "cy"] * 60, snapshot=at),
        lambda at: corpus.get_snapshot(snapshot=at),
        lambda at: corpus.list_changes(at, page_size=1),
        lambda at: list(corpus.list_changes(at, page_size=1)),
        lambda at: corpus.name_snapshot("other", snapshot=at),
        lambda at: exported(snapshot=at),
    ):
        assert read("V1.0") == read(first)
    assert corpus.get_stats("v1.0").snapshot == first


def test_a_name_that_no_snapshot_has_never_reads_the_latest(client, first):
    with pytest.raises(InvalidSnapshotError, match=r"No snapshot is named v2\.0"):
        client.corpus.get_stats("v2.0")


def test_pages_stay_at_their_snapshot_when_its_name_is_given_to_another(client, first):
    expected = list(client.corpus.search_actors(snapshot=first))
    actors = client.corpus.search_actors(snapshot="v1.0", page_size=1)
    changes = client.corpus.list_changes("v1.0", page_size=1)
    client.corpus.remove_snapshot_name("v1.0")
    client.corpus.name_snapshot("v1.0")

    assert list(actors) == expected
    with pytest.raises(CursorMismatchError):
        client.corpus.search_actors(snapshot="v1.0", cursor=actors.next_cursor)
    with pytest.raises(CursorMismatchError):
        list(changes)


def test_a_jobs_query_keeps_the_token(client, first):
    job = client.github.start_job(corpus_query={"kind": "user", "snapshot": "v1.0"}).job
    *_, last = client.github.watch_job(job.id)
    assert (last.job.request.corpus_query.snapshot, last.job.accounts) == (first, 2)
