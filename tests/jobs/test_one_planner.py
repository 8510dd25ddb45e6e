"""A call and a job do the same with the same request."""

import json
import re
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

import gitcontribute as gc
from gitcontribute_server.sandbox import populate
from gitcontribute_server.sync import batcher
from support.reading import between

sqlite_only = pytest.mark.parametrize("new_database", ["sqlite"], indirect=True)

CAST = ["ada-example", "example-guild", "nobody"]
CONTRIBUTIONS = {"facets": "contributions"}
_OF_THE_MOMENT = re.compile(r"observed_at|observation_sequence|seen_at")


def facts(client):
    """Every row of an export, without when it was read."""

    def timeless(value):
        if isinstance(value, dict):
            return {name: timeless(each) for name, each in value.items() if not _OF_THE_MOMENT.search(name)}
        return value

    files = {}
    for piece in client.corpus.export(include_private=True):
        files[piece.file] = files.get(piece.file, b"") + piece.data
    return {
        name: sorted(json.dumps(timeless(json.loads(line))) for line in data.splitlines())
        for name, data in files.items()
        if name.endswith(".jsonl")
    }


def sent(hub):
    """The requests since the last look, in any order."""
    # The URL is checked there only if a 404 happens to be the first answer.
    asked = (each for each in hub.requests if each.path != "/rate_limit")
    requests = Counter(json.dumps([each.path, each.query, each.body], sort_keys=True) for each in asked)
    hub.reset_stats()
    return requests


@pytest.mark.parametrize(
    ("settings", "request_", "years"),
    [
        ({}, {}, 0),
        ({}, {"default_facets": True}, 0),
        ({"github_token": None}, {"default_facets": True}, 0),
        ({}, {**CONTRIBUTIONS, **between("2023-07-01", "2024-07-01")}, 1),
        ({}, {**CONTRIBUTIONS, **between("2023-07-01", "2025-07-01"), "default_facets": True}, 3),
    ],
    ids=["identity", "default", "no token", "a leap year", "three years"],
)
def test_both_send_the_same_requests_and_store_the_same(
    hub, connect, new_database, finish, monkeypatch, settings, request_, years
):
    monkeypatch.setattr(batcher, "MAX_IN_FLIGHT", 1)  # else which questions share a query depends on timing
    populate(hub)
    refs = [*CAST, f"pinned={hub.add_user('pinned').id}"]
    calling, working = connect(**settings), connect(database=new_database(), **settings)

    reply = calling.github.sync_actors(refs, **request_)
    by_call = sent(hub)
    job = finish(working, working.github.start_job(refs, **request_).job)

    assert sent(hub) == by_call
    assert facts(working) == facts(calling)
    assert len(facts(working)["actors.jsonl"]) >= 3
    reads = {(each.ref, each.facet, each.status, each.period and each.period.start) for each in reply.results}
    results = list(working.github.list_job_results(job.id))
    assert {(r.ref, e.facet, e.status, e.period and e.period.start) for r in results for e in r.reads} <= reads
    assert [results[at].status for at in (0, 2, 3)] == ["complete", "not_found", "complete"]
    assert sum(read.facet == "contributions" for read in results[0].reads) == years
    assert job.advice == reply.advice


@sqlite_only
def test_pinned_accounts_are_met_by_login_and_read_by_id(hub, connect, new_database, crowd, finish):
    refs = [f"{login}={hub.account(login).id}" for login in crowd(200, name="Member")]
    calling, working = connect(), connect(database=new_database())
    assert gc.in_batches(calling.github.sync_users, refs).usage.requests == 10
    assert finish(working, working.github.start_job(refs, facets="profile").job).usage.requests == 10

    hub.rename("user0", "moved")
    hub.add_user("user0", name="Stranger")
    hub.rename("user1", "left")
    client = connect(database=new_database())
    results = client.github.sync_users(refs[:3]).results
    assert [(each.login, each.identity_change) for each in results] == [
        ("moved", "renamed"),
        ("left", "renamed"),
        ("user2", None),
    ]
    assert {actor.profile.name for actor in client.corpus.search_actors()} == {"Member"}


@sqlite_only
def test_a_call_follows_the_account_through_the_years(hub, client):
    ada = hub.add_user("ada")
    hub.contribute(ada, "issue", hub.add_repository(ada, "engine"), "2023-05-01")
    hub.script(hub.after(lambda: (hub.rename("ada", "countess"), hub.add_user("ada"))))

    reply = client.github.sync_actors(["ada", "nobody"], **CONTRIBUTIONS, **between("2023-01-01", "2025-01-01"))

    assert [(each.ref, each.period.start.year, each.status, each.database_id) for each in reply.results] == [
        ("ada", 2023, "complete", ada.id),
        ("ada", 2024, "complete", ada.id),
        ("nobody", 2023, "not_found", None),
        ("nobody", 2024, "not_found", None),
    ]


@sqlite_only
def test_a_period_that_has_not_begun_is_refused(hub, client):
    hub.add_user("ada")
    tomorrow = datetime.now(UTC) + timedelta(days=1)
    period = {"start": tomorrow, "end": tomorrow + timedelta(days=30)}
    for call in (client.github.sync_actors, client.github.start_job):
        with pytest.raises(gc.InvalidIntervalError, match="has not begun"):
            call("ada", **CONTRIBUTIONS, **period)
    with pytest.raises(gc.InvalidIntervalError, match="has not begun"):
        client.github.sync_user_contributions("ada", **period)
    assert not hub.requests and not client.github.list_jobs().items


@sqlite_only
def test_no_result_speaks_for_the_future(hub, client, run):
    hub.add_user("ada")
    new_year = datetime(datetime.now(UTC).year, 1, 1, tzinfo=UTC)
    period = {"start": new_year, "end": new_year.replace(year=new_year.year + 3)}

    reply = client.github.sync_actors("ada", **CONTRIBUTIONS, **period)
    job = run("ada", **CONTRIBUTIONS, **period)

    for [read] in (reply.results, client.github.list_job_results(job.id).items[0].reads):
        assert read.status == "complete"
        assert new_year == read.period.start < read.period.end <= datetime.now(UTC)
    assert "has not ended" in reply.advice[0] and job.advice == reply.advice
    assert [each.start for each in client.corpus.list_contribution_periods("ada")] == [new_year]
