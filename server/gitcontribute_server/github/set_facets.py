"""The set facets. Each is one description: where GitHub lists it, and what an entry means."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.github.graphql import Selection
from gitcontribute_server.model import facets, payloads
from gitcontribute_server.model.payloads import REPOSITORY_FIELDS, Seen, count, flag, moment, required, text, wrapped
from gitcontribute_server.model.readings import SetMember

_OLDEST_FIRST = "orderBy: {field: CREATED_AT, direction: ASC}"  # an order that no rename or push moves


@dataclass(frozen=True)
class SetFacet:
    facet: pb.Facet.ValueType
    on: str
    connection: str
    arguments: str
    node_fields: str
    cost: float
    """Of a typical first page, in milliseconds."""
    parse: Callable[[Any, Seen], SetMember]
    """Takes an entry from either API."""
    rest_list: str | None = None
    rest_params: Mapping[str, str] = field(default_factory=dict)
    graphql_scope: pb.AuthorizationScope.ValueType = pb.AUTHORIZATION_SCOPE_PUBLIC

    def selection(self, size: int, after: str | None) -> Selection:
        page = f"totalCount pageInfo {{ hasNextPage endCursor }} nodes {{ {self.node_fields} }}"
        selected = f"{self.connection}(first: {size}, after: $after {self.arguments}) {{ {page} }}"
        cost = self.cost + (size if after else 0)
        return Selection(facets.NAMES[self.facet], self.on, (selected,), cost, (("after", after),))


def _social_account(entry: Any, seen: Seen) -> SetMember:
    link = pb.SocialAccount(provider=required(text, entry, "provider").lower(), url=required(text, entry, "url"))
    return SetMember(pb.FacetItem(social_account=link))


def _organization(entry: Any, seen: Seen) -> SetMember:
    organization = payloads.account(entry, seen, pb.ACTOR_KIND_ORGANIZATION)
    facts = pb.FacetItem(organization=pb.ActorSummary(**wrapped(database_id=organization.database_id)))
    return SetMember(facts, organization=organization)


def _pin(entry: Any, seen: Seen) -> SetMember:
    if required(text, entry, "__typename") == "Gist":
        name, url = (required(text, entry, path) for path in ("name", "url"))
        gist = pb.Gist(name=name, url=url, **wrapped(description=text(entry, "description")))
        return SetMember(
            pb.FacetItem(pinned_item=pb.PinnedItem(gist=gist)), is_private=flag(entry, "isPublic") is False
        )
    repository = payloads.repository(entry, seen)
    pin = pb.PinnedItem(repository=pb.Repository(database_id=repository.database_id))
    return SetMember(pb.FacetItem(pinned_item=pin), repository=repository, is_private=repository.is_private)


# A repository's details, with how to parse each and its path in GraphQL and in REST.
_DETAILS: dict[str, tuple[Any, str, str]] = {
    "description": (text, "description", "description"),
    "language": (text, "primaryLanguage.name", "language"),
    "stars": (count, "stargazerCount", "stargazers_count"),
    "forks": (count, "forkCount", "forks_count"),
    "is_fork": (flag, "isFork", "fork"),
    "is_archived": (flag, "isArchived", "archived"),
    "created_at": (moment, "createdAt", "created_at"),
    "pushed_at": (moment, "pushedAt", "pushed_at"),
}
_DETAIL_FIELDS = " ".join(path.replace(".name", " { name }") for _, path, _ in _DETAILS.values())


def _affiliation(relationship: pb.Relationship.ValueType, entry: Any, seen: Seen) -> SetMember:
    repository = payloads.repository(entry, seen)
    is_rest = "private" in entry
    details = {name: parse(entry, rest if is_rest else graphql) for name, (parse, graphql, rest) in _DETAILS.items()}
    affiliation = pb.RepositoryAffiliation(
        relationship=relationship,
        repository=pb.Repository(database_id=repository.database_id),
        created_at=details.pop("created_at"),
        pushed_at=details.pop("pushed_at"),
        **wrapped(**details),
    )
    return SetMember(pb.FacetItem(affiliation=affiliation), repository=repository, is_private=repository.is_private)


def _repositories(
    relationship: pb.Relationship.ValueType, on: str, connection: str, arguments: str, cost: float, rest_type: str = ""
) -> SetFacet:
    return SetFacet(
        facets.BY_RELATIONSHIP[relationship],
        on,
        connection,
        f"privacy: PUBLIC, {arguments}, {_OLDEST_FIRST}",
        f"{REPOSITORY_FIELDS} {_DETAIL_FIELDS}",
        cost,
        partial(_affiliation, relationship),
        rest_list="repos" if rest_type else None,
        rest_params={"type": rest_type, "sort": "created", "direction": "asc"},
    )


_ALL = (
    SetFacet(
        pb.FACET_SOCIAL_ACCOUNTS, "User", "socialAccounts", "", "provider url", 5, _social_account, "social_accounts"
    ),
    SetFacet(
        pb.FACET_ORGANIZATIONS,
        "User",
        "organizations",
        _OLDEST_FIRST,
        "id databaseId login",
        6,
        _organization,
        "orgs",
        graphql_scope=pb.AUTHORIZATION_SCOPE_VIEWER,  # it adds the private memberships that the viewer shares
    ),
    SetFacet(
        pb.FACET_PINNED_ITEMS,
        "ProfileOwner",
        "pinnedItems",
        "",
        f"__typename ... on Repository {{ {REPOSITORY_FIELDS} }} ... on Gist {{ name url description isPublic }}",
        6,
        _pin,
    ),
    _repositories(pb.RELATIONSHIP_OWNED, "RepositoryOwner", "repositories", "ownerAffiliations: [OWNER]", 22, "owner"),
    _repositories(pb.RELATIONSHIP_AFFILIATED, "User", "repositories", "ownerAffiliations: [COLLABORATOR]", 6, "member"),
    _repositories(
        pb.RELATIONSHIP_CONTRIBUTED,
        "User",
        "repositoriesContributedTo",
        "includeUserRepositories: true,"
        " contributionTypes: [COMMIT, ISSUE, PULL_REQUEST, PULL_REQUEST_REVIEW, REPOSITORY]",
        32,
    ),
)
SET_FACETS = {described.facet: described for described in _ALL}
