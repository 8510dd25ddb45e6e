import json
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from urllib.request import urlopen

import pytest
from croniter import croniter
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families
from typer.testing import CliRunner

from gitcontribute import (
    AlreadyExistsError,
    Client,
    InvalidArgumentError,
    InvalidRefError,
    NotFoundError,
    PermissionDeniedError,
)
from gitcontribute_server.cli.app import app
from gitcontribute_server.inputs import periods
from gitcontribute_server.jobs import runner, schedules, timetable
from gitcontribute_server.model import times
from gitcontribute_server.runtime.admin import Admin
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from support.serving import eventually

SECOND, DAY = timedelta(seconds=1), timedelta(days=1)
PROFILES = {"accounts": ["user0", "user1"], "facets": ["profile"]}


@pytest.fixture(autouse=True)
def quick_rounds(monkeypatch, crowd):
    monkeypatch.setattr(runner, "_ROUND_SECONDS", 0.05)
    monkeypatch.setattr(runner, "_OVERDUE_SECONDS", 0)
    crowd(3)


@pytest.fixture
def stay(hub, database):
    """A function that starts a server that stays, in place of the last one, and gives its client."""
    with ExitStack() as running:

        def start(**overrides):
            running.close()
            chosen = {"database": database, "github_url": hub.url, "github_token": hub.token, "listen": "127.0.0.1:0"}
            start.server = running.enter_context(Server(Settings(**chosen | overrides)))
            return running.enter_context(Client(start.server.address))

        start.stop = running.close
        yield start


@pytest.fixture
def skip_days(monkeypatch):
    """A function that sets the clock of this process forward, for all but DBOS."""
    skipped, real_now = [0], times.now

    class Later(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(tz) + skipped[0] * DAY

    monkeypatch.setattr(times, "now", lambda: real_now() + skipped[0] * times.DAY)
    monkeypatch.setattr(periods, "datetime", Later)
    return lambda days: skipped.__setitem__(0, skipped[0] + days)


def only(client):
    [schedule] = client.github.list_schedules()
    return schedule


def ended_jobs(client, at_least):
    """Oldest first."""

    def enough():
        jobs = [job for job in client.github.list_jobs() if job.ended_at]
        return len(jobs) >= at_least and jobs[::-1]

    return eventually(enough)


@given(st.integers(0, 2**32), st.integers(1, 400), st.sampled_from([1, 60, 3600, 86_400]), st.integers(0, 50))
def test_the_cron_line_matches_every_due_time_and_is_the_same_after_each(first, count, unit, runs):
    due = first + runs * count * unit
    line = timetable.cron_line(first, count * unit)
    before = datetime.fromtimestamp(due - 1, UTC)
    assert croniter(line, before, second_at_beginning=True).get_next(float) == due
    assert timetable.cron_line(due, count * unit) == line


def test_dbos_wakes_it_and_only_its_latest_jobs_are_kept(stay, monkeypatch):
    monkeypatch.setattr(runner, "_OVERDUE_SECONDS", 10**6)  # nothing is made up
    monkeypatch.setattr(schedules, "JOBS_KEPT", 2)
    client = stay()
    assert client.github.add_schedule("Often", every=SECOND, request=PROFILES).has_server
    seen = set()
    eventually(lambda: seen.update(job.id for job in client.github.list_jobs()) or len(seen) >= 3)
    removed = client.github.remove_schedule("OFTEN").schedule
    assert removed.last_success_at
    assert [job.schedule for job in client.github.list_jobs()] == ["often"] * 2
    assert client.corpus.get_stats().observations >= 4
    assert not client.github.list_schedules().items


def test_missed_runs_are_made_up_once_and_periods_roll(stay, client, skip_days):
    first = datetime.now(UTC).replace(microsecond=0) - 10.5 * DAY
    request = {"corpus_query": {}, "not_observed_for": 7 * DAY, "facets": ["contributions"], "period": "last-month"}
    added = client.github.add_schedule("daily", every=DAY, request=request, first_run_at=first)
    assert (added.has_server, added.schedule.last_job) == (False, None)
    served = stay()
    [made_up] = ended_jobs(served, 1)
    assert (made_up.scheduled_for, only(served).next_run_at) == (first + 10 * DAY, first + 11 * DAY)
    assert client.github.list_schedules().has_server

    stay.stop()
    skip_days(40)
    served = stay()
    _, later = ended_jobs(served, 2)
    assert (later.scheduled_for, only(served).next_run_at) == (first + 50 * DAY, first + 51 * DAY)
    assert later.request.start > made_up.request.start
    for job in (made_up, later):
        assert job.request.end == job.started_at.replace(day=1, hour=0, minute=0, second=0, microsecond=0)
        assert job.request.corpus_query.observed_before == job.started_at - 7 * DAY


@pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
def test_members_are_listed_anew_for_each_run(hub, stay, database, skip_days):
    guild = hub.add_organization("guild")
    hub.add_user("ada", organizations=[guild])
    words = ["schedule", "add", "staff", "--every", "1d", "--members", "guild", "user0", "--facet", "profile"]
    assert CliRunner().invoke(app, [*words, "--database", database, "--github-url", hub.url]).exit_code == 0
    client = stay()
    ended_jobs(client, 1)
    hub.add_user("joiner", organizations=[guild])
    skip_days(1)
    logins = [{each.login for each in client.github.list_job_results(job.id)} for job in ended_jobs(client, 2)]
    assert logins == [{"user0", "ada"}, {"user0", "ada", "joiner"}]


def test_it_never_overlaps_itself_even_when_removed_and_added_again(stay, gate):
    client = stay()
    gate.close()
    client.github.add_schedule("slow", every=DAY, request=PROFILES)
    running = eventually(lambda: only(client).last_job)
    client.github.remove_schedule("slow")
    client.github.add_schedule("slow", every=DAY, request=PROFILES, first_run_at=running.started_at - 3 * DAY)
    schedules.run_if_due(stay.server.corpus, stay.server.backend.jobs, "slow")
    assert [job.id for job in client.github.list_jobs()] == [running.id]
    gate.open()
    first, second = ended_jobs(client, 2)
    assert first.ended_at <= second.started_at
    assert only(client).next_run_at > datetime.now(UTC)


@pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)
def test_a_restored_corpus_goes_on_without_its_queue(database, stay, tmp_path, skip_days):
    client = stay()
    client.github.add_schedule("daily", every=DAY, request=PROFILES)
    ended_jobs(client, 1)
    Admin(database).back_up(tmp_path / "copy.db")
    stay.stop()
    skip_days(1)
    assert ended_jobs(stay(database=tmp_path / "copy.db"), 2)[1].state == "complete"


def test_success_allows_a_missing_account_and_shows_in_metrics_and_status(hub, stay, database, skip_days):
    def last_success():
        with urlopen(f"http://{stay.server.metrics_address}/metrics") as page:
            families = text_string_to_metric_families(page.read().decode())
        [sample] = next(each for each in families if "last_success" in each.name).samples
        return sample.labels, sample.value

    client = stay(metrics="127.0.0.1:0")
    request = {"accounts": ["user0", "nobody"], "facets": ["pinned_items"]}
    client.github.add_schedule("daily", every=DAY, request=request, first_run_at=datetime.now(UTC) + DAY / 2)
    assert last_success() == ({"schedule": "daily"}, 0)
    skip_days(1)
    [job] = ended_jobs(client, 1)
    assert (job.state, only(client).last_success_at) == ("partial", job.ended_at)

    stay.stop()
    skip_days(1)
    client = stay(metrics="127.0.0.1:0", github_token="revoked")
    assert ended_jobs(client, 2)[1].state == "failed"
    assert last_success()[1] == int(job.ended_at.timestamp())
    status = CliRunner().invoke(app, ["status", "--database", database]).stdout
    assert f"{job.ended_at:%Y-%m-%d %H:%M}" in next(line for line in status.splitlines() if line.startswith("daily"))


def test_a_run_that_can_start_no_job_says_why(connect, stay):
    request = {"projects": ["forge"], "period": "90d"}
    connect(github_token=None).github.add_schedule("project", every=DAY, request=request)
    client = stay(github_token=None)
    assert eventually(lambda: only(client).reason) == "github_token_required"
    assert (only(client).last_job, only(client).next_run_at > datetime.now(UTC)) == (None, True)


def test_adding_is_safe_to_repeat_replaces_only_when_told_and_refuses_bad_input(client):
    def add(name="roster", **given):
        return client.github.add_schedule(name, **{"every": DAY, "request": PROFILES} | given).schedule

    first = add(first_run_at=datetime(2030, 1, 1, 3, tzinfo=UTC))
    assert add(first_run_at=first.next_run_at) == first
    with pytest.raises(AlreadyExistsError):
        add(request={"accounts": ["user2"]})
    replaced = add(request={"accounts": ["user2", "USER2"]}, replace=True)
    assert (replaced.accounts, replaced.next_run_at) == (1, first.next_run_at)
    for bad in (
        {"name": "a b"},
        {"every": None},
        {"every": SECOND / 2},
        {"every": 400 * DAY},
        {"request": None},
        {"request": PROFILES | {"request_id": "once"}},
        {"request": PROFILES | {"facets": ["contributions"], "period": "soon"}},
    ):
        with pytest.raises(InvalidArgumentError):
            add(**{"name": "other"} | bad)
    with pytest.raises(InvalidRefError):
        add("other", request={"accounts": ["a b"]})
    with pytest.raises(NotFoundError):
        client.github.remove_schedule("other")
    with pytest.raises(PermissionDeniedError):
        client.public_only().github.list_schedules()
    assert only(client) == replaced


def test_forgetting_reaches_schedules_and_spares_a_logins_next_holder(hub, client, stay):
    leaver = hub.add_user("before")
    client.github.sync_users(["before"])
    hub.rename(leaver, "leaver")
    hub.add_user("before")
    client.github.sync_users(["leaver", "before"])
    number = client.corpus.get_actors("leaver").results[0].actor.database_id
    requests = {
        "alone": {"accounts": ["leaver"]},
        "list": {"accounts": [f"leaver={number}", "@Leaver", "before", "user0"]},
        "members": {"members": ["Leaver/core"]},
        "projects": {"projects": ["leaver/tool", "user0"], "period": "90d"},
        "search": {"github_search": "user:leaver"},
    }
    for name, request in requests.items():
        client.github.add_schedule(name, every=DAY, request=request)
    client.corpus.forget_actors(["leaver"])
    found = list(client.github.list_schedules(page_size=3))
    assert [(bool(each.next_run_at), each.accounts, each.reason) for each in found] == [
        (False, 0, "forgotten"),
        (True, 2, None),
        (False, 0, "forgotten"),
        (True, 0, None),
        (False, 0, "forgotten"),
    ]
    assert "leaver" not in repr([each.to_dict() for each in found]).lower()
    again = client.github.add_schedule("list", every=DAY, request=requests["list"], replace=True)
    assert (again.forgotten_accounts, again.schedule.accounts) == (2, 2)
    served = stay()
    refs = {result.ref for job in ended_jobs(served, 2) for result in served.github.list_job_results(job.id)}
    assert refs == {"before", "user0"}


def test_prune_deletes_ended_jobs_but_no_fact_and_no_schedules_last_job(stay, finish):
    client = stay()
    client.github.add_schedule("daily", every=DAY, request=PROFILES)
    [scheduled] = ended_jobs(client, 1)
    finish(client, client.github.start_job(["user2"], facets=["profile"]).job)
    cut = datetime.now(UTC)
    recent = finish(client, client.github.start_job(["user1"]).job)
    deleted = {each.table: each.rows for each in client.corpus.prune(cut).deleted}
    assert (deleted["jobs"], deleted["job_accounts"]) == (1, 1)
    assert [job.id for job in client.github.list_jobs()] == [recent.id, scheduled.id]
    assert client.corpus.get_actors("user2").results[0].actor.coverage[0].status == "complete"


def test_the_verbs(hub, database, tmp_path):
    def schedule(*words):
        command = ["schedule", *words, "--database", database, "--github-url", hub.url]
        done = CliRunner().invoke(app, command, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done

    (roster := tmp_path / "roster.csv").write_text("login\nuser0\nuser1\n")
    assert "No server runs" in schedule("add", "roster", "--every", "36h", "-f", str(roster), "-p", "12m").stderr
    schedule("add", "stale", "--every", "1d", "--observed-before", "7d", "--first", "2030-01-01T03:00Z")
    schedule("add", "forge", "--every", "1w", "--project", "forge", "--period", "2025..")
    forge, listed, stale = (each["request"] for each in json.loads(schedule("list", "--json").stdout)["items"])
    assert (listed["period"], listed["start"], forge["period"], forge["end"]) == ("12m", None, "2025..", None)
    assert (bool(stale["not_observed_for"]), stale["corpus_query"]["observed_before"]) == (True, None)
    schedule("remove", "forge")
    rows = [line.split() for line in schedule("list").stdout.splitlines()[2:]]
    assert [row[:5] for row in rows] == [
        ["roster", "36h", "2", "accounts,", "12m"],
        ["stale", "1d", "a", "corpus", "query"],
    ]


@pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
def test_two_replicas_run_each_time_once_though_one_is_killed(hub, serve, client):
    """A watcher on the killed one moves to the other."""
    every = 3 * SECOND
    since = client.github.sync_users(["user0"]).snapshot
    hub.edit("user0", bio="Before the kill")
    doomed = serve()
    first = datetime.now(UTC).replace(microsecond=0)
    doomed.client.github.add_schedule("often", every=every, request=PROFILES, first_run_at=first)
    heard = next(step for step in doomed.client.corpus.watch_changes(since, timeout=60) if step.items)
    survivor = serve()
    ended_jobs(client, len(ended_jobs(client, 1)) + 1)
    doomed.kill()
    doomed.wait()
    hub.edit("user0", location="After the kill")
    ended_jobs(client, len(ended_jobs(client, 1)) + 2)
    client.github.remove_schedule("often")

    jobs = ended_jobs(client, len(list(client.github.list_jobs())))
    assert {job.state for job in jobs} == {"complete"}
    assert all((job.scheduled_for - first) % every == timedelta() for job in jobs)
    for earlier, later in pairwise(jobs):
        assert earlier.ended_at <= later.started_at
        # On a slow machine one run may stand for several times, so that much is not asserted.
        assert earlier.scheduled_for < later.scheduled_for <= later.started_at
    latest = client.corpus.get_snapshot().snapshot
    rest = survivor.client.corpus.watch_changes(cursor=heard.cursor, snapshot=latest)
    watched = [*heard.items, *(change for step in rest for change in step.items)]
    assert sorted((each.field, each.after.text) for each in watched) == sorted(
        (each.field, each.after.text) for each in client.corpus.list_changes(since)
    )
    assert len(watched) == 2
