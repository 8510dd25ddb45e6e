"""The set recorder: one scope's children of one facet, replaced as a whole."""

from typing import Any

from gitcontribute_server.corpus.record.identity import Identities
from gitcontribute_server.corpus.schema import set_members
from gitcontribute_server.corpus.write import Write
from gitcontribute_server.model.readings import Reading, SetMember


def record_set(write: Write, identities: Identities, actor_id: int, reading: Reading) -> None:
    observation = reading.observation
    where = {"actor_id": actor_id, "facet": observation.facet, "scope": observation.authorization_scope}
    by_url = sorted(reading.members, key=lambda member: member.facts.social_account.url)
    rows = (_row(member, place, identities) for place, member in enumerate(by_url))
    write.reconcile(set_members, where, {row["position"]: row for row in rows}.values())


def _row(member: SetMember, place: int, identities: Identities) -> dict[str, Any]:
    facts = member.facts
    organization = identities.find(member.organization) if member.organization else None
    repository_id = member.repository.database_id if member.repository else None
    # Numeric IDs keep a member's position when its neighbours come and go, and are the same from REST and GraphQL.
    position = facts.pinned_item.rank or repository_id or facts.organization.database_id.value
    return {
        "position": position or (-organization.id if organization else place),
        "organization_id": organization.id if organization else None,
        "repository_id": repository_id,
        "provider": facts.social_account.provider or None,
        "url": facts.social_account.url or facts.pinned_item.gist.url or None,
        "facts": facts.SerializeToString(),
    }
