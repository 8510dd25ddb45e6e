"""One request to GitHub: it waits its turn, obeys every kind of limit, and tells a glitch from an answer."""

import asyncio
import json
import math
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any, get_args

import httpx
from tenacity import AsyncRetrying, retry_if_exception, stop_after_attempt, wait_random_exponential

from gitcontribute import GitHubTokenRejectedError, GitHubUnreachableError, InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.github import limits
from gitcontribute_server.github.access import Access
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.credentials import Credential
from gitcontribute_server.github.endpoints import Endpoints
from gitcontribute_server.github.http_client import CONNECT_ERRORS, open_client
from gitcontribute_server.github.limits import Ledger, Resource, Work
from gitcontribute_server.model.readings import Tick
from gitcontribute_server.model.shortfalls import BadResponse, Forbidden, Glitch, Shortfall

ATTEMPTS = 7
HEAVY_ATTEMPTS = 3
"""GitHub answers 502 both to a heavy request and at random, so a quick one is believed only when it repeats."""
BACKOFF = wait_random_exponential(multiplier=0.1, max=5)
REJECTION_WAITS = (0.2, 0.8, 2.0, 3.0)
"""The waits after each 401. A valid token gets a stray one, and a new installation token gets them for some seconds."""

_UNPROVEN_WAITS = 2  # of those, for a token that GitHub has never taken
_PERMANENT_OR_SAME_METHOD_REDIRECTS = (301, 307, 308)
_MOST_REDIRECTS = 3
_SUSPENDED = re.compile(r"(your account|this installation) (was|is|has been) suspended", re.IGNORECASE)
_HEADERS = {
    "accept": "application/vnd.github+json",
    "time-zone": "UTC",  # otherwise days may follow the zone of the token's holder
    "user-agent": "gitcontribute",
    "x-github-api-version": "2022-11-28",
    "x-github-next-global-id": "1",
}
_ALWAYS_THERE = "/rate_limit"  # and costs no quota
_REQUEST_SECONDS = 30
_LIMITED_ATTEMPTS = 8
_LONGEST_PAUSE = 2 * 3600


@dataclass(frozen=True)
class Response:
    status: int
    body: Any
    """The JSON, or None if it is something else."""
    headers: httpx.Headers
    has_next: bool
    tick: Tick
    seconds: float

    @property
    def message(self) -> str:
        return str(self.body.get("message", "")) if isinstance(self.body, dict) else ""

    @property
    def errors(self) -> list[dict[str, Any]]:
        errors = self.body.get("errors") if isinstance(self.body, dict) else None
        return [e if isinstance(e, dict) else {} for e in (errors if isinstance(errors, list) else [errors]) if errors]

    def number(self, header: str) -> int | None:
        text = self.headers.get(header, "")
        return int(text) if text.isascii() and text.isdigit() and len(text) < 18 else None


class Transport:
    """The token goes to the configured host alone: no redirect that leaves it is followed, and no `Link` URL."""

    def __init__(
        self, endpoints: Endpoints, credential: Credential | None, ledger: Ledger, clock: Callable[[], Awaitable[Tick]]
    ) -> None:
        if credential and not endpoints.may_carry_token:
            raise InvalidArgumentError("A GitHub token goes only over TLS. Give an https:// URL for GitHub.")
        self.endpoints = endpoints
        self.access = Access(credential.fingerprint if credential else None)
        self.clock = clock
        self.ledger = ledger
        self.quota_left: dict[Resource, int] = {}
        self.requests: Counter[tuple[Resource, str]] = Counter()
        """By the answer's status, which is `none` where there was no answer."""
        self._credential = credential
        self._unhinted_limits = 0
        self._quota_resets: dict[Resource, int | None] = {}
        self._is_github = False
        self._token_has_worked = False
        self._http = open_client(endpoints, _HEADERS)

    async def close(self) -> None:
        await self._http.aclose()

    async def get(
        self,
        budget: Budget,
        path: str,
        params: dict[str, Any],
        etag: str | None = None,
        *,
        also: Collection[int] = (),
        can_shrink: bool = False,
    ) -> Response:
        """A 200, 304, 404, 422 or a status in `also`, after as many tries as glitches call for.

        A caller who `can_shrink` the page gets the glitch as soon as the page seems too heavy.
        """
        heavy_failures = 0

        def is_worth_repeating(error: BaseException) -> bool:
            nonlocal heavy_failures
            if not isinstance(error, Glitch):
                return False
            heavy_failures += error.maybe_too_heavy
            return not (can_shrink and (error.timed_out or heavy_failures >= HEAVY_ATTEMPTS))

        resource: Resource = "search" if path.startswith("/search/") else "core"
        request = {"url": self.endpoints.rest + path, "params": params}
        retrying = AsyncRetrying(
            retry=retry_if_exception(is_worth_repeating),
            stop=stop_after_attempt(ATTEMPTS),
            wait=BACKOFF,
            after=lambda _: budget.failed(path),
            reraise=True,
        )
        response: Response = await retrying(self._send, budget, resource, "GET", request, etag)
        budget.succeeded()
        is_unlimited = response.message.startswith("Rate limiting is not enabled")  # an Enterprise Server's 404
        if (
            response.status in (200, 422)
            or (response.status == 304 and etag)
            or (is_unlimited and path == _ALWAYS_THERE)
        ):
            self._is_github = True
            return response
        if response.status in also and response.status != 404:
            return response
        if response.message != "Not Found" or path == _ALWAYS_THERE:
            raise _refusal(response)
        if not self._is_github:  # a wrong URL answers 404 too, and must not read as "no such account"
            await self.get(budget, _ALWAYS_THERE, {})
        return response

    async def post_graphql(self, budget: Budget, query: str, variables: dict[str, Any]) -> Response:
        """A 200, in one try: after a glitch the caller may rather split the query than repeat it."""
        request = {"url": self.endpoints.graphql, "content": json.dumps({"query": query, "variables": variables})}
        response = await self._send(budget, "graphql", "POST", request, None)
        if response.status != 200:
            raise _refusal(response)
        self._is_github = True
        return response

    async def _send(
        self, budget: Budget, resource: Resource, method: str, request: dict[str, Any], etag: str | None
    ) -> Response:
        headers = {"if-none-match": etag} if etag else {"content-type": "application/json"} if method == "POST" else {}
        limited = redirected = 0
        while limited < _LIMITED_ATTEMPTS:
            async with limits.turn(self.ledger, resource, budget):
                response = await self._signed_exchange(budget, resource, method, request, headers)
                if await self._heed_limits(budget, resource, response):
                    limited += 1
                elif redirected < _MOST_REDIRECTS and (moved := _moved_within_host(request["url"], response)):
                    # A location's own query comes first: it may differ from ours in more than spelling.
                    request = request | {"url": moved} | ({"params": None} if moved.query else {})
                    redirected += 1
                else:
                    return _without_glitch(response)
        until = await self.ledger.paused_until(resource)
        raise Shortfall(pb.ERROR_REASON_GITHUB_RATE_LIMITED, "GitHub keeps saying to wait.", until)

    async def _signed_exchange(
        self, budget: Budget, resource: Resource, method: str, request: dict[str, Any], headers: dict[str, str]
    ) -> Response:
        """Raises if GitHub keeps rejecting the token. It holds its slot meanwhile, so a bad token is sent seldom."""
        host, credential = self.endpoints.host, self._credential
        if not credential:
            response = await self._exchange(budget, resource, method, request, headers)
            if response.status == 401:
                raise GitHubTokenRejectedError(f"{host} answers only to a token. Set GITHUB_TOKEN.")
            return response
        waited, is_renewed = 0, False
        while True:
            token = await credential.token(self._http)
            signed = headers | {"authorization": f"Bearer {token}"}
            response = await self._exchange(budget, resource, method, request, signed)
            is_suspended = response.status == 403 and _SUSPENDED.search(response.message)
            if response.status != 401 and not is_suspended:  # a 401 also says that no quota is left, so it comes first
                self._token_has_worked |= response.status == 200
                return response
            is_last_request = budget.usage.requests >= budget.max_requests and not self._token_has_worked
            most_waits = len(REJECTION_WAITS) if self._token_has_worked or is_renewed else _UNPROVEN_WAITS
            if is_suspended or is_last_request or waited >= most_waits:
                raise GitHubTokenRejectedError(
                    f"{host} rejected the GitHub token: {_reason_in(response, token)}. "
                    "Set GITHUB_TOKEN to a valid one, or check the app."
                )
            if not is_renewed and credential.discard(token):  # an installation's token can be revoked before its time
                is_renewed = True
            else:
                await asyncio.sleep(min(REJECTION_WAITS[waited], budget.seconds_left))
                waited += 1

    async def _exchange(
        self, budget: Budget, resource: Resource, method: str, request: dict[str, Any], headers: dict[str, str]
    ) -> Response:
        budget.spend()
        tick, started = await self.clock(), time.monotonic()
        status = "none"
        try:
            async with asyncio.timeout(min(_REQUEST_SECONDS, budget.seconds_left)):
                answer = await self._http.request(method, headers=headers, **request)
            status = str(answer.status_code)
        except CONNECT_ERRORS as error:
            if not budget.answered:
                cause = f"Cannot connect to GitHub at {self.endpoints.rest}: {error or 'no answer'}."
                raise GitHubUnreachableError(f"{cause} Check the GitHub URL, the network and any proxy.") from None
            raise Glitch("GitHub stopped accepting connections.") from None
        except TimeoutError:
            budget.check()
            raise Glitch("GitHub did not answer in time.", maybe_too_heavy=True, seconds=_REQUEST_SECONDS) from None
        except httpx.HTTPError, httpx.InvalidURL:
            raise Glitch("The connection to GitHub broke.") from None
        finally:
            seconds = time.monotonic() - started
            self.requests[resource, status] += 1
            await self.ledger.add_work(Work(time.time(), seconds, resource == "graphql"))
        budget.answered = True
        if answer.status_code != 401:
            self.access.saw_scopes(answer.headers.get("x-oauth-scopes"))
        try:
            body = answer.json()
        except ValueError, RecursionError:
            body = None
        return Response(answer.status_code, body, answer.headers, "next" in answer.links, tick, seconds)

    async def _heed_limits(self, budget: Budget, resource: Resource, response: Response) -> bool:
        """Pause everyone for as long as GitHub says. Returns whether this request was refused for a limit."""
        remaining, retry_after = response.number("x-ratelimit-remaining"), response.number("retry-after")
        if remaining is not None:
            self._note_quota(budget.usage, resource, remaining, response.number("x-ratelimit-reset"))
        is_limited = (
            response.status == 429
            or (response.status == 403 and (remaining == 0 or retry_after is not None or _says_limit(response.message)))
            or (resource == "graphql" and _is_limited_query(response))
        )
        everything: list[Resource] = list(get_args(Resource))
        to_reset = _seconds_to_reset(response)
        if remaining == 0 and to_reset:
            await self._pause([resource], to_reset)
        if retry_after is not None and (is_limited or response.status >= 500):
            await self._pause(everything, retry_after)
        elif is_limited and not (remaining == 0 and to_reset):
            if to_reset and remaining is not None and remaining < 50 and response.status == 200:
                await self._pause([resource], to_reset)  # points are left, but fewer than the query costs
            elif await self.ledger.paused_until(resource) < time.time():  # requests in flight together count once
                await self._pause(everything, limits.MINUTE * 2 ** min(self._unhinted_limits, 4))
                self._unhinted_limits += 1
        elif not is_limited:
            self._unhinted_limits = 0
        return is_limited

    def _note_quota(self, usage: pb.Usage, resource: Resource, remaining: int, reset: int | None) -> None:
        if reset and reset == self._quota_resets.get(resource):  # answers overtake each other, and quota only falls
            remaining = min(remaining, self.quota_left[resource])
        self.quota_left[resource], self._quota_resets[resource] = remaining, reset
        if resource != "search":
            (usage.graphql_remaining if resource == "graphql" else usage.rest_remaining).value = remaining

    async def _pause(self, resources: list[Resource], seconds: float) -> None:
        await self.ledger.pause(resources, time.time() + min(max(seconds, 1), _LONGEST_PAUSE))


def _says_limit(message: object) -> bool:
    return any(words in str(message).lower() for words in ("rate limit", "abuse detection"))


def _is_limited_query(response: Response) -> bool:
    """GraphQL sends limits as a 200, and marks a secondary one only by its words or by `retry-after`."""
    if any(error.get("type") in ("RATE_LIMIT", "RATE_LIMITED") for error in response.errors):
        return True
    if response.status != 200 or not isinstance(response.body, dict) or response.body.get("data"):
        return False
    # An error with a path is about one account, and may quote what was asked for.
    messages = [response.message, *(error.get("message") for error in response.errors if not error.get("path"))]
    return "retry-after" in response.headers or any(map(_says_limit, messages))


def _moved_within_host(url: str | httpx.URL, response: Response) -> httpx.URL | None:
    """Where a redirect leads, as for a renamed repository, if that has the same scheme, host and port."""
    if response.status not in _PERMANENT_OR_SAME_METHOD_REDIRECTS or "location" not in response.headers:
        return None
    here = httpx.URL(url)
    try:
        there = here.join(response.headers["location"])
    except httpx.InvalidURL, ValueError:
        return None
    return there if (there.scheme, there.netloc, there.userinfo) == (here.scheme, here.netloc, b"") else None


def _reason_in(response: Response, token: str) -> str:
    """GitHub's own words, fit for one line of a terminal."""
    words = "".join(each if each.isprintable() else " " for each in response.message.replace(token, "[secret]"))
    return words[:200].strip(" .") or f"it answered {response.status}"


def _seconds_to_reset(response: Response) -> float | None:
    """By GitHub's clock, where it gives the date: ours may be off."""
    reset, date = response.number("x-ratelimit-reset"), parsedate_tz(response.headers.get("date", ""))
    if reset is None:
        return None
    return max(1, reset - (mktime_tz(date) if date and 1970 < date[0] < 9999 else math.floor(time.time())))


def _without_glitch(response: Response) -> Response:
    if response.status >= 500:
        is_cut_off = response.status in (502, 504)
        raise Glitch(f"GitHub answered {response.status}.", maybe_too_heavy=is_cut_off, seconds=response.seconds)
    if response.status == 200 and response.body is None:
        raise Glitch("GitHub's answer was cut off, or is not JSON.", seconds=response.seconds)
    return response


def _refusal(response: Response) -> Shortfall:
    if response.status in (403, 451):
        return Forbidden.because(response.message)
    if 300 <= response.status < 400:
        return BadResponse(f"GitHub answered {response.status}, a redirect that is not followed. Check the GitHub URL.")
    return BadResponse(f"GitHub answered {response.status}. Check that the GitHub URL is that of its API.")
