"""When the credential may send its next request, for all callers at once."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Any, Literal, NamedTuple, Protocol

from gitcontribute_server.github.budget import Budget

Resource = Literal["core", "search", "graphql"]

MAX_IN_FLIGHT = 4
MINUTE = 60.0
# A little under GitHub's secondary limits for a minute, which leaves room for the requests in flight.
_GRAPHQL_SECONDS, _ALL_SECONDS, _REST_REQUESTS = 52.0, 80.0, 880


class Work(NamedTuple):
    """One answered request, or several added up. GitHub estimates its own work by the response time."""

    ended: float
    seconds: float
    is_graphql: bool
    requests: int = 1


class Ledger(Protocol):
    """What those who use one credential must share. Times are by `time.time`."""

    def slot(self, budget: Budget) -> AbstractAsyncContextManager[Any]:
        """Held while a request is in flight. There are `MAX_IN_FLIGHT`. Taking one brings the rest up to date."""

    async def paused_until(self, resource: Resource) -> float: ...

    async def pause(self, resources: list[Resource], until: float) -> None: ...

    async def add_work(self, work: Work) -> None: ...

    async def recent_work(self) -> list[Work]:
        """Of the last minute, oldest first."""


@asynccontextmanager
async def turn(ledger: Ledger, resource: Resource, budget: Budget) -> AsyncIterator[None]:
    """Wait until a request may go, and hold a slot for it. Nobody holds a slot while they wait."""

    async def next_chance() -> float:
        return max(await ledger.paused_until(resource), paced_until(await ledger.recent_work(), resource))

    while True:
        budget.check()
        if (until := await next_chance()) <= time.time():
            async with ledger.slot(budget):
                if (until := await next_chance()) <= time.time():
                    yield
                    return
        budget.check_wait(until)
        await asyncio.sleep(min(until - time.time(), 1))  # wakes to see whether the call was cancelled


def paced_until(recent: list[Work], resource: Resource) -> float:
    """When enough of the last minute's work will have aged out."""
    seconds = graphql_seconds = rest_requests = 0.0
    for work in reversed(recent):
        seconds += work.seconds
        graphql_seconds += work.seconds * work.is_graphql
        rest_requests += work.requests * (not work.is_graphql)
        is_spent = graphql_seconds >= _GRAPHQL_SECONDS if resource == "graphql" else rest_requests >= _REST_REQUESTS
        if is_spent or seconds >= _ALL_SECONDS:
            return work.ended + MINUTE
    return 0
