"""How a project is named, and what a read of its repositories hands to the corpus."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from gitcontribute import InvalidRefError
from gitcontribute import v1 as pb
from gitcontribute_server.model.readings import RepositorySighting, Sighting
from gitcontribute_server.model.refs import LOGIN
from gitcontribute_server.model.times import Span

type Kind = pb.ContributionKind.ValueType
type Reason = pb.ErrorReason.ValueType

_PROJECT = re.compile(
    rf"(?:(?:https?://)?github\.com/|@)?({LOGIN.pattern})(?:/([A-Za-z0-9._-]{{1,200}}?)(?:\.git)?)?/?", re.IGNORECASE
)
_GAP_WORDS = {
    pb.ERROR_REASON_NOT_SYNCED: "It has not been synced for this span.",
    pb.ERROR_REASON_REPOSITORY_BLOCKED: "GitHub blocks the repository.",
    pb.ERROR_REASON_REPOSITORY_GONE: "The repository was made private, moved or deleted.",
    pb.ERROR_REASON_REPOSITORY_FEATURE_OFF: "The repository turned its issues, pull requests or discussions off.",
    pb.ERROR_REASON_GITHUB_FORBIDDEN: "GitHub keeps it from the token: a scope, SAML or an IP allow list.",
    pb.ERROR_REASON_GITHUB_UNAVAILABLE: "GitHub kept failing.",
    pb.ERROR_REASON_GITHUB_RESOURCE_LIMIT: "GitHub refuses the query as too heavy.",
    pb.ERROR_REASON_GITHUB_BAD_RESPONSE: "GitHub's answer was not of the documented form.",
    pb.ERROR_REASON_COUNT_MISMATCH: "What GitHub listed does not add up to its own count.",
}


class ProjectRef(NamedTuple):
    """In lower case. Without a name it is all of the owner's repositories."""

    owner: str
    name: str | None = None

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}" if self.name else self.owner


def parse_project(text: str) -> ProjectRef:
    """Read `OWNER`, `OWNER/NAME`, or the address of either on github.com."""
    if not (match := _PROJECT.fullmatch(text.strip())):
        raise InvalidRefError(f"{text[:120]!r} does not name a project. Give OWNER or OWNER/NAME.")
    return ProjectRef(match[1].lower(), match[2] and match[2].lower())


def explain_gap(reason: Reason) -> str:
    return _GAP_WORDS.get(reason, "Its sync stopped early.")


class ProjectItem(NamedTuple):
    """One contribution to a repository. The fields are those of the table `project_items`."""

    author: Sighting | None
    """None for work that is credited to nobody."""
    kind: Kind
    occurred_at: int
    node_id: str | None = None
    target_number: int | None = None
    thread: int = 0
    thread_kind: int = 0
    sha: str | None = None
    state: int | None = None
    commits: int | None = None


@dataclass(slots=True)
class Listing:
    """Which repositories an owner was seen to have."""

    owner: Sighting
    began_at: int
    repositories: list[RepositorySighting] = field(default_factory=list)
    is_list: bool = True
    """False for a look-up of one repository by its name."""
    includes_private: bool = False
    reason: Reason = pb.ERROR_REASON_UNSPECIFIED
    """Why the list is not whole."""
    not_found: list[int] = field(default_factory=list)
    """For a look-up: the repositories that had the name, and that it did not find."""


class Sweep(NamedTuple):
    """A walk saw every item of these kinds in this span, and gave each its mark. Those with an older mark are gone."""

    kinds: tuple[Kind, ...]
    span: Span
    mark: int


class RepositoryCoverage(NamedTuple):
    spans: list[Span]
    observed_at: int | None
    reason: Reason


@dataclass(slots=True)
class RepositoryFindings:
    """What was read of one repository since it was last stored."""

    threads: dict[tuple[int, Kind], list[ProjectItem] | None] = field(default_factory=dict)
    """By number and kind: all of a thread's items but its review comments. None for a thread that is gone."""
    marked: list[tuple[int, list[ProjectItem]]] = field(default_factory=list)
    """Pages of commits, commit comments and review comments, each with the mark of its walk."""
    sweeps: list[Sweep] = field(default_factory=list)
    turned_public: bool = False


class RepositoryUpdate(NamedTuple):
    """Findings, with the progress that they amount to. The two are stored together or not at all."""

    repository_id: int
    is_private: bool
    findings: RepositoryFindings
    coverage: RepositoryCoverage
    progress: bytes
    version: int
    """Of the stored progress that this one follows. If another sync has moved it on, the update is refused."""
