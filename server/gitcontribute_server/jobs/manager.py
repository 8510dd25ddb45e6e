"""Durable syncs of many accounts. The corpus holds each job whole, and any process on it can carry the job on."""

import hmac
import secrets
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gitcontribute import AlreadyExistsError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.jobs import lists, store
from gitcontribute_server.corpus.jobs.queue_schema import queue_schema
from gitcontribute_server.corpus.jobs.store import StoredJob
from gitcontribute_server.corpus.sql import Session
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.jobs.runner import Runner
from gitcontribute_server.jobs.starting import listed_accounts, listed_projects, new_job
from gitcontribute_server.sync.syncer import Syncer

_WATCH_SECONDS = 0.2
_HEARTBEAT_SECONDS = 15


class PreparedJob(NamedTuple):
    job: pb.Job
    listed: list[tuple[str, pb.JobResult]]
    """Its accounts or projects, each with its identity."""


class Jobs:
    """Starting or watching a job sets this process to work. The other calls only use the corpus."""

    def __init__(self, corpus: Corpus, syncer: Syncer) -> None:
        self._corpus, self._syncer = corpus, syncer
        self.runner = Runner(corpus, syncer)

    def start(self, request: pb.StartJobRequest, *, public_only: bool = False) -> pb.StartJobResponse:
        job_id = self.digest(request.request_id.encode())[:16] if request.request_id else secrets.token_hex(8)
        job_id = store.PUBLIC_PREFIX * public_only + job_id
        request.DiscardUnknownFields()
        digest = self.digest(request.SerializeToString(deterministic=True))
        with self._corpus.database.reading() as session:
            stored = StoredJob(session, job_id) if store.exists(session, job_id) else None
        stored = stored or self._create(job_id, digest, request)
        if stored.request_digest != digest:
            raise AlreadyExistsError(
                f"That request ID started job {job_id}, with another request. Repeat that request, or give a new ID."
            )
        self.runner.start()
        self.runner.wake()
        return pb.StartJobResponse(job=stored.job)

    def get(self, request: pb.GetJobRequest) -> pb.GetJobResponse:
        return pb.GetJobResponse(job=self._stored(request.id).job)

    def list_jobs(self, request: pb.ListJobsRequest, *, public_only: bool = False) -> pb.ListJobsResponse:
        with self._corpus.database.reading() as session:
            return lists.list_jobs(session, self._corpus.tokens, request, public_only=public_only)

    def list_results(self, request: pb.ListJobResultsRequest) -> pb.ListJobResultsResponse:
        with self._corpus.database.reading() as session:
            return lists.list_results(session, self._corpus.tokens, request)

    def cancel(self, request: pb.CancelJobRequest) -> pb.CancelJobResponse:
        with store.changing(self._corpus.database, request.id) as stored:
            if stored.is_running:
                stored.end(pb.JOB_STATE_CANCELLED)
        self.runner.wake()
        return pb.CancelJobResponse(job=stored.job)

    def watch(self, request: pb.WatchJobRequest, is_wanted: Callable[[], bool]) -> Iterator[pb.WatchJobResponse]:
        sent, sent_at, is_working = None, 0.0, False
        while is_wanted():
            stored = self._stored(request.id)
            if stored.is_running:
                self.runner.take_over(request.id, stored.queue_name)
                if stored.runs_on(self.runner.queue_name) and not is_working:  # it can come here at any time
                    self.runner.start()
                    is_working = True
            if stored.job != sent or time.monotonic() - sent_at > _HEARTBEAT_SECONDS:
                sent, sent_at = stored.job, time.monotonic()
                yield pb.WatchJobResponse(job=sent)
            if not stored.is_running:
                return
            time.sleep(_WATCH_SECONDS)

    def prepare(self, job_id: str, request: pb.StartJobRequest, *, has_token: bool) -> PreparedJob:
        """Checks a request, and stores nothing. It may ask GitHub, so call it outside any transaction."""
        job = new_job(self._corpus, job_id, request, has_token=has_token)
        self._corpus.check_host(self.runner.github_host)
        queue_schema(self._corpus.database)  # refuses a job that could never run
        projects = listed_projects(request.projects)
        return PreparedJob(job, projects or listed_accounts(self._corpus, self._syncer, list(request.accounts)))

    def save(self, session: Session, prepared: PreparedJob, *, request_digest: str) -> StoredJob:
        """Start the runner first, or another process would find the job's queue deserted and take it over."""
        runner = self.runner
        own = {"github_host": runner.github_host, "queue_name": runner.queue_name, "needs_token": int(runner.has_token)}
        is_new = store.create(session, prepared.job, request_digest=request_digest, **own)
        stored = StoredJob(session, prepared.job.id)
        if is_new:
            stored.add_accounts(prepared.listed)
            stored.save()
        return stored

    def _create(self, job_id: str, digest: str, request: pb.StartJobRequest) -> StoredJob:
        prepared = self.prepare(job_id, request, has_token=self.runner.has_token)
        self.runner.start()
        with self._corpus.database.writing() as session:
            return self.save(session, prepared, request_digest=digest)

    def _stored(self, job_id: str) -> StoredJob:
        with self._corpus.database.reading() as session:
            return StoredJob(session, job_id)

    def digest(self, content: bytes) -> str:
        """A request and its ID may name someone who is later forgotten, so only these are kept."""
        return hmac.digest(self._corpus.tokens.secret, b"job:" + content, "sha256").hex()
