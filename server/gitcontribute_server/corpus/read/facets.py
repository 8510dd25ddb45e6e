"""Facets as resources: their coverage, their URIs and their children."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import Any
from urllib.parse import quote, unquote

from sqlalchemy import func, select

from gitcontribute import InvalidRefError, InvalidUriError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.actors import coverage_of, load_actors
from gitcontribute_server.corpus.read.paging import Page, in_order
from gitcontribute_server.corpus.read.periods import page_of_periods
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import GLOBAL, at_snapshot, set_members
from gitcontribute_server.corpus.sql import Query, Row, number
from gitcontribute_server.model import facets, times
from gitcontribute_server.model.refs import Ref, parse_ref

_URI = re.compile(r"gitcontribute://actor/([^/]+)/facet/([a-z_]+)")

_member = set_members.c
_IN_SET = (
    *(_member[name] == number(name) for name in ("actor_id", "facet", "scope")),
    at_snapshot(set_members),
)
MEMBER_COLUMNS = _member["position", "member_id", "repository_id", "facts"]
_MEMBERS = {
    resumed: Query(in_order(select(*MEMBER_COLUMNS).where(*_IN_SET), [_member.position], resumed=resumed))
    for resumed in (False, True)
}
_COUNT = Query(select(func.count()).select_from(set_members).where(*_IN_SET))


def get_actor_facets(view: View, request: pb.GetActorFacetsRequest) -> pb.GetActorFacetsResponse:
    matches = names.resolve(view, request.refs)
    actors = load_actors(view, (match.actor_id for match in matches))
    response = pb.GetActorFacetsResponse()
    for ref, match in zip(request.refs, matches, strict=True):
        actor = actors.get(match.actor_id)
        base = f"gitcontribute://actor/{quote(actor.key, safe=':=')}/facet/" if actor else ""
        for facet in dict.fromkeys(request.facets) or facets.ALL:
            result = response.results.add(ref=ref, facet=facet, coverage=coverage_of(actor, facet))
            if actor:
                result.actor_key, result.uri = actor.key, base + facets.NAMES[facet]
    return response


def read_actor_facet(view: View, request: pb.ReadActorFacetRequest) -> pb.ReadActorFacetResponse:
    ref, facet = _parse_uri(request.uri)
    page = Page(view, request)
    actor_id = names.resolve_refs(view, [ref])[0].actor_id
    actor = load_actors(view, [actor_id]).get(actor_id)
    response = pb.ReadActorFacetResponse(coverage=coverage_of(actor, facet))
    if not actor or response.coverage.status not in (pb.COVERAGE_STATUS_COMPLETE, pb.COVERAGE_STATUS_PARTIAL):
        return response  # and no total: unknown is not 0
    if facet == pb.FACET_PROFILE:
        response.items.add(profile=actor.profile)
        total = 1
    elif facet == pb.FACET_CONTRIBUTIONS:
        always = times.NO_START, times.NO_END
        response.next_cursor, total = page_of_periods(view, page, response.periods, actor_id, GLOBAL, always, False)
    else:
        where = {"actor_id": actor_id, "facet": facet, "scope": response.coverage.authorization_scope}
        rows = view.rows(_MEMBERS[page.after is not None], **where, **page.keyset)
        response.next_cursor = page.fill(response.items, [row[:1] for row in rows], named_members(view, facet, rows))
        total = view.scalar(_COUNT, **where) if request.include_total else 0
    if request.include_total:
        response.total.value = total
    return response


def named_members(view: View, facet: pb.Facet.ValueType, rows: Sequence[Row]) -> Iterator[bytes]:
    """Rows of `MEMBER_COLUMNS` as serialized `FacetItem`s, with the names that hold at the snapshot."""
    actors = names.summaries(view, (row[1] for row in rows))
    repositories = names.repositories(view, (row[2] for row in rows))
    field = facets.SETS[facet].field
    for _, member_id, repository_id, facts in rows:
        item: Any = pb.FacetItem()
        for named in (actors.get(member_id), repositories.get(repository_id)):
            if named is not None:
                reduce(getattr, _path_to(named.DESCRIPTOR, field), item).CopyFrom(named)
        yield facts + item.SerializeToString()


@cache
def _path_to(message_type: Any, field: str) -> tuple[str, ...]:
    """Where a `FacetItem` has a message of this type: in the field itself, or in one of that field's own."""
    held: Any = pb.FacetItem.DESCRIPTOR.fields_by_name[field].message_type
    if held is message_type:
        return (field,)
    return field, next(each.name for each in held.fields if each.message_type is message_type)


def _parse_uri(uri: str) -> tuple[Ref, pb.Facet.ValueType]:
    parts = _URI.fullmatch(uri)
    if parts and parts[2] in facets.BY_NAME:
        try:
            return parse_ref(unquote(parts[1])), facets.BY_NAME[parts[2]].facet
        except InvalidRefError as error:
            raise InvalidUriError(f"In the facet URI, {error}") from None
    raise InvalidUriError(
        f"{uri[:200]!r} is not of the form gitcontribute://actor/<key>/facet/<facet>. "
        f"The facets are {', '.join(facets.BY_NAME)}."
    )
