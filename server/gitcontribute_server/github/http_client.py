"""The way from this machine to GitHub: its certificate authorities and its proxy."""

import os
from urllib.parse import urlsplit
lazy import ssl
lazy from urllib.request import getproxies, proxy_bypass

import httpx
from socksio import SOCKSError
lazy import certifi
lazy import truststore

from gitcontribute import InvalidArgumentError
from gitcontribute_server.github.endpoints import Endpoints

CONNECT_ERRORS = (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError, SOCKSError)
"""The request never reached GitHub."""


def open_client(endpoints: Endpoints, headers: dict[str, str]) -> httpx.AsyncClient:
    # httpx would parse every proxy variable and each entry of NO_PROXY, and fail on those that are not for GitHub.
    return httpx.AsyncClient(
        headers=headers,
        timeout=httpx.Timeout(None, connect=5),
        trust_env=False,
        proxy=None if endpoints.is_loopback else _proxy_for(endpoints.rest),
        verify=endpoints.rest.startswith("https://") and _authorities(),  # loading them takes longer than a small sync
    )


def _authorities() -> ssl.SSLContext:
    """The system's, and Mozilla's for a system that has none. `SSL_CERT_FILE` takes the place of Mozilla's."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context.load_verify_locations(os.environ.get("SSL_CERT_FILE") or certifi.where())
    except OSError as error:
        raise InvalidArgumentError(f"SSL_CERT_FILE names no file of PEM certificates: {error.strerror}.") from None
    return context


def _proxy_for(github_url: str) -> httpx.Proxy | None:
    url, proxies = urlsplit(github_url), getproxies()
    kind = url.scheme if url.scheme in proxies else "all"
    if kind not in proxies or proxy_bypass(url.netloc) or proxy_bypass(url.hostname or ""):
        return None
    scheme, _, rest = proxies[kind].rpartition("://")
    scheme = {"": "http", "socks": "socks5"}.get(scheme, scheme)  # GNOME writes socks://
    try:
        return httpx.Proxy(f"{scheme}://{rest}")
    except ValueError, httpx.InvalidURL:  # the value is not repeated: it may hold a password
        raise InvalidArgumentError(
            f"{kind.upper()}_PROXY must be an http://, https:// or socks5:// URL, with a host and a port."
        ) from None
