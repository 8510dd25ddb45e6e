"""Raw observations, with their provenance."""

import zlib
from collections.abc import Iterator
from itertools import batched
from typing import Any

from sqlalchemy import func, or_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.observations import from_row
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.paging import Page, in_order
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import observations, payloads
from gitcontribute_server.corpus.sql import Query, number, one_of

_MAX_TEXT, _MAX_COMPRESSED = 2**20, 3 * 2**20
_PAYLOADS_AT_ONCE = 25  # a page of large ones ends early, so not all of them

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
_PAYLOADS = Query(select(payloads.c.id, payloads.c.body).where(one_of(payloads.c.id, "ids")))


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
        (_observation_of(view, row, organizations).SerializeToString() for row in _with_payloads(view, rows)),
    )
    if request.include_total:
        response.total.value = view.scalar(_COUNT, **where)
    return response


def _with_payloads(view: View, rows: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for batch in batched(rows, _PAYLOADS_AT_ONCE, strict=False):
        ids = [row["payload_id"] for row in batch if row["payload_id"] is not None and view.sees_viewer_scope]
        bodies: dict[int, bytes] = dict(view.rows(_PAYLOADS, ids=ids)) if ids else {}
        yield from (row | {"payload": bodies.get(row["payload_id"])} for row in batch)


def _observation_of(view: View, row: dict[str, Any], organizations: dict[int, pb.ActorSummary]) -> pb.Observation:
    observation = from_row(row)
    if organization := organizations.get(row["organization_id"]):
        observation.organization_node_id = organization.node_id.value or organization.key
    if not view.sees_viewer_scope:
        observation.ClearField("viewer")
        observation.ClearField("grant")
    elif (compressed := row["payload"]) is not None:
        text = zlib.decompressobj().decompress(compressed, _MAX_TEXT + 1)
        if len(text) <= _MAX_TEXT:
            observation.payload.value = text.decode()
        elif len(compressed) <= _MAX_COMPRESSED:
            observation.compressed_payload = compressed
    return observation
