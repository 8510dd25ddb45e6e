"""Which actor a sighting is, and what it says of logins and keys. The profile shares the actor's row."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus import schema, words
from gitcontribute_server.corpus.schema import (
    actor_ids,
    actor_logins,
    actor_nodes,
    actor_versions,
    actor_words,
    is_open,
)
from gitcontribute_server.corpus.sql import Query, one_of
from gitcontribute_server.corpus.tokens import Tokens
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model import times
from gitcontribute_server.model.readings import Sighting

_BY_NUMBER = Query(select(actor_ids.c.database_id, actor_ids.c.id).where(one_of(actor_ids.c.database_id, "numbers")))
_BY_NODE = Query(select(actor_nodes.c.node_id, actor_nodes.c.actor_id).where(one_of(actor_nodes.c.node_id, "nodes")))
_HOLDERS = Query(
    select(*actor_logins.c["login_key", "actor_id", "latest_holder", "sequence"]).where(
        one_of(actor_logins.c.login_key, "logins"), is_open(actor_logins)
    )
)
_ACTORS = Query(
    select(actor_ids.c.id, actor_ids.c.sequence, *actor_versions.c["audience", "profile_updated_at", "facts"])
    .join(actor_versions, actor_versions.c.actor_id == actor_ids.c.id)
    .where(one_of(actor_ids.c.id, "ids"), is_open(actor_versions))
)
_FORGOTTEN = Query(select(schema.forgotten.c.digest).where(one_of(schema.forgotten.c.digest, "digests")))


@dataclass(slots=True)
class ActorState:
    id: int
    facts: pb.Actor
    sequence: int = -1
    audience: int = schema.VIEWER_READERS
    profile_updated_at: int | None = None
    stored: tuple[int, int | None, bytes] | None = None


@dataclass(slots=True)
class _Holding:
    sequence: int
    was_latest: bool | None = None
    """None: not stored yet."""
    seen_now: bool = False


class Identities:
    """The actors that one write touches. Identity goes by sequence alone."""

    def __init__(self, write: Write, tokens: Tokens) -> None:
        self._write = write
        self._tokens = tokens
        self._actors: dict[int, ActorState] = {}
        self._by_number: dict[int | None, int] = {}
        self._by_node: dict[str | None, int] = {}
        self._holdings: dict[str, dict[int, _Holding]] = defaultdict(dict)
        self._forgotten: set[str] = set()
        self.created: list[int] = []
        self.displaced: list[ActorState] = []
        """Those whose login was just seen on another account, and whose new login is not known."""

    def see(self, sightings: Iterable[Sighting]) -> None:
        """Take in sightings, at once as many as there are: each call loads what it needs in bulk."""
        ordered = sorted(dict.fromkeys(sightings), key=lambda sighting: sighting.sequence)
        self._load(ordered)
        for sighting in ordered:
            state = self.find(sighting) or self._create(sighting)
            if state:
                self._apply(sighting, state)

    def find(self, sighting: Sighting) -> ActorState | None:
        """None for an account that was forgotten."""
        if sighting.database_id in self._by_number:
            return self._actors[self._by_number[sighting.database_id]]
        state = self._actors.get(self._by_node.get(sighting.node_id, 0))
        # Two numeric IDs are two accounts, whatever else they share.
        return None if state and sighting.database_id and state.facts.HasField("database_id") else state

    def tombstone(self, sighting: Sighting) -> str:
        return self._tokens.tombstone(sighting.identity)

    def disguise(self, text: str) -> str:
        """A keyed hash, to compare in place of a name that must not be stored."""
        return self._tokens.tombstone(text)[:16]

    def save(self) -> None:
        holders = self._save_logins()
        seen = []
        for state in self._actors.values():
            actor = state.facts
            holds_login = holders.get(actor.login.lower())
            if holds_login is not None or not actor.key:
                actor.key = _key(actor, holds_login == state.id)
            row = {"id": state.id, "sequence": state.sequence, "database_id": _number(actor)}
            if state.stored is None:
                self._write.add(actor_ids, row)
            else:
                seen.append(row)
            self._save_version(state)
        self._write.amend(actor_ids, "id", seen)

    def _load(self, sightings: list[Sighting]) -> None:
        rows = self._write.session.rows
        self._by_number.update(rows(_BY_NUMBER, numbers=list({s.database_id for s in sightings if s.database_id})))
        self._by_node.update(rows(_BY_NODE, nodes=list({s.node_id for s in sightings if s.node_id})))
        ids = {*self._by_number.values(), *self._by_node.values()}
        logins = {sighting.login.lower() for sighting in sightings} - self._holdings.keys()
        for login, actor_id, latest, sequence in rows(_HOLDERS, logins=list(logins)):
            self._holdings[login][actor_id] = _Holding(sequence, bool(latest))
            ids.add(actor_id)
        for actor_id, sequence, *stored in rows(_ACTORS, ids=list(ids - self._actors.keys())):
            audience, updated_at, facts = stored
            actor = pb.Actor.FromString(facts)
            self._actors[actor_id] = ActorState(
                actor_id, actor, sequence, audience, updated_at, (audience, updated_at, facts)
            )
        strangers = {self.tombstone(s) for s in sightings if not self.find(s)}
        self._forgotten.update(digest for (digest,) in rows(_FORGOTTEN, digests=list(strangers)))

    def _create(self, sighting: Sighting) -> ActorState | None:
        if self._forgotten and self.tombstone(sighting) in self._forgotten:
            return None
        state = ActorState(self._write.new_id(), pb.Actor())
        self._actors[state.id] = state
        self.created.append(state.id)
        self._write.actors += 1
        return state

    def _apply(self, sighting: Sighting, state: ActorState) -> None:
        actor = state.facts
        self._write.last_sequence = max(self._write.last_sequence, sighting.sequence)
        if sighting.database_id and not actor.HasField("database_id"):
            actor.database_id.value = sighting.database_id
            self._by_number[sighting.database_id] = state.id
        if sighting.node_id and sighting.node_id not in self._by_node:
            self._by_node[sighting.node_id] = state.id
            self._write.add(actor_nodes, {"node_id": sighting.node_id, "actor_id": state.id})
            actor.node_id.value = actor.node_id.value or sighting.node_id
        if sighting.public:
            state.audience = schema.EVERYONE
        if sighting.unavailable_at is not None and actor.login:
            if sighting.sequence >= state.sequence:
                state.sequence = sighting.sequence
                if not actor.HasField("unavailable_at"):
                    actor.unavailable_at.FromMicroseconds(sighting.unavailable_at)
            return
        if sighting.holds_login:
            holding = self._holdings[sighting.login.lower()].setdefault(state.id, _Holding(sighting.sequence))
            holding.seen_now |= sighting.sequence >= holding.sequence
            holding.sequence = max(holding.sequence, sighting.sequence)
        is_latest = sighting.sequence >= state.sequence
        aliases = {alias.lower(): alias for alias in actor.aliases}
        if is_latest or sighting.login.lower() not in aliases:
            aliases[sighting.login.lower()] = sighting.login
            actor.aliases[:] = [aliases[key] for key in sorted(aliases)]
        if is_latest:
            state.sequence, actor.login, actor.kind = sighting.sequence, sighting.login, sighting.kind
            actor.ClearField("unavailable_at")

    def _save_logins(self) -> dict[str, int]:
        """Returns each login's latest holder."""
        holders, seen = {}, []
        for login, holdings in self._holdings.items():
            if not any(holding.was_latest or holding.seen_now for holding in holdings.values()):
                continue  # its latest holder was forgotten, which does not hand it back to an earlier one
            holder = holders[login] = max(holdings, key=lambda actor_id: (holdings[actor_id].sequence, actor_id))
            for actor_id, holding in holdings.items():
                row = {"login_key": login, "actor_id": actor_id, "sequence": holding.sequence}
                if holding.was_latest == (actor_id == holder):
                    seen.append(row)
                    continue
                self._write.add(actor_logins, {**row, "latest_holder": int(actor_id == holder)})
                if holding.was_latest is not None:
                    self._write.close(actor_logins, row)
                actor = self._actors[actor_id].facts
                if holding.was_latest and actor.login.lower() == login and not actor.HasField("unavailable_at"):
                    self.displaced.append(self._actors[actor_id])
        self._write.amend(actor_logins, "login_key actor_id", seen)
        return holders

    def _save_version(self, state: ActorState) -> None:
        facts = state.facts.SerializeToString()
        if state.stored == (state.audience, state.profile_updated_at, facts):
            return
        if state.stored:
            self._write.close(actor_versions, {"actor_id": state.id, "audience": state.stored[0]})
        self._write.add(actor_versions, _row(state, facts))
        before = words.indexed(pb.Actor.FromString(state.stored[2])) if state.stored else {}
        self._write.replace(actor_words, _postings(state.id, before), _postings(state.id, words.indexed(state.facts)))


def _key(actor: pb.Actor, holds_login: bool) -> str:
    if actor.HasField("node_id"):
        return f"github:node:{actor.node_id.value}"
    return f"github:login:{actor.login.lower()}" if holds_login else f"github:id:{actor.database_id.value}"


def _number(actor: pb.Actor) -> int | None:
    return actor.database_id.value or None


def _postings(actor_id: int, indexed: dict[str, int]) -> list[dict[str, Any]]:
    return [{"word": word, "actor_id": actor_id, "fields": fields} for word, fields in indexed.items()]


def _row(state: ActorState, facts: bytes) -> dict[str, Any]:
    actor, profile = state.facts, state.facts.profile
    nullable = (*schema.PROFILE_TEXTS, *schema.PROFILE_COUNTS)
    return {
        **{name: getattr(profile, name).value if profile.HasField(name) else None for name in nullable},  # type: ignore[arg-type]
        "actor_id": state.id,
        "audience": state.audience,
        "key": actor.key,
        "node_id": actor.node_id.value or None,
        "database_id": _number(actor),
        "kind": actor.kind,
        "login": actor.login,
        "login_key": actor.login.lower(),
        "unavailable_at": times.micros_of(actor, "unavailable_at"),
        "hireable": int(profile.hireable.value) or None,
        "created_at": times.micros_of(profile, "created_at"),
        "profile_updated_at": state.profile_updated_at,
        "facts": facts,
    }
