"""The server's one GitHub credential."""

import hashlib
import re
from typing import Protocol

import httpx

from gitcontribute import GitHubTokenRejectedError
from gitcontribute_server.settings import Settings
lazy from gitcontribute_server.github.installation import Installation  # only an app needs JWT and RSA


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
        self.fingerprint = hashlib.sha256(self._token.encode()).hexdigest()[:12]

    async def token(self, http: httpx.AsyncClient) -> str:
        return self._token

    def discard(self, token: str) -> bool:
        return False


def credential_for(settings: Settings) -> Credential | None:
    if settings.credential_kind == "app":
        return Installation(settings)
    token = settings.github_token.get_secret_value() if settings.github_token else ""
    return PersonalToken(token) if token.strip() else None
