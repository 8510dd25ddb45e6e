"""The queue: DBOS keeps each task, and hands it to one process when it is due. Importing it is slow."""

import contextvars
import logging
from collections.abc import Callable
from datetime import datetime
from typing import Any, ClassVar

from dbos import (
    DBOS,
    DBOSConfig,
    DBOSPortableJSONSerializer,
    EnqueueOptions,
    ScheduleInput,
    WorkflowSerializationFormat,
)
from sqlalchemy import Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import OperationalError

from gitcontribute import InvalidArgumentError, StorageUnavailableError
from gitcontribute_server.corpus.database import QUEUE_POOL_SIZE, Database
from gitcontribute_server.corpus.jobs.queue_schema import queue_schema
from gitcontribute_server.corpus.shared_locks import run_folder
from gitcontribute_server.jobs.tasks import Task
from gitcontribute_server.model import times

TASKS_AT_ONCE = 3
"""In one process. Enough to keep four requests in flight while a batch is being stored."""

_WORKFLOW = "job_task"
_SCHEDULES = "schedules"  # the queue of their wake-ups, which only a server that stays listens on
_VERSION = "1"  # DBOS would derive one from the source, and an upgrade would strand every job
_CONTENTION = ("55P03", "40001", "40P01", "SQLITE_BUSY")
_RUNNING, _DONE, _FAILED = "PENDING", "SUCCESS", "ERROR"
_ENDED = _DONE, _FAILED

# DBOS adds a handler of its own only where there is none. Its records belong in the server's log.
logging.getLogger("dbos").addHandler(logging.NullHandler())


@DBOS.workflow(name=_WORKFLOW, serialization_type=WorkflowSerializationFormat.PORTABLE, max_recovery_attempts=None)
def _workflow(*fields: Any) -> None:
    queue = Queue.opened
    # A task that is run again goes by the corpus. Outside the workflow's context, DBOS replays none of its calls.
    contextvars.Context().run(queue.run_task, queue, Task(*fields))


@DBOS.workflow(name="schedule", serialization_type=WorkflowSerializationFormat.PORTABLE, max_recovery_attempts=None)
def _wake_schedule(_: datetime, name: str) -> None:
    if run_schedule := Queue.opened.run_schedule:
        contextvars.Context().run(run_schedule, name)


def _engine(database: Database) -> Engine:
    if not database.path:
        return create_engine(database.engine.url, pool_size=QUEUE_POOL_SIZE, max_overflow=0)
    # A file of its own, without WAL: DBOS writes outside the corpus's lock.
    url = database.engine.url.set(database=str(run_folder(database.path) / "queue.db"))
    engine = create_engine(url, connect_args={"timeout": 30, "isolation_level": "IMMEDIATE"})
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA foreign_keys = ON"))
    return engine


class Queue:
    """A process can have one open at a time, as it has one DBOS."""

    opened: ClassVar[Queue]

    def __init__(
        self,
        database: Database,
        name: str,
        executor_id: str,
        run_task: Callable[[Queue, Task], None],
        run_schedule: Callable[[str], None] | None,
    ) -> None:
        Queue.opened = self
        self.name = name
        self.run_task = run_task
        self.run_schedule = run_schedule
        self._cron_lines: dict[str, str] | None = None
        self.is_broken = False
        """Its database failed it, so it may have lost track of a task. Open another, under a new executor ID."""
        self._database = database
        self._engine = _engine(database)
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
            "scheduler_polling_interval_sec": 2,
            "log_level": "WARNING",
        }
        DBOS(config=config)
        if DBOS.executor_id != executor_id:  # it gave back the embedding program's own, which must not be destroyed
            raise InvalidArgumentError("This program uses DBOS itself. Run gitcontribute serve to work on its jobs.")
        try:
            DBOS.listen_queues([name, _SCHEDULES] if run_schedule else [name])
            DBOS.launch()
            DBOS.register_queue(name, worker_concurrency=TASKS_AT_ONCE, polling_interval_sec=0.1)
            if run_schedule:
                DBOS.register_queue(_SCHEDULES, worker_concurrency=TASKS_AT_ONCE, polling_interval_sec=0.25)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        DBOS.destroy()
        self._engine.dispose()

    @property
    def is_busy(self) -> bool:
        """Whether DBOS still counts a task as running here. It does so for a moment after the task's end."""
        return bool(DBOS.list_workflows(status=_RUNNING, executor_id=DBOS.executor_id, load_input=False, limit=1))

    def enqueue(self, task: Task) -> None:
        """Does nothing if the queue has that attempt already."""
        options: EnqueueOptions = {
            "workflow_name": _WORKFLOW,
            "queue_name": self.name,
            "workflow_id": f"{task.job_id}.{task.position}.{task.attempt}.{self.name}",
            "app_version": _VERSION,
            "serialization_type": WorkflowSerializationFormat.PORTABLE,
        }
        if (delay := task.not_before - times.now()) > 0:
            options["delay_seconds"] = delay / times.SECOND
        DBOS.enqueue_workflow_with_options(options, *task)
        DBOS.wake_queue(self.name)

    def tasks_of(self, job_id: str) -> dict[int, Task]:
        """The latest that is waiting or running, by position. Drops the ended ones, which frees their IDs."""
        workflows = DBOS.list_workflows(workflow_id_prefix=f"{job_id}.", queue_name=self.name, load_output=False)
        _delete([each.workflow_id for each in workflows if each.status in _ENDED])
        tasks = sorted(Task(*each.input["args"]) for each in workflows if each.input and each.status not in _ENDED)
        return {task.position: task for task in tasks}

    def set_schedules(self, cron_lines: dict[str, str]) -> None:
        """Have DBOS wake these schedules, by name, and no others."""
        if cron_lines == self._cron_lines:
            return
        held = {each["schedule_name"]: each["schedule"] for each in DBOS.list_schedules()}
        for name in held.keys() - cron_lines.keys():
            DBOS.delete_schedule(name)
        DBOS.apply_schedules(
            [
                ScheduleInput(
                    schedule_name=name, workflow_fn=_wake_schedule, schedule=line, context=name, queue_name=_SCHEDULES
                )
                for name, line in cron_lines.items()
                if held.get(name) != line
            ]
        )
        self._cron_lines = cron_lines

    def wake_schedule(self, name: str) -> None:
        DBOS.trigger_schedule(name)
        DBOS.wake_queue(_SCHEDULES)

    def recover(self, is_dead: Callable[[str], bool]) -> set[str]:
        """Take back the tasks of dead executors. Returns the jobs with a task that failed to queue its next attempt."""
        queues = [self.name, _SCHEDULES] if self.run_schedule else [self.name]
        workflows = DBOS.list_workflows(
            queue_name=queues, status=[_RUNNING, *_ENDED], load_input=False, load_output=False
        )
        failed = {each.workflow_id for each in workflows if each.status == _FAILED and each.queue_name == self.name}
        _delete([each.workflow_id for each in workflows if each.status in _ENDED and each.workflow_id not in failed])
        executors = {each.executor_id for each in workflows if each.status == _RUNNING}
        if dead := [executor for executor in executors if executor and is_dead(executor)]:
            DBOS.recover_workflows(dead)
        return {workflow_id.partition(".")[0] for workflow_id in failed}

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


def _delete(workflow_ids: list[str]) -> None:
    if workflow_ids:
        DBOS.delete_workflows(workflow_ids)
