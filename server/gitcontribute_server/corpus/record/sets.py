"""The set recorder: one scope's children of one facet, replaced as a whole."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from gitcontribute_server.corpus.record.identity import Identities
from gitcontribute_server.corpus.schema import SET_VIEW_COLUMNS, headcounts, set_members
from gitcontribute_server.corpus.write import Record, Write
from gitcontribute_server.model import facets
from gitcontribute_server.model.facet_types import SetFacet
from gitcontribute_server.model.readings import Reading, SetMember

_PAST_EVERY_ID = 2**62


def record_set(write: Write, identities: Identities, actor_id: int, reading: Reading) -> None:
    observation = reading.observation
    entry, members = facets.SETS[observation.facet], reading.members
    if entry.lists_people:
        members = [member for member in members if not member.actor or identities.find(member.actor)]
    if entry.order == "key":
        members = sorted(members, key=lambda member: entry.key_of(member.facts))
    where = {"actor_id": actor_id, "facet": observation.facet, "scope": observation.authorization_scope}
    viewer = identities.disguise(f"viewer {reading.viewer_id or reading.credential}")
    rows = [{**where, **_row(entry, member, place, identities, viewer)} for place, member in enumerate(members)]
    held = write.current(set_members, **where)
    # Only the viewer who saw a secret team can tell that it is gone, and only from a whole list.
    listed = {row["team_id"] for row in rows}
    can_remove = (None, viewer) if observation.complete else (None,)
    rows += [row for row in held if row["seen_by"] not in can_remove and row["team_id"] not in listed]
    write.replace(set_members, held, {row["position"]: row for row in rows}.values())
    if entry.lists_people:
        _count_heads(write, where, reading.members, {row["team_slug"] for row in rows})


def _count_heads(write: Write, where: Record, listed: Sequence[SetMember], slugs: set[str | None]) -> None:
    """Forgotten people count too. A secret team that stays in the set keeps its count."""
    people = {(each.columns.get("team_slug") or "", each.actor.identity) for each in listed if each.actor}
    counts = Counter(str(slug).lower() for slug, _ in people)
    staying = {slug.lower() for slug in slugs - {each.columns.get("team_slug") for each in listed} if slug}
    held = write.current(headcounts, **where)
    wanted = [{**where, "team_slug": slug, "people": count} for slug, count in counts.items()]
    write.replace(headcounts, held, wanted + [row for row in held if row["team_slug"] in staying - set(counts)])


def _row(entry: SetFacet, member: SetMember, place: int, identities: Identities, viewer: str) -> dict[str, Any]:
    actor = identities.find(member.actor) if member.actor else None
    if entry.order == "rank":
        position = getattr(member.facts, entry.field).rank = place + 1
    elif entry.order == "key":
        position = place
    else:
        position = _position_by_id(entry.key_of(member.facts), member.named) or (-actor.id if actor else place)
    return {
        **dict.fromkeys(SET_VIEW_COLUMNS),
        **member.columns,
        "position": position,
        "member_id": actor.id if actor else None,
        "repository_id": member.repository.database_id if member.repository else None,
        "seen_by": viewer if member.is_secret else None,
        "facts": member.facts.SerializeToString(),
    }


def _position_by_id(key: int | str, named: int | str | None) -> int | None:
    """Numeric IDs keep a member's position when its neighbours come and go, and are the same from either API.

    An entry with two, such as a team's member, goes by a hash of both.
    """
    if key and named:
        return _PAST_EVERY_ID + int.from_bytes(hashlib.sha256(f"{key}/{named}".encode()).digest()[:8]) % _PAST_EVERY_ID
    number = key or named
    return number if isinstance(number, int) else None
