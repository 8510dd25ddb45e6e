"""Which actors and projects an export is of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Any

from sqlalchemy import select

from gitcontribute import InvalidArgumentError, NotFoundError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.export.privacy import Pseudonyms
from gitcontribute_server.corpus.jobs import store
from gitcontribute_server.corpus.jobs.schema import job_accounts
from gitcontribute_server.corpus.projects.coverage import last_listing, last_reads
from gitcontribute_server.corpus.projects.schema import project_items, project_lists, project_repositories
from gitcontribute_server.corpus.projects.scope import Project, named_projects, repositories_of
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.members import members_of
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot
from gitcontribute_server.corpus.sql import Query, number, string
from gitcontribute_server.model.cells import spellings
from gitcontribute_server.model.refs import Ref, parse_group

_REFS_AT_ONCE = 10_000
_LISTED = (pb.COVERAGE_STATUS_COMPLETE, pb.COVERAGE_STATUS_PARTIAL)
_NEEDS_PRIVATE = "which only the GitHub token could see. An export chosen by that needs --include-private."

_OF_JOB = Query(
    select(job_accounts.c.facts)
    .where(job_accounts.c.job_id == string("job"), job_accounts.c.position.between(number("first"), number("last")))
    .order_by(job_accounts.c.position)
)
_AUTHORS = Query(
    select(project_items.c.actor_id)
    .distinct()
    .where(project_items.c.repository_id == number("repository"), at_snapshot(project_items))
)
_OWNERS = [
    Query(select(table.c.owner_id).distinct().where(at_snapshot(table)))
    for table in (project_lists, project_repositories)
]


def identity_of(request: pb.ExportRequest) -> str:
    """The same for requests that ask for the same rows, in whatever order, format or snapshot."""
    return repr([request.job, *(sorted(set(each)) for each in (request.actors, request.members, request.projects))])


class Choice:
    """`named` is the view that the export's actors come from, and `caller` all that its caller may see."""

    def __init__(self, named: View, caller: View, request: pb.ExportRequest, pseudonyms: Pseudonyms | None) -> None:
        self.actor_ids: set[int] | None = None
        """None: every actor."""
        self.repository_ids: list[int] | None = None
        """Those whose items are exported. None: all."""
        self.owners: dict[int, dict[int, int | None]] = defaultdict(dict)
        """The projects' owners, each with its repositories and when they left its list."""
        self._named, self._caller, self._pseudonyms = named, caller, pseudonyms
        self._left_out = 0
        self._projects: list[Project] = []

        self._add_actors(request.actors)
        groups = [self._add_group(*group) for group in sorted(set(map(parse_group, request.members)))]
        job = self._add_job(request.job) if request.job else None
        for project in named_projects(named, request.projects):
            if not self._add_project(project):
                hint = "" if named.sees_viewer_scope else ", or only in private (see --include-private)"
                raise NotFoundError(f"The project {project.text} has not been synced at that snapshot{hint}.")
        if self.actor_ids is not None and not (self.actor_ids or self._projects):
            raise NotFoundError("None of the accounts or projects that were chosen is in the corpus at that snapshot.")
        self._settle_projects()
        self.description = {
            "whole_corpus": self.actor_ids is None,
            "actors": len(set(request.actors)),
            "members": groups,
            "job": job,
            "projects": sorted({self._name_of(project) for project in self._projects}),
            "left_out": self._left_out,
        }
        """For the manifest. It names no account that is left out, which may be one that was forgotten."""

    def _choose(self, actor_ids: Iterable[int]) -> None:
        if self.actor_ids is None:
            self.actor_ids = set()
        self.actor_ids.update(actor_ids)

    def _add_actors(self, refs: Sequence[str]) -> None:
        for some in batched(dict.fromkeys(refs), _REFS_AT_ONCE, strict=False):
            matches = names.resolve(self._named, some)
            found = [each.actor_id for each in matches if each.actor_id != names.NOBODY and not each.previous_holders]
            self._left_out += len(some) - len(found)
            self._choose(found)

    def _add_group(self, login: str, team: str) -> dict[str, Any]:
        group, is_private = f"{login}/{team}".removesuffix("/"), self._named.sees_viewer_scope
        if team and not is_private:
            raise InvalidArgumentError(f"{group} is a team, {_NEEDS_PRIVATE}")
        organization_id = names.resolve_refs(self._caller, [Ref(login)])[0].actor_id
        if not is_private and members_of(self._caller, organization_id).concealed:
            raise InvalidArgumentError(f"{group} has concealed members, {_NEEDS_PRIVATE}")
        people = members_of(self._named, organization_id, team)
        if people.coverage.status not in _LISTED:
            raise NotFoundError(f"The members of {group} have not been synced at that snapshot.")
        self._choose(people.actor_ids)
        # A slug is not the team's ID, so this pseudonym joins nothing.
        slug = self._pseudonyms.of("team", group) if self._pseudonyms and team else team
        return {
            "name": f"{self._login_of(organization_id)}/{slug}".removesuffix("/"),
            "people": len(people.actor_ids),
            "status": spellings(pb.CoverageStatus)[people.coverage.status],
        }

    def _add_job(self, job_id: str) -> dict[str, Any]:
        if not (self._caller.sees_viewer_scope or store.is_public(job_id)):
            raise store.no_such_job(job_id)
        stored = store.StoredJob(self._caller, job_id)
        job = stored.job
        if stored.is_running:
            raise InvalidArgumentError(f"The job {job_id} is still running. Export it once it has ended.")
        by_membership = job.request.members or job.request.corpus_query.organization
        if by_membership and not (self._named.sees_viewer_scope or store.is_public(job_id)):
            raise InvalidArgumentError(f"The job {job_id} chose by membership, some of {_NEEDS_PRIVATE}")
        for first in range(0, job.accounts, _REFS_AT_ONCE):
            rows = self._caller.rows(_OF_JOB, job=job_id, first=first, last=first + _REFS_AT_ONCE - 1)
            results = [pb.JobResult.FromString(facts) for (facts,) in rows]
            if stored.is_of_projects:
                refs = [ref for each in results if (ref := each.project.name or each.ref)]
                self._left_out += sum(not self._add_project(each) for each in named_projects(self._named, refs))
            else:
                refs = [ref for each in results if (ref := each.actor_key or each.ref)]
                self._add_actors(refs)
            self._left_out += len(results) - len(refs)  # those that were forgotten
        if not (stored.is_of_projects and self._projects):
            self._choose(())  # a job that found nothing does not stand for everything
        search = None if self._pseudonyms else job.request.github_search or None
        return {"id": job_id, "state": spellings(pb.JobState)[job.state], "github_search": search}

    def _add_project(self, project: Project) -> bool:
        """False if it was never read as a project."""
        is_listed = project.is_whole_owner and last_listing(self._named, project.owner_id).began_at is not None
        if is_listed or last_reads(self._named, project.left_at):
            self._projects.append(project)
            return True
        return False

    def _settle_projects(self) -> None:
        if not self._projects:
            owner_ids = {owner_id for query in _OWNERS for (owner_id,) in self._named.rows(query)}
            self.owners.update((owner_id, repositories_of(self._named, owner_id)) for owner_id in owner_ids)
            return
        for project in self._projects:
            self.owners[project.owner_id] |= project.left_at
        self.repository_ids = list({each for project in self._projects for each in project.left_at})
        if self.actor_ids is None:
            self._choose(self.owners)
            for repository_id in self.repository_ids:
                self._choose(actor_id for (actor_id,) in self._named.rows(_AUTHORS, repository=repository_id))

    def _login_of(self, actor_id: int) -> str:
        actor = names.summaries(self._named, [actor_id]).get(actor_id, pb.ActorSummary())
        return self._pseudonyms.of("actor", actor.key) if self._pseudonyms else actor.login

    def _name_of(self, project: Project) -> str:
        if project.is_whole_owner:
            return self._login_of(project.owner_id)
        repository_id = max(project.left_at)
        if self._pseudonyms:
            return f"{self._login_of(project.owner_id)}/{self._pseudonyms.of('repository', repository_id)}"
        return names.repositories(self._named, [repository_id])[repository_id].full_name
