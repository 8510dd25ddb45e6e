"""What every call goes through on its way to its handler, and back."""

import math
import random
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from gitcontribute import GitContributeError, InvalidArgumentError, ServerUnavailableError
from gitcontribute._calls import PUBLIC_ONLY
from gitcontribute_server.model.roles import covers
from gitcontribute_server.rpc.read_threads import ReadThreads
from gitcontribute_server.rpc.sizes import check_size
from gitcontribute_server.rpc.statuses import code_of, expected, status_of
from gitcontribute_server.service import request_ids
from gitcontribute_server.service.access import OWNER, Identity, Keyring, authorize
from gitcontribute_server.service.backend import Backend
from gitcontribute_server.service.places import Places
from gitcontribute_server.service.table import Lane, Rpc
from gitcontribute_server.service.validation import validate

PLACES: dict[Lane, int] = {"read": 4000, "write": 192, "stream": 64, "watcher": 128}
"""The most calls in flight, of which one caller gets half. Reads may be waiting their turn; the others all run."""

READ_THREADS = 8
"""The most reads of one caller that run at once."""

_CALLERS_WITH_THREADS = 64  # the threads of those who have not read for longest end
_REQUEST_ID = "x-request-id"
_SANE_REQUEST_ID = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)


@dataclass(frozen=True, slots=True)
class GrpcCall:
    """A `Call` that came over gRPC."""

    backend: Backend
    sees_viewer_scope: bool
    context: grpc.ServicerContext
    caller: str
    readmit: Callable[[], object]
    """Raises once its key is revoked or the server is stopping."""

    def seconds_left(self) -> float:
        seconds = self.context.time_remaining()
        return math.inf if seconds is None else seconds

    def when_ended(self, callback: Callable[[], None]) -> None:
        if not self.context.add_callback(callback):  # gRPC drops the callback of a call that has already ended
            callback()

    def is_listening(self) -> bool:
        self.readmit()
        return self.context.is_active()


@dataclass(slots=True)
class CallRecord:
    rpc: str
    context: grpc.ServicerContext
    code: grpc.StatusCode = grpc.StatusCode.CANCELLED
    key_id: str | None = None
    error: GitContributeError | None = None
    seconds: float = 0


type _HandlerFor = Callable[[grpc.HandlerCallDetails], grpc.RpcMethodHandler[Any, Any]]


class _Service(grpc.GenericRpcHandler):
    """gRPC asks it for each call's handler, on the one thread that takes calls in. So it must never wait."""

    def __init__(self, methods: Mapping[str, _HandlerFor]) -> None:
        self._methods = methods

    def service(self, handler_call_details: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler[Any, Any] | None:
        handler_for = self._methods.get(handler_call_details.method)
        return handler_for(handler_call_details) if handler_for else None


class Dispatcher:
    """Without a keyring, every caller is the corpus's owner."""

    def __init__(self, backend: Backend, keyring: Keyring | None, read_threads: int = READ_THREADS) -> None:
        self._backend = backend
        self.observers: list[Callable[[CallRecord], None]] = []
        """Told of each call as it ends."""
        self.is_stopping = False
        self._keyring = keyring
        self._places = {lane: Places(total, f"{lane}s") for lane, total in PLACES.items()}
        self._threads_of = lru_cache(_CALLERS_WITH_THREADS)(partial(ReadThreads, read_threads, self._places["read"]))

    def close(self) -> None:
        self._threads_of.cache_clear()

    def in_flight(self) -> dict[str, int]:
        return {str(lane): places.taken for lane, places in self._places.items()}

    def service(self, service: ServiceDescriptor, rpcs: Mapping[str, Rpc]) -> grpc.GenericRpcHandler:
        return _Service(
            {
                f"/{service.full_name}/{method.name}": self._method(method, rpcs[method.name])
                for method in service.methods
            }
        )

    def _method(self, method: MethodDescriptor, rpc: Rpc) -> _HandlerFor:
        """To gRPC, every method takes a stream, which is the same on the wire. So no request is read before its key."""
        request_class = GetMessageClass(method.input_type)

        def parsed(serialized: bytes | None) -> Any:
            if serialized is None:
                raise InvalidArgumentError("The call has no request.")
            try:
                check_size(method, serialized, rpc.max_bytes)
                return request_class.FromString(serialized)
            except DecodeError:
                raise InvalidArgumentError(f"The request is no valid {method.input_type.name}.") from None

        def request_of(messages: Iterator[bytes]) -> Any:
            if method.client_streaming:
                return map(parsed, messages)
            request = parsed(next(messages, None))
            validate(request)
            return request

        def unary(messages: Iterator[bytes], context: grpc.ServicerContext) -> Any:
            with self._call(method.name, rpc, context) as call:
                request = request_of(messages)
                with self._threads_of(call.caller).cores if rpc.is_heavy(request) else nullcontext():
                    return rpc.handler(call, request).SerializeToString()

        def stream(messages: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[Any]:
            with self._call(method.name, rpc, context) as call:
                for response in rpc.handler(call, request_of(messages)):
                    call.readmit()
                    yield response.SerializeToString()

        def refuse(_: Iterator[bytes], context: grpc.ServicerContext) -> None:
            with self._call(method.name, rpc, context) as call:
                raise self._places["read"].refusal(call.caller)

        def in_callers_line(details: grpc.HandlerCallDetails) -> grpc.RpcMethodHandler[Any, Any]:
            headers: dict[str, Any] = dict(details.invocation_metadata)
            caller = self._keyring.caller_of(headers.get("authorization", "")) if self._keyring else OWNER.caller
            if self.is_stopping or not self._places["read"].has_room_for(caller):
                return grpc.stream_unary_rpc_method_handler(refuse)
            read: Any = partial(unary)
            read.experimental_thread_pool = self._threads_of(caller)
            return grpc.stream_unary_rpc_method_handler(read)

        if method.server_streaming:
            return lambda _: grpc.stream_stream_rpc_method_handler(stream)
        return in_callers_line if rpc.lane == "read" else lambda _: grpc.stream_unary_rpc_method_handler(unary)

    @contextmanager
    def _call(self, name: str, rpc: Rpc, context: grpc.ServicerContext) -> Iterator[GrpcCall]:
        record, started = CallRecord(name, context), time.perf_counter()
        headers: dict[str, Any] = dict(context.invocation_metadata())
        request_id = _request_id(headers.get(_REQUEST_ID, ""))
        request_ids.request_id.set(request_id)
        trailers: tuple[tuple[str, str | bytes], ...] = ((_REQUEST_ID, request_id),)
        context.set_trailing_metadata(trailers)

        def admit() -> Identity:
            if self.is_stopping:
                raise ServerUnavailableError("The server is shutting down. Try again, or on another replica.")
            identity = self._keyring.identify(headers.get("authorization", "")) if self._keyring else OWNER
            record.key_id = identity.key_id
            authorize(identity, name, rpc.role, allows_keyless=rpc.allows_keyless)
            return identity

        try:
            identity = admit()
            sees_viewer_scope = covers(identity.role, "read")
            if PUBLIC_ONLY[0] in headers:
                sees_viewer_scope = False
                context.send_initial_metadata((PUBLIC_ONLY,))
            call = GrpcCall(self._backend, sees_viewer_scope, context, identity.caller, admit)
            with nullcontext() if rpc.lane == "read" else self._places[rpc.lane].held_by(call.caller):
                yield call
            if context.is_active():  # otherwise the caller left, and got no answer
                record.code = grpc.StatusCode.OK
        except grpc.RpcError:  # gRPC has ended the call: the caller left, or its message is too large
            raise
        except Exception as caught:
            record.error = error = expected(caught, request_id)
            record.code = code_of(error.reason)
            status = status_of(error)
            context.set_trailing_metadata((*trailers, *status.trailing_metadata))
            context.abort(status.code, status.details)
        finally:
            record.seconds = time.perf_counter() - started
            request_ids.request_id.set(request_id)  # an abandoned stream is closed outside its own context
            for observe in self.observers:
                observe(record)


def _request_id(given: str) -> str:
    return given if _SANE_REQUEST_ID.fullmatch(given) else f"{random.getrandbits(64):016x}"
