"""The way to GitHub: certificate authorities and proxies. Every address is on loopback, though not taken for it."""

import os
import socket
import socketserver
import ssl
import threading
from contextlib import suppress

import pytest
import trustme

from gitcontribute import GitHubUnreachableError, InvalidArgumentError
from gitcontribute_server.github import endpoints
from support.reading import only


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


@pytest.fixture
def authority():
    return trustme.CA()


@pytest.fixture
def sync(hub, connect, authority, monkeypatch):
    """A function that syncs from the sandbox as from an Enterprise Server, over TLS."""
    for name in [name for name in os.environ if name.upper().endswith("_PROXY") or name.startswith("SSL_CERT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(endpoints, "is_loopback", lambda host: False)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    hub._server.socket = context.wrap_socket(hub._server.socket, server_side=True)
    hub.add_user("ada")
    return lambda: only(connect(github_url=f"https://127.0.0.1:{hub.port}").github.sync_users(["ada"])).status


@pytest.fixture
def trusted(authority, tmp_path, monkeypatch):
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))


@pytest.fixture
def socks(hub):
    """A SOCKS5 proxy that leads to the sandbox alone. `asked` has the port that each connection asked for."""

    def relay(source, sink):
        with suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(256)
            self.request.sendall(b"\5\0")
            proxy.asked.append(int.from_bytes(self.request.recv(256)[-2:]))
            self.request.sendall(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(("127.0.0.1", hub.port)) as upstream:
                threading.Thread(target=relay, args=(upstream, self.request), daemon=True).start()
                relay(self.request, upstream)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as proxy:
        proxy.asked, proxy.daemon_threads = [], True
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        yield proxy
        proxy.shutdown()


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="it takes the place of OpenSSL's store")
def test_the_systems_authorities_are_trusted_and_no_others(sync, authority, monkeypatch):
    with pytest.raises(GitHubUnreachableError, match="CERTIFICATE_VERIFY_FAILED"):
        sync()
    monkeypatch.setattr(ssl.SSLContext, "set_default_verify_paths", lambda context: authority.configure_trust(context))
    assert sync() == "complete"


@pytest.mark.parametrize("scheme", ["socks", "socks5", "socks5h"])
def test_a_socks_proxy(hub, sync, trusted, socks, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://127.0.0.1:{socks.server_address[1]}")
    assert (sync(), set(socks.asked)) == ("complete", {hub.port})


@pytest.mark.parametrize(("last", "is_used"), [("127.0.0.1", False), ("other.example", True)])
def test_no_proxy_may_hold_ipv6_entries(sync, trusted, socks, monkeypatch, last, is_used):
    monkeypatch.setenv("HTTPS_PROXY", f"socks5://127.0.0.1:{socks.server_address[1]}")
    monkeypatch.setenv("NO_PROXY", f"[::1],::1,fe80::/10,fd00::/8, {last}")
    assert (sync(), bool(socks.asked)) == ("complete", is_used)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("ALL_PROXY", "socks4://me:hunter2@127.0.0.1:9"),
        ("HTTPS_PROXY", "http://me:hunter2@127.0.0.1:port"),
        ("SSL_CERT_FILE", "hunter2.pem"),
    ],
)
def test_a_variable_that_cannot_work_is_named_and_not_quoted(sync, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    with pytest.raises(InvalidArgumentError, match=variable) as refused:
        sync()
    assert "hunter2" not in str(refused.value)


def test_a_proxy_that_is_down(sync, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as closed:
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{closed.getsockname()[1]}")
    with pytest.raises(GitHubUnreachableError, match="proxy"):
        sync()
