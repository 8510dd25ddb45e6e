"""One key cannot take the places that the others need."""

import os
import queue
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from grpc import StatusCode

from gitcontribute import ServerBusyError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history import changes
from gitcontribute_server.rpc.dispatch import PLACES, READ_THREADS
from gitcontribute_server.service import backend
from support.serving import eventually, path_of, raw_call

pytestmark = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)


@pytest.fixture
def stall(closing):
    """A function that makes calls whose requests never come, so that each keeps its place."""

    def make(address, name, key, count):
        send = closing(grpc.insecure_channel(address)).stream_stream(path_of(name))
        made.extend(send(iter(requests.get, None), metadata=[("authorization", f"Bearer {key}")]) for _ in range(count))
        return made[-count:]

    requests, made = queue.Queue(), []  # gRPC cancels a call that nobody holds
    yield make
    for _ in made:
        requests.put(None)


@pytest.mark.parametrize(("lane", "name"), [("read", "GetStats"), ("stream", "Export"), ("write", "ListJobs")])
def test_a_key_gets_half_of_what_is_free(serve, new_key, stall, monkeypatch, lane, name):
    monkeypatch.setitem(PLACES, lane, 40)
    greedy, also_greedy, modest = (new_key("sync") for _ in range(3))
    server = serve()
    for key, share in ((greedy, 20), (also_greedy, 10)):
        calls = stall(server.address, name, key, share + 3)
        eventually(lambda calls=calls: sum(call.done() for call in calls) == 3)
        assert {call.code() for call in calls if call.done()} == {StatusCode.RESOURCE_EXHAUSTED}
        assert f"this key's {share} are its share" in raw_call(server.address, name, key=key).details()
    assert raw_call(server.address, name, key=modest).code() == StatusCode.OK


def test_a_look_up_passes_slow_reads_of_the_same_key(serve, new_key, stall, closing):
    key, address = new_key("read"), serve().address
    stub = pb.CorpusServiceStub(closing(grpc.insecure_channel(address)))

    def look_up(timeout):
        return stub.GetStats.future(pb.GetStatsRequest(), timeout, [("authorization", f"Bearer {key}")]).code()

    assert look_up(60) == StatusCode.OK
    slow = stall(address, "GetStats", key, READ_THREADS - 1)
    assert [look_up(60) for _ in range(20)] == [StatusCode.OK] * 20

    slow += stall(address, "GetStats", key, 1)
    eventually(lambda: look_up(0.3) == StatusCode.DEADLINE_EXCEEDED)
    for call in slow:
        call.cancel()
    assert look_up(60) == StatusCode.OK


def test_heavy_reads_get_a_core_each_and_a_sum_of_one_actor_passes_them(serve, client_of, monkeypatch):
    running, released = [], threading.Event()

    def held(*_):
        running.append(threading.get_ident())
        released.wait(60)
        return pb.ListChangesResponse()

    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)
    monkeypatch.setattr(changes, "list_changes", held)
    client = client_of(serve())
    with ThreadPoolExecutor() as callers:
        heavy = [callers.submit(client.corpus.list_changes, "any") for _ in range(4)]
        eventually(lambda: len(running) >= 2)
        assert client.corpus.summarize_contributions(["ada"], timeout=30).snapshot
        assert len(running) == 2
        released.set()
        assert all(call.result().snapshot for call in heavy)


def test_a_key_that_syncs_at_its_limit_leaves_syncs_to_another(
    hub, serve, new_key, client_of, closing, hold_github, monkeypatch
):
    monkeypatch.setattr(backend, "MAX_SYNCS", 4)
    hub.add_user("ada")
    greedy, modest = new_key("sync"), new_key("sync")
    server, release = serve(), hold_github()
    stub = pb.SyncServiceStub(closing(grpc.insecure_channel(server.address)))

    def sync(key):
        return stub.SyncUsers.future(pb.SyncUsersRequest(users=["ada"]), metadata=[("authorization", f"Bearer {key}")])

    syncs = [sync(greedy), sync(greedy)]
    eventually(lambda: server.backend.sync_places.taken == 2)
    with pytest.raises(ServerBusyError, match="start a job"):
        client_of(server, key=greedy).github.sync_users(["ada"])
    syncs.append(sync(modest))
    eventually(lambda: server.backend.sync_places.taken == 3)
    release.set()
    assert {each.result().results[0].status for each in syncs} == {pb.SYNC_STATUS_COMPLETE}
