"""What a server that stays offers its operator: a log of calls, and health."""

import logging
from collections.abc import Callable

import grpc
from grpc import StatusCode
from grpc_health.v1 import health_pb2_grpc

from gitcontribute import v1 as pb
from gitcontribute_server.rpc.dispatch import CallRecord
from gitcontribute_server.rpc.health import Health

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
