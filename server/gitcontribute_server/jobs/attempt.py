"""One attempt at a task: a page of a job's listing, one pass over a batch of its accounts, or a call for its projects.

An attempt is safe to make twice. It reads what the corpus says is left, and stores only what is still left by then.
"""

import logging
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from gitcontribute import GitContributeError, NotFoundError, StorageUnavailableError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.history.wiping import note_wipe_is_due, wipe_files
from gitcontribute_server.corpus.jobs import store
from gitcontribute_server.corpus.jobs.store import LISTING, StoredJob
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.jobs import groups, listing, passes, projects
from gitcontribute_server.jobs.tasks import Setback, Task, is_failure
from gitcontribute_server.model import times
from gitcontribute_server.model.shortfalls import RETRYABLE
from gitcontribute_server.sync.plan import next_ref
from gitcontribute_server.sync.syncer import OnCancel, Syncer

_log = logging.getLogger("gitcontribute")

_PATIENT_BATCH = 10
"""A call that a limit cuts short loses its half-read accounts, and with a small quota that can be all of them, each
time. So once an attempt has spent requests and finished nobody, the next take so many at a time, and wait in place."""

_WORTH_ANOTHER_TRY = {*RETRYABLE, pb.ERROR_REASON_MAX_REQUESTS, pb.ERROR_REASON_GITHUB_BAD_RESPONSE}


class _Unwanted(Exception):
    """The job has ended, or has moved to another queue."""


class BatchAttempt:
    def __init__(self, corpus: Corpus, syncer: Syncer, queue_name: str, task: Task, on_cancel: OnCancel) -> None:
        self._corpus, self._syncer, self._on_cancel = corpus, syncer, on_cancel
        self._queue_name, self._task = queue_name, task
        self._has_blanked = False

    def run(self) -> Task | None:
        """Returns the next attempt, if one is needed. Raises if the outcome could not be stored."""
        try:
            try:
                return self._attempt()
            except StorageUnavailableError, _Unwanted:
                raise
            except groups.Unlisted as unlisted:
                result = unlisted.result
                return self._fall_short(result.reason, result.detail, times.micros(result.retry_at), unlisted.usage)
            except GitContributeError as error:
                reason = pb.ErrorReason.Value(f"ERROR_REASON_{error.reason.name}")
                return self._fall_short(
                    reason, error.message, times.from_datetime(error.retry_at) if error.retry_at else 0
                )
            except Exception:
                _log.exception("Job %s failed", self._task.job_id)
                return self._fall_short(
                    pb.ERROR_REASON_INTERNAL, "GitContribute failed on this job. See the server's log."
                )
        except _Unwanted, NotFoundError:  # the corpus may have been restored from before the job
            return None

    def _attempt(self) -> Task | None:
        with self._corpus.database.reading() as session:
            stored = self._wanted(StoredJob(session, self._task.job_id))
            batch = {} if self._task.position == LISTING else stored.unfinished_in(self._task.position)
        if self._task.position == LISTING and not stored.job.is_listed:
            return self._list(stored.job, stored.listing_cursor)
        if not batch:
            return None
        return self._sync_projects(stored.job, batch) if stored.is_of_projects else self._sync(stored, batch)

    def _list(self, job: pb.Job, cursor: str) -> Task | None:
        if job.request.github_search:
            search = partial(self._syncer.search_users, seconds=math.inf, on_cancel=self._on_cancel)
            found = listing.search_github(search, job, cursor)
        elif job.request.members:
            sync = partial(self._syncer.sync_actors, on_cancel=self._on_cancel)
            found = groups.list_group(self._corpus, sync, job, cursor)
        else:
            found = listing.query_corpus(self._corpus, job, cursor)
        with self._storing() as stored:
            if stored.listing_cursor == cursor and not stored.job.is_listed:
                listing.add_found(stored, found, self._corpus.tokens)
            _add_usage(stored.job, found.usage)
        return None if stored.job.is_listed else self._task.after([])

    def _sync(self, before: StoredJob, batch: dict[int, pb.JobResult]) -> Task | None:
        task, plan = self._task, passes.plan_of(before.job, has_token=before.needs_token)
        every_pass = plan.passes()
        each, due = passes.next_pass(every_pass, batch, _PATIENT_BATCH if task.is_patient else store.BATCH)
        refs = {at: next_ref(result.ref, result.actor_key, result.reads) or result.ref for at, result in due.items()}
        wanted: dict[str, list[pb.Facet.ValueType]] = {}
        for at, ref in refs.items():  # two refs may have led to one account
            wanted[ref] = list(dict.fromkeys([*wanted.get(ref, []), *passes.facets_left(due[at], each)]))
        answers = self._syncer.sync_pass(wanted, each, self._on_cancel, is_patient=task.is_patient)

        with self._storing() as stored:
            batch, again = stored.unfinished_in(task.position), []
            changed = {at: result for at, result in batch.items() if at in refs}
            for at, result in changed.items():
                own = answers.results[refs[at]]
                again += passes.add_answers(result, each, own, give_up=task.is_last_try, passes=every_pass)
            self._save(stored, changed)
            _add_usage(stored.job, answers.usage)
            stored.job.advice[:] = dict.fromkeys([*stored.job.advice, *plan.advice, *answers.advice])
        if all(result.status for result in batch.values()):
            return None
        is_limited = any(read.reason == pb.ERROR_REASON_GITHUB_RATE_LIMITED for read in again)
        if is_limited and answers.usage.requests and all(passes.facets_left(r, each) for r in changed.values()):
            task = task._replace(is_patient=True)
        return task.after([Setback(read.reason, times.micros(read.retry_at)) for read in again])

    def _sync_projects(self, job: pb.Job, due: dict[int, pb.JobResult]) -> Task | None:
        task = self._task
        request = projects.request_for(job, (result.ref for result in due.values()))
        reply = self._syncer.sync_projects(request, math.inf, self._on_cancel)
        answers = dict(zip(due, reply.results, strict=True))
        with self._storing() as stored:
            batch = stored.unfinished_in(task.position)
            outcomes = [
                projects.add_answer(result, answers[at], goes_on=reply.unfinished, give_up=task.is_last_try)
                for at, result in batch.items()
            ]
            self._save(stored, batch)
            _add_usage(stored.job, reply.usage)
            stored.job.project_progress.value = max(reply.progress, stored.job.project_progress.value)
        setbacks = [setback for setback in outcomes if setback]
        return task.after(setbacks) if setbacks else None

    def _save(self, stored: StoredJob, results: dict[int, pb.JobResult]) -> None:
        stored.save_accounts(results, statuses_before=[])
        if not all(result.ref for result in results.values()):  # it led to a forgotten account, and is blanked
            note_wipe_is_due(stored.session)
            self._has_blanked = True

    def _fall_short(
        self, reason: pb.ErrorReason.ValueType, detail: str, retry_at: int = 0, usage: pb.Usage | None = None
    ) -> Task | None:
        """The whole call failed."""
        with self._storing() as stored:
            _add_usage(stored.job, usage or pb.Usage())
            # GitHub now and then rejects a good token for a while.
            is_stray = reason == pb.ERROR_REASON_GITHUB_TOKEN_REJECTED and stored.job.usage.requests > 0
            if (reason in _WORTH_ANOTHER_TRY or is_stray) and not (is_failure(reason) and self._task.is_last_try):
                return self._task.after([Setback(reason, retry_at)])
            stored.fail(reason, detail)
        return None

    @contextmanager
    def _storing(self) -> Iterator[StoredJob]:
        with store.changing(self._corpus.database, self._task.job_id) as stored:
            self._wanted(stored).stop_waiting()
            yield stored
        if self._has_blanked:
            wipe_files(self._corpus.database)

    def _wanted(self, stored: StoredJob) -> StoredJob:
        if not stored.runs_on(self._queue_name):
            raise _Unwanted
        return stored


def _add_usage(job: pb.Job, usage: pb.Usage) -> None:
    requests, points = job.usage.requests + usage.requests, job.usage.points + usage.points
    for name in ("rest_remaining", "graphql_remaining"):
        if usage.HasField(name):
            getattr(job.usage, name).value = getattr(usage, name).value
    job.usage.requests, job.usage.points = requests, points
