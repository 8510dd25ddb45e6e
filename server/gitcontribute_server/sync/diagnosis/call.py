"""One call of Diagnose: it chooses whom and what to ask about, and says what the credential is."""

import math
import re
from copy import copy
from importlib.metadata import version

from gitcontribute import InvalidArgumentError, NotFoundError
from gitcontribute import v1 as pb
from gitcontribute_server.github.access import Access
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.endpoints import Endpoints
from gitcontribute_server.github.projects import listing
from gitcontribute_server.github.projects.asker import Asker, PageSizes
from gitcontribute_server.github.search import search_users
from gitcontribute_server.github.transport import Transport
from gitcontribute_server.model.projects import ProjectRef, parse_project
from gitcontribute_server.model.readings import Sighting
from gitcontribute_server.model.refs import Ref, parse_ref
from gitcontribute_server.sync.batcher import Batcher, Capacity
from gitcontribute_server.sync.diagnosis.accounts import AccountChecks
from gitcontribute_server.sync.diagnosis.checks import GRAPHQL, REST, Checks
from gitcontribute_server.sync.diagnosis.projects import check_project
from gitcontribute_server.sync.subject import Subject

_SEARCH = pb.SearchUsersRequest(query="type:user repos:>1", sort=pb.USER_SEARCH_SORT_FOLLOWERS, page_size=1)
_SCOPE = re.compile(r"[a-z_:]{1,40}")


async def diagnose(transport: Transport, budget: Budget, request: pb.DiagnoseRequest) -> pb.DiagnoseResponse:
    user = parse_ref(request.user) if request.user else None
    project = parse_project(request.project) if request.project else None
    # What the server has learned of its credential would spare queries that are to be tried. The limits stay shared.
    transport = copy(transport)
    transport.access = access = Access(transport.access.fingerprint)
    diagnosis = _Diagnosis(transport, budget)
    try:
        await diagnosis.run(user, project)
    finally:
        diagnosis.close()
    return pb.DiagnoseResponse(
        gravest=max(check.outcome for check in diagnosis.checks.all),
        checks=diagnosis.checks.all,
        credential=_credential_kind(access),
        scopes=sorted(filter(_SCOPE.fullmatch, access.scopes or ())),
        host=_host_kind(transport.endpoints),
        version=version("gitcontribute"),
        usage=budget.usage,
    )


class _Diagnosis:
    def __init__(self, transport: Transport, budget: Budget) -> None:
        self.checks = Checks()
        self._transport, self._budget, self._access = transport, budget, transport.access
        self._batcher = Batcher(transport, budget, Capacity())
        self._asker = Asker(transport, budget, PageSizes(), pause_at=math.inf)

    def close(self) -> None:
        self._batcher.close()
        self._asker.close()

    async def run(self, user: Ref | None, project: ProjectRef | None) -> None:
        checks, access = self.checks, self._access
        if not await checks.run("connection", REST, self._transport.get(self._budget, "/rate_limit", {})):
            return
        if access.has_token:
            await checks.run("viewer", GRAPHQL, self._ask_for_viewer())
        hits = await checks.run("search", REST, self._search())
        if not user and (login := access.viewer if access.is_person else hits[0].login if hits else None):
            user = parse_ref(login)
        own_project = await self._check_user(user)
        if not (project := project or own_project):
            checks.skip("projects", GRAPHQL, "There is no project to ask about. Give one.")
            return
        owner = self._subject(Ref(login=project.owner))
        found = await self._identify("owner", owner)
        if found and found.kind == pb.ACTOR_KIND_ORGANIZATION:
            await AccountChecks(checks, access, owner).of_organization()
        else:
            checks.skip("members", GRAPHQL, "There is no organization to ask about. Give one as the project.")
        if found:
            await check_project(checks, self._asker, project)

    async def _check_user(self, user: Ref | None) -> ProjectRef | None:
        """Gives the project that stands for this person's work."""
        if not user:
            self.checks.skip("user", REST, "There is nobody to ask about. Give a user.")
            return None
        subject = self._subject(user)
        if not (found := await self._identify("user", subject)):
            return None
        if found.kind != pb.ACTOR_KIND_USER:
            raise InvalidArgumentError("The user is not a person's account. Give an organization as the project.")
        organization = await AccountChecks(self.checks, self._access, subject).of_user()
        return parse_project((organization or found).login)

    async def _identify(self, role: str, subject: Subject) -> Sighting | None:
        found = await self.checks.run(role, GRAPHQL if self._access.has_token else REST, subject.identify())
        if subject.is_gone:
            raise NotFoundError(f"GitHub finds no such {role}. Check the spelling.")
        return found

    def _subject(self, ref: Ref) -> Subject:
        return Subject(ref, None, self._transport, self._budget, self._batcher, _nothing_cached)

    async def _ask_for_viewer(self) -> bool:
        await listing.find_viewer(self._asker)
        return True

    async def _search(self) -> list[Sighting]:
        return (await search_users(self._transport, self._budget, _SEARCH)).accounts


async def _nothing_cached(actor_id: int, facet: int) -> None:
    return None


def _credential_kind(access: Access) -> pb.CredentialKind.ValueType:
    if not access.has_token:
        return pb.CREDENTIAL_KIND_NONE
    if access.scopes is not None:
        return pb.CREDENTIAL_KIND_CLASSIC
    if not access.viewer_asked:
        return pb.CREDENTIAL_KIND_UNSPECIFIED
    return pb.CREDENTIAL_KIND_FINE_GRAINED if access.is_person else pb.CREDENTIAL_KIND_APP


def _host_kind(endpoints: Endpoints) -> pb.HostKind.ValueType:
    if endpoints.is_loopback:
        return pb.HOST_KIND_LOOPBACK
    if endpoints.host == "github.com":
        return pb.HOST_KIND_PUBLIC
    return pb.HOST_KIND_ENTERPRISE_CLOUD if endpoints.host.endswith(".ghe.com") else pb.HOST_KIND_ENTERPRISE_SERVER
