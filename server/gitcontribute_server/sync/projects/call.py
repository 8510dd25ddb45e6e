"""One call of SyncProjects: it finds each project's repositories, reads them side by side, and says how far it got."""

import asyncio
from collections.abc import Callable

from gitcontribute import GitHubTokenRequiredError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects import lists, recall
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.github.projects.answers import Source
from gitcontribute_server.github.projects.asker import Asker, Missing, together
from gitcontribute_server.github.projects.listing import find_repository, list_repositories
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import Listing, ProjectRef, explain_gap
from gitcontribute_server.model.shortfalls import Shortfall
from gitcontribute_server.sync.projects.plan import ProjectPlan, plan_projects
from gitcontribute_server.sync.projects.progress import Progress
from gitcontribute_server.sync.projects.recorder import Recorder, RepositoryState, Superseded
from gitcontribute_server.sync.projects.repository import RepositorySync
from gitcontribute_server.sync.projects.results import FoundProject, response_of

_FULL_READ_RESUMES_WITHIN = times.DAY


class ProjectCall:
    def __init__(self, corpus: Corpus, asker: Asker) -> None:
        self._corpus, self._asker = corpus, asker
        self._host = asker.transport.endpoints.host
        self.recorder = Recorder(corpus, self._host)

    async def run(self, request: pb.SyncProjectsRequest) -> pb.SyncProjectsResponse:
        transport = self._asker.transport
        plan = plan_projects(request, (await transport.clock()).instant)
        if not transport.access.has_token:
            raise GitHubTokenRequiredError("Reading a project needs a GitHub token. Set GITHUB_TOKEN.")
        await asyncio.to_thread(self._corpus.check_host, self._host)
        try:
            found = await together(self._find(project, plan) for project in dict.fromkeys(plan.projects))
            syncs = await self._syncs(found, plan)
            now = (await transport.clock()).instant
            full_since = _full_since(list(syncs.values()), plan, now)
            await together(each.run(now, full_since) for each in syncs.values())
        finally:
            self._asker.close()
            await self.recorder.flush()
        for each in syncs.values():
            each.stop = Superseded() if each.state.is_superseded else each.stop
        response = await self._look_up(plan, lambda view: response_of(view, request, plan, found, syncs, now))
        response.items_added, response.items_removed = self.recorder.added, self.recorder.removed
        return response

    async def _look_up[T](self, plan: ProjectPlan, read: Callable[[View], T]) -> T:
        """Unless private repositories were asked for, the sync and its reply know only what is public."""

        def look_up() -> T:
            with self._corpus.view(sees_viewer_scope=plan.include_private) as view:
                return read(view)

        return await asyncio.to_thread(look_up)

    async def _find(self, project: ProjectRef, plan: ProjectPlan) -> FoundProject:
        known = await self._look_up(plan, lambda view: recall.project_named(view, project))
        if known and (known.seen_at or 0) >= plan.fresh_since:
            return FoundProject(project, known, was_fresh=True)
        try:
            listing = await self._list(project, known, plan)
        except Missing:
            return FoundProject(project, None, _not_found(project, plan))
        except Shortfall as shortfall:
            # That GitHub refuses a repository shows that it exists, which may be private.
            may_be_private = project.name and not plan.include_private and not (known and known.repositories)
            is_refusal = shortfall.reason in (pb.ERROR_REASON_GITHUB_FORBIDDEN, pb.ERROR_REASON_REPOSITORY_BLOCKED)
            return FoundProject(
                project, None, _not_found(project, plan) if may_be_private and is_refusal else shortfall
            )
        recorded = await asyncio.to_thread(lists.record_listing, self._corpus, self._host, listing)
        self.recorder.displaced += recorded.displaced
        if not (owner_id := recorded.owner_id):
            detail = "Its owner was forgotten, and is never stored again."
            return FoundProject(project, None, Shortfall(pb.ERROR_REASON_FORGOTTEN, detail))
        only = None if listing.is_list else [*(each.database_id for each in listing.repositories), *listing.not_found]
        shortfall_of_list = Shortfall(listing.reason, _why_partial(listing)) if listing.reason else None
        known = await self._look_up(plan, lambda view: recall.project_of(view, owner_id, only))
        return FoundProject(project, known, shortfall_of_list)

    async def _list(self, project: ProjectRef, known: recall.KnownProject | None, plan: ProjectPlan) -> Listing:
        if not project.name:
            try:
                return await list_repositories(self._asker, {"login": project.owner}, plan.include_private)
            except Missing:
                if not (known and known.owner.node_id):
                    raise
                return await list_repositories(self._asker, {"id": known.owner.node_id}, plan.include_private)
        began_at = (await self._asker.transport.clock()).instant
        try:
            repository = await find_repository(self._asker, project)
            if repository.is_private and not plan.include_private:
                raise Missing(is_root=True)
        except Missing:
            if not (known and known.repositories):
                raise
            gone = [each.database_id for each in known.repositories]
            return Listing(known.owner, began_at, is_list=False, includes_private=plan.include_private, not_found=gone)
        return Listing(repository.owner, began_at, [repository], is_list=False)

    async def _syncs(self, found: list[FoundProject], plan: ProjectPlan) -> dict[int, RepositorySync]:
        """One for each repository, however many projects have it."""
        present: dict[int, tuple[recall.KnownRepository, int]] = {}
        for known in (each.known for each in found if each.known):
            for repository in known.repositories:
                if repository.left_at is None:
                    # An owner's coverage reaches to its list, so a read from before the list leaves a gap.
                    _, since = present.get(repository.database_id, (None, plan.fresh_since))
                    present[repository.database_id] = repository, max(since, known.listed_at or 0)
        stored = await self._look_up(plan, lambda view: recall.progress(view, list(present)))
        syncs = {}
        for database_id, (repository, fresh_since) in present.items():
            version, progress = stored.get(database_id, (0, None))
            source = Source(self._asker, database_id, repository.node_id, repository.is_private)
            state = RepositoryState(source, Progress.loaded(progress) if progress else Progress(), version)
            syncs[database_id] = RepositorySync(state, self.recorder, plan, fresh_since)
        return syncs


def _full_since(syncs: list[RepositorySync], plan: ProjectPlan, now: int) -> int:
    """A full read that was interrupted within the last day goes on, rather than starts again."""
    interrupted = (each.state.progress.full_at or 0 for each in syncs if each.state.progress.is_in_full_read)
    return min([plan.fresh_since, *(at for at in interrupted if at >= now - _FULL_READ_RESUMES_WITHIN)])


def _not_found(project: ProjectRef, plan: ProjectPlan) -> Shortfall:
    if not project.name:
        return Shortfall(pb.ERROR_REASON_NOT_FOUND, f"GitHub finds no user or organization {project}.")
    which = "repository" if plan.include_private else "public repository"
    return Shortfall(pb.ERROR_REASON_NOT_FOUND, f"GitHub shows this token no {which} {project}.")


def _why_partial(listing: Listing) -> str:
    return f"Its list of repositories may be short. {explain_gap(listing.reason)}"
