"""Errors, retries and deadlines."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import grpc
import grpc_testing
import pytest
from google.rpc import error_details_pb2, status_pb2
from grpc_status import rpc_status

from gitcontribute import Client, errors, services
from gitcontribute import v1 as pb
from gitcontribute._connection import Connection
from gitcontribute_server.service.table import RPCS
from support.serving import METHODS

Code = grpc.StatusCode


def failing(code, **info):
    status = status_pb2.Status(code=code.value[0], message="Do this instead.")
    if info:
        status.details.add().Pack(error_details_pb2.ErrorInfo(**{"domain": "gitcontribute"} | info))
    return lambda _, context: context.abort_with_status(rpc_status.to_status(status))


def test_the_reason_picks_the_exception(driver, either_client, fake):
    metadata = {"retry_at": "2025-01-01T00:00:00Z"}
    fake.answers["SearchUsers"] = failing(Code.RESOURCE_EXHAUSTED, reason="GITHUB_RATE_LIMITED", metadata=metadata)
    with pytest.raises(errors.GitHubRateLimitedError) as caught:
        driver.wait(either_client.github.search_users("x"))
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert (str(error), error.retry_at) == ("Do this instead.", datetime(2025, 1, 1, tzinfo=UTC))


@pytest.mark.parametrize(
    ("code", "info", "expected"),
    [
        (Code.UNAUTHENTICATED, {}, errors.UnauthenticatedError),
        (Code.RESOURCE_EXHAUSTED, {}, errors.ServerBusyError),
        (Code.UNKNOWN, {}, errors.InternalError),
        (Code.NOT_FOUND, {"reason": "FROM_A_NEWER_SERVER"}, errors.NotFoundError),
        (Code.PERMISSION_DENIED, {"reason": "INVALID_REF", "domain": "proxy"}, errors.PermissionDeniedError),
    ],
)
def test_without_a_known_reason_the_code_picks_it(sdk, fake, code, info, expected):
    fake.answers["GetStats"] = failing(code, **info)
    with pytest.raises(expected, match="Do this instead"):
        sdk.corpus.get_stats()
    assert len(fake.calls) == 1


def test_a_read_outlasts_a_brief_outage(driver, either_client, fake):
    outage = failing(Code.UNAVAILABLE)
    fake.answers["GetStats"] = lambda *call: outage(*call) if len(fake.calls) < 3 else pb.GetStatsResponse(actors=7)
    assert driver.wait(either_client.corpus.get_stats()).actors == 7


def test_reads_give_up_and_syncs_are_never_repeated(sdk, fake):
    fake.answers["GetStats"] = fake.answers["SyncUsers"] = failing(Code.UNAVAILABLE, reason="STORAGE_UNAVAILABLE")
    with pytest.raises(errors.StorageUnavailableError):
        sdk.github.sync_users("ada")
    assert len(fake.calls) == 1
    with pytest.raises(errors.StorageUnavailableError):
        sdk.corpus.get_stats()
    assert len(fake.calls) == 1 + 4


def test_an_unreachable_server_is_named(driver, tmp_path):
    client = driver.connect(f"unix:{tmp_path}/none")
    with pytest.raises(errors.ServerUnavailableError, match="Cannot reach unix:"):
        driver.wait(client.corpus.get_stats())
    with pytest.raises(errors.ServerUnavailableError):
        driver.wait(client.github.sync_users("ada"))


def test_deadlines_come_from_the_call_then_the_client_then_the_default(driver, either_client, fake):
    fake.answers |= {"GetStats": pb.GetStatsResponse(), "SyncUsers": pb.SyncUsersResponse()}
    patient = driver.connect(fake.target, timeout=200)
    driver.wait(either_client.corpus.get_stats())
    driver.wait(either_client.github.sync_users("ada"))
    driver.wait(patient.corpus.get_stats())
    driver.wait(patient.corpus.get_stats(timeout=timedelta(minutes=10)))
    driver.wait(patient.corpus.get_stats(timeout=float("inf")))
    assert [call.seconds for call in fake.calls] == pytest.approx([30, 900, 200, 600, 365 * 86400], rel=0.3)


def test_a_passed_deadline_is_raised(driver, either_client, fake):
    released = threading.Event()
    fake.answers["GetStats"] = lambda *_: released.wait(60) and pb.GetStatsResponse()
    with pytest.raises(errors.DeadlineExceededError, match="timeout"):
        driver.wait(either_client.corpus.get_stats(timeout=0.05))
    released.set()


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "5"])
def test_a_senseless_timeout_is_refused(sdk, timeout):
    with pytest.raises(errors.InvalidArgumentError, match="`timeout`"):
        sdk.corpus.get_stats(timeout=timeout)


def test_only_calls_that_change_nothing_count_as_reads():
    reads = {name for name, rpc in RPCS.items() if rpc.lane == "read"}
    reads |= {"GetJob", "ListJobs", "ListJobResults", "ListSchedules"}
    assert {method.name for method in services.METHODS if method.is_read} == reads


@pytest.fixture
def wire(monkeypatch):
    """A client whose calls the test ends by hand, in ways that a server of ours would not."""
    channel = grpc_testing.channel(pb.SERVICES, grpc_testing.strict_fake_time(0))
    monkeypatch.setattr(Connection, "open", lambda *_: channel)
    with ThreadPoolExecutor(1) as thread:
        yield Client("127.0.0.1:9"), channel, thread


def test_a_status_that_a_proxy_replaced_is_raised_by_its_own_code(wire):
    client, channel, thread = wire
    status = status_pb2.Status(code=Code.NOT_FOUND.value[0], message="No such job.")
    status.details.add().Pack(error_details_pb2.ErrorInfo(domain="gitcontribute", reason="NOT_FOUND"))
    call = thread.submit(client.github.get_job, "x")
    *_, rpc = channel.take_unary_unary(METHODS["GetJob"])
    rpc.terminate(None, rpc_status.to_status(status).trailing_metadata, Code.PERMISSION_DENIED, "Denied by policy")
    with pytest.raises(errors.PermissionDeniedError, match="Denied by policy"):
        call.result()


def test_a_stream_that_breaks_off_gives_what_came_and_then_raises(wire):
    client, channel, thread = wire
    pieces = client.corpus.export()
    first = thread.submit(next, pieces)
    *_, rpc = channel.take_unary_stream(METHODS["Export"])
    rpc.send_response(pb.ExportResponse(file="actors.jsonl"))
    assert first.result().file == "actors.jsonl"
    rpc.terminate((), Code.UNAVAILABLE, "Socket closed")
    with pytest.raises(errors.ServerUnavailableError, match="Socket closed"):
        next(pieces)


def test_leaving_a_stream_cancels_it(wire):
    client, channel, thread = wire
    steps = client.github.watch_job("x")
    first = thread.submit(next, steps)
    *_, rpc = channel.take_unary_stream(METHODS["WatchJob"])
    rpc.send_response(pb.WatchJobResponse())
    first.result()
    steps.close()
    thread.submit(rpc.cancelled).result(timeout=60)
