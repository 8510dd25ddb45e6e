"""The checks of the calls that read a project, each on the repository of a sample that has the most to show."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

from gitcontribute import NotFoundError
from gitcontribute import v1 as pb
from gitcontribute_server.github.projects import comments, commits, listing, threads
from gitcontribute_server.github.projects.answers import Source
from gitcontribute_server.github.projects.asker import Asker, Missing, RepositoryShortfall, together
from gitcontribute_server.github.projects.probe import Probe, probe
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import ProjectRef, explain_gap
from gitcontribute_server.model.readings import RepositorySighting
from gitcontribute_server.model.shortfalls import BadResponse, CountMismatch, Gone, Shortfall
from gitcontribute_server.sync.diagnosis.checks import GRAPHQL, REST, Api, Checks

_REPOSITORIES, _THREADS, _COMMITS = 25, 3, 10
_ALL_TIME = 0, times.NO_END


class _Sampled(NamedTuple):
    source: Source
    probe: Probe


class _Stream(NamedTuple):
    name: str
    api: Api
    size: Callable[[Probe], int]
    """How promising a repository is. 0 if it has none."""
    read: Callable[[_Sampled], Awaitable[object]]


async def check_project(checks: Checks, asker: Asker, project: ProjectRef) -> None:
    if not asker.transport.access.has_token:
        checks.need_token("projects", GRAPHQL)
        return
    listed = await checks.run("repository_list", GRAPHQL, _listed(asker, project))
    if project.name:
        found = await checks.run("repository_by_name", GRAPHQL, _named(asker, project))
        if checks.all[-1].reason == pb.ERROR_REASON_NOT_FOUND:
            raise NotFoundError("GitHub shows this token no such repository. Check the spelling.")
        listed = [found] if found else []
    elif listed:
        first = project._replace(name=listed[0].name)
        await checks.run("repository_by_name", GRAPHQL, listing.find_repository(asker, first))
    sample = await checks.run("repository_probe", GRAPHQL, _probed(asker, listed)) if listed else None
    if not sample:
        why = "They depend on the check before." if checks.all[-1].reason else "There is no repository to ask about."
        checks.skip("projects", GRAPHQL, f"{why} Give another project.")
        return
    running = []
    for stream in _STREAMS:
        best = max(sample, key=lambda each: stream.size(each.probe))
        if stream.size(best.probe):
            running.append(checks.run(stream.name, stream.api, stream.read(best)))
        else:
            checks.skip(stream.name, stream.api, "No repository of the sample has any. Give another project.")
    await asyncio.gather(*running)


async def _listed(asker: Asker, project: ProjectRef) -> list[RepositorySighting]:
    found = await listing.list_once(asker, {"login": project.owner}, include_private=False, most_pages=1)
    if found.reason not in (pb.ERROR_REASON_UNSPECIFIED, pb.ERROR_REASON_MAX_PAGES):
        raise Shortfall(found.reason, explain_gap(found.reason))
    return found.repositories[:_REPOSITORIES]


async def _named(asker: Asker, project: ProjectRef) -> RepositorySighting:
    try:
        return await listing.find_repository(asker, project)
    except Missing:
        raise Gone from None


async def _probed(asker: Asker, repositories: list[RepositorySighting]) -> list[_Sampled]:
    async def one(repository: RepositorySighting) -> _Sampled | None:
        source = Source(asker, repository.database_id, repository.node_id or "", repository.is_private)
        try:
            return _Sampled(source, await probe(source, had_pull_requests=False))
        except RepositoryShortfall:  # blocked, which says nothing of the form or the token
            return None

    return [each for each in await together(map(one, repositories)) if each]


async def _threads(kind: threads.ThreadType, sampled: _Sampled) -> bool:
    """As a first sync reads them, and then one by its number, as a refresh does."""
    page = await threads.list_threads(sampled.source, kind, None, _THREADS, whole=True)
    if not page.stubs:
        raise CountMismatch("GitHub counts some, and lists none.")
    if sorted(page.stubs, key=lambda stub: -stub.updated_at) != page.stubs:
        raise BadResponse("GitHub does not list them from the most recently updated down.")
    wanted: list[threads.Stub | int] = [*page.stubs, page.stubs[0].number]
    if None in await together(threads.read_thread(sampled.source, kind, each) for each in wanted):
        raise Missing(is_root=False)
    return True


async def _commits(sampled: _Sampled) -> bool:
    source, head = sampled.source, sampled.probe.head
    assert head
    counted, (listed, _), finds_head = await asyncio.gather(
        commits.count_commits(source, head.sha, _ALL_TIME),
        commits.list_commits(source, head.sha, _ALL_TIME, None, _COMMITS),
        commits.reaches(source, head.sha, head),
    )
    if len(listed) != min(counted, _COMMITS):
        raise CountMismatch("What GitHub lists does not add up to its own count.")
    if not finds_head:
        raise BadResponse("A history that is bounded by a commit's committer date does not have that commit.")
    return True


async def _commit_comments(sampled: _Sampled) -> object:
    return (await comments.list_commit_comments(sampled.source, None, _COMMITS))[0]


async def _review_comments(sampled: _Sampled) -> object:
    return (await comments.list_review_comments(sampled.source, 0))[0]


def _thread_count(kind: threads.ThreadType, found: Probe) -> int:
    return found.threads[kind.kind].total


_STREAMS = (
    _Stream("issues", GRAPHQL, partial(_thread_count, threads.ISSUES), partial(_threads, threads.ISSUES)),
    _Stream(
        "pull_requests",
        GRAPHQL,
        partial(_thread_count, threads.PULL_REQUESTS),
        partial(_threads, threads.PULL_REQUESTS),
    ),
    _Stream(
        "discussions", GRAPHQL, partial(_thread_count, threads.DISCUSSIONS), partial(_threads, threads.DISCUSSIONS)
    ),
    _Stream("commits", GRAPHQL, lambda found: found.head.committed_at if found.head else 0, _commits),
    _Stream("commit_comments", GRAPHQL, lambda found: found.commit_comments.total, _commit_comments),
    _Stream("review_comments", REST, partial(_thread_count, threads.PULL_REQUESTS), _review_comments),
)
