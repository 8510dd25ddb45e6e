"""The server's one GitHub credential."""

import hashlib
import re
from typing import Protocol

import httpx

from gitcontribute import GitHubTokenRejectedError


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
