"""What a snapshot holds, in numbers."""

from sqlalchemy import func, or_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot, coverage, item_versions, observations, revisions
from gitcontribute_server.corpus.sql import Query, number
from gitcontribute_server.model import facets, times

_ACTORS, _REPOSITORIES = (
    Query(select(func.count()).select_from(table).where(at_snapshot(table)))
    for table in (schema.actor_versions, schema.repository_versions)
)
_ITEMS = Query(select(func.count()).where(item_versions.c.organization_id == schema.GLOBAL, at_snapshot(item_versions)))
_OBSERVATIONS = Query(
    select(func.count()).where(
        observations.c.revision <= number("revision"),
        or_(number("sees_viewer_scope") == 1, observations.c.scope == pb.AUTHORIZATION_SCOPE_PUBLIC),
    )
)
_STATUSES = Query(
    select(coverage.c.facet, coverage.c.status, func.count())
    .where(at_snapshot(coverage))
    .group_by(coverage.c.facet, coverage.c.status)
)
_COMMITTED_AT = Query(select(revisions.c.committed_at).where(revisions.c.number == number("revision")))
_HOST = Query(select(schema.corpus.c.github_host))


def get_stats(view: View, request: pb.GetStatsRequest) -> pb.GetStatsResponse:
    stats = pb.GetStatsResponse(
        actors=view.scalar(_ACTORS),
        repositories=view.scalar(_REPOSITORIES),
        observations=view.scalar(_OBSERVATIONS, sees_viewer_scope=int(view.sees_viewer_scope)),
        committed_at=times.stamp(view.scalar(_COMMITTED_AT)),
    )
    if view.commit.revision and (host := view.scalar(_HOST)):
        stats.github_host.value = host
    if view.sees_viewer_scope:
        stats.contributions.value = view.scalar(_ITEMS)
    counts = {(facet, status): count for facet, status, count in view.rows(_STATUSES)}
    for facet in facets.ALL:
        known = {
            name: counts.get((facet, pb.CoverageStatus.Value(f"COVERAGE_STATUS_{name.upper()}")), 0)
            for name in ("complete", "partial", "not_applicable", "withheld")
        }
        stats.facets.add(facet=facet, unknown=stats.actors - sum(known.values()), **known)
    return stats
