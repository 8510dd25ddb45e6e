"""The queue: DBOS hands each turn to one process, at its time. It holds IDs alone, and importing it is slow."""

import logging
from collections.abc import Callable, Mapping

from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowSerializationFormat
from sqlalchemy import Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import OperationalError

from gitcontribute import InvalidArgumentError, StorageUnavailableError
from gitcontribute_server.corpus.database import Database
from gitcontribute_server.corpus.jobs.queue_schema import queue_schema
from gitcontribute_server.corpus.jobs.store import Task
from gitcontribute_server.corpus.shared_locks import run_folder
from gitcontribute_server.model import times

TURNS_AT_ONCE = 3
"""In one process. Enough to keep four requests in flight while a batch is being stored."""

_VERSION = "1"  # DBOS would derive one from the source, and an upgrade would strand every job
_CONTENTION = ("55P03", "40001", "40P01", "SQLITE_BUSY")
_WAITING, _RUNNING = ("ENQUEUED", "DELAYED"), "PENDING"

_run_turn: Callable[[tuple[str, int, int]], None]

# DBOS adds a handler of its own only where there is none. Its records belong in the server's log.
logging.getLogger("dbos").addHandler(logging.NullHandler())


@DBOS.workflow(name="turn", serialization_type=WorkflowSerializationFormat.PORTABLE)
def _turn(job_id: str, position: int, turn: int) -> None:
    _run_turn((job_id, position, turn))


def _engine(database: Database) -> Engine:
    if not database.path:
        return create_engine(database.engine.url, pool_size=6, max_overflow=6)
    # A file of its own, without WAL: DBOS writes outside the corpus's lock.
    url = database.engine.url.set(database=str(run_folder(database.path) / "queue.db"))
    engine = create_engine(url, connect_args={"timeout": 30, "isolation_level": "IMMEDIATE"})
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA foreign_keys = ON"))
    return engine


class Queue:
    """A process can have one at a time. It runs the turns of one line."""

    def __init__(
        self, database: Database, line: str, executor_id: str, run_turn: Callable[[tuple[str, int, int]], None]
    ) -> None:
        global _run_turn
        _run_turn = run_turn
        self._line = line
        self._database = database
        self._engine = _engine(database)
        self.is_broken = False
        """Its database failed it, so it may have lost track of a turn. Open another, under a new executor ID."""
        event.listen(self._engine, "handle_error", self._give_up)
        # With no conductor key and no telemetry, DBOS talks to this database alone, and listens on no port.
        config: DBOSConfig = {
            "name": "gitcontribute",
            "system_database_url": self._engine.url.render_as_string(hide_password=False),
            "system_database_engine": self._engine,
            "dbos_system_schema": queue_schema(database),
            "application_version": _VERSION,
            "executor_id": executor_id,
            "serializer": DBOSPortableJSONSerializer(),
            "enable_otlp": False,
            "use_listen_notify": False,
            "notification_listener_polling_interval_sec": 0.1,  # stopping waits for one
            "log_level": "WARNING",
        }
        DBOS(config=config)
        if DBOS.executor_id != executor_id:  # it gave back the embedding program's own, which must not be destroyed
            raise InvalidArgumentError("This program uses DBOS itself. Run gitcontribute serve to work on its jobs.")
        try:
            DBOS.listen_queues([line])
            DBOS.launch()
            DBOS.register_queue(line, worker_concurrency=TURNS_AT_ONCE, polling_interval_sec=0.1)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        DBOS.destroy()
        self._engine.dispose()

    @property
    def is_busy(self) -> bool:
        """Whether DBOS still counts a turn as running here. It does so for a moment after the turn's end."""
        running = DBOS.list_workflows(status=_RUNNING, executor_id=DBOS.executor_id, load_input=False, limit=1)
        return bool(running)

    def match(self, open_tasks: Callable[[], Mapping[Task, str]], is_dead: Callable[[str], bool]) -> None:
        """Make the queue hold the open tasks and nothing else, and take back the turns of dead executors.

        Any process may do so at any time. So nothing is lost between a commit and its enqueueing, or with the queue.
        """
        workflows = DBOS.list_workflows(load_input=False, load_output=False)
        wanted = {f"{line}.{t.job_id}.{t.position}.{t.turn}": (t, line) for t, line in open_tasks().items()}
        dead = {each for each in {w.executor_id for w in workflows if w.status == _RUNNING} if each and is_dead(each)}
        if dead:
            DBOS.recover_workflows(list(dead))
        alive = {
            w.workflow_id
            for w in workflows
            if w.status == _RUNNING or (w.status in _WAITING and w.workflow_id in wanted)
        }
        if finished := [w.workflow_id for w in workflows if w.workflow_id not in alive]:
            DBOS.delete_workflows(finished)
        for workflow_id, (task, line) in sorted(wanted.items(), key=lambda each: each[1][0].opened_at):
            if line == self._line and workflow_id not in alive:
                self._enqueue(workflow_id, task)
        DBOS.wake_queue(self._line)

    def _give_up(self, context: ExceptionContext) -> None:
        """DBOS would retry the driver's error without end, on threads that keep the process from exiting."""
        cause = context.original_exception
        code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", None)
        if context.is_disconnect or (
            isinstance(context.sqlalchemy_exception, OperationalError) and code not in _CONTENTION
        ):
            self.is_broken = True
            raise StorageUnavailableError(
                f"Cannot use the queue of {self._database.name}: {str(cause).splitlines()[0]}."
            )

    def _enqueue(self, workflow_id: str, task: Task) -> None:
        options: EnqueueOptions = {
            "workflow_name": "turn",
            "queue_name": self._line,
            "workflow_id": workflow_id,
            "app_version": _VERSION,
            "serialization_type": WorkflowSerializationFormat.PORTABLE,
        }
        if (delay := task.not_before - times.now()) > 0:
            options["delay_seconds"] = delay / times.SECOND
        DBOS.enqueue_workflow_with_options(options, task.job_id, task.position, task.turn)
