"""Walks the commits of a repository's default branch.

Commits land late and bear old dates, so no watermark finds them. If the old head is still in the history, then
commits were only added, and a span whose count has not changed is as it was. After a force push all is read again.
"""

import itertools
from bisect import bisect_left

from gitcontribute_server.github.projects.asker import together
from gitcontribute_server.github.projects.commits import KINDS, count_commits, list_commits, reaches
from gitcontribute_server.github.projects.probe import Head
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import ProjectItem, Sweep
from gitcontribute_server.model.times import NO_END, NO_START, Span
from gitcontribute_server.sync.projects.progress import CommitStream, CommitWalk, Walk
from gitcontribute_server.sync.projects.recorder import Recorder, RepositoryState

_FEW = 40
"""A span that holds no more commits than this is read again, rather than split to find where it changed."""
_PARTS = 8

type _Counted = tuple[int, int, int]


def plan_commits(stream: CommitStream, planned: Walk, head: Head | None) -> None:
    if stream.is_settled and head == stream.head and not (head and planned.unread):
        stream.finish(planned)
        return
    stream.walk = CommitWalk(**vars(planned), head=head, base=stream.head if stream.is_settled else None)
    stream.is_settled, stream.mark = False, stream.mark + 1


async def walk_commits(state: RepositoryState, recorder: Recorder) -> None:
    stream = state.progress.commits
    if not (walk := stream.walk):
        return
    if walk.head is None:
        walk.todo = [(NO_START, NO_END, 0)]
    elif walk.todo is None:
        walk.todo = await _changed_spans(state, recorder, walk, walk.head)
        await recorder.advanced(state)
    while walk.todo:
        start, end, left = walk.todo[0]
        commits: list[list[ProjectItem]] = []
        cursor = None
        if walk.head and left:
            commits, cursor = await list_commits(state.source, walk.head.sha, (start, end), walk.cursor, left)
        items = [item for commit in commits for item in commit]
        state.findings.marked.append((stream.mark, items))
        walk.cursor = cursor
        if cursor:
            walk.todo[0] = start, end, max(left - len(commits), 1)
        else:
            state.findings.sweeps.append(Sweep(KINDS, (start, end), stream.mark))
            del walk.todo[0]
        await recorder.advanced(state, len(items))
    stream.head, stream.is_settled = walk.head, True
    stream.finish(walk)
    await recorder.advanced(state)


async def _changed_spans(state: RepositoryState, recorder: Recorder, walk: CommitWalk, head: Head) -> list[_Counted]:
    async def counted(span: Span) -> _Counted:
        return *span, await count_commits(state.source, head.sha, span)

    async def differing(span: Span, held: list[int]) -> list[_Counted]:
        own = held[bisect_left(held, span[0]) : bisect_left(held, span[1])]
        if (found := await counted(span))[2] == len(own):
            return []
        cuts = sorted(set(own[:: max(len(own) // _PARTS, 1)]) - set(own[:1]))
        if len(own) <= _FEW or not cuts:
            return [found]
        parts = await together(differing(part, own) for part in itertools.pairwise([span[0], *cuts, span[1]]))
        return [each for part in parts for each in part]

    known = [part for span in walk.spans for part in times.without(span, walk.unread)]
    if not known or head == walk.base:
        return await together(map(counted, walk.unread))
    if not (walk.base and await reaches(state.source, head.sha, walk.base)):
        return await together(map(counted, walk.spans))
    held = await recorder.commit_times(state)
    changed = await together(differing(span, held) for span in known)
    return [*await together(map(counted, walk.unread)), *(each for part in changed for each in part)]
