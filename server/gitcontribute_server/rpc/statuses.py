"""From an exception to the status that ends a call."""

import logging

from google.protobuf.any_pb2 import Any
from google.rpc import error_details_pb2, status_pb2
from grpc import Status, StatusCode
from grpc_status import rpc_status

from gitcontribute import ErrorReason, GitContributeError, InternalError

_log = logging.getLogger("gitcontribute")

_REASONS_BY_CODE = {
    StatusCode.INVALID_ARGUMENT: (
        ErrorReason.INVALID_ARGUMENT,
        ErrorReason.INVALID_REF,
        ErrorReason.INVALID_URI,
        ErrorReason.INVALID_INTERVAL,
        ErrorReason.INVALID_SNAPSHOT,
        ErrorReason.INVALID_CURSOR,
        ErrorReason.CURSOR_MISMATCH,
    ),
    StatusCode.OUT_OF_RANGE: (ErrorReason.SNAPSHOT_EXPIRED,),
    StatusCode.NOT_FOUND: (ErrorReason.NOT_FOUND, ErrorReason.ORGANIZATION_NOT_FOUND),
    StatusCode.ALREADY_EXISTS: (ErrorReason.ALREADY_EXISTS,),
    StatusCode.UNAUTHENTICATED: (ErrorReason.UNAUTHENTICATED,),
    StatusCode.PERMISSION_DENIED: (ErrorReason.PERMISSION_DENIED,),
    StatusCode.RESOURCE_EXHAUSTED: (ErrorReason.SERVER_BUSY, ErrorReason.GITHUB_RATE_LIMITED, ErrorReason.MAX_REQUESTS),
    StatusCode.UNAVAILABLE: (
        ErrorReason.STORAGE_UNAVAILABLE,
        ErrorReason.SERVER_UNAVAILABLE,
        ErrorReason.GITHUB_UNREACHABLE,
        ErrorReason.GITHUB_UNAVAILABLE,
    ),
    StatusCode.DEADLINE_EXCEEDED: (ErrorReason.DEADLINE_EXCEEDED,),
    StatusCode.INTERNAL: (ErrorReason.INTERNAL,),
}
_CODES = {reason: code for code, reasons in _REASONS_BY_CODE.items() for reason in reasons}


def code_of(reason: ErrorReason) -> StatusCode:
    """The rest need a change to the server, its token or its corpus before the call can work."""
    return _CODES.get(reason, StatusCode.FAILED_PRECONDITION)


def expected(error: Exception, request_id: str) -> GitContributeError:
    """Anything else is a fault of ours. Its text goes to the log, never to the caller."""
    if isinstance(error, GitContributeError):
        return error
    _log.error("A call failed", exc_info=error)
    return InternalError(f"GitContribute failed on this call. The server's log has the details (request {request_id}).")


def status_of(error: GitContributeError) -> Status:
    """With the trailer that holds its `ErrorInfo`."""
    info = error_details_pb2.ErrorInfo(domain="gitcontribute", reason=error.reason.name)
    if error.retry_at:
        info.metadata["retry_at"] = error.retry_at.isoformat()
    detail = Any()
    detail.Pack(info)
    message = error.message.encode(errors="replace")[:1500].decode(errors="ignore")  # trailers are small
    status = status_pb2.Status(code=code_of(error.reason).value[0], message=message, details=[detail])
    return rpc_status.to_status(status)
