"""`serve --workers`: several processes on one port."""

import os
import signal
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import grpc
import httpx
import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families

from gitcontribute import Client, InvalidArgumentError, ServerUnavailableError, _owner_key
from gitcontribute import v1 as pb
from gitcontribute_server.runtime.connections import pool_size
from gitcontribute_server.runtime.settings import Settings
from support.serving import ServeProcess, eventually

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except FileNotFoundError, ProcessLookupError:
        return False


def further_workers(server):
    tasks = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    return [int(pid) for task in tasks for pid in task.read_text().split() if is_running(pid)]


def by_worker(server, name, **labels):
    [serving] = (entry for entry in server.log if entry["message"] == "Serving")
    families = text_string_to_metric_families(httpx.get(f"http://{serving['metrics']}/metrics").text)
    return {
        sample.labels.get("worker"): sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"gitcontribute_{name}" and labels.items() <= sample.labels.items()
    }


def connection_to_each_worker(server, stack):
    """The owner's stubs, by the worker that took their connection."""
    host, _, port = server.address.partition(":")
    owner = [("authorization", f"Bearer {_owner_key.look_up(host, int(port))}")]
    found = {}

    def answered():
        return by_worker(server, "rpcs_total", rpc="ListJobs", code="OK")

    def connect_once_more():
        channel = stack.enter_context(grpc.insecure_channel(server.address, [("grpc.use_local_subchannel_pool", 1)]))
        stubs = SimpleNamespace(corpus=pb.CorpusServiceStub(channel), github=pb.SyncServiceStub(channel), owner=owner)
        before = answered()
        stubs.github.ListJobs(pb.ListJobsRequest(), metadata=owner)
        found.update({worker: stubs for worker, count in answered().items() if count != before.get(worker)})
        return len(found) == 2

    eventually(connect_once_more)
    return found


@pytest.fixture
def server(hub, database, tmp_path):
    options = ["--database", database, "--github-url", hub.url, "--workers", 2, "--metrics", 0]
    with ServeProcess(tmp_path / "log", *options, GITHUB_TOKEN=hub.token) as started:
        yield started


def test_workers_share_the_corpus_the_owner_and_a_job_and_outlast_ones_death(hub, server, closing):
    logins = [hub.add_user(f"user{number}").login for number in range(30)]
    first, second = map(connection_to_each_worker(server, closing(ExitStack())).get, "01")
    second.github.SyncUsers(pb.SyncUsersRequest(users=logins[:1]), metadata=second.owner)
    assert first.corpus.GetActors(pb.GetActorsRequest(refs=logins[:1])).results[0].actor.login == logins[0]
    assert by_worker(server, "jobs", state="running") == {None: 0}

    [doomed] = further_workers(server)
    request = pb.StartJobRequest(accounts=logins, facets=[pb.FACET_PROFILE])
    job = second.github.StartJob(request, metadata=second.owner).job
    os.kill(doomed, signal.SIGKILL)
    *_, last = first.github.WatchJob(pb.WatchJobRequest(id=job.id), metadata=first.owner, timeout=120)
    assert (last.job.state, last.job.done) == (pb.JOB_STATE_COMPLETE, len(logins))

    eventually(lambda: by_worker(server, "database_up") == {"0": 1, "1": 1})
    connection_to_each_worker(server, closing(ExitStack()))
    [replacement] = further_workers(server)
    server.process.terminate()
    assert server.process.wait() == 0
    assert not is_running(replacement)
    errors = [(entry["worker"], entry["status"]) for entry in server.log if entry["level"] == "error"]
    assert errors == [(1, -signal.SIGKILL)]


@sqlite_only
def test_the_port_is_not_shared_with_another_server_and_no_worker_outlives_the_first(server, serve):
    with pytest.raises(ServerUnavailableError, match="already in use"):
        serve(listen=server.address, workers=2)
    [worker] = further_workers(server)
    server.process.kill()
    eventually(lambda: not is_running(worker))


@sqlite_only
def test_a_signal_to_every_process_lets_a_workers_sync_answer(hub, server, closing, hold_github):
    hub.add_user("ada")
    second = connection_to_each_worker(server, closing(ExitStack()))["1"]
    release = hold_github()
    sync = second.github.SyncUsers.future(pb.SyncUsersRequest(users=["ada"]), metadata=second.owner)
    eventually(lambda: hub.requests)
    for pid in (*further_workers(server), server.process.pid):
        os.kill(pid, signal.SIGTERM)

    def is_refused():
        return second.corpus.GetStats.future(pb.GetStatsRequest()).code() == grpc.StatusCode.UNAVAILABLE

    eventually(is_refused)
    release.set()
    assert len(sync.result().results) == 1
    assert server.process.wait() == 0


@pytest.mark.parametrize("workers", [1, 2, 3, 4, 8])
def test_by_default_the_workers_connections_fit_postgresqls_default(workers):
    assert 4 <= pool_size(Settings(database="postgresql://127.0.0.1:9/corpus", workers=workers)) <= 80 // workers - 6


def test_too_few_connections_are_refused_with_the_number_that_would_do():
    with pytest.raises(InvalidArgumentError, match="--connections 90 or more"):
        pool_size(Settings(database="postgresql://127.0.0.1:9/corpus", workers=9))
    assert pool_size(Settings(database="corpus.db", workers=9)) == pool_size(Settings())


@pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
@pytest.mark.bare_database
def test_a_server_keeps_to_its_connections_with_a_job_and_many_readers(hub, database, postgres, serve, closing):
    user = database.rpartition("/")[2]
    with psycopg.connect(database, autocommit=True) as connection:
        connection.execute(f"CREATE ROLE {user} LOGIN CONNECTION LIMIT 10; ALTER DATABASE {user} OWNER TO {user}")
    server = serve(database=database.replace("postgres@", f"{user}@"), connections=10)
    client, stub = closing(Client(server.address)), pb.CorpusServiceStub(closing(grpc.insecure_channel(server.address)))
    job = client.github.start_job([hub.add_user(f"user{number}").login for number in range(60)]).job
    while client.github.get_job(job.id).job.state == "running":
        reads = [stub.GetStats.future(pb.GetStatsRequest()) for _ in range(20)]
        assert {read.code() for read in reads} == {grpc.StatusCode.OK}
    assert client.github.get_job(job.id).job.state == "complete"
    assert "too many connections" not in postgres.log_text
