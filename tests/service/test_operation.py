import json
import logging
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx
import pytest
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection_pb2, reflection_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from gitcontribute import Client, InternalError, ServerBusyError, ServerUnavailableError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.rpc.dispatch import PLACES, READ_THREADS
from gitcontribute_server.runtime import logs
from gitcontribute_server.service.backend import MAX_SYNCS
from gitcontribute_server.service.table import RPCS
from support.reading import actor
from support.serving import ServeProcess, eventually, health, raw_call

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)


def samples(server):
    families = text_string_to_metric_families(httpx.get(f"http://{server.metrics_address}/metrics").text)
    return {
        (
            sample.name.removeprefix("gitcontribute_"),
            *(value for _, value in sorted(sample.labels.items())),
        ): sample.value
        for family in families
        for sample in family.samples
    }


def with_password(database):
    return database.replace("postgres@", "postgres:hunter2@")


def test_the_log_is_json_with_request_ids_and_no_secret(hub, database, new_key, tmp_path):
    hub.add_user("ada")
    key = new_key("sync")
    options = ["--database", with_password(database), "--github-url", hub.url, "--log-level", "DEBUG", "--metrics", "0"]
    with ServeProcess(tmp_path / "log", *options, GITHUB_TOKEN=hub.token) as server:
        with Client(server.address, key=key) as client:
            client.github.sync_users(["ada"])
        ids = [
            dict(raw_call(server.address, "GetStats", key=sent, x_request_id=given).trailing_metadata())["x-request-id"]
            for sent, given in [(key, "trace-1"), (None, "trace-2"), (key, '" forged'), (key, key), (key, hub.token)]
        ]
        metrics = httpx.get(f"http://{server.log[0]['metrics']}/metrics").text
        server.process.terminate()
        assert server.process.wait() == 0
    calls = {entry["request_id"]: entry for entry in server.log if entry["message"] == "Call"}
    assert ids[:2] == ["trace-1", "trace-2"]
    assert (calls["trace-1"]["rpc"], calls["trace-1"]["code"]) == ("GetStats", "OK")
    assert calls["trace-2"]["reason"] == "UNAUTHENTICATED"
    assert calls[ids[2]]["key_id"] == key.split("_")[1]
    assert "SyncUsers" in metrics
    for secret in (key[-32:], hub.token, "hunter2", "forged"):
        assert secret not in server.log_text + metrics


def test_a_log_line_keeps_text_as_text_and_drops_what_looks_like_a_secret():
    text = f"a\nb \x1b[31m \u202e \ud800 ghs_{'x' * 36} postgresql://u:hunter2@h/d?password=hunter2 Bearer hunter2"
    line = logs.JsonFormatter().format(logging.makeLogRecord({"msg": text, "levelname": "INFO"}))
    assert line.isascii() and line.isprintable()
    assert json.loads(line)["message"] == (
        "a\nb \x1b[31m \u202e \ud800 [secret] postgresql://[secret]@h/d?password=[secret] Bearer [secret]"
    )


@sqlite_only
def test_embedded_use_logs_only_its_own_faults(hub, client, caplog, monkeypatch):
    caplog.set_level(logging.DEBUG, "gitcontribute")
    hub.add_user("ada")
    client.github.sync_users(["ada"])
    assert caplog.records == []
    monkeypatch.setattr(Corpus, "view", lambda *_, **__: {}["for the log alone"])
    with pytest.raises(InternalError, match=r"\(request \w+\)") as failed:
        client.corpus.get_stats()
    assert "for the log alone" in caplog.text
    assert "for the log alone" not in str(failed.value)


def test_an_embedded_read_loads_nothing_that_only_a_service_needs():
    program = """
import sys
from gitcontribute_server import embedded
with embedded() as client:
    client.corpus.get_stats()
print(*sys.modules)"""
    for _ in ("creates the corpus", "reads it"):
        loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    heavy = {"alembic", "dbos", "grpc_health.v1", "grpc_reflection.v1alpha", "httpx", "jwt", "prometheus_client"}
    assert "sqlalchemy" in loaded.split()
    assert heavy.isdisjoint(loaded.split())


def test_metrics(hub, serve, client_of):
    hub.add_user("ada")
    assert serve().metrics_address is None
    server = serve(metrics=0)
    assert server.metrics_address.startswith("127.0.0.1:")
    hub.script("502")
    usage = client_of(server).github.sync_users(["ada"]).usage
    eventually(lambda: raw_call(server.address, "GetActors") and ("rpc_seconds_count", "GetActors") in samples(server))
    found = samples(server)
    assert found["rpcs_total", "OK", "SyncUsers"] == found["rpc_seconds_count", "SyncUsers"] == 1
    assert found["rpcs_total", "INVALID_ARGUMENT", "GetActors"] >= 1
    assert found["github_requests_total", "graphql", "502"] == 1
    assert sum(count for name, count in found.items() if name[0] == "github_requests_total") == len(hub.requests)
    assert found["github_quota_remaining", "graphql"] == usage.graphql_remaining
    assert (found["database_up",], found["jobs", "running"]) == (1, 0)


@sqlite_only
def test_a_call_that_its_caller_left_does_not_count_as_answered(hub, serve):
    server, release = serve(metrics=0), threading.Event()
    hub.default_step = release.wait
    with grpc.insecure_channel(server.address) as channel:
        call = pb.SyncServiceStub(channel).SyncUsers.future(pb.SyncUsersRequest(users=["ada"]))
        eventually(lambda: hub.requests)
        call.cancel()
        health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest())  # it follows the cancellation
    release.set()
    eventually(lambda: ("rpc_seconds_count", "SyncUsers") in samples(server))
    assert samples(server)["rpcs_total", "CANCELLED", "SyncUsers"] == 1


@sqlite_only
def test_reads_and_health_answer_while_syncs_and_streams_are_at_their_limits(hub, serve, client_of):
    hub.add_user("ada")
    server, release, questions = serve(metrics=0), threading.Event(), queue.Queue()
    client = client_of(server)
    hub.default_step = release.wait
    with ThreadPoolExecutor(MAX_SYNCS // 2) as threads, grpc.insecure_channel(server.address) as channel:
        try:
            describe = reflection_pb2_grpc.ServerReflectionStub(channel).ServerReflectionInfo
            streams = [describe(iter(questions.get, None)) for _ in range(PLACES["stream"] // 2)]
            syncs = [threads.submit(client.github.sync_users, ["ada"]) for _ in range(MAX_SYNCS // 2)]
            eventually(lambda: samples(server)["rpcs_in_flight", "write"] == len(syncs))
            eventually(lambda: samples(server)["rpcs_in_flight", "stream"] == len(streams))
            with pytest.raises(ServerBusyError):
                client.github.sync_users(["ada"], timeout=20)
            one_more = describe(iter([reflection_pb2.ServerReflectionRequest(list_services="")]))
            assert one_more.code() == StatusCode.RESOURCE_EXHAUSTED
            assert health(server.address) == health(server.address, "gitcontribute.v1.CorpusService") == "SERVING"
            with ThreadPoolExecutor(4 * READ_THREADS) as readers:  # reads wait their turn
                assert set(readers.map(lambda _: client.corpus.get_stats().actors, range(200))) == {0}
        finally:
            release.set()
            for _ in range(PLACES["stream"]):
                questions.put(None)
        assert {sync.result().results[0].status for sync in syncs} == {"complete"}


@sqlite_only
def test_a_message_past_the_limit_is_refused_and_is_no_fault_of_ours(serve, caplog):
    address = serve().address
    assert raw_call(address, "GetActors", bytes(RPCS["StartJob"].max_bytes)).code() == StatusCode.INVALID_ARGUMENT
    assert raw_call(address, "GetActors", bytes(RPCS["StartJob"].max_bytes + 1)).code() == StatusCode.RESOURCE_EXHAUSTED
    assert raw_call(address, "GetStats").code() == StatusCode.OK
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


def test_on_sigterm_health_turns_and_a_sync_stores_what_it_has(hub, database, connect, tmp_path):
    hub.add_user("ada", name="Ada Example")
    release = threading.Event()
    hub.default_step = release.wait
    with (
        ServeProcess(tmp_path / "log", "--database", database, "--github-url", hub.url) as server,
        Client(server.address) as client,
        grpc.insecure_channel(server.address) as channel,
        ThreadPoolExecutor(1) as thread,
    ):
        try:
            watch = health_pb2_grpc.HealthStub(channel).Watch(health_pb2.HealthCheckRequest())
            assert next(watch).status == health_pb2.HealthCheckResponse.SERVING
            sync = thread.submit(client.github.sync_users, ["ada", *(f"user{number}" for number in range(30))])
            eventually(lambda: any(request.path == "/users/ada" for request in hub.requests))
            server.process.terminate()
            assert next(watch).status == health_pb2.HealthCheckResponse.NOT_SERVING
            assert health(server.address) == "NOT_SERVING"
            with pytest.raises(ServerUnavailableError, match="shutting down"):
                client.corpus.get_stats()
        finally:
            release.set()
        results = sync.result().results
        assert server.process.wait() == 0
    assert (results[0].status, results[-1].status) == ("complete", "retryable")
    assert actor(connect(), "ada").profile.name == "Ada Example"
    assert [entry for entry in server.log if entry["level"] == "error"] == []
