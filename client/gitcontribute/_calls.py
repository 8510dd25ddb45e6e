"""Sends the generated methods' requests: deadlines, retries, the key and errors, for both clients."""

import copy
import json
import threading
from collections.abc import AsyncGenerator, Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any, Self

import grpc
from google.protobuf.message import Message

from gitcontribute import v1 as pb
from gitcontribute._connection import Connection, Options, Route
from gitcontribute._requests import build_request
from gitcontribute._status import to_error
from gitcontribute.errors import InvalidArgumentError, PermissionDeniedError

Arguments = Mapping[str, object]
Timeout = float | timedelta | None

PUBLIC_ONLY = ("x-gitcontribute-scope", "public")
"""The header by which a caller gives up the viewer scope. A server that heeds it sends it back."""

READ_SECONDS = 30.0
WRITE_SECONDS = 15 * 60.0
# gRPC's clock overflows on much more, and then fails the call at once.
_LONGEST_SECONDS = 365 * 86400.0


@dataclass(frozen=True, eq=False)
class Method:
    service: str
    name: str
    request_type: type[Message]
    is_read: bool


def retry_options(methods: Iterable[Method]) -> Options:
    """Has gRPC itself repeat a read that met UNAVAILABLE, for under a second and within its deadline."""
    reads = [{"service": f"gitcontribute.v1.{each.service}", "method": each.name} for each in methods if each.is_read]
    policy = {
        "maxAttempts": 4,
        "initialBackoff": "0.1s",
        "maxBackoff": "0.4s",
        "backoffMultiplier": 2,
        "retryableStatusCodes": ["UNAVAILABLE"],
    }
    return [("grpc.service_config", json.dumps({"methodConfig": [{"name": reads, "retryPolicy": policy}]}))]


def _seconds(timeout: Timeout) -> float | None:
    if timeout is None:
        return None
    seconds = timeout.total_seconds() if isinstance(timeout, timedelta) else timeout
    if not (isinstance(seconds, int | float) and seconds > 0):
        raise InvalidArgumentError(f"`timeout` must be a positive number of seconds or a timedelta, not {timeout!r}.")
    return min(seconds, _LONGEST_SECONDS)


class _BaseCalls:
    def __init__(self, connection: Connection, timeout: Timeout, open_channel: Callable[[Route], Any]) -> None:
        self.connection = connection
        self._timeout = _seconds(timeout)
        self._open_channel = open_channel
        # A restarted server's new key needs a new channel: a connection from before may lead to someone else.
        self._channels: dict[Route, Any] = {}
        self._stubs: dict[tuple[Route, str], Any] = {}
        self._opening = threading.Lock()
        self._closed = threading.Event()
        self._is_public_only = False

    def public_only(self) -> Self:
        """Shares this one's channels."""
        lowered = copy.copy(self)
        lowered._is_public_only = True
        return lowered

    def _check_scope(self, headers: Any) -> None:
        if PUBLIC_ONLY not in list(headers or ()):
            raise PermissionDeniedError(f"{self.connection.target} cannot keep to what is public. Upgrade that server.")

    def _sender(self, method: Method, request: Message, seconds: float | None) -> tuple[Any, dict[str, Any]]:
        """The stub's method, and its arguments."""
        route = self.connection.route()
        channel = self._channel(route)
        if (route, method.service) not in self._stubs:
            self._stubs[route, method.service] = getattr(pb, f"{method.service}Stub")(channel)
        metadata = (*(route.metadata or ()), PUBLIC_ONLY) if self._is_public_only else route.metadata
        send = getattr(self._stubs[route, method.service], method.name)
        return send, {"request": request, "timeout": seconds, "metadata": metadata}

    def _start(self, method: Method, request: Message, seconds: float | None) -> Any:
        send, arguments = self._sender(method, request, seconds)
        return send(**arguments)

    def _channel(self, route: Route) -> Any:
        with self._opening:
            if self._closed.is_set():
                raise ValueError("The client is closed.")
            if route not in self._channels:
                self._channels[route] = self._open_channel(route)
            return self._channels[route]

    def _channels_to_close(self) -> list[Any]:
        with self._opening:
            self._closed.set()
            return list(self._channels.values())

    def _unary_seconds(self, method: Method, timeout: Timeout) -> float:
        return _seconds(timeout) or self._timeout or (READ_SECONDS if method.is_read else WRITE_SECONDS)


class Calls(_BaseCalls):
    def __init__(self, connection: Connection, timeout: Timeout) -> None:
        super().__init__(connection, timeout, connection.open)
        self._channel(connection.route())

    def unary[V](self, method: Method, view: Callable[[Any], V], arguments: Arguments, timeout: Timeout) -> V:
        return view(self._send(method, timeout, build_request(method.request_type, arguments)))

    def page[V](self, method: Method, view: Callable[..., V], arguments: Arguments, timeout: Timeout) -> V:
        request, fetch = build_request(method.request_type, arguments), partial(self._send, method, timeout)
        return view(fetch(request), request, fetch)

    def stream[V](
        self, method: Method, view: Callable[[Any], V], arguments: Arguments, timeout: Timeout
    ) -> Generator[V]:
        call = self._start(method, build_request(method.request_type, arguments), _seconds(timeout))
        try:
            for message in call:
                if self._is_public_only:
                    self._check_scope(call.initial_metadata())
                yield view(message)
        except grpc.RpcError as failure:
            raise to_error(failure, self.connection.target) from None
        finally:
            call.cancel()

    def close(self) -> None:
        for channel in self._channels_to_close():
            channel.close()

    def _send(self, method: Method, timeout: Timeout, request: Message) -> Any:
        send, arguments = self._sender(method, request, self._unary_seconds(method, timeout))
        try:
            if not self._is_public_only:
                return send(**arguments)
            response, call = send.with_call(**arguments)
        except grpc.RpcError as failure:
            raise to_error(failure, self.connection.target) from None
        self._check_scope(call.initial_metadata())
        return response


class AsyncCalls(_BaseCalls):
    def __init__(self, connection: Connection, timeout: Timeout) -> None:
        # Opened on first use: a channel belongs to the event loop that runs when it is made.
        super().__init__(connection, timeout, connection.open_async)

    async def unary[V](self, method: Method, view: Callable[[Any], V], arguments: Arguments, timeout: Timeout) -> V:
        return view(await self._send(method, timeout, build_request(method.request_type, arguments)))

    async def page[V](self, method: Method, view: Callable[..., V], arguments: Arguments, timeout: Timeout) -> V:
        request, fetch = build_request(method.request_type, arguments), partial(self._send, method, timeout)
        return view(await fetch(request), request, fetch)

    async def stream[V](
        self, method: Method, view: Callable[[Any], V], arguments: Arguments, timeout: Timeout
    ) -> AsyncGenerator[V]:
        call = self._start(method, build_request(method.request_type, arguments), _seconds(timeout))
        try:
            async for message in call:
                if self._is_public_only:
                    self._check_scope(await call.initial_metadata())
                yield view(message)
        except grpc.RpcError as failure:
            raise to_error(failure, self.connection.target) from None
        finally:
            call.cancel()

    async def close(self) -> None:
        for channel in self._channels_to_close():
            await channel.close(None)

    async def _send(self, method: Method, timeout: Timeout, request: Message) -> Any:
        call = self._start(method, request, self._unary_seconds(method, timeout))
        try:
            response = await call
        except grpc.RpcError as failure:
            raise to_error(failure, self.connection.target) from None
        if self._is_public_only:
            self._check_scope(await call.initial_metadata())
        return response
