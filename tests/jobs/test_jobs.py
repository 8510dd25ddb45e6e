"""Jobs through the SDK, in one process."""

import sqlite3
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path

import grpc
import pytest
from dbos import DBOS

import gitcontribute as gc
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs import store
from gitcontribute_server.github import transport
from gitcontribute_server.jobs import tasks
from gitcontribute_server.jobs.attempt import BatchAttempt
from gitcontribute_server.rpc import dispatch
from gitcontribute_server.rpc.dispatch import GrpcCall
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from support.serving import eventually

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)


def counts(job):
    return {str(count.status): count.accounts for count in job.counts}


def test_a_job_reads_every_account_and_tells_how_each_fared(hub, client, crowd, run):
    logins = crowd(230, name="Someone")
    job = run([*logins, "nobody", "@USER7"], facets=["profile", "social_accounts"])

    assert (job.state, job.accounts, job.done) == ("partial", 231, 231)
    assert counts(job) == {"complete": 230, "not_found": 1}
    assert job.usage.requests == hub.stats.requests
    assert client.corpus.get_actors("user229").results[0].actor.profile.name == "Someone"
    page = client.github.list_job_results(job.id, page_size=70, include_total=True)
    assert (page.total, [result.ref for result in page]) == (231, [*logins, "nobody"])
    assert [(read.facet, read.status) for read in page.items[0].reads] == [
        ("profile", "complete"),
        ("social_accounts", "complete"),
    ]
    assert [result.ref for result in client.github.list_job_results(job.id, statuses="not_found")] == ["nobody"]
    with pytest.raises(gc.CursorMismatchError):
        client.github.list_job_results(job.id, statuses="complete", cursor=page.next_cursor)


def test_a_request_id_gives_the_same_job_once(client, crowd, finish):
    logins = crowd(2)
    first = client.github.start_job(logins, facets="profile", request_id="nightly").job
    assert finish(client, first).state == "complete"
    snapshot = client.corpus.get_stats().snapshot

    again = client.github.start_job(logins, facets="profile", request_id="nightly").job
    assert (again.id, again.state) == (first.id, "complete")
    with pytest.raises(gc.AlreadyExistsError, match=first.id):
        client.github.start_job(logins[:1], facets="profile", request_id="nightly")
    other = finish(client, client.github.start_job(logins, facets="profile", max_age=timedelta(hours=1)).job)
    assert counts(other) == {"fresh": 2}
    assert client.corpus.get_stats().snapshot == snapshot, "jobs themselves make no revision"
    assert [job.id for job in client.github.list_jobs(page_size=1)] == [other.id, first.id]
    assert not client.github.list_jobs("running").items


@sqlite_only
@pytest.mark.parametrize(
    ("request_", "error", "words"),
    [
        ({}, gc.InvalidArgumentError, "exactly one"),
        ({"accounts": "ada", "github_search": "x"}, gc.InvalidArgumentError, "exactly one"),
        ({"accounts": ["ada", "no such"]}, gc.InvalidRefError, "Account 2"),
        ({"accounts": ["a"] * 1_000_001}, gc.InvalidArgumentError, "at most 1000000"),
        ({"accounts": "ada", "facets": "contributions"}, gc.InvalidIntervalError, "start and end"),
        ({"github_search": "created:yesterday"}, gc.InvalidArgumentError, "created:yesterday"),
        ({"corpus_query": {"sort": "relevance"}}, gc.InvalidArgumentError, "needs a query"),
    ],
)
def test_a_bad_request_starts_nothing(client, request_, error, words):
    with pytest.raises(error, match=words):
        client.github.start_job(**request_)
    assert not client.github.list_jobs().items


def test_an_unknown_job_is_not_found(client):
    for call in (client.github.get_job, client.github.cancel_job, client.github.list_job_results):
        with pytest.raises(gc.NotFoundError):
            call("0\x00")
    with pytest.raises(gc.NotFoundError):
        list(client.github.watch_job("abc"))


@sqlite_only
def test_many_years_follow_the_account_and_not_its_login(hub, client, run):
    ada = hub.add_user("ada")
    engine = hub.add_repository(ada, "engine")
    for day in ("2021-05-31", "2021-06-02", "2022-12-31", "2023-01-01", "2024-01-20", "2024-02-02"):
        hub.contribute(ada, "commit", engine, day, count=1)

    def hand_over():
        if client.corpus.get_actors("ada").results[0].actor:
            hub.default_step = None
            hub.rename("ada", "countess")
            hub.add_user("ada")

    hub.default_step = hand_over
    span = {"start": "2021-06-01T00:00:00Z", "end": "2024-02-01T00:00:00Z"}
    job = run("ada", facets=["profile", "contributions"], **span)

    [result] = client.github.list_job_results(job.id)
    assert (job.state, result.login, result.identity_change) == ("complete", "countess", "renamed")
    assert [read.period and read.period.start.year for read in result.reads] == [None, 2021, 2022, 2023, 2024]
    found = client.corpus.search_contributions(actors="countess", kinds="commit", **span)
    assert (len(found.items), found.coverage[0].status) == (4, "complete")


@sqlite_only
def test_a_start_finer_than_a_microsecond_is_read_once(hub, database, finish):
    hub.add_user("ada")
    request = pb.StartJobRequest(accounts=["ada"], facets=[pb.FACET_CONTRIBUTIONS])
    request.start.FromJsonString("2024-01-01T00:00:00.123456789Z")  # as a Go client's clock gives it
    request.end.FromJsonString("2024-02-01T00:00:00Z")
    settings = Settings(database=database, github_url=hub.url, github_token=hub.token)
    with Server(settings, private=True) as server, gc.Client(server.address) as client:
        job = server.backend.jobs.start(request).job
        for _ in client.github.watch_job(job.id, timeout=120):
            assert len(client.github.list_job_results(job.id).items[0].reads) <= 1
        assert finish(client, job).state == "complete"


def test_a_corpus_query_is_read_at_one_snapshot(hub, client, crowd, run):
    logins = crowd(1050)
    gc.in_batches(client.github.sync_users, logins)
    stale_before = datetime.now(UTC)
    client.github.sync_users(logins[:20])
    hub.edit("user1049", name="Changed")

    job = run(corpus_query={"observed_before": stale_before, "sort": "observed_at"}, facets="profile")

    assert (job.state, job.matches, counts(job)) == ("complete", 1030, {"complete": 1030})
    assert {result.login for result in client.github.list_job_results(job.id, page_size=1000)} == set(logins[20:])
    assert client.corpus.get_actors("user1049").results[0].actor.profile.name == "Changed"


@sqlite_only
def test_limits_are_waited_out_and_only_what_is_left_is_redone(hub, connect, crowd, finish):
    client = connect(max_wait=0)
    hub.script(None, *["secondary"] * 3)
    job = client.github.start_job(crowd(100), facets="profile").job

    steps = [step.job for step in client.github.watch_job(job.id, timeout=120)]

    assert steps[-1].state == "complete"
    assert any(step.retry_at and "rate limit" in step.waits_for for step in steps)
    for login in ("user0", "user50", "user99"):
        observations = client.corpus.list_observations(login, facet="profile")
        assert sum(each.status == "complete" for each in observations) == 1


@sqlite_only
def test_a_quota_too_small_for_a_batch_still_gets_it_done(hub, connect, crowd, finish):
    hub.anonymous_quota, hub.window = 8, 1
    client = connect(github_token=None, max_wait=0)
    job = finish(client, client.github.start_job(crowd(9), facets="social_accounts").job)
    assert (counts(job), hub.stats.ignored_limit) == ({"complete": 9}, 0)


@sqlite_only
def test_a_limit_never_counts_as_a_failure(hub, connect, crowd, finish, monkeypatch):
    monkeypatch.setattr(tasks, "RETRY_SECONDS", ())
    hub.script("secondary", None, "secondary")
    client = connect(max_wait=0)
    crowd(1, location="Atlantis")
    job = client.github.start_job(github_search="location:Atlantis", facets="profile").job
    assert finish(client, job).state == "complete"


@sqlite_only
def test_a_failure_is_tried_again_a_few_times(hub, client, crowd, run, monkeypatch):
    monkeypatch.setattr(transport, "BACKOFF", lambda _: 0)
    monkeypatch.setattr(transport, "ATTEMPTS", 1)
    hub.add_user("ada")
    by_rest = f"github:id:{hub.account('ada').id}"
    hub.script("500", "500")
    assert run(by_rest).state == "complete"

    stranger = f"github:id:{hub.add_user('grace').id}"
    hub.reset_stats()
    hub.default_step = "500"
    job = run(stranger)
    [result] = client.github.list_job_results(job.id)
    assert (job.state, result.status, result.reads[0].reason) == ("partial", "retryable", "github_unavailable")
    assert hub.stats.requests == 3


@sqlite_only
def test_batches_that_wait_to_try_again_hold_up_no_others(hub, client, crowd, monkeypatch):
    monkeypatch.setattr(tasks, "RETRY_SECONDS", (600,))
    monkeypatch.setattr(store, "BATCH", 2)
    monkeypatch.setattr(transport, "ATTEMPTS", 1)
    logins = crowd(40)
    refs = [login if number % 2 else f"github:id:{hub.account(login).id}" for number, login in enumerate(logins)]
    hub.default_step = hub.rewrite(lambda reply: "data" in reply.body or setattr(reply, "status", 500))
    job = client.github.start_job(refs).job

    waiting = next(step.job for step in client.github.watch_job(job.id, timeout=120) if step.job.retry_at)

    assert (waiting.state, waiting.done, waiting.waits_for) == ("running", 20, "GitHub keeps failing.")
    assert waiting.retry_at > datetime.now(UTC) + timedelta(minutes=5)


@sqlite_only
@pytest.mark.parametrize("rejections", [1, 12])
def test_stray_rejections_of_a_token_that_works_end_no_job(hub, client, crowd, run, monkeypatch, rejections):
    monkeypatch.setattr(transport, "REJECTION_WAITS", [0] * 4)
    crowd(1, location="Atlantis")
    hub.script(None, *["401"] * rejections)
    job = run(github_search="location:Atlantis", facets="profile")
    assert (job.state, job.done) == ("complete", 1)
    assert sum(request.status == 401 for request in hub.requests) == rejections


@sqlite_only
def test_a_token_that_is_revoked_fails_the_job_in_the_end(hub, crowd, run, monkeypatch):
    monkeypatch.setattr(transport, "REJECTION_WAITS", [0])
    crowd(1, location="Atlantis")
    hub.script(None)
    hub.default_step = "401"
    assert run(github_search="location:Atlantis", facets="profile").reason == "github_token_rejected"


@sqlite_only
def test_what_cannot_pass_fails_the_job_with_its_reason(hub, connect, crowd, finish):
    logins = crowd(3)
    period = {"facets": "contributions", "start": "2024-01-01T00:00:00Z", "end": "2024-02-01T00:00:00Z"}
    for settings, request, reason in [
        ({"github_token": "wrong"}, {"accounts": logins}, "github_token_rejected"),
        ({"github_url": "http://127.0.0.1:9"}, {"accounts": logins}, "github_unreachable"),
        ({}, {"accounts": logins, "organization_node_id": "nowhere", **period}, "organization_not_found"),
        ({}, {"github_search": "nonsense:1"}, "invalid_argument"),
    ]:
        client = connect(**settings)
        job = finish(client, client.github.start_job(**request).job)
        assert (job.state, job.reason, job.done) == ("failed", reason, 0)
        assert job.detail


@sqlite_only
def test_an_attempt_that_cannot_be_stored_is_not_repeated_at_once(hub, client, crowd, monkeypatch, caplog):
    def damaged(_):
        raise gc.IncompatibleCorpusError("The corpus is damaged.")

    monkeypatch.setattr(BatchAttempt, "_storing", damaged)
    job = client.github.start_job(crowd(1), facets="profile").job

    eventually(lambda: f"Job {job.id} is held up. The corpus is damaged." in caplog.text or hub.stats.requests > 1)
    assert hub.stats.requests == 1


@sqlite_only
def test_a_sync_whose_caller_left_before_it_began_asks_for_nothing(hub, database, monkeypatch):
    hub.add_user("ada")
    with Server(Settings(database=database, github_url=hub.url, github_token=hub.token), private=True) as server:
        syncer, calls, contexts, left = server.backend.syncer, [], [], threading.Event()
        sync_actors = syncer.sync_actors

        def once_it_has_left(*arguments, **options):
            eventually(lambda: calls)
            calls[0].cancel()
            eventually(lambda: not contexts[0].is_active())
            sync_actors(*arguments, **options)
            left.set()
            return pb.SyncActorsResponse()

        monkeypatch.setattr(syncer, "sync_actors", once_it_has_left)
        monkeypatch.setattr(dispatch, "GrpcCall", lambda *fields: contexts.append(fields[2]) or GrpcCall(*fields))
        with grpc.insecure_channel(server.address) as channel:
            method = channel.unary_unary("/gitcontribute.v1.SyncService/SyncActors")
            calls.append(method.future(pb.SyncActorsRequest(users=["ada"]).SerializeToString()))
            assert left.wait(60)
    assert hub.stats.requests == 0


def test_a_cancelled_job_asks_for_no_more(hub, client, crowd, gate, finish):
    gate.close(after=13)
    job = client.github.start_job(crowd(1200), facets="profile").job
    eventually(lambda: client.github.get_job(job.id).job.done and hub.stats.in_flight == 4)

    cancelled = client.github.cancel_job(job.id).job
    gate.open()

    assert cancelled.state == "cancelled"
    assert finish(client, client.github.start_job("user0").job).state == "complete"
    assert client.github.cancel_job(job.id).job.to_dict() == cancelled.to_dict()
    assert not client.corpus.get_actors("user1199").results[0].actor


@sqlite_only
def test_the_queue_holds_ids_alone_and_is_emptied(client, crowd, database, gate, hub, finish):
    def workflows():
        with sqlite3.connect(queue, timeout=30) as connection:
            return connection.execute("SELECT count(*) FROM workflow_status").fetchone()[0]

    queue = Path(f"{database}.run/queue.db")
    gate.close()
    job = client.github.start_job(crowd(1000)).job
    eventually(lambda: hub.stats.in_flight)
    assert 0 < workflows() <= 8
    assert b"user1" not in queue.read_bytes()
    gate.open()
    assert finish(client, job).state == "complete"
    eventually(lambda: workflows() == 0)


@sqlite_only
def test_a_programs_own_dbos_is_left_alone(client, crowd, tmp_path, caplog, finish):
    DBOS(config={"name": "host", "system_database_url": f"sqlite:///{tmp_path}/host.db"})
    try:
        DBOS.launch()
        job = client.github.start_job(crowd(1)).job
        eventually(lambda: "uses DBOS itself" in caplog.text)
        assert DBOS.list_workflows() == []
    finally:
        DBOS.destroy()
    assert finish(client, job).state == "complete"
