"""The RPCs that are tools. A tool's name, description, arguments and hints all come from the contract."""

import re
from dataclasses import dataclass
from functools import cached_property

from google.protobuf.descriptor import MethodDescriptor

from gitcontribute import v1 as pb
from gitcontribute.services import METHODS

_DESCRIPTORS = {method.name: method for service in pb.SERVICES for method in service.methods}
_READS = {method.name for method in METHODS if method.is_read}


@dataclass(frozen=True)
class Tool:
    rpc: str
    guidance: str = ""
    """What an agent needs beyond the RPC's comment. It names other tools by their RPCs."""
    without: tuple[str, ...] = ()
    """Fields of the request that are not offered."""

    @property
    def descriptor(self) -> MethodDescriptor:
        return _DESCRIPTORS[self.rpc]

    @property
    def group(self) -> str:
        """The SDK's name for the service."""
        return "corpus" if self.descriptor.containing_service.name == "CorpusService" else "github"

    @cached_property
    def method(self) -> str:
        """The SDK's name for the RPC."""
        return re.sub(r"(?<!^)(?=[A-Z])", "_", self.rpc).lower()

    @property
    def is_read_only(self) -> bool:
        return self.rpc in _READS

    @property
    def is_destructive(self) -> bool:
        return self.rpc == "CancelJob"

    @property
    def reaches_github(self) -> bool:
        return self.group == "github" and not (self.is_read_only or self.is_destructive)


TOOLS = (
    Tool("GetActors", "An actor that is missing was never synced: SyncUsers reads it."),
    Tool("SearchActors", "It finds only what was synced. SearchUsers searches GitHub."),
    Tool("GetActorFacets", "ReadActorFacet reads a URI."),
    Tool("ReadActorFacet"),
    Tool("ListMembers", "SyncActors of the organization, with the facet members or teams, reads them."),
    Tool("SearchContributions"),
    Tool("SummarizeContributions"),
    Tool(
        "EvaluateRule",
        "Use it for who may vote, or who is inactive. Sync first: SyncProjects for a rule with `projects`, else "
        "SyncUserContributions. Profiles omit comments, so for a project's rule give `projects`. Over 20 people are "
        "listed as login: counts. A machine with a user's account needs `except_people`. Before anything is granted "
        "to a login, AuditActors checks it.",
        without=("title", "include_evidence"),
    ),
    Tool("ListChanges", "Changes of contributions come only with `kinds` set to contribution alone."),
    Tool("GetSnapshot"),
    Tool("GetStats"),
    Tool("SearchUsers"),
    Tool("SyncUsers"),
    Tool("SyncUserSocialAccounts"),
    Tool("SyncUserOrganizations"),
    Tool("SyncUserPinnedItems"),
    Tool("SyncUserRepositories"),
    Tool("SyncUserContributions"),
    Tool("SyncActors", without=("pinned_limit", "max_pages", "max_items_per_user")),
    Tool("SyncProjects", "A long one goes on as a job.", without=("fresh_since", "max_duration")),
    Tool("AuditActors", without=("accept", "accept_takeovers", "locked", "accepted", "renamed_to")),
    Tool("StartJob", without=("corpus_query", "not_observed_for")),
    Tool("WatchJob"),
    Tool("ListJobs"),
    Tool("ListJobResults"),
    Tool("CancelJob"),
)
