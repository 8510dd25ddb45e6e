"""Actors by exact identity, each with the coverage of every facet."""

from collections.abc import Iterable

from sqlalchemy import literal_column, select, union_all

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import actor_versions, at_snapshot, coverage
from gitcontribute_server.corpus.sql import Query, one_of
from gitcontribute_server.model import facets

_OWN_FACTS = 0  # in place of a facet's number
_PARTS = Query(
    union_all(
        select(actor_versions.c.actor_id, literal_column(str(_OWN_FACTS)), actor_versions.c.facts).where(
            one_of(actor_versions.c.actor_id, "ids"), at_snapshot(actor_versions)
        ),
        select(*coverage.c["actor_id", "facet", "facts"]).where(
            one_of(coverage.c.actor_id, "ids"), at_snapshot(coverage)
        ),
    )
)


def unknown(facet: pb.Facet.ValueType) -> pb.Coverage:
    return pb.Coverage(facet=facet, status=pb.COVERAGE_STATUS_UNKNOWN)


_UNKNOWN = [pb.Actor(coverage=[unknown(facet)]).SerializeToString() for facet in facets.ALL]


def serialized_actors(view: View, actor_ids: Iterable[int]) -> dict[int, bytes]:
    """Each as an `Actor`: serialized messages merge by being joined."""
    rows = view.rows(_PARTS, ids=list(actor_ids))
    parts = {actor_id: [facts, *_UNKNOWN] for actor_id, facet, facts in rows if facet == _OWN_FACTS}
    for actor_id, facet, facts in rows:
        if actor_id in parts:
            parts[actor_id][facet] = facts
    return {actor_id: b"".join(own) for actor_id, own in parts.items()}


def load_actors(view: View, actor_ids: Iterable[int]) -> dict[int, pb.Actor]:
    return {actor_id: pb.Actor.FromString(facts) for actor_id, facts in serialized_actors(view, actor_ids).items()}


def coverage_of(actor: pb.Actor | None, facet: pb.Facet.ValueType) -> pb.Coverage:
    return actor.coverage[facet - 1] if actor else unknown(facet)


def get_actors(view: View, request: pb.GetActorsRequest) -> pb.GetActorsResponse:
    matches = names.resolve(view, request.refs)
    actors = serialized_actors(view, (match.actor_id for match in matches))
    others = names.summaries(view, (other for match in matches for other in match.previous_holders))
    response = pb.GetActorsResponse()
    for ref, (actor_id, matched_by, previous_holders) in zip(request.refs, matches, strict=True):
        result = response.results.add(ref=ref, matched_by=matched_by)
        if actor_id in actors:
            result.actor.MergeFromString(actors[actor_id])
        if previous_holders:
            result.previous_holders.extend(others[other] for other in previous_holders)
    return response
