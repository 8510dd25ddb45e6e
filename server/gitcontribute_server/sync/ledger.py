"""One credential's limits, shared by every process on the corpus.

A request holds one of four locks. Each process keeps a note of its pauses, its requests in flight and its last
minute's work, and reads the others' notes as it takes a lock.

A suspended process keeps its locks. So a lock that no note accounts for is passed over, for a substitute.

While the database is away, a process goes by what it knows.
"""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

from gitcontribute import StorageUnavailableError
from gitcontribute_server.corpus.shared_locks import SharedLocks
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.limits import MAX_IN_FLIGHT, MINUTE, Resource, Work

_log = logging.getLogger("gitcontribute")

_POLL_SECONDS = 0.02
_LONGEST_QUERY_SECONDS = 10
_PATIENCE_SECONDS = 2
"""How long to wait for the database, and then how long to do without it."""
_STUCK_SECONDS = 2
_OVERDUE_SECONDS = 15
"""So long after a request should have ended, GitHub is no longer at work on it."""


class SharedLedger:
    """Used on one event loop. All that touches the locks runs in order on a thread of its own."""

    def __init__(self, locks: SharedLocks, fingerprint: str) -> None:
        self._locks = locks
        self._topic = f"limits-{fingerprint}"
        self._author = secrets.token_hex(8)
        self._thread = ThreadPoolExecutor(1, "gitcontribute-ledger")
        self._own_slots = asyncio.Semaphore(MAX_IN_FLIGHT)
        self._gate = f"{self._topic}-gate"
        self._slots = [f"{self._topic}-{number}" for number in range(MAX_IN_FLIGHT)]
        self._claims: dict[object, tuple[str, float]] = {}
        """The slot of each request in flight, and when it will most likely have ended."""
        self._slowest = 1.0
        self._away_until = 0.0
        self._pauses: dict[Resource, float] = {}
        self._work: dict[tuple[int, bool], Work] = {}
        """Added up by the second, which keeps the note short."""
        self._others: list[dict[str, Any]] = []
        self._refused_since: dict[str, float] = {}
        """When each lock was first found held with no request to show for it."""

    def close(self) -> None:
        self._thread.submit(self._locks.close)
        self._thread.shutdown()

    @asynccontextmanager
    async def slot(self, budget: Budget) -> AsyncIterator[None]:
        async with self._own_slots:
            claim = object()
            try:
                while not await self._claimed(claim):
                    budget.check()
                    await asyncio.sleep(_POLL_SECONDS)
                self._submit(self._post, self._note())
                yield
            finally:
                self._submit(self._give_back, claim, self._note())

    async def paused_until(self, resource: Resource) -> float:
        return max(pauses.get(resource, 0) for pauses in (self._pauses, *(note["pauses"] for note in self._others)))

    async def pause(self, resources: list[Resource], until: float) -> None:
        for resource in resources:
            self._pauses[resource] = max(until, self._pauses.get(resource, 0))
        self._submit(self._post, self._note())

    async def add_work(self, work: Work) -> None:
        self._slowest = max(work.seconds, 0.9 * self._slowest)
        second = math.floor(work.ended), work.is_graphql
        if earlier := self._work.get(second):
            work = work._replace(seconds=earlier.seconds + work.seconds, requests=earlier.requests + work.requests)
        self._work[second] = work
        self._work = {key: each for key, each in self._work.items() if each.ended > work.ended - MINUTE}

    async def recent_work(self) -> list[Work]:
        every = [*self._work.values(), *(Work(*work) for note in self._others for work in note["work"])]
        since = time.time() - MINUTE
        return sorted(work for work in every if work.ended > since)

    async def _claimed(self, claim: object) -> bool:
        if time.monotonic() < self._away_until:
            return True
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                return await asyncio.wrap_future(self._submit(self._take, claim)) is not False
        except TimeoutError:
            self._away_until = time.monotonic() + _PATIENCE_SECONDS
            return True

    def _note(self) -> dict[str, Any]:
        return {"pauses": dict(self._pauses), "work": list(self._work.values())}

    def _submit(self, action: Callable[..., bool | None], *arguments: Any) -> Future[bool | None]:
        def run() -> bool | None:
            try:
                return action(*arguments)
            except StorageUnavailableError as error:
                _log.warning("GitHub's limits are not shared for the moment. %s", error)
                self._away_until = time.monotonic() + _PATIENCE_SECONDS
                return None

        return self._thread.submit(run)

    def _take(self, claim: object) -> bool:
        # Whoever waits holds the gate, so that a busy process cannot take back each slot that it frees.
        if not self._hold(self._gate) and not self._stays_refused(self._gate):
            return False
        own = {slot for slot, _ in self._claims.values()}
        for slot in self._slots:
            while slot not in own and not (is_held := self._hold(slot)) and self._is_stuck(slot):
                slot += "+"
            if slot not in own and is_held:
                self._read_notes()
                if self._busy_until(slot) < time.time():
                    self._claims[claim] = slot, time.time() + min(2 * self._slowest, _LONGEST_QUERY_SECONDS)
                    self._locks.release(self._gate)
                    return True
                self._locks.release(slot)  # its holder died, and GitHub may still be at work on that request
        return False

    def _hold(self, name: str) -> bool:
        if is_held := self._locks.hold(name):
            self._refused_since.pop(name, None)
        return is_held

    def _is_stuck(self, slot: str) -> bool:
        """Of a slot that another process has just been found to hold."""
        if self._busy_until(slot) < time.time():
            self._read_notes()
        if self._busy_until(slot) + _OVERDUE_SECONDS > time.time():
            self._refused_since.pop(slot, None)
            return False
        return self._stays_refused(slot)

    def _stays_refused(self, name: str) -> bool:
        return time.monotonic() - self._refused_since.setdefault(name, time.monotonic()) > _STUCK_SECONDS

    def _read_notes(self) -> None:
        self._others = [note for author, note in self._locks.notes(self._topic).items() if author != self._author]

    def _busy_until(self, slot: str) -> float:
        return max((note["busy"].get(slot, 0) for note in self._others), default=0)

    def _give_back(self, claim: object, note: dict[str, Any]) -> None:
        slot, _ = self._claims.pop(claim, (self._gate, 0))
        try:
            self._post(note)
        finally:
            self._locks.release(slot)

    def _post(self, note: dict[str, Any]) -> None:
        if time.monotonic() >= self._away_until:
            expires_at = max([time.time() + MINUTE, *note["pauses"].values()])
            self._locks.post(self._topic, self._author, note | {"busy": dict(self._claims.values())}, expires_at)
