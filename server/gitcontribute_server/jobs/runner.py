"""Keeps this process at work on the corpus's jobs and schedules.

There is a queue for each GitHub URL and credential, and a job belongs to one. The processes on a queue share its tasks.
When none of them is left, a process that is able to takes the job over.
"""

import hashlib
import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from gitcontribute import GitContributeError, GitHubTokenRequiredError, HostMismatchError, StorageUnavailableError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs import schedules, store
from gitcontribute_server.corpus.shared_locks import open_shared_locks
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.jobs import timetable
from gitcontribute_server.jobs.attempt import BatchAttempt
from gitcontribute_server.jobs.feeding import feed
from gitcontribute_server.jobs.tasks import Task
from gitcontribute_server.model import times
from gitcontribute_server.sync.syncer import Syncer
lazy from gitcontribute_server.jobs.queue import Queue

_log = logging.getLogger("gitcontribute")

_ROUND_SECONDS = 1.0
_OVERDUE_SECONDS = 2
_SOON_SECONDS = 60
"""An open queue polls its database all the time, so it is opened only this long before a schedule is due."""
_STORING_SECONDS = _HELD_UP_SECONDS = 10
_DBOS_IN_USE = threading.Lock()
"""A process has one DBOS. Of several embedded servers, each lets go of it when it has no job left."""


class Runner:
    def __init__(self, corpus: Corpus, syncer: Syncer) -> None:
        self._corpus, self._syncer = corpus, syncer
        self.github_host = syncer.transport.endpoints.host
        self.has_token = syncer.transport.access.has_token
        digest = hashlib.sha256(f"{syncer.transport.endpoints.rest} {syncer.fingerprint}".encode()).hexdigest()
        self.queue_name = f"jobs-{digest[:16]}"
        self._start_due_run: Callable[[str], None] | None = None
        self._woken: dict[tuple[str, int], int] = {}
        """When this process last woke an overdue schedule, by its name and due time."""
        self._locks = open_shared_locks(corpus.database)
        self._using_locks = threading.RLock()
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._supervise, name="gitcontribute-jobs", daemon=True)
        self._executor_id = ""
        self._queue: Queue | None = None
        self._queue_resources = ExitStack()
        self._fed: set[str] = set()
        """The jobs that were put on the queue since it was opened. From then on their own tasks keep it fed."""
        self._calls: dict[Task, Callable[[], None]] = {}
        """For each task that is calling GitHub, the function that cuts the call short."""

    @property
    def stays(self) -> bool:
        """Whether this is a server that runs until it is stopped, and not one inside a command."""
        return self._start_due_run is not None

    def serve(self, start_due_run: Callable[[str], None]) -> None:
        """As `start`, and also run the schedules, and take over every job that is left without a process."""
        self._start_due_run = start_due_run
        self._hold(timetable.SERVER_LOCK)
        self.start()

    def start(self) -> None:
        """Work on this queue's jobs from now on."""
        with self._using_locks:
            if not self._stopping.is_set():
                self._hold(self.queue_name)
                if self._thread.ident is None:
                    self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def take_over(self, job_id: str, queue_name: str) -> None:
        """Unless a process is on its queue. Raises if this one would read less, or from another GitHub."""
        if queue_name == self.queue_name or not self._is_free(queue_name):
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
            stored.queue_name = self.queue_name
            stored.stop_waiting()  # for the other credential's limits
        self.start()
        self.wake()

    def wind_down(self) -> None:
        self._stopping.set()
        self._cut_calls_short()
        self.wake()

    def close(self) -> None:
        self.wind_down()
        if self._thread.ident is not None:
            self._thread.join(_STORING_SECONDS + 5)
        with self._using_locks:
            self._locks.close()

    def _supervise(self) -> None:
        trouble = ""
        while not self._stopping.is_set():
            self._wake.clear()
            try:
                self._round()
                trouble = ""
            except Exception as error:
                if str(error) != trouble:
                    _log.warning("Jobs are held up. %s", error, exc_info=not isinstance(error, GitContributeError))
                trouble = str(error)
            self._wake.wait(_ROUND_SECONDS)
        deadline = time.monotonic() + _STORING_SECONDS
        with suppress(StorageUnavailableError):
            while self._queue and self._queue.is_busy and time.monotonic() < deadline:
                time.sleep(0.05)
        self._close_queue()

    def _round(self) -> None:
        """Heed what other processes have done: started or cancelled a job, or died."""
        if self._queue and self._queue.is_broken:
            self._close_queue()
        self._hold(self.queue_name)
        if self.stays:
            self._hold(timetable.SERVER_LOCK)
        if self._queue:
            self._hold(f"executor-{self._executor_id}")  # again, in case the database was away
        calls = self._calls.copy()  # first, so that the list of jobs is no older than any of them
        with self._corpus.database.reading() as session:
            running = store.running_jobs(session)
            stored = schedules.every_schedule(session) if self.stays else []
        active = [schedule for schedule in stored if schedule.HasField("next_run_at")]
        own = [job_id for job_id, queue_name in running.items() if queue_name == self.queue_name]
        for task, cut_short in calls.items():
            if task.job_id not in own:
                cut_short()
        for job_id, queue_name in running.items() if self.stays else ():
            with suppress(HostMismatchError, GitHubTokenRequiredError):  # whoever watches the job is told
                self.take_over(job_id, queue_name)
        soon = times.now() // times.SECOND + _SOON_SECONDS
        has_work = bool(own) or any(timetable.can_run(schedule, soon) for schedule in active)
        if has_work and not self._queue:
            self._open_queue()
        if self._queue:
            if self.stays:
                self._keep_schedules(self._queue, active)
            is_idle = not has_work and not self._queue.is_busy
            for job_id in [*(job_id for job_id in own if job_id not in self._fed), *self._queue.recover(self._is_dead)]:
                feed(self._corpus.database, self._queue, job_id)
            self._fed = set(own)
            if is_idle:
                self._close_queue()

    def _keep_schedules(self, queue: Queue, active: list[pb.Schedule]) -> None:
        """DBOS wakes each at its times. One whose time passed without a run is woken from here."""
        queue.set_schedules(
            {each.name: timetable.cron_line(each.next_run_at.seconds, each.every.seconds) for each in active}
        )
        now = times.now() // times.SECOND
        self._woken = {key: at for key, at in self._woken.items() if now - at < _HELD_UP_SECONDS}
        for schedule in active:
            key = schedule.name, schedule.next_run_at.seconds
            if timetable.can_run(schedule, now - _OVERDUE_SECONDS) and key not in self._woken:
                self._woken[key] = now
                queue.wake_schedule(schedule.name)

    def _run_schedule(self, name: str) -> None:
        try:
            if self._start_due_run and not self._stopping.is_set():
                self._start_due_run(name)
        except Exception as error:  # it stays due, and is woken again
            _log.warning("Schedule %s is held up. %s", name, error, exc_info=not isinstance(error, GitContributeError))

    def _open_queue(self) -> None:
        if not _DBOS_IN_USE.acquire(blocking=False):
            return
        with ExitStack() as resources:
            resources.callback(_DBOS_IN_USE.release)
            self._executor_id = secrets.token_hex(8)
            self._hold(f"executor-{self._executor_id}")
            resources.callback(self._release, f"executor-{self._executor_id}", for_good=True)
            run_schedule = self._run_schedule if self.stays else None
            self._queue = Queue(self._corpus.database, self.queue_name, self._executor_id, self._run_task, run_schedule)
            resources.callback(self._queue.close)
            self._queue_resources = resources.pop_all()

    def _close_queue(self) -> None:
        self._cut_calls_short()
        self._queue, self._fed = None, set()
        self._queue_resources.close()

    def _run_task(self, queue: Queue, task: Task) -> None:
        def on_cancel(cut_short: Callable[[], None]) -> None:
            self._calls[task] = cut_short
            if self._stopping.is_set():
                cut_short()

        if self._stopping.is_set():
            queue.enqueue(task.put_off(_ROUND_SECONDS))
            return
        try:
            if following := BatchAttempt(self._corpus, self._syncer, queue.name, task, on_cancel).run():
                queue.enqueue(following)
            feed(self._corpus.database, queue, task.job_id)
        except Exception as error:
            expected = isinstance(error, GitContributeError)
            _log.warning("Job %s is held up. %s", task.job_id, error, exc_info=not expected)
            queue.enqueue(task.put_off(_HELD_UP_SECONDS))  # each try spends quota on what it may not be able to store
        finally:
            self._calls.pop(task, None)

    def _cut_calls_short(self) -> None:
        for cut_short in self._calls.copy().values():
            cut_short()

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
