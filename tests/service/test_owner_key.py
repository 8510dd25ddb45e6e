"""The user who runs a server has full access with no set-up, and nobody else can get their key."""

import asyncio
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import grpc
import pytest
import trustme

from gitcontribute import AsyncClient, Client, GitContributeError, PermissionDeniedError, UnauthenticatedError
from gitcontribute._owner_key import key_file
from gitcontribute_server.rpc.listening import Address
from gitcontribute_server.runtime.server import Server
from gitcontribute_server.runtime.settings import Settings
from support.serving import ServeProcess, raw_call, run


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


def is_owner(client):
    """Only a caller who sees the viewer scope is told how many contributions there are."""
    return client.corpus.get_stats().contributions is not None


def file_of(server):
    return key_file(*Address.parse(server.address))


@contextmanager
def other_listener(address):
    """Someone else's gRPC server. Yields the `authorization` header of each call that reaches it."""
    heard = []

    class Noting(grpc.GenericRpcHandler):
        def service(self, details):
            heard.append(dict(details.invocation_metadata).get("authorization"))

    with ThreadPoolExecutor(1) as threads:
        server = grpc.server(threads, [Noting()])
        server.add_insecure_port(address)
        server.start()
        try:
            yield heard
        finally:
            server.stop(None).wait()


def test_the_owners_sdk_and_command_have_full_access_and_other_users_do_not(
    hub, serve, client_of, tmp_path, monkeypatch
):
    hub.add_user("ada")
    server = serve()
    client_of(server).github.sync_users(["ada"])
    assert stat.S_IMODE(file_of(server).stat().st_mode) == 0o600

    async def asynchronously():
        async with AsyncClient(server.address) as client:
            return (await client.corpus.get_stats()).contributions

    assert asyncio.run(asynchronously()) == 0
    forget = ["forget", "ada", "--yes", "--server", server.address]
    assert "needs a key of the role admin" in run(*forget, XDG_DATA_HOME=str(tmp_path / "another-user")).stderr
    assert run(*forget).returncode == 0
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "another-user"))
    assert not is_owner(client_of(server))
    with pytest.raises(PermissionDeniedError):
        client_of(server).corpus.forget_actors(["ada"])


def test_each_server_has_a_key_of_its_own(serve, client_of, tmp_path):
    first, second = serve(), serve(database=str(tmp_path / "second.db"))
    assert [is_owner(client_of(server)) for server in (first, second)] == [True, True]
    with pytest.raises(UnauthenticatedError):
        is_owner(client_of(second, key=file_of(first).read_text()))


def test_a_client_outlives_a_restart_and_the_old_key_does_not(database):
    with Server(Settings(database=database, listen="127.0.0.1:0")) as server:
        client, old = Client(server.address), file_of(server).read_text().strip()
        assert is_owner(client)
    assert not file_of(server).exists()
    with client, Server(Settings(database=database, listen=server.address)):
        assert is_owner(client)
        assert raw_call(server.address, "GetStats", key=old).code() == grpc.StatusCode.UNAUTHENTICATED


def test_whoever_takes_a_killed_servers_port_is_sent_no_key(database, tmp_path):
    with ServeProcess(tmp_path / "log", "--database", database) as killed:
        client = Client(killed.address)
        assert is_owner(client)
    assert file_of(killed).exists()
    with client, other_listener(killed.address) as heard, pytest.raises(GitContributeError):
        is_owner(client)
    assert heard == [None]


def test_whoever_holds_the_other_address_of_localhost_is_sent_nothing(serve):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    port = Address.parse(serve().address).port
    with other_listener(f"[::1]:{port}") as heard, Client(f"localhost:{port}") as client:
        assert is_owner(client)
    assert heard == []


def test_by_the_name_localhost_and_over_tls(serve, client_of, tmp_path):
    authority = trustme.CA()
    issued = authority.issue_cert("localhost")
    issued.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(tmp_path / "cert.key")
    server = serve(listen="localhost:0", tls_cert=tmp_path / "cert.pem", tls_key=tmp_path / "cert.key")
    assert is_owner(client_of(server, ca=authority.cert_pem.bytes()))


def test_a_server_with_keys_publishes_none(serve, new_key):
    new_key("read")
    assert not file_of(serve()).exists()


def test_a_server_that_cannot_write_its_key_says_so_and_makes_nobody_its_owner(
    serve, client_of, tmp_path, monkeypatch, caplog
):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "file"))
    assert not is_owner(client_of(serve()))
    assert "Set XDG_DATA_HOME" in caplog.text
