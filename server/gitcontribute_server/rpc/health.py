"""gRPC's health service, following the database. It needs no key."""

import logging
import threading
from collections.abc import Callable, Sequence
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2

from gitcontribute import GitContributeError

_PROBE_SECONDS = 1.0
_Status = health_pb2.HealthCheckResponse
_log = logging.getLogger("gitcontribute")


class Health(health.HealthServicer):
    """`probe` raises while the database cannot be used."""

    def __init__(self, services: Sequence[str], probe: Callable[[], None]) -> None:
        super().__init__()
        self.is_serving = True
        self._services = ("", *services)
        self._probe = probe
        self._watchers: set[grpc.ServicerContext] = set()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._follow, name="gitcontribute-health", daemon=True)
        self._report(serving=True)
        self._thread.start()

    def Watch(self, request: Any, context: grpc.ServicerContext, send_response_callback: Any = None) -> Any:
        self._watchers.add(context)
        if not context.add_callback(lambda: self._watchers.discard(context)):
            self._watchers.discard(context)
        return super().Watch(request, context, send_response_callback)

    def stop(self) -> None:
        """Say NOT_SERVING from now on, and end the watches, which would hold up the server's stop."""
        self._stopping.set()
        self.enter_graceful_shutdown()
        for context in list(self._watchers):
            context.cancel()
        self._thread.join(_PROBE_SECONDS)

    def _follow(self) -> None:
        while not self._stopping.wait(_PROBE_SECONDS):
            try:
                self._probe()
            except Exception as error:
                if self.is_serving:
                    _log.error("Not serving: %s", error, exc_info=not isinstance(error, GitContributeError))
                    self._report(serving=False)
            else:
                if not self.is_serving:
                    _log.info("Serving again: the database is back")
                    self._report(serving=True)

    def _report(self, *, serving: bool) -> None:
        self.is_serving = serving
        for name in self._services:
            self.set(name, _Status.SERVING if serving else _Status.NOT_SERVING)
