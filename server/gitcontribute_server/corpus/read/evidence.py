"""Raw observations, with their provenance."""

import zlib
from typing import Any

from sqlalchemy import func, or_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.observations import from_row
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.paging import Page, in_order
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import observations, payloads
from gitcontribute_server.corpus.sql import Query, number

_MAX_TEXT, _MAX_COMPRESSED = 2**20, 3 * 2**20

_observation = observations.c
_MATCHING = (
    _observation.actor_id == number("actor"),
    _observation.revision <= number("revision"),
    or_(number("facet") == 0, _observation.facet == number("facet")),
    or_(number("sees_viewer_scope") == 1, _observation.scope == pb.AUTHORIZATION_SCOPE_PUBLIC),
)
_PAGES = {
    resumed: Query(
        in_order(
            select(observations).where(*_MATCHING),
            [_observation.sequence, _observation.id],
            resumed=resumed,
            descending=True,
        )
    )
    for resumed in (False, True)
}
_COUNT = Query(select(func.count()).select_from(observations).where(*_MATCHING))
_PAYLOAD = Query(select(payloads.c.body).where(payloads.c.id == number("id")))


def list_observations(view: View, request: pb.ListObservationsRequest) -> pb.ListObservationsResponse:
    page = Page(view, request)
    [match] = names.resolve(view, [request.actor])
    where = {"actor": match.actor_id, "facet": request.facet, "sees_viewer_scope": int(view.sees_viewer_scope)}
    rows = view.records(_PAGES[page.after is not None], **where, **page.keyset)
    organizations = names.summaries(view, (row["organization_id"] for row in rows))
    response = pb.ListObservationsResponse()
    response.next_cursor = page.fill(
        response.items,
        [(row["sequence"], row["id"]) for row in rows],
        (_observation_of(view, row, organizations).SerializeToString() for row in rows),
    )
    if request.include_total:
        response.total.value = view.scalar(_COUNT, **where)
    return response


def _observation_of(view: View, row: dict[str, Any], organizations: dict[int, pb.ActorSummary]) -> pb.Observation:
    observation = from_row(row)
    if organization := organizations.get(row["organization_id"]):
        observation.organization_node_id = organization.node_id.value or organization.key
    if not view.sees_viewer_scope:
        observation.ClearField("viewer")
        observation.ClearField("grant")
    elif row["payload_id"] is not None:
        compressed = view.scalar(_PAYLOAD, id=row["payload_id"])
        text = zlib.decompressobj().decompress(compressed, _MAX_TEXT + 1)
        if len(text) <= _MAX_TEXT:
            observation.payload.value = text.decode()
        elif len(compressed) <= _MAX_COMPRESSED:
            observation.compressed_payload = compressed
    return observation
