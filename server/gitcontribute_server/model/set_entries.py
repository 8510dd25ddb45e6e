"""The entries of the set facets: from GitHub's JSON to a `SetMember`, and from the contract's message to a row."""

from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.model import payloads
from gitcontribute_server.model.cells import Cells, actor_cells, nullable, repository_cells, spellings
from gitcontribute_server.model.payloads import Seen, count, flag, moment, required, text, wrapped
from gitcontribute_server.model.readings import SetMember


def account(field: str, kind: pb.ActorKind.ValueType, entry: Any, seen: Seen) -> SetMember:
    """For a list of accounts of one kind. `field` is the `ActorSummary` of `FacetItem` that holds each."""
    actor = payloads.account(entry, seen, kind)
    facts: dict[str, Any] = {field: wrapped(database_id=actor.database_id)}
    return SetMember(pb.FacetItem(**facts), actor=actor)


def organization(entry: Any, seen: Seen) -> SetMember:
    """A concealed membership is shown only to fellow members."""
    member = account("organization", pb.ACTOR_KIND_ORGANIZATION, entry, seen)
    return member._replace(is_known_public=flag(entry, "viewerIsAMember") is False)


def team(entry: Any, seen: Seen) -> SetMember:
    number, slug = required(count, entry, "databaseId"), required(text, entry, "slug")
    parent, is_secret = count(entry, "parentTeam.databaseId"), required(text, entry, "privacy") != "VISIBLE"
    facts = pb.TeamEntry(
        database_id=number,
        slug=slug,
        name=text(entry, "name") or slug,
        is_secret=is_secret,
        **wrapped(parent_database_id=parent),
    )
    columns = {"team_id": number, "team_slug": slug, "parent_team_id": parent}
    return SetMember(pb.FacetItem(team=facts), is_secret=is_secret, columns=columns)


def in_team(its_team: SetMember, person: SetMember) -> SetMember:
    facts = pb.FacetItem(team=its_team.facts.team)
    facts.team.member.CopyFrom(person.facts.account)
    return its_team._replace(facts=facts, actor=person.actor)


def team_cells(entry: pb.TeamEntry) -> Cells:
    parent = nullable(entry, "parent_database_id")
    return entry.database_id, entry.slug, entry.name, *parent, entry.is_secret, *actor_cells(entry.member)


def social_account(entry: Any, seen: Seen) -> SetMember:
    provider, url = required(text, entry, "provider").lower(), required(text, entry, "url")
    facts = pb.FacetItem(social_account=pb.SocialAccount(provider=provider, url=url))
    return SetMember(facts, columns={"provider": provider, "url": url})


def pin(entry: Any, seen: Seen) -> SetMember:
    if required(text, entry, "__typename") == "Gist":
        name, url = (required(text, entry, path) for path in ("name", "url"))
        gist = pb.Gist(name=name, url=url, **wrapped(description=text(entry, "description")))
        facts = pb.FacetItem(pinned_item=pb.PinnedItem(gist=gist))
        return SetMember(facts, is_private=flag(entry, "isPublic") is False, columns={"url": url})
    repository = payloads.repository(entry, seen)
    pinned = pb.PinnedItem(repository=pb.Repository(database_id=repository.database_id))
    return SetMember(pb.FacetItem(pinned_item=pinned), repository=repository, is_private=repository.is_private)


def pin_cells(pinned: pb.PinnedItem) -> Cells:
    gist = pinned.gist
    return pinned.rank, *repository_cells(pinned.repository), gist.url or None, *nullable(gist, "description")


# A repository's details, with how to parse each and its path in GraphQL and in REST.
DETAILS: dict[str, tuple[Any, str, str]] = {
    "description": (text, "description", "description"),
    "language": (text, "primaryLanguage.name", "language"),
    "stars": (count, "stargazerCount", "stargazers_count"),
    "forks": (count, "forkCount", "forks_count"),
    "is_fork": (flag, "isFork", "fork"),
    "is_archived": (flag, "isArchived", "archived"),
    "created_at": (moment, "createdAt", "created_at"),
    "pushed_at": (moment, "pushedAt", "pushed_at"),
}
DETAIL_FIELDS = " ".join(path.replace(".name", " { name }") for _, path, _ in DETAILS.values())


def affiliation(relationship: pb.Relationship.ValueType, entry: Any, seen: Seen) -> SetMember:
    repository = payloads.repository(entry, seen)
    is_rest = "private" in entry
    details = {name: parse(entry, rest if is_rest else graphql) for name, (parse, graphql, rest) in DETAILS.items()}
    facts = pb.RepositoryAffiliation(
        relationship=relationship,
        repository=pb.Repository(database_id=repository.database_id),
        created_at=details.pop("created_at"),
        pushed_at=details.pop("pushed_at"),
        **wrapped(**details),
    )
    return SetMember(pb.FacetItem(affiliation=facts), repository=repository, is_private=repository.is_private)


def affiliation_cells(entry: pb.RepositoryAffiliation) -> Cells:
    relationship = spellings(pb.Relationship)[entry.relationship]
    return relationship, *repository_cells(entry.repository), *nullable(entry, *DETAILS)
