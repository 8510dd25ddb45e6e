"""The ID that ties a call to its lines in the log."""

from contextvars import ContextVar

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)
"""Of the call that is being served. gRPC gives each call a context of its own."""
