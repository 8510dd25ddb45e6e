"""What GitHub answers besides facts: stray 401s, limits in a 200, suspensions and redirects."""

import pytest

from gitcontribute import GitHubTokenRejectedError
from gitcontribute_server.github import transport
from gitcontribute_server.sandbox import Reply, Sandbox
from support.reading import only

pytestmark = pytest.mark.usefixtures("short_waits")
SECONDARY = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


@pytest.fixture(autouse=True)
def ada(hub):
    return hub.add_user("ada")


def synced(client, **options):
    return only(client.github.sync_users(["ada"], **options))


def test_stray_401s_end_no_job(hub, client):
    hub.script("401", "401")
    job = client.github.start_job(["ada"], facets=["profile"]).job
    assert list(client.github.watch_job(job.id))[-1].job.state == "complete"
    hub.script(*["401"] * 4)  # a token that has worked is trusted for longer
    assert synced(client).status == "complete"


def test_a_token_that_works_beside_a_rejected_request_is_trusted(hub, connect, ada, monkeypatch):
    monkeypatch.setattr(transport, "REJECTION_WAITS", [0.2, 0.2, 0.001, 0.001])
    hub.script("401", None, "401", "401")
    done = connect().github.sync_users([f"github:id:{account.id}" for account in (ada, hub.viewer)])
    assert {result.status for result in done.results} == {"complete"}


@pytest.mark.parametrize("by", ["user{}", "github:id:{}"], ids=["graphql", "rest"])
def test_a_bad_token_fails_after_few_requests_with_githubs_reason(hub, connect, by):
    client = connect(github_token="revoked")
    with pytest.raises(GitHubTokenRejectedError, match="Bad credentials"):
        client.github.sync_users([by.format(number) for number in range(1, 101)])
    assert len(hub.requests) <= 20
    with pytest.raises(GitHubTokenRejectedError):
        synced(client, max_requests=1)


@pytest.mark.parametrize("ref", ["ada", "github:id:1"], ids=["graphql", "rest"])
def test_a_suspended_accounts_token_gets_githubs_reason(hub, client, ref):
    hub.default_step = Reply(403, {"message": f"Sorry. Your account was suspended\n\x1b[2J{hub.token}"})
    with pytest.raises(GitHubTokenRejectedError, match=r"Sorry\. Your account was suspended  \[2J\[secret\]\."):
        client.github.sync_users([ref])
    assert len(hub.requests) == 1


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        ({"errors": [{"message": SECONDARY}]}, {"retry-after": "600"}),
        ({"data": None, "errors": [{"message": SECONDARY}]}, {}),
        ({"message": SECONDARY}, {}),
        ({"errors": [{"message": "Slow down."}]}, {"retry-after": "600"}),
    ],
)
def test_a_secondary_limit_in_a_200_is_obeyed(hub, connect, body, headers):
    hub.script(Reply(200, body, headers))
    result = synced(connect(max_wait=1))
    assert (result.status, result.reason.name, len(hub.requests)) == ("retryable", "GITHUB_RATE_LIMITED", 1)


def test_days_are_asked_for_in_utc(hub, client):
    synced(client)
    assert {request.headers["time-zone"] for request in hub.requests} == {"UTC"}


@pytest.mark.parametrize("absolute", [True, False])
def test_a_301_within_the_host_is_followed_with_its_query(hub, connect, absolute):
    hub.script(Reply(301, {"message": "Moved Permanently"}, {"location": f"{hub.url * absolute}/search/users"}))
    assert [actor.login for actor in connect().github.search_users("ada").actors] == ["ada"]
    assert [(each.query["q"], each.credential) for each in hub.requests] == [("ada", hub.token)] * 2


def test_no_other_redirect_is_followed(hub, client):
    with Sandbox() as other:
        for location in (other.url, other.url.removeprefix("http:"), hub.url.replace("http", "https"), "/graphql"):
            hub.reset_stats()
            hub.default_step = Reply(301, {}, {"location": location})
            result = synced(client)
            assert (result.status, "redirect" in result.detail) == ("failed", True)
            assert len(hub.requests) == (4 if location == "/graphql" else 1)
        assert other.requests == []
