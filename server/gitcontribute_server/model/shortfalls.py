"""The ways in which one read falls short. They end that read alone; the SDK's errors end a whole call."""

import re

from gitcontribute import v1 as pb

RETRYABLE = {
    pb.ERROR_REASON_GITHUB_UNAVAILABLE,
    pb.ERROR_REASON_GITHUB_UNREACHABLE,
    pb.ERROR_REASON_GITHUB_RATE_LIMITED,
    pb.ERROR_REASON_DEADLINE_EXCEEDED,
}

# What GitHub's refusals say, and the cause in words that name no organization or repository.
_CAUSES = {
    r"\bSAML\b": "an organization enforces SAML, and the token is not authorized for it",
    r"IP allow list": "an organization's IP allow list does not have this address",
    r"lifetime": "an organization forbids tokens with so long a lifetime",
    r"forbids access": "an organization forbids this type of token",
    r"OAuth App access restrictions": "an organization has not approved the token's OAuth app",
    r"not accessible by": "the token lacks a permission",
}


def is_lasting(reason: str | None) -> bool:
    """Whether the same sync with the same token would fall short again. It takes the SDK's spelling of a reason."""
    return reason in ("github_forbidden", "github_resource_limit", "github_bad_response")


class Shortfall(Exception):
    """Its `detail` is in our own words: coverage shows it to callers who may not see what GitHub names."""

    quoted = ""
    """GitHub's own words, for the viewer scope alone."""

    def __init__(self, reason: pb.ErrorReason.ValueType, detail: str, retry_at: float | None = None) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail
        self.retry_at = retry_at

    def for_viewer(self) -> Shortfall:
        return Shortfall(self.reason, f'{self.detail} GitHub says: "{self.quoted}"') if self.quoted else self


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

    @classmethod
    def because(cls, message: str, *, quote: bool = False) -> Forbidden:
        """For a refusal that GitHub gave this message for."""
        cause = next((cause for sign, cause in _CAUSES.items() if re.search(sign, message)), None)
        refusal = cls(f"GitHub keeps it from this token: {cause}.") if cause else cls()
        if quote:
            refusal.quoted = "".join(each if each.isprintable() else " " for each in message[:400]).strip()
        return refusal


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
