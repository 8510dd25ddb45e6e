"""Runs a call that takes 100 refs over any number of them."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from itertools import batched
from typing import Any, Concatenate, cast

from gitcontribute import v1 as pb
from gitcontribute._view import View
from gitcontribute.errors import InvalidArgumentError

BATCH_SIZE = 100


def in_batches[**P, R](
    call: Callable[Concatenate[list[str], P], R], refs: str | Iterable[str], /, *args: P.args, **options: P.kwargs
) -> R:
    """Runs a batch method 100 refs at a time, and returns one reply as if it had taken them all.

        done = in_batches(client.github.sync_users, logins, max_age=timedelta(days=1))
        found = await in_batches(async_client.corpus.get_actors, logins)

    Options go by name. Reads all use one snapshot. `max_requests` bounds the whole run: refs that it leaves unsent are
    `retryable`. `timeout` holds for each batch. `refs` is consumed batch by batch, so it can drive a progress bar. If a
    batch raises, what the earlier ones synced stays stored.
    """
    run = _Run(call, refs, args, options)
    return cast(R, run.run_async() if inspect.iscoroutinefunction(call) else run.run())


class _Run:
    def __init__(
        self, call: Callable[..., Any], refs: str | Iterable[str], args: tuple[Any, ...], options: dict[str, Any]
    ) -> None:
        parameters = inspect.signature(call).parameters
        if args:
            raise InvalidArgumentError("`in_batches` takes the call's options by name, as in `facets=[...]`.")
        if "pins" in parameters:
            raise InvalidArgumentError("An audit compares its accounts with each other. Give them all in one call.")
        if "cursor" in parameters:
            raise InvalidArgumentError("`in_batches` cannot merge sorted pages. It takes calls that answer ref by ref.")
        self._call = call
        self._takes_snapshot = "snapshot" in parameters
        self._refs = iter([refs] if isinstance(refs, str) else refs)
        # The first batch would use an iterator up, and leave the others without that option.
        self._options = {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}
        self._merged: Any = None

    def run(self) -> Any:
        for batch in self._batches():
            self._add(self._call(batch, **self._options))
        return self._merged

    async def run_async(self) -> Any:
        for batch in self._batches():
            self._add(await self._call(batch, **self._options))
        return self._merged

    def _batches(self) -> Iterator[list[str]]:
        batches = map(list, batched(self._refs, BATCH_SIZE, strict=False))
        yield next(batches, [])  # with no refs at all, the server says so
        for batch in batches:
            if self._options.get("max_requests") == 0:
                self._report_unsent([*batch, *self._refs])
            else:
                yield batch

    def _add(self, reply: View[Any]) -> None:
        message = reply._message
        if self._takes_snapshot:
            self._options["snapshot"] = message.snapshot
        if budget := self._options.get("max_requests"):
            self._options["max_requests"] = max(0, budget - message.usage.requests)
        if self._merged is None:
            self._merged = reply
        else:
            _merge(self._merged._message, message)

    def _report_unsent(self, refs: list[str]) -> None:
        results = self._merged._message.results
        facets = dict.fromkeys(result.facet for result in results)
        results.extend(
            pb.SyncResult(
                ref=ref,
                facet=facet,
                status=pb.SYNC_STATUS_RETRYABLE,
                reason=pb.ERROR_REASON_MAX_REQUESTS,
                detail="Earlier batches used up `max_requests`.",
            )
            for ref in refs
            for facet in facets
        )


def _merge(total: Any, later: Any) -> None:
    """Joins lists and adds counts. Of anything else, such as the snapshot or the quota left, the later value holds."""
    for field, value in later.ListFields():
        earlier = getattr(total, field.name)
        if field.is_repeated:
            earlier.extend([each for each in value if each not in earlier] if field.name == "advice" else value)
        elif isinstance(value, pb.Usage):
            _merge(earlier, value)
        elif field.message_type:
            earlier.CopyFrom(value)
        elif type(value) is int and not field.enum_type:
            setattr(total, field.name, earlier + value)
        else:
            setattr(total, field.name, value)
