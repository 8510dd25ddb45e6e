"""What a handler is told of its call, at moments that a real connection cannot be made to hit."""

import queue
import threading
from types import SimpleNamespace

import grpc
import grpc_testing
import pytest

from gitcontribute import v1 as pb
from gitcontribute_server.rpc.dispatch import Dispatcher
from gitcontribute_server.service.table import Rpc
from support.serving import METHODS, path_of

METHOD = METHODS["SyncUsers"]


@pytest.fixture
def held():
    """A call with 100 seconds to go, whose handler waits for `release`. The test moves its `clock`."""
    calls, records, release = queue.Queue(), queue.Queue(), threading.Event()

    def handler(call, _):
        calls.put(call)
        release.wait(60)
        return pb.SyncUsersResponse()

    dispatcher, service = Dispatcher(backend=None, keyring=None), METHOD.containing_service
    dispatcher.observers.append(records.put)
    handlers = dispatcher.service(service, {method.name: Rpc("sync", "write", handler) for method in service.methods})
    servicer = SimpleNamespace(SyncUsers=handlers.service(SimpleNamespace(method=path_of("SyncUsers"))).stream_unary)
    clock = grpc_testing.strict_fake_time(0)
    rpc = grpc_testing.server_from_dictionary({service: servicer}, clock).invoke_stream_unary(METHOD, (), 100)
    rpc.send_request(pb.SyncUsersRequest(users=["ada"]).SerializeToString())
    call = calls.get(timeout=60)
    yield SimpleNamespace(call=call, rpc=rpc, clock=clock, release=release, records=records, dispatcher=dispatcher)
    release.set()
    dispatcher.close()


def test_it_sees_its_deadline_come_and_is_told_when_that_passes(held):
    ended = threading.Event()
    held.call.when_ended(ended.set)
    held.clock.sleep_for(70)
    assert (held.call.seconds_left(), held.call.is_listening(), ended.is_set()) == (30, True, False)
    held.clock.sleep_for(31)
    assert ended.wait(60) and not held.call.is_listening()


def test_it_is_told_at_once_of_a_caller_that_has_already_left(held):
    held.rpc.cancel()
    told = []
    held.call.when_ended(lambda: told.append(True))
    assert told == [True]


def test_an_answer_that_nobody_got_is_not_counted_as_ok_and_frees_its_place(held):
    held.rpc.cancel()
    assert held.dispatcher.in_flight()["write"] == 1
    held.release.set()
    assert held.records.get(timeout=60).code == grpc.StatusCode.CANCELLED
    assert held.dispatcher.in_flight()["write"] == 0
