"""A GitHub App's installation tokens, which last an hour and are renewed before they run out."""

import asyncio
import hashlib
import math
import re
import time
from datetime import datetime
from email.utils import parsedate_to_datetime
from pathlib import Path

import httpx
import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from gitcontribute import GitHubTokenRejectedError, GitHubUnreachableError, InvalidArgumentError
from gitcontribute_server.github.endpoints import Endpoints
from gitcontribute_server.github.http_client import CONNECT_ERRORS
from gitcontribute_server.model.shortfalls import Glitch

_RENEW_EARLY_SECONDS = 300
_REQUEST_SECONDS = 10
_REFUSALS = {
    401: "Check the app's ID, its key and this machine's clock.",
    403: "The installation may be suspended.",
    404: "Check the installation's ID and the GitHub URL.",
}


class Installation:
    """Times are by `time.time`, which runs on while the machine sleeps."""

    def __init__(self, endpoints: Endpoints, app_id: str, installation_id: int, key: str) -> None:
        self._app_id = app_id.strip()
        self._key = _private_key(key)
        self._endpoints = endpoints
        self._url = f"{self._endpoints.rest}/app/installations/{installation_id}/access_tokens"
        self.fingerprint = hashlib.sha256(f"installation {installation_id}".encode()).hexdigest()[:12]
        self._token = ""
        self._renew_at = self._expires_at = self._paused_until = 0.0
        self._renewing = asyncio.Lock()

    async def token(self, http: httpx.AsyncClient) -> str:
        async with self._renewing:
            if time.time() >= self._renew_at:
                try:
                    await self._renew(http)
                except Glitch:
                    if time.time() >= self._expires_at:
                        raise
                    self._renew_at = min(time.time() + _REQUEST_SECONDS, self._expires_at)  # the old one still works
            return self._token

    def discard(self, token: str) -> bool:
        if token == self._token:  # otherwise a request beside this one has renewed it already
            self._renew_at = self._expires_at = 0
        return True

    async def _renew(self, http: httpx.AsyncClient) -> None:
        asked_at = time.time()
        answer = await self._ask(http)
        try:
            token, expiry = answer.json()["token"], datetime.fromisoformat(answer.json()["expires_at"])
            # By GitHub's clock, where it gives the date: ours may be off.
            date = answer.headers.get("date")
            lifetime = expiry.timestamp() - (parsedate_to_datetime(date).timestamp() if date else asked_at)
            is_token = re.fullmatch(r"[!-~]+", token)
        except ValueError, KeyError, TypeError:
            is_token = None
        if not is_token:
            raise Glitch("GitHub's answer holds no installation token.")
        self._token, self._expires_at = token, asked_at + lifetime
        self._renew_at = self._expires_at - min(_RENEW_EARLY_SECONDS, lifetime / 2)

    async def _ask(self, http: httpx.AsyncClient) -> httpx.Response:
        if time.time() < self._paused_until:
            raise Glitch("GitHub said to wait before asking for an installation token.")
        now = math.floor(time.time())
        # GitHub takes at most ten minutes, and none from the future: leave a minute at each end for the clocks.
        proof = jwt.encode({"iss": self._app_id, "iat": now - 60, "exp": now + 540}, self._key, "RS256")
        try:
            async with asyncio.timeout(_REQUEST_SECONDS):
                answer = await http.post(self._url, headers={"authorization": f"Bearer {proof}"})
        except (httpx.HTTPError, TimeoutError, *CONNECT_ERRORS) as error:
            if isinstance(error, CONNECT_ERRORS) and not self._token:
                raise GitHubUnreachableError(
                    f"Cannot connect to GitHub at {self._endpoints.rest}. Check the GitHub URL and the network."
                ) from None
            raise Glitch("GitHub did not answer the request for an installation token.") from None
        status, retry_after = answer.status_code, answer.headers.get("retry-after", "")
        if status == 429 or (status == 403 and (retry_after or "rate limit" in answer.text.lower())):
            self._paused_until = time.time() + (int(retry_after) if re.fullmatch(r"[0-9]{1,4}", retry_after) else 60)
        elif answer.is_success:
            return answer
        elif status < 500:
            advice = _REFUSALS.get(status, "Check the GitHub URL.")
            raise GitHubTokenRejectedError(f"{self._endpoints.host} gave the app no token ({status}). {advice}")
        raise Glitch(f"GitHub answered {status} to the request for an installation token.")


def _private_key(given: str) -> jwt.Key:
    """No message quotes what was given, which may be the key itself."""
    try:
        pem = given.encode() if "-----BEGIN" in given else Path(given).expanduser().read_bytes()
        key = load_pem_private_key(pem, password=None)
    except OSError as error:
        raise InvalidArgumentError(f"Cannot read the file given as the GitHub App's key: {error.strerror}.") from None
    except ValueError, TypeError, UnsupportedAlgorithm:
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise InvalidArgumentError("The GitHub App's key must be an RSA key in PEM, as GitHub gives it.")
    return jwt.Key.load(key, "RS256")
