"""What an entry of the facet registry can say. The entries are in `facets`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.model.cells import Columns
from gitcontribute_server.model.payloads import Seen
from gitcontribute_server.model.readings import SetMember


@dataclass(frozen=True, kw_only=True)
class FacetEntry:
    facet: pb.Facet.ValueType
    kinds: tuple[pb.ActorKind.ValueType, ...]
    """The kinds of actor that have it."""
    by_default: bool = True
    """Whether the command reads it when no facet is named."""
    token_scopes: tuple[str, ...] = ()
    """A classic token needs one of these to read it through GraphQL. The first is the one to recommend."""
    graphql_scope: pb.AuthorizationScope.ValueType = pb.AUTHORIZATION_SCOPE_PUBLIC
    """Viewer, if GraphQL may answer with something private."""

    @property
    def name(self) -> str:
        return pb.Facet.Name(self.facet).removeprefix("FACET_").lower()


@dataclass(frozen=True)
class GraphQLList:
    """A connection of an account."""

    on: str
    """The type that has it."""
    connection: str
    node_fields: str
    cost: float
    """A guess at GitHub's work for a typical first page, in milliseconds."""
    arguments: str = ""
    largest_page: int = 100
    within: str = ""
    """A field of the account, with its arguments, if it is that field that has the connection."""


@dataclass(frozen=True)
class RestList:
    """A list under an account's REST path."""

    name: str
    params: Mapping[str, str] = field(default_factory=dict)
    of_organization: bool = False
    """It is under `/orgs/LOGIN`."""


class ExportFile(NamedTuple):
    """Facets may share one. Each row begins with `actor_key`, which `columns` and `cells` leave out."""

    name: str
    columns: Columns
    cells: Callable[[Any], tuple[Any, ...]]
    """Takes what the facet's field of `FacetItem` holds."""


@dataclass(frozen=True, kw_only=True)
class SetFacet(FacetEntry):
    """A facet that is a list on GitHub, and is stored and replaced as a whole."""

    graphql: GraphQLList
    rest: RestList | None = None
    """The same list in the public scope, for a token that GraphQL is closed to, or none."""
    needs_proof: bool = False
    """GitHub silently gives a part of it to a token that may not see it all."""
    public_rest: RestList | None = None
    """With `needs_proof`: the part of the list that anyone may see."""
    lists_people: bool = False
    """An entry is a fact about the actor that it names: it goes when that one is forgotten, and no payload keeps it."""
    parse: Callable[[Any, Seen], SetMember]
    """Takes an entry from either API."""
    field: str
    """The field of `FacetItem` that holds an entry. An `ActorSummary` or a `Repository` in it is named when read."""
    key: Callable[[Any], int | str] = lambda _: ""
    """Takes what that field holds, and tells apart the entries that name the same actor or repository, or none."""
    order: Literal["id", "key", "rank"] = "id"
    """By the numeric ID of what an entry names; by its key; or as GitHub lists them, which sets each one's `rank`."""
    export: ExportFile
    counted_as: str = ""
    """What a number of its entries is a number of, where the facet's name would mislead."""

    def key_of(self, facts: pb.FacetItem) -> int | str:
        return self.key(getattr(facts, self.field))
