"""Runs SyncActors over any number of refs, within one budget of requests, and adds up what it cost."""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

lazy from rich.progress import Progress, TimeElapsedColumn

from gitcontribute_server.cli import options
from gitcontribute_server.cli.accounts import Accounts, in_calls
from gitcontribute_server.cli.output import console, moment, note
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.periods import Period, parse_period
from gitcontribute_server.inputs.roster import RosterEntry
from gitcontribute_server.model.wording import counted
lazy from gitcontribute import GitContributeError

if TYPE_CHECKING:
    from gitcontribute import Client, SyncResult, Usage

_CALLS_AT_ONCE = 3
_TOO_MANY_FOR_BAD_LUCK = 10
_UP_TO_THE_MINUTE = timedelta(seconds=59)


class Spending:
    """What a command's calls cost together."""

    def __init__(self) -> None:
        self.requests = self.points = 0
        self.rest_remaining: int | None = None
        self.graphql_remaining: int | None = None

    def add(self, usage: Usage | None) -> None:
        if usage is None:
            return
        self.requests += usage.requests
        self.points += usage.points
        if usage.rest_remaining is not None:
            self.rest_remaining = usage.rest_remaining
        if usage.graphql_remaining is not None:
            self.graphql_remaining = usage.graphql_remaining

    def to_dict(self) -> dict[str, int | None]:
        return dict(vars(self))

    def __str__(self) -> str:
        quotas = (("REST requests", self.rest_remaining), ("GraphQL points", self.graphql_remaining))
        left = " and ".join(f"{number:,} {unit}" for unit, number in quotas if number is not None)
        return f"{counted(self.requests, 'request')} to GitHub" + (f"; {left} left" if left else "")


class SyncRun:
    """One command's syncs. Once the budget is spent or a call has failed, it sends no more."""

    def __init__(self, client: Client, max_requests: int | None = None) -> None:
        self._client = client
        self._max_requests = max_requests
        self._lock = threading.Lock()
        self._github_is_down = False
        self.spent = Spending()
        self.advice: list[str] = []
        self.error: GitContributeError | None = None

    @property
    def stopped(self) -> str | None:
        """Why no more calls are sent."""
        if self.error:
            return str(self.error)
        if self._github_is_down:
            return "GitHub keeps failing. Try again later."
        return "The command stopped at --max-requests." if self._requests_left() == 0 else None

    def sync(self, refs: Sequence[str], activity: str, **request: Any) -> list[SyncResult]:
        """The results, in order. Refs that were never sent have none."""
        batches = list(in_calls(refs))
        if not batches:
            return []
        # Calls side by side could not share a budget exactly.
        pool = ThreadPoolExecutor(1 if self._max_requests else _CALLS_AT_ONCE)
        results: list[SyncResult] = []
        try:
            with progress_bar() as bar:
                task = bar.add_task(
                    f"{activity} {counted(len(refs), 'account')}", total=len(refs) if len(batches) > 1 else None
                )
                answers = pool.map(partial(self._call, request), batches)
                for batch, answer in zip(batches, answers, strict=True):
                    results += answer
                    bar.advance(task, len(batch))
        finally:
            # On Ctrl-C, closing the client cancels the calls in flight: do not wait for them here.
            pool.shutdown(wait=False, cancel_futures=True)
        return results

    def _call(self, request: dict[str, Any], refs: list[str]) -> Sequence[SyncResult]:

        if self.stopped:
            return ()
        try:
            reply = self._client.github.sync_actors(refs, max_requests=self._requests_left(), **request)
        except GitContributeError as error:
            self.error = error
            return ()
        if len(refs) >= _TOO_MANY_FOR_BAD_LUCK and all(each.reason == "github_unavailable" for each in reply.results):
            self._github_is_down = True
        with self._lock:
            self.spent.add(reply.usage)
            self.advice = list(dict.fromkeys([*self.advice, *reply.advice]))
        return reply.results

    def _requests_left(self) -> int | None:
        return self._max_requests and max(self._max_requests - self.spent.requests, 0)

    def print_advice(self) -> None:
        for line in self.advice:
            note(line, "cyan")


def what_to_read(named: Sequence[str] | None, period: str | None, org: str | None) -> dict[str, Any]:
    """`--facet`, `--period` and `--org` as the arguments that a sync and a job share."""
    facets = list(named or [])
    if period is None:
        if org or "contributions" in facets:
            raise InputError("Contributions are read by period. Add one, such as --period 2025.")
        return {"facets": facets, "default_facets": not facets}
    return {
        "facets": [*facets, "contributions"],
        "default_facets": not facets,
        "organization_node_id": options.organization_key(org),
        **vars(begun_period(period)),
    }


def begun_period(written: str) -> Period:
    """The server refuses a future period too, but only once the command has made a corpus."""
    period = parse_period(written)
    if period.start >= datetime.now(UTC):
        raise InputError(f"The period {period} has not begun.")
    return period


def ref_to_sync(accounts: Accounts, member: RosterEntry) -> str | None:
    """A pinned login goes with its ID, which lets the server find it in a shared query."""
    pin = accounts.pins.get(member.identity)
    return f"{member.login}={pin.database_id}" if pin and pin.database_id and member.login else accounts.ref_of(member)


def why_short(result: SyncResult) -> str:
    """Why a read fell short, and when to try again."""
    why = result.detail or (result.reason or result.status or "").replace("_", " ").capitalize() + "."
    return f"{why} Try again after {moment(result.retry_at + _UP_TO_THE_MINUTE)}." if result.retry_at else why


@contextmanager
def progress_bar() -> Iterator[Progress]:

    terminal = console(stderr=True)
    columns = (*Progress.get_default_columns()[:3], TimeElapsedColumn())
    with Progress(*columns, console=terminal, transient=True, disable=not terminal.is_terminal) as bar:
        yield bar
