"""GitHub's faults and limits, and bad input: the corpus ends the same, and nobody calls on while told to wait."""

import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import grpc
import pytest

from gitcontribute import (
    GitHubRateLimitedError,
    GitHubTokenRejectedError,
    GitHubUnreachableError,
    InvalidArgumentError,
)
from gitcontribute import v1 as pb
from gitcontribute_server.github import limits
from gitcontribute_server.github.endpoints import endpoints
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from gitcontribute_server.sandbox import Reply, populate
from support.reading import SETS, SEVEN_FACETS, YEAR_2025, actor, names, only, verdict


@pytest.fixture
def database(tmp_path):
    """What GitHub does has nothing to do with the store, and waiting out its limits takes time."""
    return str(tmp_path / "corpus.db")


def facts(client, logins):
    items = client.corpus.search_contributions(logins, page_size=1000)
    return (
        [(actor(client, login).profile, [names(client, login, facet) for facet in SETS]) for login in logins],
        sorted((i.login, i.occurred_at, i.repository.full_name, i.count, i.target_url or "") for i in items),
    )


@pytest.mark.parametrize("scopes", [["read:user", "read:org", "repo"], ["repo"]], ids=["graphql", "with rest"])
def test_random_faults_leave_the_same_corpus(hub, connect, tmp_path, scopes):
    populate(hub, crowd=30, seed=2, today=date(2026, 6, 1))
    logins, token = [f"user{n}" for n in range(30)], hub.add_token(scopes=scopes)
    corpora = []
    for hub.fault_rate in (0, 0.2):
        client = connect(database=tmp_path / f"{hub.fault_rate}.db", github_token=token)
        for _ in range(3):
            reply = client.github.sync_actors(logins, facets=[*SEVEN_FACETS, "contributions"], **YEAR_2025)
            assert {result.status for result in reply.results} == {"complete"}
        corpora.append(facts(client, logins))

    assert corpora[0] == corpora[1]
    assert {request.status for request in hub.requests} - {200, 304}
    assert hub.stats.peak_in_flight <= 4


@pytest.mark.parametrize("has_token", [True, False], ids=["graphql", "rest"])
@pytest.mark.parametrize(
    "fault",
    [
        "500",
        "502",
        "504",
        "cut_body",
        "dropped",
        "typeless_error",
        "primary",
        "primary_403",
        "primary_429",
        "secondary",
        "secondary_429",
        "secondary_bare",
    ],
)
def test_each_fault_is_outlasted(hub, connect, monkeypatch, fault, has_token):
    monkeypatch.setattr(limits, "MINUTE", 1)
    hub.minute = 1
    logins = [hub.add_user(f"user{n}", followers=n).login for n in range(8)]
    client = connect(github_token=hub.token if has_token else None)
    hub.script(fault)

    reply = client.github.sync_users(logins)

    assert {result.status for result in reply.results} == {"complete"}
    assert [actor(client, login).profile.followers for login in logins] == list(range(8))
    assert (reply.usage.requests, hub.stats.ignored_limit) == (hub.stats.requests, 0)


def test_a_limit_beyond_the_cap_is_retryable_for_every_caller_and_what_finished_is_stored(hub, connect):
    hub.anonymous_quota = 3
    logins = [hub.add_user(f"user{n}").login for n in range(20)]
    client = connect(github_token=None)

    results = client.github.sync_users(logins).results
    sent = hub.stats.requests
    later = only(client.github.sync_users(["user19"]))

    assert sum(r.status == "complete" for r in results) == client.corpus.get_stats().actors == 3
    assert {(r.status, r.reason) for r in results if not r.actor_key} == {("retryable", "github_rate_limited")}
    assert timedelta(minutes=59) < later.retry_at - datetime.now(UTC) < timedelta(minutes=61)
    assert (hub.stats.requests, hub.stats.ignored_limit) == (sent, 0)


def test_a_wait_beyond_the_deadline_is_retryable(hub, client):
    hub.retry_after = 30
    hub.script("secondary")

    assert verdict(client.github.sync_users(["ada"], timeout=10)) == ("retryable", "github_rate_limited")
    with pytest.raises(GitHubRateLimitedError) as raised:
        client.github.search_users("ada", timeout=10)
    assert raised.value.retry_at > datetime.now(UTC)


def test_callers_share_four_requests_in_flight(hub, connect):
    hub.time_scale, hub.anonymous_quota = 0.1, 5000
    logins = [hub.add_user(f"user{n}").login for n in range(10)]
    client = connect(github_token=None)

    with ThreadPoolExecutor(5) as pool:
        list(pool.map(client.github.sync_users, [logins] * 5))

    assert hub.stats.peak_in_flight == 4


def test_requests_are_paced_to_the_work_of_a_minute():
    recent = [limits.Work(100 + n, 10, True) for n in range(6)]

    assert limits.paced_until(recent[:5], "graphql") == limits.paced_until(recent, "core") == 0
    assert limits.paced_until(recent, "graphql") == 160
    assert limits.paced_until([limits.Work(100, 0.01, False)] * 900, "core") == 160


def test_a_facet_that_is_too_heavy_fails_alone(hub, client):
    logins = [hub.add_user(f"user{n}", too_busy=n == 3).login for n in range(10)]

    reply = client.github.sync_actors(logins, facets=SEVEN_FACETS)

    assert [(r.ref, r.facet, r.status, r.reason) for r in reply.results if r.status != "complete"] == [
        ("user3", "repositories_contributed", "failed", "github_resource_limit")
    ]


def test_an_account_that_always_fails_does_not_fail_its_neighbours(hub, client):
    hub.add_user("broken", broken_days={date(2025, 1, 1) + timedelta(n) for n in range(365)})
    links = [("generic", f"https://example.org/{n}") for n in range(1200)]
    logins = [hub.add_user(f"user{n}", social_accounts=links).login for n in range(3)]

    reply = client.github.sync_actors(["broken", *logins], facets=["social_accounts", "contributions"], **YEAR_2025)

    assert [(r.ref, r.facet, r.status) for r in reply.results if r.status != "complete"] == [
        ("broken", "contributions", "retryable")
    ]
    assert reply.usage.requests < 80


def test_a_bare_null_in_a_query_that_gave_out_is_asked_again(hub, client):
    logins = [hub.add_user(f"user{n}").login for n in range(3)]

    def give_out(reply):
        reply.body["data"].update(a1=None, a2=None)
        reply.body["errors"] = [{"type": "RESOURCE_LIMITS_EXCEEDED", "path": ["a1", "s0_followers"]}]

    hub.script(hub.rewrite(give_out))

    assert {result.status for result in client.github.sync_users(logins).results} == {"complete"}


def test_a_wrong_path_in_the_url_makes_nobody_gone(hub, client, connect):
    client.github.sync_users([hub.add_user("ada").login])

    astray = connect(github_url=f"{hub.url}/api/v3/user", github_token=None)

    assert verdict(astray.github.sync_users(["ada"])) == ("failed", "github_bad_response")
    assert actor(client, "ada").unavailable_at is None


def test_a_github_that_is_down_is_not_hammered_and_nobody_is_gone(hub, client):
    logins = [hub.add_user(f"user{n}").login for n in range(100)]
    client.github.sync_actors(logins)
    hub.default_step = "502"

    reply = client.github.sync_actors(logins, facets=SEVEN_FACETS)

    assert {(r.status, r.reason) for r in reply.results} == {("retryable", "github_unavailable")}
    assert reply.usage.requests < 40
    assert actor(client, "user0").unavailable_at is None


@pytest.mark.parametrize("has_token", [True, False], ids=["graphql", "rest"])
def test_something_that_is_not_github_makes_nobody_gone(hub, connect, has_token):
    client = connect(github_token=hub.token if has_token else None)
    client.github.sync_users([hub.add_user("ada").login])
    hub.default_step = Reply(404, b"<html>Not Found</html>")

    assert verdict(client.github.sync_users(["ada"])) == ("failed", "github_bad_response")
    assert actor(client, "ada").unavailable_at is None


def test_a_query_that_an_older_github_refuses_falls_back_to_rest(hub, client):
    hub.add_user("ada", social_accounts=[("generic", "https://ada.example")])
    hub.script(Reply(200, {"errors": [{"message": "No such field", "extensions": {"code": "undefinedField"}}]}))

    assert verdict(client.github.sync_user_social_accounts(["ada"])) == ("complete", None)
    assert client.corpus.list_observations("ada").items[0].api == "rest"


def test_a_bad_token_or_an_unreachable_host_is_an_error_and_changes_nothing(hub, client, connect):
    client.github.sync_users([hub.add_user("ada").login])
    before = client.corpus.get_stats()
    with socket.create_server(("127.0.0.1", 0)) as closed:
        nowhere = f"http://127.0.0.1:{closed.getsockname()[1]}"

    for token in ("not-a-real-token", "two words"):
        with pytest.raises(GitHubTokenRejectedError) as raised:
            connect(github_token=token).github.sync_actors(["ada"], facets=SEVEN_FACETS)
        assert token not in str(raised.value)
    with pytest.raises(GitHubUnreachableError, match=nowhere):
        connect(github_url=nowhere).github.sync_users(["ada"])
    assert client.corpus.get_stats() == before


@pytest.mark.parametrize(
    ("method", "request_", "cause"),
    [
        ("SyncUsers", pb.SyncUsersRequest(), "users is empty"),
        ("SyncUsers", pb.SyncUsersRequest(users=["a"] * 101), "101 entries"),
        ("SyncUsers", pb.SyncUsersRequest(users=["a"], max_requests=-1), "max_requests is negative"),
        ("SyncActors", pb.SyncActorsRequest(users=["a"], facets=[99]), "unknown value 99"),
        ("SyncActors", pb.SyncActorsRequest(users=["a"], facets=[0]), "unknown value 0"),
        ("SyncUserRepositories", pb.SyncUserRepositoriesRequest(users=["a"]), "relationship is required"),
        ("SearchUsers", pb.SearchUsersRequest(query=" "), "query is empty"),
        ("SearchUsers", pb.SearchUsersRequest(query="a", page=11, page_size=100), "first 1000"),
    ],
)
def test_a_bad_request_from_any_client_names_its_cause(hub, database, method, request_, cause):
    settings = Settings(database=database, github_url=hub.url, listen="127.0.0.1:0")
    with (
        Server(settings) as server,
        grpc.insecure_channel(server.address) as channel,
        pytest.raises(grpc.RpcError) as raised,
    ):
        getattr(pb.SyncServiceStub(channel), method)(request_)

    assert (raised.value.code(), hub.requests) == (grpc.StatusCode.INVALID_ARGUMENT, [])
    assert cause in raised.value.details()


@pytest.mark.parametrize(
    ("url", "host", "rest", "graphql"),
    [
        ("github.com", "github.com", "https://api.github.com", "https://api.github.com/graphql"),
        ("https://api.github.com/", "github.com", "https://api.github.com", "https://api.github.com/graphql"),
        ("https://a.ghe.com", "a.ghe.com", "https://api.a.ghe.com", "https://api.a.ghe.com/graphql"),
        ("https://Git.example", "git.example", "https://Git.example/api/v3", "https://Git.example/api/graphql"),
        ("https://git.example/api/v3/", "git.example", "https://git.example/api/v3", "https://git.example/api/graphql"),
        ("http://127.0.0.1:1", "127.0.0.1", "http://127.0.0.1:1", "http://127.0.0.1:1/graphql"),
    ],
)
def test_the_addresses_of_a_github(url, host, rest, graphql):
    found = endpoints(url)

    assert (found.host, found.rest, found.graphql) == (host, rest, graphql)


def test_enterprise_paths_work_and_a_token_needs_tls(hub, connect):
    hub.add_organization("guild")
    connect(github_url=f"{hub.url}/api/v3").github.sync_users(["guild"])

    assert [request.path.split("/")[2] for request in hub.requests] == ["graphql", "v3"]
    assert not endpoints("http://git.example").may_carry_token
    for url in ("nonsense", "ftp://git.example", "https://user:pw@git.example", "https://", "https://git.example:x"):
        with pytest.raises(InvalidArgumentError):
            endpoints(url)
