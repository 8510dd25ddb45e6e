"""The ways in which one read falls short. They end that read alone; the SDK's errors end a whole call."""

from gitcontribute import v1 as pb

RETRYABLE = {
    pb.ERROR_REASON_GITHUB_UNAVAILABLE,
    pb.ERROR_REASON_GITHUB_UNREACHABLE,
    pb.ERROR_REASON_GITHUB_RATE_LIMITED,
    pb.ERROR_REASON_DEADLINE_EXCEEDED,
}


class Shortfall(Exception):
    """Its text is our own, never GitHub's: coverage shows it to callers who may not see what GitHub names."""

    def __init__(self, reason: pb.ErrorReason.ValueType, detail: str, retry_at: float | None = None) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail
        self.retry_at = retry_at


class Glitch(Shortfall):
    """A request failed in a way that the next may not."""

    def __init__(self, detail: str, *, maybe_too_heavy: bool = False, seconds: float = 0) -> None:
        super().__init__(pb.ERROR_REASON_GITHUB_UNAVAILABLE, detail)
        self.maybe_too_heavy = maybe_too_heavy
        """GitHub answers a query that it cut off just as it answers when it stumbles."""
        self.timed_out = maybe_too_heavy and seconds > 8


class TooHeavy(Shortfall):
    def __init__(self) -> None:
        super().__init__(pb.ERROR_REASON_GITHUB_RESOURCE_LIMIT, "GitHub refuses the query as too heavy.")


class Forbidden(Shortfall):
    def __init__(self, detail: str = "GitHub keeps it from this token: a scope, SAML or an IP allow list.") -> None:
        super().__init__(pb.ERROR_REASON_GITHUB_FORBIDDEN, detail)


class BadResponse(Shortfall):
    def __init__(self, detail: str) -> None:
        super().__init__(pb.ERROR_REASON_GITHUB_BAD_RESPONSE, detail)


class Unsupported(BadResponse):
    def __init__(self) -> None:
        super().__init__("This GitHub does not accept the query. It may be an older Enterprise Server.")


class CountMismatch(Shortfall):
    def __init__(self, detail: str) -> None:
        super().__init__(pb.ERROR_REASON_COUNT_MISMATCH, detail)


class Gone(Shortfall):
    def __init__(self) -> None:
        super().__init__(pb.ERROR_REASON_NOT_FOUND, "GitHub finds no such account. It may be deleted or hidden.")


class OtherKind(Exception):
    """The account is not of the type that a GraphQL selection is written for."""
