"""Packs the GraphQL questions of one call into queries, and splits a failing query until the cause stands alone."""

import asyncio
import random
from collections import Counter, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import zip_longest

from gitcontribute import v1 as pb
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.graphql import (
    Answer,
    Batch,
    Entangled,
    FailedEntries,
    FieldForbidden,
    Question,
    Refused,
    Target,
    Unanswered,
)
from gitcontribute_server.github.limits import MAX_IN_FLIGHT
from gitcontribute_server.github.transport import ATTEMPTS, Transport
from gitcontribute_server.model.shortfalls import Forbidden, Glitch, Shortfall, TooHeavy

# Costs are guesses at GitHub's work in milliseconds. It cuts a query off at 10,000.
_ACCOUNT_COST = 6
_SMALLEST = 100 * _ACCOUNT_COST  # 100 identities or 25 profiles: less would waste the point that a query costs
_LARGEST = 5000
_MAX_ACCOUNTS = 100
_MOST_LONE_FAILURES = 24
"""In a row, of one facet of one account. Else a year that always fails would be tried day by day."""


@dataclass
class Capacity:
    """How much to put in one query. It is the server's, so a call starts where the last one left off."""

    cost: float = _LARGEST

    def shrink(self, failed_cost: float) -> None:
        self.cost = max(_SMALLEST, min(self.cost, failed_cost / 2))

    def grow(self) -> None:
        self.cost = min(_LARGEST, self.cost * 1.15)


@dataclass(eq=False)
class _Ask:
    question: Question
    future: asyncio.Future[Answer]
    lone_failures: int = 0


class Batcher:
    def __init__(self, transport: Transport, budget: Budget, capacity: Capacity) -> None:
        self._transport = transport
        self._budget = budget
        self._capacity = capacity
        self._waiting: dict[Target, list[_Ask]] = {}
        self._asked = 0
        self._repeats: deque[list[_Ask]] = deque()
        self._workers: set[asyncio.Task[None]] = set()
        self._sending = 0
        self._lone_failures: Counter[tuple[Target, str]] = Counter()

    async def ask(self, question: Question) -> Answer:
        ask = _Ask(question, asyncio.get_running_loop().create_future())
        self._waiting.setdefault(question.target, []).append(ask)
        self._asked += 1
        self._start_workers()
        return await ask.future

    def close(self) -> None:
        for worker in self._workers:
            worker.cancel()

    def _start_workers(self) -> None:
        self._workers = {worker for worker in self._workers if not worker.done()}
        while len(self._workers) < MAX_IN_FLIGHT:
            self._workers.add(asyncio.create_task(self._work()))

    async def _work(self) -> None:
        while asks := await self._next_batch():
            self._sending += 1
            try:
                await self._send(asks)
            except Exception as error:
                _fail(asks, error)
            finally:
                self._sending -= 1

    async def _next_batch(self) -> list[_Ask]:
        asked = None
        while asked != self._asked:  # let every reader that can still ask do so
            asked = self._asked
            for _ in range(8):
                await asyncio.sleep(0)
        if self._repeats and (not self._waiting or len(self._repeats[0]) > 1):  # what fails alone can wait
            return self._repeats.popleft()
        # Share the work among the idle workers, as queries side by side finish sooner than one large one.
        waiting = sum(map(_cost, self._waiting.values()))
        share = max(_SMALLEST, waiting / (MAX_IN_FLIGHT - self._sending))
        batch: list[_Ask] = []
        cost = 0.0
        for target, asks in list(self._waiting.items())[:_MAX_ACCOUNTS]:
            if batch and (cost >= share or cost + _cost(asks) > self._capacity.cost):
                break
            cost += _ACCOUNT_COST
            while asks and (not batch or cost + asks[0].question.selection.cost <= self._capacity.cost):
                cost += asks[0].question.selection.cost
                batch.append(asks.pop(0))
            if not asks:
                del self._waiting[target]
        return batch

    async def _send(self, asks: list[_Ask]) -> None:
        access = self._transport.access
        _fail([ask for ask in asks if not access.allows(ask.question.selection.name)], Forbidden())
        hopeless = [ask for ask in asks if self._lone_failures[_read_of(ask)] >= _MOST_LONE_FAILURES]
        _fail(hopeless, Shortfall(pb.ERROR_REASON_GITHUB_UNAVAILABLE, "GitHub keeps failing on this account."))
        asks = [ask for ask in asks if not ask.future.done()]
        if not asks:
            return
        try:
            outcomes = await Batch([ask.question for ask in asks]).send(self._transport, self._budget)
        except Refused as refusal:
            self._after_refusal(asks, refusal.shortfall)
            return
        except (Glitch, TooHeavy) as shortfall:
            outcomes = [shortfall] * len(asks)

        failed: dict[_Ask, Shortfall] = {}
        unanswered, entangled = [], []
        for ask, outcome in zip(asks, outcomes, strict=True):
            if isinstance(outcome, Glitch | TooHeavy | FailedEntries):
                failed[ask] = outcome
            elif isinstance(outcome, Entangled):
                entangled.append(ask)
            elif isinstance(outcome, Unanswered):
                unanswered.append(ask)
            elif isinstance(outcome, Shortfall):
                if isinstance(outcome, FieldForbidden):
                    access.refused(ask.question.selection.name)
                _fail([ask], outcome)
            elif not ask.future.done():
                ask.future.set_result(outcome)
        if len(unanswered) == len(asks):  # the error named no question of ours
            failed, unanswered = dict.fromkeys(asks, Glitch("GitHub failed on this account.")), []
        self._repeat(unanswered, *_one_of_each_account(entangled))
        self._count(asks, failed)
        if failed:
            await self._after_failure(asks, failed)
        else:
            self._capacity.grow()

    def _count(self, asks: list[_Ask], failed: dict[_Ask, Shortfall]) -> None:
        if not all(isinstance(failed.get(ask), Glitch) for ask in asks):
            self._budget.succeeded()
            for ask in asks:
                self._lone_failures.pop(_read_of(ask), None)
            return
        self._budget.failed(frozenset(ask.question.target for ask in asks))
        if len(reads := set(map(_read_of, asks))) == 1:
            self._lone_failures[reads.pop()] += 1

    def _after_refusal(self, asks: list[_Ask], shortfall: Shortfall) -> None:
        access = self._transport.access
        by_selection = _grouped(asks, lambda ask: ask.question.selection.name)
        if not all(access.allows(group[0].question.selection.name) for group in by_selection):
            self._repeat(asks)  # the answer listed the token's scopes, so now it is known what to leave out
        elif len(by_selection) > 1:
            self._repeat(*by_selection)
        else:
            access.refused(asks[0].question.selection.name)
            _fail(asks, shortfall)

    async def _after_failure(self, asks: list[_Ask], failed: dict[_Ask, Shortfall]) -> None:
        [first, *_], shortfall = failed, next(iter(failed.values()))
        maybe_heavy = isinstance(shortfall, TooHeavy) or (isinstance(shortfall, Glitch) and shortfall.maybe_too_heavy)
        if len(asks) == 1:
            first.lone_failures += 1
            if first.lone_failures >= _attempts(first, shortfall):
                if isinstance(shortfall, FailedEntries) and not first.future.done():
                    first.future.set_result(shortfall.answer)
                _fail(asks, shortfall)
                return
        elif maybe_heavy and len({ask.question.target for ask in asks}) > 1:
            self._capacity.shrink(_cost(asks))
        if not isinstance(shortfall, TooHeavy):
            setbacks = min(max(first.lone_failures, self._budget.failures_in_a_row / 4), 5)
            await asyncio.sleep(min(random.uniform(0, 0.05 * 2**setbacks), self._budget.seconds_left))
        self._repeat(*(_halves(asks) if len(failed) == len(asks) > 1 else [list(failed)]))

    def _repeat(self, *batches: list[_Ask]) -> None:
        self._repeats.extend(batch for batch in batches if batch)
        self._start_workers()


def _attempts(ask: _Ask, shortfall: Shortfall) -> int:
    if not isinstance(shortfall, Glitch):
        return 3 if isinstance(shortfall, FailedEntries) else 1
    if shortfall.timed_out:  # each try costs ten seconds of the minute's sixty
        return 1 if ask.question.selection.splittable else 2
    return 3 if shortfall.maybe_too_heavy and ask.question.selection.splittable else ATTEMPTS


def _read_of(ask: _Ask) -> tuple[Target, str]:
    return ask.question.target, ask.question.selection.name


def _halves(asks: list[_Ask]) -> list[list[_Ask]]:
    """By account while there are several, and then by selection."""
    groups = _grouped(asks, lambda ask: ask.question.target)
    groups = groups if len(groups) > 1 else [[ask] for ask in asks]
    middle = len(groups) // 2
    return [[ask for group in half for ask in group] for half in (groups[:middle], groups[middle:])]


def _one_of_each_account(asks: list[_Ask]) -> list[list[_Ask]]:
    by_account = _grouped(asks, lambda ask: ask.question.target)
    return [[ask for ask in batch if ask] for batch in zip_longest(*by_account)]


def _grouped(asks: list[_Ask], key: Callable[[_Ask], Hashable]) -> list[list[_Ask]]:
    groups: dict[Hashable, list[_Ask]] = {}
    for ask in asks:
        groups.setdefault(key(ask), []).append(ask)
    return list(groups.values())


def _cost(asks: list[_Ask]) -> float:
    accounts = len({ask.question.target for ask in asks})
    return accounts * _ACCOUNT_COST + sum(ask.question.selection.cost for ask in asks)


def _fail(asks: list[_Ask], error: Exception) -> None:
    for ask in asks:
        if not ask.future.done():
            ask.future.set_exception(error)
