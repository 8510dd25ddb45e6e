import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from gitcontribute import GitHubTokenRejectedError, GitHubUnreachableError, InvalidArgumentError
from gitcontribute_server.github import installation
from gitcontribute_server.runtime.settings import Settings
from gitcontribute_server.sandbox import Reply, Sandbox
from support.reading import only

KEY = rsa.generate_private_key(65537, 2048)
PEM = KEY.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()).decode()
APP = {"github_token": None, "github_app_id": 7, "github_app_installation_id": 42, "github_app_key": PEM}


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


@pytest.fixture(autouse=True)
def ada(hub):
    hub.add_user("ada")


@pytest.fixture
def clock(monkeypatch):
    """The credential's clock, which runs `ahead` of the sandbox's."""
    clock = SimpleNamespace(ahead=0, time=lambda: time.time() + clock.ahead)
    monkeypatch.setattr(installation, "time", clock)
    return clock


def synced(client):
    return only(client.github.sync_users(["ada"])).status


def test_an_app_trades_a_signed_proof_for_one_token(hub, connect, tmp_path):
    (tmp_path / "app.pem").write_text(PEM)
    client = connect(**APP | {"github_app_key": tmp_path / "app.pem"})
    with ThreadPoolExecutor(6) as threads:
        assert set(threads.map(synced, [client] * 6)) == {"complete"}
    [proof] = hub.app_jwts
    claims = jwt.decode(proof, jwt.Key.load(KEY.public_key(), "RS256"), ["RS256"], issuer="7")
    assert claims["exp"] - claims["iat"] <= 600
    assert hub.requests[0].path == "/app/installations/42/access_tokens"


def test_the_token_is_renewed_before_it_runs_out_and_stays_one_grant(hub, connect, clock):
    client = connect(**APP)
    for clock.ahead, tokens in [(0, 1), (3200, 1), (3400, 2), (3500, 2)]:
        assert (synced(client), len(hub.app_jwts)) == ("complete", tokens)
    assert len({seen.grant for seen in client.corpus.list_observations("ada")}) == 1


def test_a_failed_renewal_falls_back_on_the_token_that_still_works(hub, connect, clock):
    client = connect(**APP)
    synced(client)
    clock.ahead = 3400
    hub.script(Reply(500, b""))
    assert (synced(client), len(hub.app_jwts)) == ("complete", 1)


def test_an_early_401_gets_one_renewal(hub, connect, short_waits):
    client = connect(**APP)
    synced(client)
    hub.revoke(hub.requests[-1].credential)
    assert (synced(client), len(hub.app_jwts)) == ("complete", 2)
    hub.script("401", None, *["401"] * 4)  # a new token takes a while to work
    assert (synced(client), len(hub.app_jwts)) == ("complete", 3)
    hub.script("401", None, *["401"] * 5)
    with pytest.raises(GitHubTokenRejectedError):
        synced(client)
    assert len(hub.app_jwts) == 4


@pytest.mark.parametrize("step", ["502", "dropped", "cut_body", Reply(201, []), Reply(201, {"token": "a\nb"})], ids=str)
def test_a_glitch_in_getting_a_token_is_retried(hub, connect, step):
    hub.script(step)
    assert synced(connect(**APP)) == "complete"


def test_a_limit_on_getting_a_token_is_obeyed(hub, connect):
    hub.retry_after = 600
    hub.script("secondary")
    assert only(connect(**APP).github.sync_users(["ada"], timeout=2)).status == "retryable"
    assert len(hub.requests) == 1


@pytest.mark.parametrize(("status", "advice"), [(401, "clock"), (403, "suspended"), (404, "installation's ID")])
def test_a_refusal_says_what_to_check(hub, connect, status, advice):
    hub.script(Reply(status, {"message": "No"}))
    with pytest.raises(GitHubTokenRejectedError, match=advice):
        synced(connect(**APP))


def test_no_github_there(connect):
    with Sandbox() as gone:
        pass
    with pytest.raises(GitHubUnreachableError):
        synced(connect(**APP, github_url=gone.url))


def test_no_credential_follows_a_redirect(hub, connect):
    with Sandbox() as other:
        hub.default_step = Reply(307, {}, {"location": f"{other.url}/graphql"})
        with pytest.raises(GitHubTokenRejectedError):
            synced(connect(**APP))
        assert synced(connect()) == "failed"
        assert other.requests == []


def test_no_token_follows_a_link(hub, connect):
    with Sandbox() as other:
        hub.default_step = hub.rewrite(lambda reply: reply.headers.update(link=f'<{other.url}/more>; rel="next"'))
        client = connect(github_token=hub.add_token(scopes=[]))  # which reads organizations through REST
        client.github.sync_user_organizations(["ada"], max_pages=2)
        assert [request.query["page"] for request in hub.requests if request.path.endswith("/orgs")] == ["1", "2"]
        assert other.requests == []


@pytest.mark.parametrize("key", [PEM[:300], PEM[40:], "missing.pem"], ids=["cut", "headless", "missing"])
def test_a_wrong_key_stops_the_start_and_is_not_shown(serve, key):
    with pytest.raises(InvalidArgumentError, match="GitHub App's key") as refused:
        serve(**APP | {"github_app_key": key})
    assert PEM[40:80] not in str(refused.value)


def test_one_credential(monkeypatch):
    app = {name: value for name, value in APP.items() if value}
    assert Settings().credential_kind == "gh"
    for variable in ("GH_TOKEN", "GITHUB_TOKEN", "GITCONTRIBUTE_GITHUB_TOKEN"):  # each beats those before it
        assert Settings(**app).github_token is None
        monkeypatch.setenv(variable, variable.lower())
        assert Settings().github_token == variable.lower()
    assert Settings(github_token=None).credential_kind == "none"
    with pytest.raises(InvalidArgumentError, match="not both"):
        Settings(**app)
    with pytest.raises(InvalidArgumentError, match=r"also needs github_app_installation_id .* and github_app_key"):
        Settings(github_app_id=7)


def test_only_prefixed_variables_are_settings(monkeypatch):
    before = Settings()
    for name in set(Settings.__dataclass_fields__) - {"github_token"}:
        monkeypatch.setenv(name.upper(), "1")
    assert Settings() == before


@pytest.mark.parametrize("name", ["MAX_WAIT", "GITHUB_APP_INSTALLATION_ID", "LISTEN_PLAINTEXT", "LOG_LEVEL"])
def test_a_bad_value_is_one_line_that_names_it_and_does_not_quote_it(monkeypatch, name):
    monkeypatch.setenv(f"GITCONTRIBUTE_{name}", "hunter2")
    with pytest.raises(InvalidArgumentError, match=f"^[^\n]*GITCONTRIBUTE_{name}[^\n]*$") as refused:
        Settings()
    assert "hunter2" not in str(refused.value)
