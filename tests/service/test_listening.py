import json
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import trustme

from gitcontribute import InvalidArgumentError, ServerUnavailableError, UnauthenticatedError
from gitcontribute_server.rpc import listening
from support.serving import run


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


@pytest.fixture
def tls(tmp_path):
    """Settings for a certificate that the authority in ca.pem signed."""
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    authority.private_key_pem.write_to_path(tmp_path / "other.key")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "cert.key")
    return {"tls_cert": tmp_path / "cert.pem", "tls_key": tmp_path / "cert.key"}


@pytest.fixture
def as_if_exposed(monkeypatch):
    """The server takes loopback for the network, so that no test opens a port to it."""
    monkeypatch.setattr(listening, "is_loopback", lambda host: False)


@pytest.mark.parametrize("listen", ["0.0.0.0:1", "[::]:1", "192.0.2.1:1", "corpus.example:1", "localhost.example:1"])
def test_other_addresses_need_tls(listen):
    with pytest.raises(InvalidArgumentError, match="needs TLS"):
        listening.Listener(listen, None, None, plaintext=False)  # it checks, and binds nothing


@pytest.mark.parametrize("listen", ["127.0.0.1:1", "[::1]:1", "localhost:1", "50051"])
def test_loopback_does_not(listen):
    assert not listening.Listener(listen, None, None, plaintext=False).is_exposed


@pytest.mark.parametrize("listen", ["localhost", ":1", "::1:1", "localhost:65536", "http://localhost:1", "unix:/a:1"])
def test_what_is_no_address(listen):
    with pytest.raises(InvalidArgumentError, match="HOST:PORT"):
        listening.Listener(listen, None, None, plaintext=False)


@pytest.mark.parametrize("mesh", [False, True])
def test_an_exposed_server_needs_a_live_key(as_if_exposed, serve, client_of, admin, new_key, tls, tmp_path, mesh):
    protection, trust = ({"listen_plaintext": True}, {}) if mesh else (tls, {"ca": tmp_path / "ca.pem"})
    with pytest.raises(InvalidArgumentError, match="needs a key"):
        serve(**protection)
    admin.revoke_key(new_key("admin"))
    with pytest.raises(InvalidArgumentError, match="needs a key"):
        serve(**protection)
    key = new_key("read")
    with pytest.raises(InvalidArgumentError, match="needs TLS"):
        serve()
    server = serve(**protection)
    assert client_of(server, key=key, **trust).corpus.get_stats().actors == 0
    with pytest.raises(UnauthenticatedError):
        client_of(server, **trust).corpus.get_stats()


def test_wrong_tls_settings_name_their_cause(serve, tls, tmp_path):
    for wrong, cause in [
        ({"tls_key": None}, "needs both"),
        ({"tls_key": tmp_path / "missing"}, "--tls-key: No such file"),
        ({"tls_key": tmp_path / "other.key"}, "not the key of the certificate"),
        ({"tls_cert": tls["tls_key"]}, "must hold a PEM certificate"),
        ({"listen_plaintext": True}, "not both"),
    ]:
        with pytest.raises(InvalidArgumentError, match=cause):
            serve(**tls | wrong)


def test_the_command_takes_a_key_and_a_ca(hub, serve, new_key, tls, tmp_path):
    hub.add_user("ada", name="Ada Example")
    key, server = new_key("sync"), ["--server", serve(**tls).address]
    trusting = [*server, "--ca", tmp_path / "ca.pem"]
    assert run("sync", "ada", *trusting, "--key", key).returncode == 0
    assert "Ada Example" in run("show", "ada", *trusting, GITCONTRIBUTE_KEY=key).stdout
    assert "needs a key" in run("show", "ada", *trusting).stderr
    assert "Cannot reach" in run("show", "ada", *server, "--key", key).stderr


@pytest.mark.parametrize("setting", ["listen", "metrics"])
def test_a_port_in_use(serve, setting):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(ServerUnavailableError, match="already in use"):
        serve(**{setting: f"127.0.0.1:{taken.getsockname()[1]}"})


def test_buf_curl_finds_the_contract_by_reflection(hub, serve, new_key, tls, tmp_path):
    buf = shutil.which("buf", path=Path(sys.executable).parent) or pytest.skip("buf is not installed")
    hub.add_user("ada")
    options = ["--protocol", "grpc", "--cacert", tmp_path / "ca.pem", "-H", f"authorization: Bearer {new_key('sync')}"]
    url = f"https://{serve(**tls).address}"

    def curl(*words):
        return subprocess.run(
            [buf, "curl", *options, "--reflect-header", "*", *words], capture_output=True, text=True, check=True
        ).stdout

    synced = json.loads(curl("-d", '{"users": ["ada"]}', f"{url}/gitcontribute.v1.SyncService/SyncUsers"))
    assert synced["results"][0]["status"].endswith("COMPLETE")
    assert json.loads(curl(f"{url}/grpc.health.v1.Health/Check")) == {"status": "SERVING"}
    assert "gitcontribute.v1.CorpusService/GetActors" in curl("--list-methods", url).split()
