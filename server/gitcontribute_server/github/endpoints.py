"""Where a GitHub's APIs are, from any of the addresses that people know it by."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from gitcontribute import InvalidArgumentError
from gitcontribute_server.model.addresses import is_loopback


@dataclass(frozen=True)
class Endpoints:
    host: str
    """The name that a corpus is bound to."""
    rest: str
    graphql: str
    is_loopback: bool

    @property
    def may_carry_token(self) -> bool:
        return self.is_loopback or self.rest.startswith("https://")


def endpoints(github_url: str) -> Endpoints:
    try:
        is_bare_host = "://" not in github_url and "." in github_url
        url = urlsplit("https://" * is_bare_host + github_url.strip())
        name, _ = url.hostname or "", url.port
    except ValueError:
        name = ""
    if not re.fullmatch(r"[a-z0-9._:-]+", name) or url.scheme not in ("http", "https") or url.username or url.query:
        raise InvalidArgumentError("The GitHub URL must be of the form https://HOST or https://HOST/api/v3.")
    host = name.removeprefix("api.").removeprefix("www.")
    if host == "github.com" or host.endswith(".ghe.com"):
        return Endpoints(host, f"https://api.{host}", f"https://api.{host}/graphql", False)
    origin, path = f"{url.scheme}://{url.netloc}", url.path.rstrip("/")
    enterprise = re.fullmatch(r"(.*)/api(?:/v3|/graphql)?", path)
    if enterprise or not (path or is_loopback(name)):
        api = f"{origin}{enterprise[1] if enterprise else ''}/api"
        return Endpoints(name, f"{api}/v3", f"{api}/graphql", is_loopback(name))
    return Endpoints(name, origin + path, f"{origin}{path}/graphql", is_loopback(name))
