"""The set recorder: one scope's children of one facet, replaced as a whole."""

from typing import Any

from gitcontribute_server.corpus.record.identity import Identities
from gitcontribute_server.corpus.schema import SET_VIEW_COLUMNS, set_members
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model import facets
from gitcontribute_server.model.facet_types import SetFacet
from gitcontribute_server.model.readings import Reading, SetMember


def record_set(write: Write, identities: Identities, actor_id: int, reading: Reading) -> None:
    observation = reading.observation
    entry, members = facets.SETS[observation.facet], reading.members
    if entry.order == "key":
        members = sorted(members, key=lambda member: entry.key_of(member.facts))
    where = {"actor_id": actor_id, "facet": observation.facet, "scope": observation.authorization_scope}
    rows = (_row(entry, member, place, identities) for place, member in enumerate(members))
    write.reconcile(set_members, where, {row["position"]: row for row in rows}.values())


def _row(entry: SetFacet, member: SetMember, place: int, identities: Identities) -> dict[str, Any]:
    actor = identities.find(member.actor) if member.actor else None
    repository_id = member.repository.database_id if member.repository else None
    if entry.order == "rank":
        position = getattr(member.facts, entry.field).rank = place + 1
    elif entry.order == "key":
        position = place
    else:  # numeric IDs keep a member's position when its neighbours come and go, and are the same from either API
        position = repository_id or (member.actor and member.actor.database_id) or (-actor.id if actor else place)
    return {
        **dict.fromkeys(SET_VIEW_COLUMNS),
        **member.columns,
        "position": position,
        "member_id": actor.id if actor else None,
        "repository_id": repository_id,
        "seen_by": None,
        "facts": member.facts.SerializeToString(),
    }
