"""Each caller's reads wait in a line of their own, for threads of their own.

Short reads that run side by side spend more time passing the GIL than working. So they run one after another, and the
next is started beside a read only once that has outlasted its turn.
"""

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from gitcontribute_server.service.places import Places

TURN_SECONDS = 0.002

type _Read = tuple[Callable[[], Any], Future[Any]]


class ReadThreads(ThreadPoolExecutor):
    """Of one caller. A read holds one of the places from when it joins the line."""

    def __init__(self, threads: int, places: Places, caller: str) -> None:
        super().__init__(threads, "gitcontribute-read")
        self._places, self._caller = places, caller
        self.cores = threading.Semaphore(os.process_cpu_count() or 1)
        """A heavy read holds one. More of them would only take turns at the cores, and slow the short reads."""
        self._lock = threading.Condition()
        self._line: deque[_Read] = deque()
        self._has_standby = False
        """Whether a thread is to take the head of the line when the turn ends."""
        self._latest: _Read | None = None
        self._turn_ends = 0.0

    def submit[T](self, read: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        self._places.take(self._caller)
        future: Future[T] = Future()
        with self._lock:
            self._line.append((partial(read, *arguments, **keywords), future))
            self._call_standby()
        return future

    def _call_standby(self) -> None:
        if self._line and not self._has_standby:
            self._has_standby = True
            with suppress(RuntimeError):  # the system allows no more threads, so one that is running will get to it
                super().submit(self._stand_by)

    def _stand_by(self) -> None:
        with self._lock:
            while self._line and (wait := self._turn_ends - time.monotonic()) > 0:
                self._lock.wait(wait)
            self._has_standby = False
            read = self._begin_turn()
        while read:
            self._run(*read)
            with self._lock:
                read = self._begin_turn() if read is self._latest else None

    def _begin_turn(self) -> _Read | None:
        if not self._line:
            self._latest, self._turn_ends = None, 0
            self._lock.notify()
            return None
        self._latest, self._turn_ends = self._line.popleft(), time.monotonic() + TURN_SECONDS
        self._call_standby()
        return self._latest

    def _run(self, read: Callable[[], Any], future: Future[Any]) -> None:
        try:
            future.set_result(read())
        except Exception as error:
            future.set_exception(error)
        finally:
            self._places.give_back(self._caller)
