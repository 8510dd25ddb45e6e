"""Where a server listens, and how that is protected."""

import re
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
lazy import ssl

import grpc

from gitcontribute import InvalidArgumentError, ServerUnavailableError
from gitcontribute_server.model.addresses import is_loopback


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Address:
        """HOST:PORT, or a port alone for loopback."""
        parts = re.fullmatch(r"(?:(\[[0-9a-fA-F:.]+\]|[\w.-]+):)?(\d{1,5})", text.strip(), re.ASCII)
        if not parts or int(parts[2]) > 65535:
            raise InvalidArgumentError(f"{text!r} is no address to listen on. Give HOST:PORT, such as 127.0.0.1:50051.")
        return cls((parts[1] or "127.0.0.1").strip("[]"), int(parts[2]))

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError, UnicodeError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
            raise ServerUnavailableError(f"Cannot listen on {self}: {cause}. Choose another address.") from None


class Listener:
    """The checked settings of a server's port."""

    def __init__(self, listen: str, tls_cert: Path | None, tls_key: Path | None, *, plaintext: bool) -> None:
        self.address = Address.parse(listen)
        self.bound: list[Address] = []
        self.is_exposed = not is_loopback(self.address.host)
        self.tls = _tls(tls_cert, tls_key, plaintext)
        if self.is_exposed and not (self.tls or plaintext):
            raise InvalidArgumentError(
                f"Listening on {self.address} opens the corpus to the network, which needs TLS. "
                "Give --tls-cert and --tls-key or, behind a mesh that encrypts, --listen-plaintext."
            )

    def bind(self, server: grpc.Server) -> Address:
        """Refuses a port that is in use, also by a server whose workers share it."""
        host, port = self.address
        with self.address.explained():
            if host.lower() != "localhost":
                return self._bind(server, _free(self.address))
            # gRPC would settle for either address of this name, and not say which one it got.
            port = self._bind(server, _free(Address("127.0.0.1", port))).port
        with suppress(OSError, RuntimeError):
            self._bind(server, _free(Address("::1", port)))
        return Address(host, port)

    def join(self, server: grpc.Server, addresses: list[Address]) -> None:
        """Listen beside the first worker, which has bound these."""
        for address in addresses:
            with address.explained():
                self._bind(server, address)

    def _bind(self, server: grpc.Server, address: Address) -> Address:
        port = server.add_secure_port(str(address), self.tls) if self.tls else server.add_insecure_port(str(address))
        self.bound.append(Address(address.host, port))
        return self.bound[-1]


def _free(address: Address) -> Address:
    """gRPC would only say that it failed to bind, and not why. With workers, it would not even fail."""
    with socket.create_server(address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET) as trial:
        return Address(address.host, trial.getsockname()[1])


def _tls(tls_cert: Path | None, tls_key: Path | None, plaintext: bool) -> grpc.ServerCredentials | None:
    if not (tls_cert or tls_key):
        return None
    if not (tls_cert and tls_key):
        raise InvalidArgumentError("TLS needs both --tls-cert and --tls-key.")
    if plaintext:
        raise InvalidArgumentError("Give --listen-plaintext or a TLS certificate, not both.")

    cert, key = tls_cert.expanduser(), tls_key.expanduser()
    pair = _read(key, "--tls-key"), _read(cert, "--tls-cert")
    try:  # here too, gRPC would not say what is wrong
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key, password="")
    except ssl.SSLError as error:
        if error.reason == "KEY_VALUES_MISMATCH":
            raise InvalidArgumentError("--tls-key is not the key of the certificate in --tls-cert.") from None
        raise InvalidArgumentError(
            "--tls-cert must hold a PEM certificate, and --tls-key its PEM key, without a passphrase."
        ) from None
    return grpc.ssl_server_credentials([pair])


def _read(path: Path, flag: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:  # the path is not repeated: it may be the key's own text
        raise InvalidArgumentError(f"Cannot read the file given as {flag}: {error.strerror}.") from None
