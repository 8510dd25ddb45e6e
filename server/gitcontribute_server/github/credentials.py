"""The server's one GitHub credential."""

import hashlib
import os
import re
import subprocess
from typing import Protocol

import httpx

from gitcontribute import GitHubTokenRejectedError
from gitcontribute_server.github.endpoints import Endpoints

_GH_SECONDS = 20  # it may ask to unlock a keyring


class Credential(Protocol):
    @property
    def fingerprint(self) -> str:
        """Tells credentials apart, and may be stored."""

    async def token(self, http: httpx.AsyncClient) -> str: ...

    def discard(self, token: str) -> bool:
        """GitHub rejected this token. Returns whether there may be another."""


class PersonalToken:
    def __init__(self, token: str) -> None:
        self._token = token.strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise GitHubTokenRejectedError("The GitHub token holds spaces or other characters that no token has.")
        self.fingerprint = hashlib.sha256(_holder_of(self._token).encode()).hexdigest()[:12]

    async def token(self, http: httpx.AsyncClient) -> str:
        return self._token

    def discard(self, token: str) -> bool:
        return False


def _holder_of(token: str) -> str:
    """GitHub Actions gives each job a new installation token, which sees what the workflow's last one did."""
    repository = os.environ.get("GITHUB_REPOSITORY")
    if token.startswith("ghs_") and repository and os.environ.get("GITHUB_ACTIONS") == "true":
        return f"actions {repository} {os.environ.get('GITHUB_WORKFLOW')}"
    return token


def token_of_gh(endpoints: Endpoints) -> str:
    """The token that GitHub's own command holds for this host. Empty if there is none, or no `gh`."""
    if not endpoints.may_carry_token:
        return ""
    variables = dict(os.environ)
    if variables.get("GH_HOST") != endpoints.host:  # gh would give these for any host but github.com
        variables.pop("GH_ENTERPRISE_TOKEN", None)
        variables.pop("GITHUB_ENTERPRISE_TOKEN", None)
    command = [os.environ.get("GH_PATH") or "gh", "auth", "token", f"--hostname={endpoints.host}"]
    try:
        return subprocess.check_output(
            command, env=variables, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, text=True, timeout=_GH_SECONDS
        )
    except OSError, subprocess.SubprocessError:
        return ""
