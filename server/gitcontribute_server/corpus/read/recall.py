"""What a sync needs to know before it asks GitHub: who a ref named last, and what is already held."""

import json
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import and_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.actors import load_actors
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import (
    facet_heads,
    forgotten,
    is_open,
    item_versions,
    observations,
    payloads,
    repository_versions,
)
from gitcontribute_server.corpus.sql import Query, number, one_of, string
from gitcontribute_server.model.readings import CachedPages
from gitcontribute_server.model.refs import Ref
from gitcontribute_server.model.times import DAY, Span

_head, _observation = facet_heads.c, observations.c
_HELD = observations.join(facet_heads, and_(_head.actor_id == _observation.actor_id, _head.held_id == _observation.id))
_RECENT = Query(
    select(observations).where(
        one_of(_observation.actor_id, "ids"),
        _observation.observed_at >= number("since"),
        _observation.status.in_([pb.COVERAGE_STATUS_COMPLETE, pb.COVERAGE_STATUS_NOT_APPLICABLE]),
    )
)
_CACHED = Query(
    select(payloads.c.body, _head.etags)
    .select_from(_HELD.join(payloads, payloads.c.id == _observation.payload_id))
    .where(_head.actor_id == number("actor"), _head.facet == number("facet"), _head.etags != "[]")
)
_item, _repository = item_versions.c, repository_versions.c
_WORKED_IN = Query(
    select(_item.repository_id)
    .distinct()
    .where(
        _item.actor_id == number("actor"),
        _item.organization_id == number("organization"),
        _item.occurred_at.between(number("start"), number("end")),
        is_open(item_versions),
    )
)
_REPOSITORIES = Query(
    select(*_repository["database_id", "node_id", "is_private"]).where(
        one_of(_repository.database_id, "ids"), is_open(repository_versions)
    )
)
_FORGOTTEN = Query(select(forgotten.c.digest).where(forgotten.c.digest == string("digest")))


@dataclass
class Known:
    id: int
    actor: pb.Actor
    recent: list[dict[str, Any]]
    """Its whole observations since the time that was asked about, as rows."""


def recall(view: View, refs: Sequence[Ref], since: int | None) -> dict[Ref, Known]:
    matches = names.resolve_refs(view, refs)
    actors = load_actors(view, (match.actor_id for match in matches))
    recent = defaultdict(list)
    for row in () if since is None else view.records(_RECENT, ids=list(actors), since=since):
        recent[row["actor_id"]].append(row)
    return {
        ref: Known(actor_id, actors[actor_id], recent[actor_id])
        for ref, (actor_id, _, _) in zip(refs, matches, strict=True)
        if actor_id in actors
    }


def cached_pages(view: View, actor_id: int, facet: int) -> CachedPages | None:
    rows = view.rows(_CACHED, actor=actor_id, facet=facet)
    return CachedPages(zlib.decompress(rows[0][0]), json.loads(rows[0][1])) if rows else None


def public_repositories_worked_in(view: View, actor_id: int, organization_id: int, span: Span) -> dict[int, str]:
    """The node ID of each, by its numeric ID. A commit's time is a label, so the span begins a day earlier."""
    worked_in = view.rows(_WORKED_IN, actor=actor_id, organization=organization_id, start=span[0] - DAY, end=span[1])
    rows = view.rows(_REPOSITORIES, ids=[database_id for (database_id,) in worked_in]) if worked_in else []
    private = {database_id for database_id, _, is_private in rows if is_private}
    return {database_id: node_id for database_id, node_id, _ in rows if node_id and database_id not in private}


def is_forgotten(view: View, identity: int | str) -> bool:
    return bool(view.rows(_FORGOTTEN, digest=view.tokens.tombstone(identity)))
