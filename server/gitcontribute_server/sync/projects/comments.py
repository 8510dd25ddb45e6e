"""Walks a repository's commit comments and review comments."""

from gitcontribute import v1 as pb
from gitcontribute_server.github.projects.comments import list_commit_comments, list_review_comments
from gitcontribute_server.github.projects.probe import Tip
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import Kind, ProjectItem, Sweep
from gitcontribute_server.sync.projects.progress import CommentWalk, Stream, Walk
from gitcontribute_server.sync.projects.recorder import Recorder, RepositoryState

_FIRST_PAGE_OF_REFRESH = 10


def plan_comments(stream: Stream[CommentWalk], planned: Walk, tip: Tip) -> None:
    """For review comments the tip is that of the pull requests, which every new one moves."""
    has_moved = tip.moved_at is not None and tip.moved_at >= stream.bottom(planned)
    if has_moved or planned.unread:
        stream.walk = CommentWalk(**vars(planned), total=tip.total if has_moved else 0)
        stream.mark += 1
    else:
        stream.finish(planned)


async def walk_commit_comments(state: RepositoryState, recorder: Recorder) -> None:
    stream = state.progress.commit_comments
    while walk := stream.walk:
        size = walk.total if walk.cursor or walk.unread else min(walk.total, _FIRST_PAGE_OF_REFRESH)
        items, walk.cursor = await list_commit_comments(state.source, walk.cursor, size) if size else ([], None)
        is_last = not walk.cursor or any(item.occurred_at < stream.bottom(walk) for item in items[:1])
        _take_page(state, stream, walk, pb.CONTRIBUTION_KIND_COMMIT_COMMENT, items, is_last=is_last)
        await recorder.advanced(state, len(items))


async def walk_review_comments(state: RepositoryState, recorder: Recorder) -> None:
    """It must follow the walk of the pull requests, which can lower its watermark."""
    stream = state.progress.review_comments
    while walk := stream.walk:
        items: list[ProjectItem] = []
        if walk.total:
            since = stream.bottom(walk) if walk.since is None else walk.since
            items, walk.since = await list_review_comments(state.source, since)
        _take_page(state, stream, walk, pb.CONTRIBUTION_KIND_REVIEW_COMMENT, items, is_last=walk.since is None)
        await recorder.advanced(state, len(items))


def _take_page(
    state: RepositoryState,
    stream: Stream[CommentWalk],
    walk: CommentWalk,
    kind: Kind,
    items: list[ProjectItem],
    *,
    is_last: bool,
) -> None:
    # REST does not say whether the repository is still public, so what is newer than the walk waits for the next one.
    kept = [item for item in items if item.occurred_at <= walk.began_at and times.within(item.occurred_at, walk.spans)]
    state.findings.marked.append((stream.mark, kept))
    if is_last:
        state.findings.sweeps += [Sweep((kind,), span, stream.mark) for span in walk.unread]
        stream.finish(walk)
