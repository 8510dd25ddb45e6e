"""Observations, which of them the facts stand on, and the coverage that follows."""

import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import and_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus import observations as rows
from gitcontribute_server.corpus.record.periods import covered_spans
from gitcontribute_server.corpus.schema import (
    EVERYONE,
    PUBLIC_READERS,
    VIEWER_READERS,
    coverage,
    facet_heads,
    facet_names,
    is_open,
    known_facets,
    observations,
    payloads,
)
from gitcontribute_server.corpus.sql import Query, one_of
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model import facets, times
from gitcontribute_server.model.readings import Reading

_PUBLIC, _VIEWER = pb.AUTHORIZATION_SCOPE_PUBLIC, pb.AUTHORIZATION_SCOPE_VIEWER
_SHORT = (pb.COVERAGE_STATUS_PARTIAL, pb.COVERAGE_STATUS_UNKNOWN)

_head = facet_heads.c
_OF_THIS_WRITE = (one_of(_head.actor_id, "ids"), one_of(_head.facet, "facets"))
_HEADS, _ATTEMPTS = (
    Query(
        select(observations, _head.etags)
        .join(facet_heads, and_(_head.actor_id == observations.c.actor_id, pointer == observations.c.id))
        .where(*_OF_THIS_WRITE)
    )
    for pointer in (_head.held_id, _head.attempt_id)
)
_COVERAGE, _KNOWN = (
    Query(select(table).where(one_of(table.c.actor_id, "ids"), is_open(table))) for table in (coverage, known_facets)
)
_NAMED_FACETS = Query(select(facet_names.c.facet))
_PAYLOADS = Query(select(*payloads.c["actor_id", "digest", "id"]).where(one_of(payloads.c.actor_id, "ids")))


class Filed(NamedTuple):
    id: int
    observation: pb.Observation


@dataclass(slots=True)
class _Head:
    held: Filed | None = None
    attempt: Filed | None = None
    etags: str = "[]"
    stored: bool = False


class Evidence:
    """The observations of one write, and the heads of the facets that they touch."""

    def __init__(self, write: Write, actor_ids: list[int], touched: list[int]) -> None:
        self._write = write
        self._actor_ids = actor_ids
        self._touched = touched
        self._heads: dict[tuple[int, int, int], _Head] = defaultdict(_Head)
        self._moved: set[tuple[int, int, int]] = set()
        session = write.session
        for query, slot in ((_HEADS, "held"), (_ATTEMPTS, "attempt")):
            for row in session.records(query, ids=actor_ids, facets=touched):
                head = self._heads[row["actor_id"], row["facet"], row["scope"]]
                head.etags, head.stored = row["etags"], True
                setattr(head, slot, Filed(row["id"], rows.from_row(row)))
        self._payloads = {(actor, digest): known for actor, digest, known in session.rows(_PAYLOADS, ids=actor_ids)}

    def file(self, actor_id: int, reading: Reading, organization_id: int | None) -> Filed:
        filed = Filed(self._write.new_id(), reading.observation)
        self._write.last_sequence = max(self._write.last_sequence, reading.observation.observation_sequence)
        row = {
            "actor_id": actor_id,
            "id": filed.id,
            "organization_id": organization_id,
            "credential": reading.credential,
            "payload_id": None if reading.payload is None else self._keep(actor_id, reading.payload),
        }
        self._write.dated(times.micros(reading.observation.observed_at))
        self._write.dated(times.micros(reading.observation.source_updated_at))
        self._write.add(observations, {**row, **rows.to_row(reading.observation)})
        return filed

    def offer(self, actor_id: int, filed: Filed, etags: list[str]) -> bool:
        """Whether this observation's facts now stand for its scope."""
        observation = filed.observation
        key = actor_id, observation.facet, observation.authorization_scope
        head = self._heads[key]
        self._moved.add(key)
        if observation.status in _SHORT and (not head.attempt or _began(filed) >= _began(head.attempt)):
            head.attempt = filed
        if observation.status == pb.COVERAGE_STATUS_UNKNOWN or (head.held and _yields_to(filed, head.held)):
            return False
        head.held, head.etags = filed, json.dumps(etags)
        return True

    def save(self, new_actors: list[int]) -> None:
        self._write.flush()  # the coverage of contributions is read from their periods
        self._save_heads()
        self._save_known(new_actors)
        self._name_facets()
        held = defaultdict(list)
        for row in self._write.session.records(_COVERAGE, ids=self._actor_ids):
            held[row["actor_id"], row["facet"]].append(row)
        for actor_id, facet in {key[:2] for key in self._moved}:
            public, viewer = self._heads[actor_id, facet, _PUBLIC], self._heads[actor_id, facet, _VIEWER]
            inside = self._served(actor_id, facet, (viewer, public))
            if not viewer.held and not viewer.attempt:
                wanted = {EVERYONE: inside}
            elif viewer.held and not public.held:
                withheld = pb.Coverage(facet=facet, status=pb.COVERAGE_STATUS_WITHHELD)  # type: ignore[arg-type]
                wanted = {VIEWER_READERS: inside, PUBLIC_READERS: _coverage_row(actor_id, withheld, None)}
            else:
                wanted = {VIEWER_READERS: inside, PUBLIC_READERS: self._served(actor_id, facet, (public,))}
            rows_wanted = ({**row, "audience": audience} for audience, row in wanted.items() if row)
            self._write.replace(coverage, held[actor_id, facet], rows_wanted)

    def _keep(self, actor_id: int, payload: bytes) -> int:
        key = actor_id, hashlib.sha256(payload).digest()[:16]
        if key not in self._payloads:
            self._payloads[key] = self._write.new_id()
            row = {"id": self._payloads[key], "actor_id": actor_id, "digest": key[1], "body": zlib.compress(payload)}
            self._write.add(payloads, row)
        return int(self._payloads[key])

    def _save_heads(self) -> None:
        moved = []
        for key in self._moved:
            head, (actor_id, facet, scope) = self._heads[key], key
            held, attempt = (filed.id if filed else None for filed in (head.held, head.attempt))
            where = {"actor_id": actor_id, "facet": facet, "scope": scope}
            row = {**where, "held_id": held, "attempt_id": attempt, "etags": head.etags}
            if head.stored:
                moved.append(row)
            else:
                self._write.add(facet_heads, row)
        self._write.amend(facet_heads, "actor_id facet scope", moved)

    def _save_known(self, new_actors: list[int]) -> None:
        held = self._write.session.records(_KNOWN, ids=self._actor_ids)
        known = dict.fromkeys(new_actors, 0) | {row["actor_id"]: row["facets"] for row in held}
        for (actor_id, facet, _), head in self._heads.items():
            if head.held:
                known[actor_id] |= 1 << facet
        wanted = ({"actor_id": actor_id, "facets": bits} for actor_id, bits in known.items())
        self._write.replace(known_facets, held, wanted)

    def _name_facets(self) -> None:
        if self._touched:
            named = {facet for (facet,) in self._write.session.rows(_NAMED_FACETS)}
            for facet, name in facets.NAMES.items():
                if facet in self._touched and facet not in named:
                    self._write.add(facet_names, {"facet": facet, "name": name})

    def _served(self, actor_id: int, facet: Any, heads: Iterable[_Head]) -> dict[str, Any] | None:
        """Of the scopes that a caller may see: complete before partial, then the newest, then the first given."""
        held = max((h.held for h in heads if h.held), key=lambda filed: (_is_whole(filed), _began(filed)), default=None)
        attempt = max((h.attempt for h in heads if h.attempt), key=_began, default=None)
        if not held and not attempt:
            return None
        served = _coverage_of(held.observation) if held else pb.Coverage(facet=facet, status=pb.COVERAGE_STATUS_UNKNOWN)
        if attempt and (not held or _began(attempt) > _began(held)):
            short = attempt.observation
            served.latest_attempt.CopyFrom(
                pb.Attempt(observed_at=short.observed_at, reason=short.reason, detail=short.detail)
            )
        if facet == pb.FACET_CONTRIBUTIONS and served.complete:
            served.covered.extend(map(times.interval, covered_spans(self._write, actor_id)))
            if not served.covered:
                served.status, served.complete = pb.COVERAGE_STATUS_PARTIAL, False
        return _coverage_row(actor_id, served, held.id if held else None)


def _began(filed: Filed) -> int:
    return filed.observation.observation_sequence


def _is_whole(filed: Filed) -> bool:
    return filed.observation.status not in _SHORT


def _yields_to(filed: Filed, held: Filed) -> bool:
    """A whole read beats a partial one. Then `source_updated_at` decides, if both have it, and then the sequence."""
    both_dated = all(each.observation.HasField("source_updated_at") for each in (filed, held))
    own, other = (
        (_is_whole(each), times.micros(each.observation.source_updated_at) if both_dated else 0, _began(each))
        for each in (filed, held)
    )
    return own < other


def _coverage_of(observation: pb.Observation) -> pb.Coverage:
    return pb.Coverage(
        facet=observation.facet,
        status=observation.status,
        complete=observation.complete,
        reason=observation.reason,
        detail=observation.detail,
        observed_at=observation.observed_at,
        source_updated_at=observation.source_updated_at if observation.HasField("source_updated_at") else None,
        authorization_scope=observation.authorization_scope,
        unobserved_fields=observation.unobserved_fields,
    )


def _coverage_row(actor_id: int, served: pb.Coverage, observation_id: int | None) -> dict[str, Any]:
    return {
        "actor_id": actor_id,
        "facet": served.facet,
        "status": served.status,
        "scope": served.authorization_scope,
        "observed_at": times.micros_of(served, "observed_at"),
        "observation_id": observation_id,
        "facts": pb.Actor(coverage=[served]).SerializeToString(),
    }
