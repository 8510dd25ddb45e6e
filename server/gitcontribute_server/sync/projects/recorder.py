"""Stores what a call reads as it goes, a few thousand items to a revision."""

import asyncio
import time
from dataclasses import dataclass, field

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects import recall, record
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.github.projects.answers import Source
from gitcontribute_server.model.projects import Reason, RepositoryCoverage, RepositoryFindings, RepositoryUpdate
from gitcontribute_server.model.shortfalls import Shortfall
from gitcontribute_server.sync.projects.progress import Progress

_EVERY_SECONDS, _EVERY_ITEMS = 5, 4000
_LEAVE_TO_OTHER_SYNC_SECONDS = 3


class Superseded(Shortfall):
    def __init__(self) -> None:
        retry_at = time.time() + _LEAVE_TO_OTHER_SYNC_SECONDS
        super().__init__(pb.ERROR_REASON_SERVER_BUSY, "Another sync is reading the same repository.", retry_at)


@dataclass(eq=False)
class RepositoryState:
    """Change `progress` and `findings` together, with no await in between, and then tell the recorder."""

    source: Source
    progress: Progress
    version: int
    findings: RepositoryFindings = field(default_factory=RepositoryFindings)
    is_superseded: bool = False

    @property
    def reason(self) -> Reason:
        is_off = any(stream.is_off for stream in self.progress.thread_streams)
        return pb.ErrorReason.ValueType(self.progress.reason or pb.ERROR_REASON_REPOSITORY_FEATURE_OFF * is_off)

    def take_update(self) -> RepositoryUpdate:
        progress, findings, self.findings = self.progress, self.findings, RepositoryFindings()
        read_at = min(stream.read_at or 0 for stream in progress.live_streams) or None
        coverage = RepositoryCoverage(progress.covered(), read_at, self.reason)
        return RepositoryUpdate(
            self.source.database_id, progress.is_private, findings, coverage, progress.stored(), self.version
        )


class Recorder:
    def __init__(self, corpus: Corpus, github_host: str) -> None:
        self._corpus, self._github_host = corpus, github_host
        self._changed: dict[RepositoryState, None] = {}
        self._items = 0
        self._stored_at = time.monotonic()
        self._storing = asyncio.Lock()
        self.added = self.removed = 0
        self.displaced: list[pb.Actor] = []

    def note(self, state: RepositoryState) -> None:
        self._changed[state] = None

    async def advanced(self, state: RepositoryState, items: int = 0) -> None:
        """Waits while a batch is stored, so that reading cannot run far ahead of storing."""
        self.note(state)
        self._items += items
        if self._is_due():
            async with self._storing:
                if self._is_due():
                    await self._store()
        if state.is_superseded:
            raise Superseded()

    async def flush(self) -> None:
        async with self._storing:
            await self._store()

    async def commit_times(self, state: RepositoryState) -> list[int]:
        """When each of the repository's stored commits was made, in order."""

        def look_up() -> list[int]:
            with self._corpus.view(sees_viewer_scope=True) as view:
                return recall.commit_times(view, state.source.database_id)

        if state.findings.marked or state.findings.sweeps or self._storing.locked():
            await self.flush()
        return await asyncio.to_thread(look_up)

    def _is_due(self) -> bool:
        return self._items >= _EVERY_ITEMS or time.monotonic() - self._stored_at >= _EVERY_SECONDS

    async def _store(self) -> None:
        states = [state for state in self._changed if not state.is_superseded]
        self._changed, self._items, self._stored_at = {}, 0, time.monotonic()
        if not states:
            return
        updates = [state.take_update() for state in states]
        try:
            stored = await asyncio.to_thread(record.record_updates, self._corpus, self._github_host, updates)
        except BaseException:  # their later progress would speak of items that were never stored
            for state in states:
                state.is_superseded = True
            raise
        self.added += stored.added
        self.removed += stored.removed
        self.displaced += stored.displaced
        for state in states:
            state.version += 1
            state.is_superseded = state.source.database_id in stored.refused
