"""Runs one check, and says how it ended in words that can be published: never GitHub's, and never with a name."""

import traceback
from collections.abc import Awaitable
from pathlib import PurePath

from gitcontribute import GitContributeError
from gitcontribute import v1 as pb
from gitcontribute_server.github.projects.asker import Missing
from gitcontribute_server.model.shortfalls import BadResponse, OtherKind, Shortfall

type Api = pb.SourceApi.ValueType

GRAPHQL, REST = pb.SOURCE_API_GRAPHQL, pb.SOURCE_API_REST
SAMPLE_IS_FULL = (pb.ERROR_REASON_MAX_ITEMS, pb.ERROR_REASON_MAX_PAGES)
"""A check reads only the start of a list, so these are no failures."""

_OUTCOMES = {
    pb.ERROR_REASON_GITHUB_BAD_RESPONSE: pb.CHECK_OUTCOME_UNEXPECTED,
    pb.ERROR_REASON_COUNT_MISMATCH: pb.CHECK_OUTCOME_UNEXPECTED,
    pb.ERROR_REASON_GITHUB_FORBIDDEN: pb.CHECK_OUTCOME_NOT_ALLOWED,
    pb.ERROR_REASON_GITHUB_TOKEN_REQUIRED: pb.CHECK_OUTCOME_NOT_ALLOWED,
    pb.ERROR_REASON_REPOSITORY_BLOCKED: pb.CHECK_OUTCOME_NOT_ALLOWED,
}
# These errors' own messages name the host, and may quote GitHub or a proxy.
_IN_PLACE_OF_ERRORS = {
    "github_unreachable": (
        pb.ERROR_REASON_GITHUB_UNREACHABLE,
        "Cannot connect to GitHub. Check the GitHub URL, the network and any proxy. A sync gives the full error.",
    ),
    "github_token_rejected": (
        pb.ERROR_REASON_GITHUB_TOKEN_REJECTED,
        "GitHub wants a valid token. Set GITHUB_TOKEN, or check the app. A sync gives GitHub's reason.",
    ),
}


class Checks:
    """They stand in the order in which they were begun."""

    def __init__(self) -> None:
        self.all: list[pb.Check] = []

    def run[Found](self, name: str, api: Api, read: Awaitable[Found]) -> Awaitable[Found | None]:
        """`read` raises what is wrong, and gives something false if there were no entries. None after a failure."""
        check = pb.Check(name=name, api=api)
        self.all.append(check)

        async def judged() -> Found | None:
            try:
                found = await read
            except Exception as error:  # whatever an answer does to a parser is a finding
                shortfall = _shortfall_of(error)
                check.outcome = _OUTCOMES.get(shortfall.reason, pb.CHECK_OUTCOME_UNANSWERED)
                check.reason, check.detail = shortfall.reason, shortfall.detail
                return None
            check.outcome = pb.CHECK_OUTCOME_OK if found else pb.CHECK_OUTCOME_EMPTY
            return found

        return judged()

    def skip(self, name: str, api: Api, why: str) -> None:
        check = pb.Check(name=name, api=api, outcome=pb.CHECK_OUTCOME_NOT_TRIED, detail=why)
        self.all.append(check)

    def need_token(self, name: str, api: Api) -> None:
        reason, detail = pb.ERROR_REASON_GITHUB_TOKEN_REQUIRED, "It needs a token. Set GITHUB_TOKEN."
        self.all.append(
            pb.Check(name=name, api=api, outcome=pb.CHECK_OUTCOME_NOT_ALLOWED, reason=reason, detail=detail)
        )


def _shortfall_of(error: Exception) -> Shortfall:
    match error:
        case Shortfall():
            return error
        case GitContributeError() if error.reason in _IN_PLACE_OF_ERRORS:
            return Shortfall(*_IN_PLACE_OF_ERRORS[error.reason])
        case GitContributeError():
            return BadResponse(f"The read ended with {error.reason}.")
        case Missing() | OtherKind():
            return BadResponse("GitHub does not find something that it has just shown.")
    place = traceback.extract_tb(error.__traceback__)[-1]
    return BadResponse(f"The answer causes {type(error).__name__} in {PurePath(place.filename).name}:{place.lineno}.")
