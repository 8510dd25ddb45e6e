"""Turns a failed gRPC call into the exception for its reason."""

from datetime import datetime
from typing import cast

import grpc
lazy from google.rpc import error_details_pb2
lazy from grpc_status import rpc_status

from gitcontribute import errors

_BY_REASON_NAME = {reason.name: error for reason, error in errors.BY_REASON.items()}

# For failures without a reason that this SDK knows: from gRPC itself, a proxy or a newer server.
_BY_CODE: dict[grpc.StatusCode, type[errors.GitContributeError]] = {
    grpc.StatusCode.ALREADY_EXISTS: errors.AlreadyExistsError,
    grpc.StatusCode.CANCELLED: errors.ServerUnavailableError,
    grpc.StatusCode.DEADLINE_EXCEEDED: errors.DeadlineExceededError,
    grpc.StatusCode.INVALID_ARGUMENT: errors.InvalidArgumentError,
    grpc.StatusCode.NOT_FOUND: errors.NotFoundError,
    grpc.StatusCode.OUT_OF_RANGE: errors.InvalidArgumentError,
    grpc.StatusCode.PERMISSION_DENIED: errors.PermissionDeniedError,
    grpc.StatusCode.RESOURCE_EXHAUSTED: errors.ServerBusyError,
    grpc.StatusCode.UNAUTHENTICATED: errors.UnauthenticatedError,
    grpc.StatusCode.UNAVAILABLE: errors.ServerUnavailableError,
}
_ADVICE = {
    grpc.StatusCode.DEADLINE_EXCEEDED: "{target} did not answer in time. Pass a longer `timeout`",
    grpc.StatusCode.UNAVAILABLE: "Cannot reach {target}. Check that `gitcontribute serve` runs there, and TLS settings",
    grpc.StatusCode.UNIMPLEMENTED: "{target} lacks this call: it is older than this SDK, or no GitContribute server",
}


def to_error(failure: grpc.RpcError, target: str) -> errors.GitContributeError:
    code, message = failure.code(), failure.details() or failure.code().name
    if info := _error_info(failure):
        error = _BY_REASON_NAME.get(info.reason) or _BY_CODE.get(code, errors.InternalError)
        retry_at = info.metadata.get("retry_at")
        return error(message, retry_at=datetime.fromisoformat(retry_at) if retry_at else None)
    if advice := _ADVICE.get(code):
        message = f"{advice.format(target=target)}. ({message})"
    return _BY_CODE.get(code, errors.InternalError)(message)


def _error_info(failure: grpc.RpcError) -> error_details_pb2.ErrorInfo | None:
    try:
        status = rpc_status.from_call(cast(grpc.Call, failure))
    except ValueError:  # a proxy put its own code or message in place of the server's
        return None
    for detail in status.details if status else ():
        info = error_details_pb2.ErrorInfo()
        if detail.Unpack(info) and info.domain == "gitcontribute":
            return info
    return None
