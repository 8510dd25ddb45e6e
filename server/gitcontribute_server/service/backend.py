"""What handlers work with: the server's corpus, syncer and jobs, and the call that they answer."""

import threading
from collections.abc import Callable
from typing import Protocol

from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.service.places import Places
lazy from gitcontribute_server.jobs.manager import Jobs
lazy from gitcontribute_server.sync.syncer import Syncer

MAX_SYNCS = 128
"""Each holds a thread while it waits for GitHub. Writes have more places, so that the others always find one."""


class Backend:
    """The syncer and the jobs start at their first use, so that a command which only reads loads no HTTP client."""

    def __init__(self, corpus: Corpus, open_syncer: Callable[[], Syncer]) -> None:
        self.corpus = corpus
        self.sync_places = Places(MAX_SYNCS, "syncs", "Try again later, or start a job.")
        self._open_syncer = open_syncer
        self._started: tuple[Syncer, Jobs] | None = None
        self._starting = threading.Lock()

    @property
    def syncer(self) -> Syncer:
        return self._start()[0]

    @property
    def jobs(self) -> Jobs:
        return self._start()[1]

    def wind_down(self) -> None:
        """Have the syncs in flight store what they have, and answer."""
        if self._started:
            self.jobs.runner.wind_down()
            self.syncer.wind_down()

    def close(self) -> None:
        if self._started:
            self.wind_down()
            self.jobs.runner.close()
            self.syncer.close()

    def _start(self) -> tuple[Syncer, Jobs]:
        with self._starting:
            if not self._started:
                syncer = self._open_syncer()
                self._started = syncer, Jobs(self.corpus, syncer)
            return self._started


class Call(Protocol):
    """One admitted call, as its transport presents it to a handler."""

    @property
    def backend(self) -> Backend: ...

    @property
    def caller(self) -> str:
        """The same for all calls with one key."""

    @property
    def sees_viewer_scope(self) -> bool:
        """Whether the caller may see what only the server's GitHub token could."""

    def seconds_left(self) -> float:
        """Until the caller's deadline. Infinite if it set none."""

    def when_ended(self, callback: Callable[[], None]) -> None:
        """Runs the callback once the call is answered, or the caller has left."""

    def is_listening(self) -> bool:
        """For a stream that waits between messages. Raises once its key is revoked or the server is stopping."""
