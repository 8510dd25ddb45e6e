"""One turn of one task: a page of a job's listing, or one call for a batch of its accounts.

A turn is safe to run twice. Only the first to end is written down, together with what it leaves to do.
"""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from gitcontribute import GitContributeError, InternalError, StorageUnavailableError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs import store
from gitcontribute_server.corpus.jobs.store import LISTING, StoredJob, Task
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.jobs import listing, passes
from gitcontribute_server.model import times
from gitcontribute_server.model.shortfalls import RETRYABLE
from gitcontribute_server.sync.plan import next_ref
from gitcontribute_server.sync.syncer import OnCancel, Syncer

_log = logging.getLogger("gitcontribute")

RETRY_SECONDS = (2.0, 10.0, 60.0, 300.0)
"""The waits before a failure is tried again. After the last, it stands."""

_PATIENT_BATCH = 10
"""A call that a limit cuts short loses its half-read accounts, and with a small quota that can be all of them, each
time. So once a turn has spent requests and finished nobody, its task takes so many at a time, and waits in the call."""

_WORTH_ANOTHER_TRY = {*RETRYABLE, pb.ERROR_REASON_MAX_REQUESTS, pb.ERROR_REASON_GITHUB_BAD_RESPONSE}


class _Setback(NamedTuple):
    reason: pb.ErrorReason.ValueType
    detail: str
    retry_at: int


class _Superseded(Exception):
    """The job has ended, or another run of this turn has."""


class Turn:
    def __init__(self, corpus: Corpus, syncer: Syncer, key: tuple[str, int, int], on_cancel: OnCancel) -> None:
        self._corpus, self._syncer, self._on_cancel = corpus, syncer, on_cancel
        self._job_id, self._position, self._turn = key

    def run(self) -> None:
        """Raises if it could not be written down, which leaves the turn open."""
        with suppress(_Superseded):
            try:
                self._list() if self._position == LISTING else self._sync()
            except StorageUnavailableError, _Superseded:
                raise
            except GitContributeError as error:
                self._fall_short(error)
            except Exception:
                _log.exception("Job %s failed", self._job_id)
                self._fall_short(InternalError("GitContribute failed on this job. The server's log has the details."))

    def _list(self) -> None:
        with self._corpus.database.reading() as session:
            stored = StoredJob(session, self._job_id)
            self._task_of(stored)
        if stored.job.request.github_search:
            search = partial(self._syncer.search_users, seconds=math.inf, on_cancel=self._on_cancel)
            found = listing.search_github(search, stored.job, stored.frontier)
        else:
            found = listing.query_corpus(self._corpus, stored.job, stored.frontier)
        with self._ending() as (stored, task):
            listing.add_found(stored, found, self._corpus.tokens)
            _add_usage(stored.job, found.usage)
            _go_on(stored, task, [], is_done=stored.job.is_listed)

    def _sync(self) -> None:
        with self._corpus.database.reading() as session:
            stored = StoredJob(session, self._job_id)
            task, batch = self._task_of(stored), stored.batch(self._position)
        plan = passes.plan_of(stored.job, has_token=stored.needs_token)
        every_pass = plan.passes()
        each = next((p for p in every_pass if any(passes.facets_left(r, p) for r in batch.values())), every_pass[0])
        asked = {
            at: next_ref(r.ref, r.actor_key, r.reads) or "" for at, r in batch.items() if passes.facets_left(r, each)
        }
        asked = dict(list(asked.items())[: _PATIENT_BATCH if task.is_patient else None])
        wanted: dict[str, list[pb.Facet.ValueType]] = {}
        for at, ref in asked.items():
            wanted[ref] = list(dict.fromkeys([*wanted.get(ref, []), *passes.facets_left(batch[at], each)]))
        response = self._syncer.sync_pass(wanted, each, self._on_cancel, is_patient=bool(task.is_patient))

        with self._ending() as (stored, task):
            batch, again = stored.batch(self._position), []
            changed = {position: batch[position] for position in asked if not batch[position].status}
            for position, result in changed.items():
                its_own = response.results[asked[position]]
                again += passes.add_answers(result, each, its_own, give_up=_is_last_try(task), passes=every_pass)
            stored.save_accounts(changed, statuses_before=[])
            _add_usage(stored.job, response.usage)
            stored.job.advice[:] = dict.fromkeys([*stored.job.advice, *plan.advice, *response.advice])
            setbacks = [_Setback(each.reason, each.detail, times.micros(each.retry_at)) for each in again]
            is_limited = any(each.reason == pb.ERROR_REASON_GITHUB_RATE_LIMITED for each in setbacks)
            if is_limited and response.usage.requests and all(passes.facets_left(r, each) for r in changed.values()):
                task = task._replace(is_patient=1)
            _go_on(stored, task, setbacks, is_done=all(result.status for result in batch.values()))

    def _fall_short(self, error: GitContributeError) -> None:
        """The whole call failed."""
        reason = pb.ErrorReason.Value(f"ERROR_REASON_{error.reason.name}")
        with self._ending() as (stored, task):
            if reason not in _WORTH_ANOTHER_TRY or (passes.is_failure(reason) and _is_last_try(task)):
                stored.fail(reason, error.message)
            else:
                retry_at = times.from_datetime(error.retry_at) if error.retry_at else 0
                _go_on(stored, task, [_Setback(reason, error.message, retry_at)], is_done=False)

    @contextmanager
    def _ending(self) -> Iterator[tuple[StoredJob, Task]]:
        with store.changing(self._corpus.database, self._job_id) as stored:
            yield stored, self._task_of(stored)

    def _task_of(self, stored: StoredJob) -> Task:
        task = stored.tasks.get(self._position)
        if not task or task.turn != self._turn:
            raise _Superseded
        return task


def _is_last_try(task: Task) -> bool:
    return task.failures >= len(RETRY_SECONDS)


def _go_on(stored: StoredJob, task: Task, setbacks: list[_Setback], *, is_done: bool) -> None:
    if is_done:
        del stored.tasks[task.position]
        return
    failures, not_before = task.failures if setbacks else 0, max((each.retry_at for each in setbacks), default=0)
    if any(passes.is_failure(each.reason) for each in setbacks):
        not_before = max(not_before, times.now() + int(RETRY_SECONDS[failures] * times.SECOND))
        failures += 1
    waits_for = max(setbacks, key=lambda each: each.retry_at).detail if setbacks else ""
    stored.tasks[task.position] = task._replace(
        turn=task.turn + 1, failures=failures, not_before=not_before, waits_for=waits_for
    )


def _add_usage(job: pb.Job, usage: pb.Usage) -> None:
    requests, points = job.usage.requests + usage.requests, job.usage.points + usage.points
    for name in ("rest_remaining", "graphql_remaining"):
        if usage.HasField(name):
            getattr(job.usage, name).value = getattr(usage, name).value
    job.usage.requests, job.usage.points = requests, points
