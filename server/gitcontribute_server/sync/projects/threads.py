"""Walks a repository's issues, pull requests or discussions, from the most recently updated down.

A thread is read and stored whole. Whatever is added to one moves it to the top of the list, so a refresh stops at the
watermark. A thread that goes leaves no sign but the list's count, and a census then finds which it was.
"""

from gitcontribute_server.github.projects.asker import together
from gitcontribute_server.github.projects.probe import Tip
from gitcontribute_server.github.projects.threads import Stub, Thread, ThreadPage, ThreadType, list_threads, read_thread
from gitcontribute_server.model import times
from gitcontribute_server.model.times import NO_START, Span
from gitcontribute_server.sync.projects.progress import ThreadStream, ThreadWalk, Walk
from gitcontribute_server.sync.projects.recorder import Recorder, RepositoryState

_FIRST_PAGE_OF_REFRESH = 5
_MOST_RECOUNTS = 3


def plan_threads(stream: ThreadStream, planned: Walk, tip: Tip, *, is_off: bool, is_full: bool) -> None:
    stream.weight = 0
    stream.is_off = is_off and bool(stream.held or stream.total)
    if stream.is_off:
        return
    bottom = stream.bottom(planned)
    has_moved = tip.moved_at is not None and tip.moved_at >= bottom
    is_counted = stream.total is not None and not is_full
    if not has_moved and (
        (is_counted and stream.total == tip.total) or not (stream.held or (is_counted and tip.total))
    ):
        stream.total = tip.total
        stream.finish(planned)
        return
    newest = tip.moved_at or planned.began_at
    stream.walk = ThreadWalk(
        **vars(planned),
        bottom=bottom,
        is_full=is_full,
        is_census=False,
        total=tip.total,
        newest=newest,
        position=newest,
    )
    stream.weight = tip.total if planned.unread else 1
    if not is_counted:
        _begin_census(stream, stream.walk)


def share_done(walk: ThreadWalk) -> float:
    if walk.is_catching_up or walk.recounts:
        return 1
    by_time = (walk.newest - walk.position) / max(walk.newest - walk.bottom, 1)
    return min(max(by_time, walk.listed / max(walk.total, 1)), 1)


def _begin_census(stream: ThreadStream, walk: ThreadWalk) -> None:
    walk.is_census, walk.seen, stream.total = True, set(), None
    walk.bottom = min(walk.bottom, stream.oldest, walk.spans[0][0])


def _begin_round(walk: ThreadWalk, *, is_catching_up: bool) -> None:
    walk.cursor, walk.pages, walk.listed, walk.is_catching_up, walk.found_more = None, 0, 0, is_catching_up, False


def _overlaps(stub: Stub, spans: list[Span]) -> bool:
    return any(stub.created_at < end and stub.updated_at >= start for start, end in spans)


class ThreadWalker:
    def __init__(self, state: RepositoryState, recorder: Recorder, kind: ThreadType, stream: ThreadStream) -> None:
        self._state, self._recorder, self._kind, self._stream = state, recorder, kind, stream

    async def run(self) -> None:
        while walk := self._stream.walk:
            bottom = walk.watermark if walk.is_catching_up else walk.bottom
            page = await self._next_page(walk)
            wanted = [stub for stub in page.stubs if self._is_wanted(walk, stub)]
            read = await self._read(wanted)
            ends_round = not page.next_cursor or any(stub.updated_at < bottom for stub in page.stubs[-1:])
            pages_may_have_shifted = walk.pages > 0 and (not walk.is_catching_up or walk.found_more or bool(read))
            if ends_round and not pages_may_have_shifted and walk.is_census:
                # Only GitHub's word that a thread is gone removes it, never its absence from a list that was moving.
                read |= await self._read(self._stream.held - walk.seen - {stub.number for stub in page.stubs})

            self._take_page(walk, page, read)
            if ends_round:
                self._end_round(walk, is_last=not pages_may_have_shifted)
            await self._recorder.advanced(self._state, sum(len(each.items) for each in read.values() if each))

    async def _next_page(self, walk: ThreadWalk) -> ThreadPage:
        """Where most threads will be wanted a page brings them whole. Elsewhere it only lists them."""
        is_unread = times.within(walk.position, walk.unread)
        has_moved = walk.position >= (self._stream.watermark or NO_START) and times.within(walk.position, walk.spans)
        whole = (is_unread or has_moved) and not (walk.is_catching_up or walk.recounts)
        size = max(walk.total - walk.listed, 2)
        if not walk.pages and not is_unread:
            size = min(size, _FIRST_PAGE_OF_REFRESH)
        if not walk.pages and walk.is_catching_up:
            size = 1
        return await list_threads(self._state.source, self._kind, walk.cursor, size, whole=whole)

    def _is_wanted(self, walk: ThreadWalk, stub: Stub) -> bool:
        if stub.number in walk.read:
            return False
        if stub.number not in self._stream.held:
            return _overlaps(stub, walk.spans)
        has_moved = stub.updated_at >= (self._stream.watermark or NO_START)
        return has_moved or (walk.is_full and _overlaps(stub, walk.unread))

    async def _read(self, which: list[Stub] | set[int]) -> dict[int, Thread | None]:
        threads = await together(read_thread(self._state.source, self._kind, each) for each in which)
        numbers = (each if isinstance(each, int) else each.number for each in which)
        return dict(zip(numbers, threads, strict=True))

    def _take_page(self, walk: ThreadWalk, page: ThreadPage, read: dict[int, Thread | None]) -> None:
        stream = self._stream
        for number, thread in read.items():
            self._state.findings.threads[number, self._kind.kind] = thread and thread.items
            if thread:
                stream.held.add(number)
                stream.oldest = min(stream.oldest, thread.updated_at)
                self._look_back_for_drafts(thread)
            else:
                stream.held.discard(number)
        walk.total = walk.total if walk.pages else page.total
        walk.position = page.stubs[-1].updated_at if page.stubs else walk.position
        walk.seen.update(stub.number for stub in page.stubs)
        walk.read.update(read)
        walk.cursor, walk.pages, walk.listed = page.next_cursor, walk.pages + 1, walk.listed + len(page.stubs)
        walk.found_more |= bool(read)

    def _look_back_for_drafts(self, thread: Thread) -> None:
        """The comments of a review that was submitted since the last read may bear times from before it."""
        comments = self._state.progress.review_comments
        if comments.watermark is not None and (watermark := self._stream.watermark) is not None:
            begun = (began_at for began_at, submitted_at in thread.drafted if submitted_at >= watermark)
            comments.watermark = min([comments.watermark, *begun])

    def _end_round(self, walk: ThreadWalk, *, is_last: bool) -> None:
        stream = self._stream
        if stream.total is None:
            stream.total, stream.top = walk.total, max(walk.seen, default=0)
        if not is_last:
            _begin_round(walk, is_catching_up=True)
            return
        # A new thread, also one that was transferred here, has a higher number than any before it.
        stream.total += sum(number > stream.top for number in walk.seen)
        stream.top = max([stream.top, *walk.seen])
        if stream.total == walk.total or walk.recounts == _MOST_RECOUNTS:
            stream.finish(walk)
        else:
            walk.recounts += 1
            _begin_census(stream, walk)
            _begin_round(walk, is_catching_up=False)
