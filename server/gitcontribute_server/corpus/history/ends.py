"""The two ends of a comparison."""

from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Table, and_, or_

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.sql import Query, Row, number, unindexed
from gitcontribute_server.model import times

EARLIER, LATER = number("earlier"), number("revision")
"""The two revisions, in a query that runs on the later view."""


class Ends(NamedTuple):
    earlier: View
    later: View

    def between(self, query: Query, **values: Any) -> list[Row]:
        """The rows of a query that names both revisions."""
        return self.later.rows(query, earlier=self.earlier.commit.revision, **values)


def at_one_end(table: Table) -> ColumnElement[bool]:
    """The rows that hold at one of the two revisions alone."""
    since, until = unindexed(table.c.since), unindexed(table.c.until)
    return or_(
        and_(since <= EARLIER, until > EARLIER, until <= LATER), and_(since > EARLIER, since <= LATER, until > LATER)
    )


class WholeRead(NamedTuple):
    """The complete observation that one end's facts stand on."""

    scope: pb.AuthorizationScope.ValueType
    grant: str
    observed_at: int
    unobserved_fields: str = ""


def provenance(first: WholeRead, second: WholeRead) -> dict[str, Any]:
    """The fields of a `Change` that say what was compared."""
    return {"authorization_scope": second.scope, "between": times.interval((first.observed_at, second.observed_at))}
