"""The further processes of `serve --workers`, as the first one sees them.

Each is a whole server, as a replica is, on the same port: the system deals connections out among them. The first
process starts them, replaces one that dies, and gathers their metrics. They end when it does.
"""

import logging
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from typing import Any, NamedTuple

from gitcontribute import ServerUnavailableError
from gitcontribute_server.rpc.listening import Address
from gitcontribute_server.runtime.settings import Settings

_CHECK_SECONDS = 1.0
_ANSWER_SECONDS = 5
_STOP_SECONDS = 5
_log = logging.getLogger("gitcontribute")


class Assignment(NamedTuple):
    """What a worker is told as it starts. It goes through a pipe, as other users can see arguments."""

    settings: Settings
    addresses: list[Address]
    owner_key: str


class _Worker:
    def __init__(self, assignment: Assignment) -> None:
        self._pipe, theirs = Pipe()
        self._asking, self._unanswered = threading.Lock(), False
        self.is_ready = False
        with theirs:
            command = [sys.executable, "-P", "-m", "gitcontribute_server.runtime.worker", str(theirs.fileno())]
            # In a group of its own, it gets no Ctrl-C from the terminal.
            self.process = subprocess.Popen(
                command, pass_fds=[theirs.fileno()], stdin=subprocess.DEVNULL, process_group=0
            )
        with suppress(OSError):  # it has died already, which `await_start` reports
            self._pipe.send(assignment)

    def await_start(self) -> None:
        try:
            failure = self._pipe.recv()
        except EOFError, OSError:
            failure = f"It ended with status {self.process.wait()}."
        if failure:
            raise ServerUnavailableError(f"A worker could not start. {failure}")
        self.is_ready = True

    def metrics(self) -> list[Any]:
        """None from a worker that is starting, dead or stuck."""
        with self._asking, suppress(EOFError, OSError):
            if self.is_ready and not self._unanswered:
                self._pipe.send("metrics")
                self._unanswered = True
            if self._unanswered and self._pipe.poll(_ANSWER_SECONDS):
                self._unanswered = False
                return list(self._pipe.recv())
        return []

    def end(self, patience: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(patience)
        self.process.kill()
        self.process.wait()
        with self._asking:
            self._pipe.close()


class Workers:
    """They are numbered from 1: the first process is worker 0."""

    def __init__(self) -> None:
        self._workers: dict[int, _Worker] = {}
        self._changing = threading.Lock()
        self._stopping = threading.Event()

    def start(self, assignment: Assignment) -> None:
        for number in range(1, assignment.settings.workers):
            self._workers[number] = _Worker(assignment)
        for worker in self._workers.values():
            worker.await_start()
        threading.Thread(target=self._supervise, args=[assignment], name="gitcontribute-workers", daemon=True).start()

    def metrics(self) -> dict[int, list[Any]]:
        return {number: worker.metrics() for number, worker in self._workers.copy().items()}

    def wind_down(self) -> None:
        with self._changing:
            self._stopping.set()
            for worker in self._workers.values():
                worker.process.terminate()

    def close(self, deadline: float) -> None:
        """`deadline` is that of the calls in flight, by `time.monotonic`."""
        for worker in self._workers.values():
            worker.end(deadline + _STOP_SECONDS - time.monotonic())

    def _supervise(self, assignment: Assignment) -> None:
        while not self._stopping.wait(_CHECK_SECONDS):
            for number in self._workers:
                try:
                    self._replace_if_dead(number, assignment)
                except (ServerUnavailableError, OSError) as error:
                    if not self._stopping.is_set():
                        _log.error("%s", error, extra={"fields": {"worker": number}})

    def _replace_if_dead(self, number: int, assignment: Assignment) -> None:
        with self._changing:
            old = self._workers[number]
            if self._stopping.is_set() or (status := old.process.poll()) is None:
                return
            _log.error("A worker ended. Starting another", extra={"fields": {"worker": number, "status": status}})
            old.end(0)
            self._workers[number] = new = _Worker(assignment)
        new.await_start()
