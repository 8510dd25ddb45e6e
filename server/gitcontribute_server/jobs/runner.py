"""Keeps this process at work on the corpus's jobs.

A job belongs to a line: a GitHub URL and a credential. Processes on the same line share its turns. When none of them
is left, a process that is able to takes the job over.
"""

import hashlib
import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from gitcontribute import GitContributeError, GitHubTokenRequiredError, HostMismatchError, StorageUnavailableError
from gitcontribute_server.corpus.jobs import store
from gitcontribute_server.corpus.jobs.store import Task
from gitcontribute_server.corpus.shared_locks import open_shared_locks
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.jobs.worker import Turn
from gitcontribute_server.sync.syncer import Syncer
lazy from gitcontribute_server.jobs.queue import Queue

_log = logging.getLogger("gitcontribute")

_ROUND_SECONDS = 1.0
_STORING_SECONDS = _HELD_UP_SECONDS = 10
_QUEUE_IN_USE = threading.Lock()
"""DBOS is one to a process. Runners take turns at it, and each lets go when its line has no work."""

_Key = tuple[str, int, int]


class Runner:
    def __init__(self, corpus: Corpus, syncer: Syncer) -> None:
        self._corpus, self._syncer = corpus, syncer
        self.github_host = syncer.transport.endpoints.host
        self.has_token = syncer.transport.access.has_token
        self.line = hashlib.sha256(f"{syncer.transport.endpoints.rest} {syncer.fingerprint}".encode()).hexdigest()[:16]
        self.stopping = threading.Event()
        self._takes_over = False
        self._locks = open_shared_locks(corpus.database)
        self._using_locks = threading.RLock()
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._keep, name="gitcontribute-jobs", daemon=True)
        self._executor_id = ""
        self._queue: Queue | None = None
        self._queue_resources = ExitStack()
        self._turns = threading.Lock()
        self._running: dict[Turn, tuple[_Key, list[Callable[[], None]]]] = {}
        """Each with the functions that cut its calls short."""

    def start(self, *, take_over: bool = False) -> None:
        """Work on this line's jobs from now on, and with `take_over` on every job that is left without a process."""
        with self._using_locks:
            self._takes_over |= take_over
            if not self.stopping.is_set():
                self._hold(f"line-{self.line}")
                if self._thread.ident is None:
                    self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def take_over(self, job_id: str, line: str) -> None:
        """Unless a process is on its line. Raises if this one would read less, or from another GitHub."""
        if line == self.line or not self._is_free(f"line-{line}"):
            return
        with store.changing(self._corpus.database, job_id) as stored:
            if not stored.is_running:
                return
            if stored.github_host != self.github_host:
                raise HostMismatchError(
                    f"Job {job_id} reads from {stored.github_host}, not {self.github_host}. "
                    "To go on with it, give that GitHub URL."
                )
            if stored.needs_token and not self.has_token:
                raise GitHubTokenRequiredError(f"Job {job_id} began with a token. To go on with it, set GITHUB_TOKEN.")
            stored.line = self.line
            # The waits were for the other credential's limits.
            stored.tasks = {at: task._replace(turn=task.turn + 1, not_before=0) for at, task in stored.tasks.items()}
        self.start()
        self.wake()

    def wind_down(self) -> None:
        self.stopping.set()
        self._cut_short(lambda _: True)
        self.wake()

    def close(self) -> None:
        self.wind_down()
        if self._thread.ident is not None:
            self._thread.join(_STORING_SECONDS + 5)
        with self._using_locks:
            self._locks.close()

    def _keep(self) -> None:
        trouble = ""
        while not self.stopping.is_set():
            self._wake.clear()
            try:
                self._round()
                trouble = ""
            except Exception as error:
                if str(error) != trouble:
                    expected = isinstance(error, GitContributeError)
                    _log.warning("Jobs are held up. %s", error, exc_info=not expected)
                trouble = str(error)
            self._wake.wait(_ROUND_SECONDS)
        deadline = time.monotonic() + _STORING_SECONDS
        with suppress(StorageUnavailableError):
            while self._queue and self._queue.is_busy and time.monotonic() < deadline:
                time.sleep(0.05)
        self._close_queue()

    def _round(self) -> None:
        if self._queue and self._queue.is_broken:
            self._close_queue()
        self._hold(f"line-{self.line}")
        if self._queue:
            self._hold(f"executor-{self._executor_id}")  # again, in case the database was away
        with self._turns:
            begun = {key for key, _ in self._running.values()}
        tasks = self._open_tasks()
        ended = begun - {(task.job_id, task.position, task.turn) for task in tasks}
        self._cut_short(ended.__contains__)
        if self._takes_over:
            for job_id, line in {(task.job_id, line) for task, line in tasks.items()}:
                with suppress(HostMismatchError, GitHubTokenRequiredError):  # whoever watches the job is told
                    self.take_over(job_id, line)
        has_work = self.line in tasks.values()
        if has_work and not self._queue:
            self._open_queue()
        if self._queue:
            is_idle = not has_work and not self._queue.is_busy
            self._queue.match(self._open_tasks, self._is_dead)
            if is_idle:
                self._close_queue()

    def _open_tasks(self) -> dict[Task, str]:
        with self._corpus.database.reading() as session:
            return store.open_tasks(session)

    def _open_queue(self) -> None:
        if not _QUEUE_IN_USE.acquire(blocking=False):
            return
        with ExitStack() as resources:
            resources.callback(_QUEUE_IN_USE.release)

            self._executor_id = secrets.token_hex(8)
            self._hold(f"executor-{self._executor_id}")
            resources.callback(self._release, f"executor-{self._executor_id}", for_good=True)
            self._queue = Queue(self._corpus.database, self.line, self._executor_id, self._run_turn)
            resources.callback(self._queue.close)
            self._queue_resources = resources.pop_all()

    def _close_queue(self) -> None:
        self._cut_short(lambda _: True)
        self._queue = None
        self._queue_resources.close()

    def _run_turn(self, key: _Key) -> None:
        cancels: list[Callable[[], None]] = []

        def on_cancel(cancel: Callable[[], None]) -> None:
            cancels.append(cancel)
            if self.stopping.is_set():
                cancel()

        turn = Turn(self._corpus, self._syncer, key, on_cancel)
        with self._turns:
            if self.stopping.is_set():
                return
            self._running[turn] = key, cancels
        try:
            turn.run()
        except Exception as error:
            _log.warning("Job %s is held up. %s", key[0], error, exc_info=not isinstance(error, GitContributeError))
            self.stopping.wait(_HELD_UP_SECONDS)  # each try spends quota on what it may not be able to store
        finally:
            with self._turns:
                del self._running[turn]
            self.wake()

    def _cut_short(self, is_unwanted: Callable[[_Key], bool]) -> None:
        with self._turns:
            for key, cancels in self._running.values():
                for cancel in cancels if is_unwanted(key) else ():
                    cancel()

    def _is_dead(self, executor_id: str) -> bool:
        return executor_id != self._executor_id and self._is_free(f"executor-{executor_id}", for_good=True)

    def _is_free(self, name: str, *, for_good: bool = False) -> bool:
        with self._using_locks:
            is_free = self._hold(name)
            self._release(name, for_good=for_good)
        return is_free

    def _hold(self, name: str) -> bool:
        with self._using_locks:
            return self._locks.hold(name)

    def _release(self, name: str, *, for_good: bool) -> None:
        with self._using_locks, suppress(StorageUnavailableError):  # then the lock is gone anyway
            self._locks.release(name, for_good=for_good)
