"""What a snapshot holds, in numbers."""

from collections import Counter

from sqlalchemy import select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.projects.scope import synced_projects
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import coverage, item_versions, observations, revisions
from gitcontribute_server.corpus.sql import Query, number
from gitcontribute_server.corpus.tallies import tallies_of
from gitcontribute_server.model import facets, times

_PUBLIC = pb.AUTHORIZATION_SCOPE_PUBLIC
_COMMITTED_AT = Query(select(revisions.c.committed_at).where(revisions.c.number == number("revision")))


def get_stats(view: View, request: pb.GetStatsRequest) -> pb.GetStatsResponse:
    rows: Counter[str] = Counter()
    counts: Counter[tuple[int, int]] = Counter()
    tables = schema.actor_versions, schema.repository_versions, observations, item_versions, project_items, coverage
    for tally in tallies_of(view, *tables):
        if tally.subject == coverage.name:
            counts[tally.first, tally.second] += tally.rows
        elif tally.subject != observations.name or view.sees_viewer_scope or tally.first == _PUBLIC:
            rows[tally.subject] += tally.rows
    stats = pb.GetStatsResponse(
        actors=rows[schema.actor_versions.name],
        repositories=rows[schema.repository_versions.name],
        observations=rows[observations.name],
        project_items=rows[project_items.name],
        projects=[project.text for project in synced_projects(view.as_public())],
        committed_at=times.stamp(view.scalar(_COMMITTED_AT)),
    )
    if host := view.github_host:
        stats.github_host.value = host
    if view.sees_viewer_scope:
        stats.contributions.value = rows[item_versions.name]
    for facet in facets.ALL:
        known = {
            name: counts.get((facet, pb.CoverageStatus.Value(f"COVERAGE_STATUS_{name.upper()}")), 0)
            for name in ("complete", "partial", "not_applicable", "withheld")
        }
        stats.facets.add(facet=facet, unknown=stats.actors - sum(known.values()), **known)
    return stats
