"""The two ends of a comparison."""

from typing import Any, NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.sql import number
from gitcontribute_server.model import times

EARLIER, LATER = number("earlier"), number("revision")
"""The two revisions, in a query that runs on the later view."""


class Ends(NamedTuple):
    earlier: View
    later: View


class WholeRead(NamedTuple):
    """The complete observation that one end's facts stand on."""

    scope: pb.AuthorizationScope.ValueType
    grant: str
    observed_at: int
    unobserved_fields: str = ""


def provenance(first: WholeRead, second: WholeRead) -> dict[str, Any]:
    """The fields of a `Change` that say what was compared."""
    return {"authorization_scope": second.scope, "between": times.interval((first.observed_at, second.observed_at))}
