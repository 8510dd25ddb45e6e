"""Where a client connects, and how the connection and the key are protected."""

import ipaddress
import os
import re
from pathlib import Path
from typing import NamedTuple

import grpc

from gitcontribute import _owner_key
from gitcontribute.errors import InvalidArgumentError

Options = list[tuple[str, str | int]]

_HOST_AND_PORT = re.compile(
    r"(?:dns:///|dns:|ipv4:|ipv6:)?(?:\[(?P<ipv6>[^\]]+)\]|(?P<host>[^:/]+))(?::(?P<port>[0-9]+))?"
)
_HEADER_SAFE = re.compile(r"[!-~]+")

_OPTIONS: Options = [
    # Despite its name, this is how long one attempt to connect may take.
    ("grpc.min_reconnect_backoff_ms", 5000),
    # Notice soon that a restarted server is back.
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1000),
    # A new client does not inherit another's wait after a failure.
    ("grpc.use_local_subchannel_pool", 1),
    # Pages stay under gRPC's 4 MB, but a single raw payload may not.
    ("grpc.max_receive_message_length", 256 * 1024 * 1024),
]


def is_loopback(target: str) -> bool:
    """Whether the target is certain to be on this machine. It looks no name up."""
    if target.startswith(("unix:", "unix-abstract:")):
        return True
    if not (match := _HOST_AND_PORT.fullmatch(target)):
        return False
    host = match["ipv6"] or match["host"]
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Route(NamedTuple):
    """Where a call goes, and the key that goes with it."""

    target: str
    metadata: tuple[tuple[str, str]] | None


class Connection:
    """Checked settings, from which either kind of channel is opened."""

    def __init__(
        self,
        target: str,
        *,
        key: str | None,
        ca: str | os.PathLike[str] | bytes | None,
        tls: bool | None,
        allow_plaintext_key: bool,
        options: Options,
    ) -> None:
        self.target = target.strip()
        if not self.target or self.target.lower().startswith(("http://", "https://", "grpc://", "grpcs://")):
            raise InvalidArgumentError("`target` is host:port or unix:PATH, not a URL. Ask for TLS with `tls` or `ca`.")
        if ca is not None and tls is False:
            raise InvalidArgumentError("`ca` needs TLS, which `tls=False` turns off. Leave one of them out.")
        loopback = is_loopback(self.target)
        self.tls = (ca is not None or not loopback) if tls is None else tls
        if key and not (self.tls or loopback or allow_plaintext_key):
            raise InvalidArgumentError(
                f"The key would travel to {self.target} in plaintext. Use TLS or, if the network itself is encrypted, "
                "pass `allow_plaintext_key=True`."
            )
        self._given = Route(self.target, _authorization(key) if key else None)
        self._local = _HOST_AND_PORT.fullmatch(self.target) if loopback and not key else None
        self._credentials = grpc.ssl_channel_credentials(_read_ca(ca)) if self.tls else None
        self._options = [*_OPTIONS, *options, ("grpc.enable_http_proxy", int(not loopback))]

    def route(self) -> Route:
        """As it was given, unless no key was and a server of this user's own runs there now.

        The owner's key goes to that server's very address: another user may hold the other address of `localhost`.
        """
        if self._local and (port := self._local["port"]):
            host = self._local["ipv6"] or self._local["host"]
            for ip in ("127.0.0.1", "::1") if host.lower() == "localhost" else (host,):
                if key := _owner_key.look_up(ip, int(port)):
                    return Route(f"ipv6:[{ip}]:{port}" if ":" in ip else f"ipv4:{ip}:{port}", _authorization(key))
        return self._given

    def open(self, route: Route) -> grpc.Channel:
        if self._credentials:
            return grpc.secure_channel(route.target, self._credentials, self._options_for(route))
        return grpc.insecure_channel(route.target, self._options)

    def open_async(self, route: Route) -> grpc.aio.Channel:
        if self._credentials:
            return grpc.aio.secure_channel(route.target, self._credentials, self._options_for(route))
        return grpc.aio.insecure_channel(route.target, self._options)

    def _options_for(self, route: Route) -> Options:
        """The certificate is checked for the name that was given."""
        name = self._local["host"] if self._local and route != self._given else None
        return [*self._options, ("grpc.default_authority", name)] if name else self._options


def _authorization(key: str) -> tuple[tuple[str, str]]:
    # gRPC's own complaint about a bad header would quote the key.
    if not _HEADER_SAFE.fullmatch(key.strip()):
        raise InvalidArgumentError("`key` holds a space or a character that no key has. Copy it again.")
    return (("authorization", f"Bearer {key.strip()}"),)


def _read_ca(ca: str | os.PathLike[str] | bytes | None) -> bytes | None:
    if ca is None:
        return None
    try:
        pem = ca if isinstance(ca, bytes) else Path(ca).expanduser().read_bytes()
    except OSError as error:
        raise InvalidArgumentError(f"Cannot read the `ca` file: {error.strerror}. Pass a path, or bytes.") from None
    if b"-----BEGIN CERTIFICATE-----" not in pem:
        raise InvalidArgumentError("`ca` holds no PEM certificate.")
    return pem
