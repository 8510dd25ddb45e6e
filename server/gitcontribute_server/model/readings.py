"""What `github` hands to `corpus`: the contract's messages, with what is needed to file them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from gitcontribute import v1 as pb


class Tick(NamedTuple):
    """When a request began, by the corpus's clock."""

    sequence: int
    instant: int


@dataclass(frozen=True, slots=True)
class Sighting:
    """An account under a login, in one answer. It has a numeric ID, a node ID or both."""

    database_id: int | None
    node_id: str | None
    kind: pb.ActorKind.ValueType
    login: str
    sequence: int
    """0 for an account that was not seen, only recalled: older than anything, so it changes no identity."""
    public: bool = True
    """False if only the viewer's access led to it."""
    unavailable_at: int | None = None
    """Set if the answer was that there is no such account."""
    holds_login: bool = True
    """False if another account may hold the login. GraphQL gives a mannequin the one that it was imported under."""

    @property
    def identity(self) -> int | str:
        return self.database_id or self.node_id or ""


@dataclass(frozen=True, slots=True)
class RepositorySighting:
    database_id: int
    node_id: str | None
    name: str
    is_private: bool
    owner: Sighting
    """Its sequence, and whether it is public, hold for the repository too."""


class SetMember(NamedTuple):
    """One entry of a set. Its facts name other actors and repositories by numeric ID alone."""

    facts: pb.FacetItem
    actor: Sighting | None = None
    repository: RepositorySighting | None = None
    is_private: bool = False
    is_known_public: bool = False
    """In a list of the viewer scope: the entry itself shows that anyone may see it."""
    is_secret: bool = False
    """Other viewers may not be shown it, even in a list that is whole."""
    columns: Mapping[str, int | str | None] = {}
    """Those of its facts that the SQL views show, by their column of `set_members`."""

    @property
    def named(self) -> int | str | None:
        """The ID of the actor or the repository that it names."""
        return self.actor.identity if self.actor else self.repository.database_id if self.repository else None


class Item(NamedTuple):
    """One contribution. Its facts leave out the actor and the repository."""

    facts: pb.Contribution
    repository_id: int
    pull_request: str | None = None
    """For a review: the node ID of what was reviewed."""
    pull_request_opened_at: int | None = None

    @property
    def key(self) -> str:
        return self.facts.target_node_id.value or commit_key(self.repository_id, self.facts.occurred_at.seconds)


def commit_key(repository_id: int, seconds: int) -> str:
    """Commits have no ID: one item stands for a repository and a day."""
    return f"{repository_id}/{seconds // 86_400}"


class CachedPages(NamedTuple):
    """An earlier REST read, so that GitHub can answer "not modified"."""

    payload: bytes
    etags: list[str]


@dataclass(slots=True)
class Reading:
    """One read of one facet of one account, whole or not."""

    observation: pb.Observation
    credential: str = ""
    """In the viewer scope: the fingerprint of the credential that read it."""
    viewer_id: int | None = None
    """The numeric ID of the token's holder, where GitHub told."""
    payload: bytes | None = None
    etags: list[str] = field(default_factory=list)
    profile: pb.Profile | None = None
    members: list[SetMember] = field(default_factory=list)
    period: pb.ContributionPeriod | None = None
    items: list[Item] = field(default_factory=list)
    repositories: list[RepositorySighting] = field(default_factory=list)
    """Those that `period` and `items` speak of."""
    organization: Sighting | None = None
    """The organization that `period` is scoped by."""
    public: Reading | None = None
    """Of a set in the viewer scope: what the same read found that anyone may see."""


@dataclass(slots=True)
class Findings:
    """All that a sync learned of one account."""

    sightings: list[Sighting]
    readings: list[Reading] = field(default_factory=list)
