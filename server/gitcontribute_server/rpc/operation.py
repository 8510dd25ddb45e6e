"""What a server that stays offers its operator: a log of calls, health and reflection."""

import logging
from collections.abc import Callable
from typing import Any

import grpc
from grpc import StatusCode
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection, reflection_pb2

from gitcontribute import v1 as pb
from gitcontribute_server.rpc.dispatch import CallRecord, Dispatcher
from gitcontribute_server.rpc.health import Health
from gitcontribute_server.service.table import Rpc

_SERVICES = [service.full_name for service in pb.SERVICES]
# The messages of other failures quote the request, and whom a caller asked about is not the log's business.
_OPERATORS_CONCERN = (StatusCode.UNAVAILABLE, StatusCode.FAILED_PRECONDITION, StatusCode.RESOURCE_EXHAUSTED)
_log = logging.getLogger("gitcontribute")


def log_call(record: CallRecord) -> None:
    error = record.error
    is_concern = record.code in _OPERATORS_CONCERN
    level = logging.WARNING if is_concern else logging.INFO
    if _log.isEnabledFor(level):
        fields = {
            "rpc": record.rpc,
            "code": record.code.name,
            "reason": error.reason.name if error else None,
            "error": error.message if error and is_concern else None,
            "ms": round(record.seconds * 1000, 2),
            "key_id": record.key_id,
            "peer": record.context.peer(),
        }
        _log.log(level, "Call", extra={"fields": fields})


def add_health(server: grpc.Server, probe: Callable[[], None]) -> Health:
    servicer = Health(_SERVICES, probe)
    health_pb2_grpc.add_HealthServicer_to_server(servicer, server)
    return servicer


def add_reflection(server: grpc.Server, dispatcher: Dispatcher) -> None:
    """It is a stream like any other: it needs a key, and takes one of the streams' places."""
    servicer = reflection.ReflectionServicer([*_SERVICES, health.SERVICE_NAME, reflection.SERVICE_NAME])

    def describe(call: Any, requests: Any) -> Any:
        return servicer.ServerReflectionInfo(requests, call.context)

    service: Any = reflection_pb2.DESCRIPTOR.services_by_name["ServerReflection"]
    server.add_generic_rpc_handlers(
        [dispatcher.service(service, {"ServerReflectionInfo": Rpc("public", "stream", describe)})]
    )
