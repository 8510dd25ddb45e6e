"""What repositories are called and who owns them, keyed by GitHub's numeric ID."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from sqlalchemy import select

from gitcontribute_server.corpus.record.identity import Identities
from gitcontribute_server.corpus.schema import (
    EVERYONE,
    PUBLIC_READERS,
    VIEWER_READERS,
    former_repository_names,
    is_open,
    repository_versions,
)
from gitcontribute_server.corpus.sql import Query, one_of
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model.readings import RepositorySighting

_table = repository_versions
_FACTS = ("database_id", "node_id", "name", "name_key", "owner_id", "owner_login", "is_private")
_CURRENT = Query(select(_table).where(one_of(_table.c.database_id, "ids"), is_open(_table)))

Facts = dict[str, Any]


def record_repositories(write: Write, identities: Identities, sightings: Iterable[RepositorySighting]) -> None:
    """The latest sighting wins. When a repository turns private, `public` keys keep seeing its last public name."""
    seen: dict[int, list[RepositorySighting]] = defaultdict(list)
    for sighting in sorted(dict.fromkeys(sightings), key=lambda each: each.owner.sequence):
        seen[sighting.database_id].append(sighting)
    held: dict[int, list[Facts]] = defaultdict(list)
    for row in write.session.records(_CURRENT, ids=list(seen)):
        held[row["database_id"]].append(row)

    sequences = []
    for database_id, own in seen.items():
        rows = held[database_id]
        sequence = rows[0]["sequence"] if rows else -1
        inside, outside = _facts_for(rows, PUBLIC_READERS), _facts_for(rows, VIEWER_READERS)
        before = inside
        for sighting in own:
            facts = _facts_of(sighting, identities, inside["node_id"] if inside else None)
            is_latest = sighting.owner.sequence >= sequence
            if is_latest:
                sequence, inside = sighting.owner.sequence, facts
            if not sighting.is_private and (is_latest if outside else sighting.owner.public):
                outside = facts
        if before and inside and before["owner_id"] and _name_of(before) != _name_of(inside):
            former = {"actor_id": before["owner_id"], "name_key": before["name_key"], "database_id": database_id}
            write.add(former_repository_names, former | {"was_private": before["is_private"]})
        wanted = {EVERYONE: inside} if inside == outside else {VIEWER_READERS: inside, PUBLIC_READERS: outside}
        write.replace(
            _table,
            ({**row, "sequence": sequence} for row in rows),
            ({**facts, "audience": audience, "sequence": sequence} for audience, facts in wanted.items() if facts),
        )
        if rows:
            sequences.append({"database_id": database_id, "sequence": sequence})
    write.amend(_table, "database_id", sequences)


def _name_of(facts: Facts) -> tuple[int | None, str]:
    return facts["owner_id"], facts["name_key"]


def _facts_for(rows: list[Facts], hidden: int) -> Facts | None:
    return next(({name: row[name] for name in _FACTS} for row in rows if row["audience"] != hidden), None)


def _facts_of(sighting: RepositorySighting, identities: Identities, first_node_id: str | None) -> Facts:
    owner = identities.find(sighting.owner)
    return {
        "database_id": sighting.database_id,
        "node_id": first_node_id or sighting.node_id,
        "name": sighting.name,
        "name_key": sighting.name.lower(),
        "owner_id": owner.id if owner else None,
        "owner_login": sighting.owner.login,
        "is_private": int(sighting.is_private),
    }
