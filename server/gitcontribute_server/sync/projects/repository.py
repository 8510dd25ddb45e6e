"""Brings one repository up to date: it ends the walks that were left, probes, plans new walks, and runs those."""

import asyncio

from gitcontribute import v1 as pb
from gitcontribute_server.github.projects.asker import Missing, StaleCursor
from gitcontribute_server.github.projects.probe import Probe, probe
from gitcontribute_server.github.projects.threads import PULL_REQUESTS, THREAD_TYPES
from gitcontribute_server.model import times
from gitcontribute_server.model.shortfalls import CountMismatch, Shortfall
from gitcontribute_server.model.times import Span
from gitcontribute_server.sync.projects.comments import plan_comments, walk_commit_comments, walk_review_comments
from gitcontribute_server.sync.projects.commits import plan_commits, walk_commits
from gitcontribute_server.sync.projects.plan import ProjectPlan
from gitcontribute_server.sync.projects.progress import Walk
from gitcontribute_server.sync.projects.recorder import Recorder, RepositoryState
from gitcontribute_server.sync.projects.threads import ThreadWalker, plan_threads, share_done

STOPS = (
    pb.ERROR_REASON_MAX_REQUESTS,
    pb.ERROR_REASON_DEADLINE_EXCEEDED,
    pb.ERROR_REASON_GITHUB_RATE_LIMITED,
    pb.ERROR_REASON_SERVER_BUSY,
)
"""These end a call, and say nothing about a repository."""

_MARGIN = 60 * times.SECOND
"""How late a change may show in GitHub's lists."""
_RETRY_AFTER = 60 * times.SECOND
_MOST_PLANS = 3


class RepositorySync:
    def __init__(self, state: RepositoryState, recorder: Recorder, plan: ProjectPlan, fresh_since: int) -> None:
        self.state = state
        self.stop: Shortfall | None = None
        self.was_fresh = False
        self._progress, self._recorder, self._plan = state.progress, recorder, plan
        self._fresh_since = fresh_since
        self._full_since = plan.fresh_since

    @property
    def is_done(self) -> bool:
        progress = self._progress
        return (
            not (progress.walks or progress.reason or self.state.is_superseded or self._needs_full_read())
            and not self._has_turned_public
            and (progress.planned_at or 0) >= self._fresh_since
            and not any(times.without(self._plan.span, stream.spans) for stream in progress.live_streams)
        )

    def work(self) -> tuple[float, float]:
        """How much is done, and how much there is, in threads."""
        streams = self._progress.thread_streams
        weight = 1 + sum(stream.weight for stream in streams)
        if not self.stop:
            return weight, weight
        if (self._progress.planned_at or 0) < self._fresh_since and not self._progress.walks:
            return 0, 1
        return sum(stream.weight * (share_done(stream.walk) if stream.walk else 1) for stream in streams), weight

    async def run(self, now: int, full_since: int) -> None:
        """`now` is before any of its requests. A full read that was asked for since `full_since` counts as this one."""
        progress, self._full_since = self._progress, full_since
        progress.is_private |= self.state.source.is_private
        self.was_fresh = self.is_done
        failed_just_now = (progress.failed_at or 0) >= max(self._plan.fresh_since, now - _RETRY_AFTER)
        if self.was_fresh or (progress.reason and self._plan.goes_on and failed_just_now):
            return
        leads_elsewhere = any(self._leads_elsewhere(walk, now) for walk in progress.walks)
        if leads_elsewhere or self._needs_full_read() or self._has_turned_public:
            progress.abandon_walks()
        progress.reason, progress.failed_at = 0, None
        try:
            await self._read(now)
            progress.is_in_full_read = False
        except Shortfall as shortfall:
            if shortfall.reason in STOPS:
                self.stop = shortfall
                return
            progress.reason, progress.failed_at, progress.is_in_full_read = shortfall.reason, now, False
        self._recorder.note(self.state)

    @property
    def _has_turned_public(self) -> bool:
        return self._progress.is_private and not self.state.source.is_private

    def _needs_full_read(self) -> bool:
        asked_at, span = self._progress.full_at, self._progress.full_span
        return self._plan.is_full and not (
            asked_at and span and asked_at >= self._full_since and not times.without(self._plan.span, [span])
        )

    def _leads_elsewhere(self, walk: Walk, now: int) -> bool:
        """Whether an earlier sync's walk would spend much of its work outside the span that is asked for now."""

        def length(spans: list[Span]) -> int:
            return sum(max(min(end, now) - max(start, 0), 0) for start, end in spans)

        outside = [part for span in walk.unread for part in times.without(span, [self._plan.span])]
        return length(outside) > length([self._plan.span]) // 4

    async def _read(self, now: int) -> None:
        await self._run_walks()
        for _ in range(_MOST_PLANS):
            if self.is_done:
                return
            self._plan_walks(await probe(self.state.source, had_pull_requests=self._had_pull_requests()), now)
            await self._recorder.advanced(self.state)
            await self._run_walks()
        if not self.is_done:
            raise CountMismatch("The repository kept changing while it was read.")

    def _had_pull_requests(self) -> bool:
        return bool(self._progress.pull_requests.total or self._progress.pull_requests.held)

    def _plan_walks(self, found: Probe, now: int) -> None:
        progress, span, is_full = self._progress, self._plan.span, self._needs_full_read()
        if self._has_turned_public:  # what was read in private becomes public only by being read again
            progress.start_over()
            progress.is_private, self.state.findings.turned_public = False, True
        watermark = (now - _MARGIN - self.state.source.asker.clock_lead) // times.SECOND * times.SECOND

        def walk_of(held: list[Span]) -> Walk:
            unread = [span] if is_full else times.without(span, held)
            return Walk(began_at=now, watermark=watermark, spans=times.union([*held, span]), unread=unread)

        for kind, stream in zip(THREAD_TYPES, progress.thread_streams, strict=True):
            is_off = kind.kind in found.turned_off
            plan_threads(stream, walk_of(stream.spans), found.threads[kind.kind], is_off=is_off, is_full=is_full)
        plan_commits(progress.commits, walk_of(progress.commits.spans), found.head)
        plan_comments(progress.commit_comments, walk_of(progress.commit_comments.spans), found.commit_comments)
        if not progress.pull_requests.is_off:
            stream_of_reviews = progress.review_comments
            plan_comments(stream_of_reviews, walk_of(stream_of_reviews.spans), found.threads[PULL_REQUESTS.kind])
        progress.planned_at, progress.is_in_full_read = now, self._plan.is_full
        if is_full:
            progress.full_at, progress.full_span = self._full_since, span

    async def _run_walks(self) -> None:
        """One stream's failure does not stop the others."""
        state, recorder, progress = self.state, self._recorder, self._progress
        if not progress.walks:
            return
        issues, pull_requests, discussions = (
            ThreadWalker(state, recorder, kind, stream)
            for kind, stream in zip(THREAD_TYPES, progress.thread_streams, strict=True)
        )

        async def pull_requests_and_their_comments() -> None:
            await pull_requests.run()
            await walk_review_comments(state, recorder)

        outcomes = await asyncio.gather(
            issues.run(),
            pull_requests_and_their_comments(),
            discussions.run(),
            walk_commits(state, recorder),
            walk_commit_comments(state, recorder),
            return_exceptions=True,
        )
        failures = [each for each in outcomes if each and not isinstance(each, Missing | StaleCursor)]
        if failures:
            raise min(failures, key=_precedence)
        if progress.walks:  # they stood on a commit or a cursor that GitHub has dropped
            progress.abandon_walks()


def _precedence(failure: BaseException) -> int:
    """An error ends the call. A stream that can go on at once comes before one that must wait, or that has failed."""
    if not isinstance(failure, Shortfall):
        return 0
    return 3 if failure.reason not in STOPS else 2 if failure.retry_at else 1
