"""The facet registry. Syncing, coverage, search, changes, export, erasure and the command all go by it.

A new set facet is a value of the contract's enum `Facet`, and an entry here.
"""

from functools import partial

from gitcontribute import v1 as pb
from gitcontribute_server.model import set_entries as entries
from gitcontribute_server.model.cells import REPOSITORY_COLUMNS, actor_cells, actor_columns, columns_of
from gitcontribute_server.model.facet_types import ExportFile, FacetEntry, GraphQLList, RestList, SetFacet
from gitcontribute_server.model.payloads import REPOSITORY_FIELDS

_USER, _ORGANIZATION = pb.ACTOR_KIND_USER, pb.ACTOR_KIND_ORGANIZATION
_VIEWER = pb.AUTHORIZATION_SCOPE_VIEWER
_READ_ORG = ("read:org", "write:org", "admin:org")
_ACCOUNT = "id databaseId login"
_OLDEST_FIRST = "orderBy: {field: CREATED_AT, direction: ASC}"  # an order that no rename or push moves

BY_RELATIONSHIP = {
    pb.RELATIONSHIP_OWNED: pb.FACET_REPOSITORIES_OWNED,
    pb.RELATIONSHIP_AFFILIATED: pb.FACET_REPOSITORIES_AFFILIATED,
    pb.RELATIONSHIP_CONTRIBUTED: pb.FACET_REPOSITORIES_CONTRIBUTED,
}
_REPOSITORIES_FILE = ExportFile(
    "repositories",
    {
        **columns_of("RepositoryAffiliation", "relationship"),
        **REPOSITORY_COLUMNS,
        **columns_of("RepositoryAffiliation", *entries.DETAILS),
    },
    entries.affiliation_cells,
)


def _repositories(
    relationship: pb.Relationship.ValueType, connection: str, arguments: str, cost: float, rest_type: str = ""
) -> SetFacet:
    is_owned = relationship == pb.RELATIONSHIP_OWNED
    return SetFacet(
        facet=BY_RELATIONSHIP[relationship],
        kinds=(_USER, _ORGANIZATION) if is_owned else (_USER,),
        graphql=GraphQLList(
            "RepositoryOwner" if is_owned else "User",
            connection,
            f"{REPOSITORY_FIELDS} {entries.DETAIL_FIELDS}",
            cost,
            f"privacy: PUBLIC, {arguments}, {_OLDEST_FIRST}",
        ),
        rest=RestList("repos", {"type": rest_type, "sort": "created", "direction": "asc"}) if rest_type else None,
        parse=partial(entries.affiliation, relationship),
        field="affiliation",
        export=_REPOSITORIES_FILE,
    )


_ENTRIES = (
    FacetEntry(
        facet=pb.FACET_PROFILE,
        kinds=tuple(kind for kind in pb.ActorKind.values() if kind),
        token_scopes=("read:user", "user:email", "user"),
    ),
    SetFacet(
        facet=pb.FACET_SOCIAL_ACCOUNTS,
        kinds=(_USER,),
        graphql=GraphQLList("User", "socialAccounts", "provider url", cost=5),
        rest=RestList("social_accounts"),
        parse=entries.social_account,
        field="social_account",
        key=lambda link: link.url,
        order="key",
        export=ExportFile(
            "social_accounts", columns_of("SocialAccount", "provider", "url"), lambda link: (link.provider, link.url)
        ),
    ),
    SetFacet(
        facet=pb.FACET_ORGANIZATIONS,
        kinds=(_USER,),
        token_scopes=_READ_ORG,
        graphql_scope=_VIEWER,  # it adds the private memberships that the viewer shares
        graphql=GraphQLList("User", "organizations", f"{_ACCOUNT} viewerIsAMember", cost=6, arguments=_OLDEST_FIRST),
        rest=RestList("orgs"),
        parse=entries.organization,
        field="organization",
        export=ExportFile("organizations", actor_columns("organization", "ActorSummary"), actor_cells),
    ),
    SetFacet(
        facet=pb.FACET_PINNED_ITEMS,
        kinds=(_USER, _ORGANIZATION),
        graphql=GraphQLList(
            "ProfileOwner",
            "pinnedItems",
            f"__typename ... on Repository {{ {REPOSITORY_FIELDS} }} ... on Gist {{ name url description isPublic }}",
            cost=6,
        ),
        parse=entries.pin,
        field="pinned_item",
        key=lambda pin: pin.gist.name,  # its URL may hold a login, which can change
        order="rank",
        export=ExportFile(
            "pinned_items",
            {
                **columns_of("PinnedItem", "rank"),
                **REPOSITORY_COLUMNS,
                **columns_of("Gist", "url", "description", prefix="gist_"),
            },
            entries.pin_cells,
        ),
    ),
    _repositories(pb.RELATIONSHIP_OWNED, "repositories", "ownerAffiliations: [OWNER]", 22, "owner"),
    _repositories(pb.RELATIONSHIP_AFFILIATED, "repositories", "ownerAffiliations: [COLLABORATOR]", 6, "member"),
    _repositories(
        pb.RELATIONSHIP_CONTRIBUTED,
        "repositoriesContributedTo",
        "includeUserRepositories: true,"
        " contributionTypes: [COMMIT, ISSUE, PULL_REQUEST, PULL_REQUEST_REVIEW, REPOSITORY]",
        32,
    ),
    FacetEntry(facet=pb.FACET_CONTRIBUTIONS, kinds=(_USER,), graphql_scope=_VIEWER),
    SetFacet(
        facet=pb.FACET_MEMBERS,
        kinds=(_ORGANIZATION,),
        by_default=False,
        token_scopes=_READ_ORG,
        graphql_scope=_VIEWER,
        graphql=GraphQLList("Organization", "membersWithRole", _ACCOUNT, cost=90),
        needs_proof=True,
        public_rest=RestList("public_members", of_organization=True),
        lists_people=True,
        parse=partial(entries.account, "account", _USER),
        field="account",
        export=ExportFile("members", actor_columns("member", "ActorSummary"), actor_cells),
    ),
    SetFacet(
        facet=pb.FACET_TEAMS,
        kinds=(_ORGANIZATION,),
        by_default=False,
        token_scopes=_READ_ORG,
        graphql_scope=_VIEWER,
        graphql=GraphQLList(
            "Organization",
            "teams",
            "id databaseId slug name privacy parentTeam { databaseId }"
            f" members(first: 100) {{ totalCount nodes {{ {_ACCOUNT} }} }}",
            cost=800,
            arguments="orderBy: {field: NAME, direction: ASC}",
            largest_page=50,
        ),
        needs_proof=True,
        lists_people=True,
        parse=entries.team,
        field="team",
        counted_as="teams and memberships",
        key=lambda team: team.database_id,
        export=ExportFile(
            "teams",
            {
                "team_id": "TeamEntry.database_id",
                **columns_of("TeamEntry", "slug", "name", parent_team_id="parent_database_id", is_secret="is_secret"),
                **actor_columns("member", "TeamEntry.member"),
            },
            entries.team_cells,
        ),
    ),
)

REGISTRY = {entry.facet: entry for entry in _ENTRIES}
ALL: list[pb.Facet.ValueType] = [facet for facet in pb.Facet.values() if facet]
NAMES = {facet: REGISTRY[facet].name for facet in ALL}
BY_NAME = {entry.name: entry for entry in _ENTRIES}
SETS = {entry.facet: entry for entry in _ENTRIES if isinstance(entry, SetFacet)}
BY_DEFAULT = [facet for facet in ALL if REGISTRY[facet].by_default]
BY_KIND = {kind: [facet for facet in ALL if kind in REGISTRY[facet].kinds] for kind in pb.ActorKind.values()}
