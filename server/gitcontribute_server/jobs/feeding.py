"""Puts a job's next batches on the queue: at its start, as each task ends, and once the queue or corpus is restored."""

from contextlib import suppress

from gitcontribute import NotFoundError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.jobs import store
from gitcontribute_server.jobs.tasks import Task
from gitcontribute_server.model import times
lazy from gitcontribute_server.jobs.queue import Queue

# A job has few tasks queued, so that jobs take turns and a limit delays only those few. Tasks that wait to try a
# failure again leave room for others.
_QUEUED, _QUEUED_WITH_FAILURES = 8, 64

_WAITS_FOR = {
    pb.ERROR_REASON_GITHUB_RATE_LIMITED: "GitHub's rate limit is reached.",
    pb.ERROR_REASON_GITHUB_UNREACHABLE: "GitHub cannot be reached.",
    pb.ERROR_REASON_GITHUB_TOKEN_REJECTED: "GitHub rejected the token, which had worked.",
    pb.ERROR_REASON_SERVER_BUSY: "Another sync is reading the same project.",
    pb.ERROR_REASON_UNSPECIFIED: "The last try could not be stored, or its server stopped.",
}


def feed(database: Database, queue: Queue, job_id: str) -> None:
    """Any process may call it at any time. If all of the job's tasks must wait, it notes until when."""
    queued = queue.tasks_of(job_id)  # first, or a batch that ends meanwhile would be queued again
    with suppress(NotFoundError):  # the corpus was restored from before the job
        with database.reading() as session:
            stored = store.StoredJob(session, job_id)
            unfinished = stored.unfinished_batches(_QUEUED_WITH_FAILURES) if stored.runs_on(queue.name) else []
        tasks = [queued[position] for position in unfinished if position in queued]
        room = max(0, _QUEUED - sum(not task.failures for task in tasks))
        new = [Task(job_id, position) for position in unfinished if position not in queued][:room]
        for task in new:
            queue.enqueue(task)
        soonest = min(tasks + new, key=lambda task: task.not_before, default=None)
        if soonest and soonest.not_before > times.now():
            with store.changing(database, job_id) as stored:
                if stored.runs_on(queue.name):
                    stored.job.retry_at.FromMicroseconds(soonest.not_before)
                    stored.job.waits_for = _WAITS_FOR.get(soonest.waits_for, "GitHub keeps failing.")
