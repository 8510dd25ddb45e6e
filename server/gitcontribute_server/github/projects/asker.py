"""Packs small questions about repositories into shared queries, and shrinks the pages that GitHub finds too heavy."""

import asyncio
import itertools
import time
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping
from dataclasses import dataclass, field
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache
from operator import le
from typing import Any, NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.graphql import TOO_HEAVY
from gitcontribute_server.github.limits import MAX_IN_FLIGHT
from gitcontribute_server.github.transport import ATTEMPTS, HEAVY_ATTEMPTS, Response, Transport
from gitcontribute_server.model import payloads, times
from gitcontribute_server.model.projects import explain_gap
from gitcontribute_server.model.readings import Tick
from gitcontribute_server.model.shortfalls import BadResponse, Forbidden, Glitch, Shortfall, TooHeavy, Unsupported

# GitHub allows 60 seconds of GraphQL work a minute, which two queries at a time use up.
_SENDERS = 2
FIRST_BACKOFF = 0.05
"""In seconds. It doubles with each failure of a question."""
_LOOK_AHEAD = 300
_VARIABLE_TYPES = {
    "id": "ID!",
    "login": "String!",
    "name": "String!",
    "number": "Int!",
    "cursor": "String",
    "oid": "GitObjectID!",
    "since": "GitTimestamp",
    "until": "GitTimestamp",
}
# An organization's own fields need `read:org`, so its number comes from its node ID.
_WHO = (
    "fragment Who on Actor { __typename login ... on Node { id } ... on User { databaseId } ... on Bot { databaseId } }"
)


class Load(NamedTuple):
    """What a question adds to a query."""

    connections: float = 0
    timelines: float = 0
    milliseconds: float = 0

    def plus(self, other: Load, times: int = 1) -> Load:
        return Load(self[0] + times * other[0], self[1] + times * other[1], self[2] + times * other[2])


# Up to 149 connections cost one point. With over 25 timelines GitHub silently drops events. It cuts a query at 10 s.
FULL_QUERY = Load(connections=149, timelines=25, milliseconds=3000)


class Question(NamedTuple):
    select: Callable[[int], str]
    """One root field, for a page size. Text from outside goes in `variables`, never in here."""
    variables: Mapping[str, str | int | None]
    load: Load = Load(1, 0, 10)
    load_per_node: Load = Load()
    size: int = 1
    """The page size to try first."""
    topic: str = ""
    """Questions of one topic are about equally heavy, and share the page size that was found to work."""
    is_follow_up: bool = False
    """What was already read is of no use without it, so it goes first, and even after the call's time is up."""


class Answer(NamedTuple):
    value: Any
    tick: Tick
    withheld: bool = False
    """GitHub put null in place of something that this token may not see."""


class Missing(Exception):
    """GitHub says that there is no such thing."""

    def __init__(self, *, is_root: bool) -> None:
        self.is_root = is_root


class Paused(Shortfall):
    def __init__(self) -> None:
        super().__init__(pb.ERROR_REASON_DEADLINE_EXCEEDED, "Stopped at max_duration.")


class StaleCursor(BadResponse):
    def __init__(self) -> None:
        super().__init__("GitHub no longer accepts a cursor that it gave.")


class RepositoryShortfall(Shortfall):
    def __init__(self, reason: pb.ErrorReason.ValueType) -> None:
        super().__init__(reason, explain_gap(reason))


class PageSizes:
    """The sizes that GitHub could answer after it failed on larger ones. Each holds for ten minutes."""

    def __init__(self) -> None:
        self._limits: dict[str, tuple[int, float]] = {}

    def limit(self, question: Question) -> int:
        size, expires = self._limits.get(question.topic, (0, 0))
        return min(size, question.size) if expires > time.monotonic() else question.size

    def worked(self, topic: str, size: int) -> None:
        self._limits[topic] = size, time.monotonic() + 600


@dataclass(eq=False)
class _Pending:
    question: Question
    accepts_withheld: bool
    answer: asyncio.Future[Answer] = field(default_factory=asyncio.Future)
    size: int = 0
    shrunk_to: int | None = None
    failures: int = 0
    heavy_failures: int = 0
    goes_alone: bool = False


class Asker:
    def __init__(self, transport: Transport, budget: Budget, sizes: PageSizes, pause_at: float) -> None:
        """After `pause_at`, by `time.monotonic`, only follow-ups are sent."""
        self.transport, self.budget = transport, budget
        self.clock_lead = 0
        """By how many microseconds our clock was last seen to be ahead of GitHub's."""
        self.rest_page_size = 100
        """Lowered when GitHub answers a shorter page after it failed on this."""
        self._sizes = sizes
        self._pause_at = pause_at
        self._queue: deque[_Pending] = deque()
        self._senders: set[asyncio.Task[None]] = set()
        self._rest_slots = asyncio.Semaphore(MAX_IN_FLIGHT - _SENDERS)
        self._fatal: Exception | None = None

    async def ask(self, question: Question, *, accepts_withheld: bool = False) -> Answer:
        pending = _Pending(question, accepts_withheld)
        (self._queue.appendleft if question.is_follow_up else self._queue.append)(pending)
        if len(self._senders) < _SENDERS:
            self._senders.add(asyncio.create_task(self._send_all()))
        return await pending.answer

    async def get(self, path: str, params: dict[str, Any], *, is_follow_up: bool, can_shrink: bool) -> Response:
        """A REST page, or a 451. These take only some of the credential's slots, which leaves the rest to GraphQL."""
        async with self._rest_slots:
            if not is_follow_up:
                self._check_time()
            request = self.transport.get(self.budget, path, params, also=(451,), can_shrink=can_shrink)
            return await self._until_call_ends(request)

    async def _until_call_ends(self, request: Awaitable[Response]) -> Response:
        """A page can take GitHub ten seconds. A caller who has left, as with Ctrl-C, must not wait for it."""
        task = asyncio.ensure_future(request)
        try:
            while not (await asyncio.wait([task], timeout=0.2))[0]:
                if self.budget.seconds_left <= 0:
                    self.budget.check()
            return task.result()
        finally:
            task.cancel()

    def _check_time(self) -> None:
        if time.monotonic() >= self._pause_at and self.budget.usage.requests:
            raise Paused()

    def close(self) -> None:
        for sender in self._senders:
            sender.cancel()

    async def _send_all(self) -> None:
        try:
            while self._queue:
                await asyncio.sleep(0)
                if batch := self._next_batch():
                    await self._send(batch)
                # Those who were just answered get to ask their next questions, so that these can share a query.
                await asyncio.sleep(0.002)
        finally:
            self._senders.discard(asyncio.current_task())

    def _next_batch(self) -> list[_Pending]:
        self._drop_unwanted()
        batch: list[_Pending] = []
        load = Load()
        for pending in itertools.islice(self._queue, _LOOK_AHEAD):
            question = pending.question
            pending.size = min(self._sizes.limit(question), pending.shrunk_to or question.size)
            with_it = load.plus(_load_of(question.load, question.load_per_node, pending.size))
            fits = not pending.goes_alone and all(map(le, with_it, FULL_QUERY, strict=True))
            if fits or not batch:
                batch.append(pending)
                load = with_it
            if batch[0].goes_alone:
                break
        for pending in batch:
            self._queue.remove(pending)
        return batch

    def _drop_unwanted(self) -> None:
        try:
            self._check_time()
        except Paused:
            for pending in self._queue:
                if not (pending.question.is_follow_up or pending.failures):
                    _fail(pending, Paused())
        if self._fatal:
            for pending in self._queue:
                _fail(pending, self._fatal)
        self._queue = deque(pending for pending in self._queue if not pending.answer.done())

    async def _send(self, batch: list[_Pending]) -> None:
        try:
            response = await self._until_call_ends(self.transport.post_graphql(self.budget, *_query(batch)))
            outcomes = _outcomes(response, len(batch), self.budget)
        except (Glitch, TooHeavy, Forbidden, BadResponse) as shortfall:
            self.budget.failed(batch[0])
            outcomes = [shortfall] * len(batch)
        except Exception as error:  # a limit, or a rejected token, which every question would meet alike
            self._fatal = error
            outcomes = [error] * len(batch)
        else:
            self.budget.succeeded()
            if (date := parsedate_tz(response.headers.get("date", ""))) and 1970 < date[0] < 9999:
                self.clock_lead = max(0, response.tick.instant - mktime_tz(date) * times.SECOND)
        retried = [
            pending
            for pending, outcome in zip(batch, outcomes, strict=True)
            if not self._settle(pending, outcome, is_alone=len(batch) == 1)
        ]
        if retried:
            await asyncio.sleep(FIRST_BACKOFF * 2 ** max(pending.failures for pending in retried))
            self._queue.extendleft(reversed(retried))

    def _settle(self, pending: _Pending, outcome: Answer | Exception, *, is_alone: bool) -> bool:
        """Gives the question its outcome, or else readies it for another try and returns False."""
        if isinstance(outcome, Answer):
            if outcome.withheld and not pending.accepts_withheld:
                _fail(pending, Forbidden())
            elif not pending.answer.done():
                pending.answer.set_result(outcome)
            if pending.shrunk_to and pending.size > 1:
                self._sizes.worked(pending.question.topic, pending.size)
            return True
        if isinstance(outcome, Forbidden | BadResponse | TooHeavy) and not is_alone:
            pending.goes_alone = True  # the fault may be another question's
            return False
        if isinstance(outcome, Glitch | TooHeavy):
            if _is_too_heavy(pending, outcome, is_alone=is_alone) and pending.size > 1:
                pending.shrunk_to, pending.heavy_failures, pending.failures = pending.size // 2, 0, 0
                return False
            pending.failures += 1
            pending.goes_alone |= pending.failures > 1 or (isinstance(outcome, Glitch) and outcome.timed_out)
            if isinstance(outcome, Glitch) and pending.failures < ATTEMPTS:
                return False
        _fail(pending, outcome)
        return True


async def together[T](work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """As `asyncio.gather`, but all the work ends before the first failure is raised."""
    # Most threads and commits came whole with their page, so their tasks end at once, without a turn of the loop.
    tasks = [asyncio.create_task(each, eager_start=True) for each in work]
    results = []
    for outcome in await asyncio.gather(*tasks, return_exceptions=True):
        if isinstance(outcome, BaseException):
            raise outcome
        results.append(outcome)
    return results


@lru_cache(1024)
def _load_of(own: Load, per_node: Load, size: int) -> Load:
    """Each query weighs hundreds of waiting questions, which are of a few shapes."""
    return own.plus(per_node, size)


def _fail(pending: _Pending, error: Exception) -> None:
    if not pending.answer.done():
        pending.answer.set_exception(error)


def _is_too_heavy(pending: _Pending, failure: Glitch | TooHeavy, *, is_alone: bool) -> bool:
    if isinstance(failure, TooHeavy):
        return True
    pending.heavy_failures += failure.maybe_too_heavy and is_alone
    return is_alone and (failure.timed_out or pending.heavy_failures >= HEAVY_ATTEMPTS)


def _query(batch: list[_Pending]) -> tuple[str, dict[str, Any]]:
    declared, variables, roots = [], {}, ["rateLimit { cost }"]
    for position, pending in enumerate(batch):
        alias = f"q{position}"
        for name, value in pending.question.variables.items():
            declared.append(f"${alias}_{name}: {_VARIABLE_TYPES[name]}")
            variables[f"{alias}_{name}"] = value
        roots.append(f"{alias}: {pending.question.select(pending.size).replace('$', f'${alias}_')}")
    head = f"query({', '.join(declared)})" if declared else "query"
    text = "\n".join([f"{head} {{", *roots, "}"])
    return f"{text}\n{_WHO}" if "...Who" in text else text, variables


def _outcomes(response: Response, questions: int, budget: Budget) -> list[Answer | Exception]:
    """One for each question. Raises what befell the query as a whole."""
    data = response.body.get("data") if isinstance(response.body, dict) else None
    aliases = [f"q{position}" for position in range(questions)]
    errors: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for error in response.errors:
        path = error.get("path")
        errors[path[0] if isinstance(path, list) and path and path[0] in aliases else ""].append(error)
    if errors[""] or not isinstance(data, dict):
        raise _failure_of_query(response)
    try:
        budget.usage.points += payloads.count(data, "rateLimit.cost") or 0
    except BadResponse as bad:
        raise Glitch(bad.detail) from None
    # An error's path only shows where a query gave out, so after one a bare null elsewhere proves nothing.
    gave_out = any(error.get("type") not in ("NOT_FOUND", "FORBIDDEN") for error in response.errors)
    return [
        _failure_of_query(response)
        if alias not in data or (gave_out and (errors[alias] or data[alias] is None))
        else _outcome(data[alias], errors[alias], response.tick)
        for alias in aliases
    ]


def _outcome(value: Any, errors: list[dict[str, Any]], tick: Tick) -> Answer | Exception:
    if any("blocked" in str(error.get("message")).lower() for error in errors if error["type"] == "FORBIDDEN"):
        return RepositoryShortfall(pb.ERROR_REASON_REPOSITORY_BLOCKED)
    if any(error["type"] == "FORBIDDEN" for error in errors):
        return Answer(value, tick, withheld=True)
    if value is None or any(len(error["path"]) <= 2 for error in errors):
        return Missing(is_root=value is None)
    return Glitch("GitHub lost a part of its answer.") if errors else Answer(value, tick)


def _failure_of_query(response: Response) -> Shortfall:
    types = [error.get("type") for error in response.errors]
    if any(each in TOO_HEAVY for each in types):
        return TooHeavy()
    if types and all(each in ("INSUFFICIENT_SCOPES", "FORBIDDEN") for each in types):
        return Forbidden()
    if "INVALID_CURSOR_ARGUMENTS" in types:
        return StaleCursor()
    if any(isinstance(error.get("extensions"), dict) and "code" in error["extensions"] for error in response.errors):
        return Unsupported()
    return Glitch("GitHub failed to run the query.", maybe_too_heavy=True, seconds=response.seconds)
