"""What every call goes through on its way to its handler, and back."""

import math
import random
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from gitcontribute import GitContributeError, InvalidArgumentError, ServerBusyError, ServerUnavailableError
from gitcontribute._calls import PUBLIC_ONLY
from gitcontribute_server.model.roles import covers
from gitcontribute_server.rpc.sizes import check_size
from gitcontribute_server.rpc.statuses import code_of, expected, status_of
from gitcontribute_server.service import request_ids
from gitcontribute_server.service.access import OWNER, Identity, Keyring, authorize
from gitcontribute_server.service.backend import Backend
from gitcontribute_server.service.table import Lane, Rpc
from gitcontribute_server.service.validation import validate

PLACES: dict[Lane, int] = {"read": 16, "write": 96, "stream": 32, "watcher": 64}
"""The most calls that run at once. Further reads wait their turn, on threads of their own. The others are refused."""

_REQUEST_ID = "x-request-id"
_SANE_REQUEST_ID = re.compile(r"[\w.:=/+-]{1,128}", re.ASCII)


@dataclass(frozen=True, slots=True)
class GrpcCall:
    """A `Call` that came over gRPC."""

    backend: Backend
    sees_viewer_scope: bool
    context: grpc.ServicerContext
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


class Dispatcher:
    """Without a keyring, every caller is the corpus's owner."""

    def __init__(self, backend: Backend, keyring: Keyring | None) -> None:
        self._backend = backend
        self.observers: list[Callable[[CallRecord], None]] = []
        """Told of each call as it ends."""
        self.is_stopping = False
        self._keyring = keyring
        self._read_threads = ThreadPoolExecutor(PLACES["read"], "gitcontribute-read")
        self._in_flight = dict.fromkeys(PLACES, 0)
        self._counting = threading.Lock()

    def close(self) -> None:
        self._read_threads.shutdown(wait=False)

    def in_flight(self) -> dict[str, int]:
        return {str(lane): count for lane, count in self._in_flight.items()}

    def service(self, service: ServiceDescriptor, rpcs: Mapping[str, Rpc]) -> grpc.GenericRpcHandler:
        methods = {method.name: self._method(method, rpcs[method.name]) for method in service.methods}
        return grpc.method_handlers_generic_handler(service.full_name, methods)

    def _method(self, method: MethodDescriptor, rpc: Rpc) -> grpc.RpcMethodHandler[Any, Any]:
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
                return rpc.handler(call, request_of(messages)).SerializeToString()

        def stream(messages: Iterator[bytes], context: grpc.ServicerContext) -> Iterator[Any]:
            with self._call(method.name, rpc, context) as call:
                for response in rpc.handler(call, request_of(messages)):
                    call.readmit()
                    yield response.SerializeToString()

        if method.server_streaming:
            return grpc.stream_stream_rpc_method_handler(stream)
        if rpc.lane == "read":
            unary.experimental_thread_pool = self._read_threads  # type: ignore[attr-defined]
        return grpc.stream_unary_rpc_method_handler(unary)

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
            sees_viewer_scope = covers(admit().role, "read")
            if PUBLIC_ONLY[0] in headers:
                sees_viewer_scope = False
                context.send_initial_metadata((PUBLIC_ONLY,))
            call = GrpcCall(self._backend, sees_viewer_scope, context, admit)
            with self._place(rpc.lane):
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

    @contextmanager
    def _place(self, lane: Lane) -> Iterator[None]:
        with self._counting:
            if self._in_flight[lane] >= PLACES[lane]:
                raise ServerBusyError(f"The server is running {PLACES[lane]} {lane}s, its most. Try again later.")
            self._in_flight[lane] += 1
        try:
            yield
        finally:
            with self._counting:
                self._in_flight[lane] -= 1


def _request_id(given: str) -> str:
    return given if _SANE_REQUEST_ID.fullmatch(given) else f"{random.getrandbits(64):016x}"
