"""Jobs outlive their processes."""

import json
import shutil
import signal
import time
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

import gitcontribute as gc
from gitcontribute import v1 as pb
from gitcontribute_server import embedded
from gitcontribute_server.runtime.admin import Admin
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from support.serving import eventually

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)


@pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
def test_a_replica_joins_in_and_finishes_the_job_of_a_killed_one(hub, serve, crowd, gate, finish):
    first, second = serve(), serve()
    logins = crowd(1000, name="Someone")
    gate.close(after=16)
    job = first.client.github.start_job(logins, facets="profile").job
    eventually(lambda: second.client.github.get_job(job.id).job.done and hub.stats.in_flight == 4)
    page = first.client.github.list_job_results(job.id, page_size=10)
    assert hub.stats.peak_in_flight == 4

    first.kill()
    first.wait()
    gate.open()
    eventually(lambda: second.client.github.get_job(job.id).job.state == "complete")

    assert second.client.corpus.search_actors(query="someone", include_total=True).total == 1000
    assert hub.stats.requests <= 40 + 2 * 3 * 4, "more than the batches in flight were redone"
    rest = second.client.github.list_job_results(job.id, cursor=page.next_cursor, page_size=1000)
    assert [result.ref for result in [*page.items, *rest]] == logins
    assert all(json.loads(line)["level"] == "info" for line in second.log.read_text().splitlines())


@pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
def test_a_job_outlasts_its_database_going_away_and_a_server_stops_meanwhile(
    hub, serve, crowd, gate, postgres, database
):
    name = database.rpartition("/")[2]

    def let_in(is_allowed):
        with psycopg.connect(postgres.url("postgres"), autocommit=True) as admin:
            admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS {is_allowed}")
            if not is_allowed:
                admin.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s", [name])

    staying, leaving = serve(), serve()
    gate.close()
    job = leaving.client.github.start_job(crowd(500), facets="profile").job
    eventually(lambda: hub.stats.in_flight == 4)
    let_in(False)
    gate.open()
    leaving.terminate()
    assert leaving.wait(60) == 0
    let_in(True)

    def is_complete():
        with suppress(gc.StorageUnavailableError):
            return staying.client.github.get_job(job.id).job.state == "complete"

    eventually(is_complete)


@sqlite_only
def test_a_server_resumes_after_sigterm_and_without_its_queue(hub, serve, crowd, database):
    server = serve()
    hub.time_scale = 1
    job = server.client.github.start_job(crowd(200), facets="profile").job
    eventually(lambda: hub.stats.in_flight)
    server.terminate()
    assert server.wait(60) == 0
    shutil.rmtree(f"{database}.run")  # as in a restored backup
    hub.time_scale = 0

    client = serve().client
    eventually(lambda: client.github.get_job(job.id).job.state != "running")
    assert [(count.status, count.accounts) for count in client.github.get_job(job.id).job.counts] == [("complete", 200)]


@sqlite_only
def test_a_restored_corpus_goes_on_beside_a_queue_that_is_further_ahead(hub, database, crowd, gate, finish, tmp_path):
    settings = {"database": database, "github_url": hub.url, "github_token": hub.token}
    logins = crowd(1000)
    gate.close()
    with embedded(**settings) as client:
        job = client.github.start_job(logins).job
        Admin(database).back_up(tmp_path / "backup.db")
        gate.open()
        assert finish(client, job).state == "complete"
        hub.retry_after = 1
        hub.default_step = "secondary"
        unknown_to_the_backup = client.github.start_job("user0").job
        eventually(lambda: hub.requests[-1].status == 403)
    hub.default_step = None
    for suffix in ("-wal", "-shm"):
        Path(database + suffix).unlink(missing_ok=True)
    shutil.copy(tmp_path / "backup.db", database)

    with embedded(**settings) as client:
        assert client.github.get_job(job.id).job.done == 0
        assert finish(client, job).done == 1000
        assert unknown_to_the_backup.id not in [each.id for each in client.github.list_jobs()]


@sqlite_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_watch_carries_on_a_command_that_was_stopped(hub, launch, client, crowd, tmp_path, stop):
    (roster := tmp_path / "roster.txt").write_text("\n".join(crowd(400)))
    hub.time_scale = 1
    command = launch("jobs", "start", "--file", str(roster), "--facet", "profile")
    eventually(lambda: hub.stats.in_flight)
    command.send_signal(stop)
    assert command.wait(60) != 0
    [job] = client.github.list_jobs("running")
    assert f"jobs watch {job.id}" in command.log.read_text()
    assert "Traceback" not in command.log.read_text()
    hub.time_scale = 0

    watcher = launch("jobs", "watch", job.id, "--json")
    assert json.loads(watcher.communicate(timeout=120)[0])["job"]["counts"] == [{"status": "complete", "accounts": 400}]
    assert watcher.returncode == 0


@sqlite_only
def test_a_command_without_the_token_only_watches_a_servers_job(hub, serve, launch, crowd):
    server = serve()
    hub.time_scale = 1
    job = server.client.github.start_job(crowd(400), facets=["profile", "pinned_items"]).job

    assert launch("jobs", "watch", job.id, token="").wait(120) == 0
    assert {request.credential for request in hub.requests} == {hub.token}


@sqlite_only
def test_only_a_process_that_can_read_as_much_takes_a_job_over(hub, connect, database, crowd, finish):
    hub.retry_after = 600
    hub.script("secondary")
    with embedded(database=database, github_url=hub.url, github_token=hub.token, max_wait=0) as client:
        job = client.github.start_job(crowd(3), facets="pinned_items").job
        next(step for step in client.github.watch_job(job.id) if step.job.retry_at)

    with pytest.raises(gc.GitHubTokenRequiredError):
        finish(connect(github_token=None), job)
    with pytest.raises(gc.HostMismatchError):
        finish(connect(github_url="http://localhost:9"), job)
    assert finish(connect(github_token=hub.add_token("user0")), job).state == "complete"


@sqlite_only
def test_a_watcher_carries_on_a_job_that_another_took_over_and_left(hub, database, crowd):
    hub.retry_after = 600
    hub.script("secondary")
    logins = crowd(3)
    new_token = Settings(database=database, github_url=hub.url, github_token=hub.add_token("user0"))
    with Server(new_token, private=True) as watcher:
        with embedded(database=database, github_url=hub.url, github_token=hub.token, max_wait=0) as first:
            job = first.github.start_job(logins, facets="profile").job
            next(step for step in first.github.watch_job(job.id) if step.job.retry_at)
            steps = watcher.backend.jobs.watch(pb.WatchJobRequest(id=job.id), lambda: time.monotonic() < give_up)
            give_up = time.monotonic() + 30
            next(steps)
        with Server(new_token, private=True) as other:
            runner = other.backend.jobs.runner
            runner.wind_down()
            runner.take_over(job.id, "gone")

        assert list(steps)[-1].job.state == pb.JOB_STATE_COMPLETE
