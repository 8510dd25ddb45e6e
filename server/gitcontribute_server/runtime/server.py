"""The running server: a corpus, and the two services over it."""

import logging
import re
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import grpc

from gitcontribute import InvalidArgumentError, ServerUnavailableError, _owner_key
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.rpc.dispatch import PLACES, READ_THREADS, Dispatcher
from gitcontribute_server.rpc.listening import Address, Listener
from gitcontribute_server.runtime.connections import pool_size
from gitcontribute_server.runtime.settings import Settings
from gitcontribute_server.service.access import Keyring
from gitcontribute_server.service.backend import Backend
from gitcontribute_server.service.table import RPCS
lazy from gitcontribute_server.jobs.schedules import run_if_due
lazy from gitcontribute_server.rpc import operation
lazy from gitcontribute_server.rpc.metrics import Metrics, MetricsPage
lazy from gitcontribute_server.rpc.reflection import add_reflection
lazy from gitcontribute_server.runtime.github_access import open_syncer
lazy from gitcontribute_server.runtime.workers import Assignment, Workers

if TYPE_CHECKING:
    from gitcontribute_server.rpc.health import Health

_MAX_CALLS = sum(PLACES.values()) + 1000  # the rest are being refused, or are for health
_SPARE_THREADS = 16  # for health, and for refusing calls
_GRACE_SECONDS = 20
_OPTIONS = [
    ("grpc.max_receive_message_length", max(rpc.max_bytes for rpc in RPCS.values())),
    # A caller that vanished would keep its stream's place, and an export's transaction, for two hours.
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.http2.max_pings_without_data", 0),
    # A sync is silent for minutes. By default gRPC cuts off a caller that pings more than once in five.
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
    ("grpc.keepalive_permit_without_calls", 1),
]
_log = logging.getLogger("gitcontribute")


class Server:
    """Serves while it is entered.

    A `private` one listens on a socket that only this user can open. It needs no key, logs only its own faults, and
    loads nothing of what an operator needs, so that it starts quickly. One with an `assignment` is a further worker of
    another.
    """

    def __init__(self, settings: Settings, *, private: bool = False, assignment: Assignment | None = None) -> None:
        self.address = ""
        self.metrics_address: str | None = None
        self._settings = settings
        self._private = private
        self._assignment = assignment
        self._workers: Workers | None = None
        self._resources = ExitStack()
        self._health: Health | None = None
        self._owner_key_files = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as resources:
            if self._private:
                self._start_private(resources)
            else:
                self._start_service(resources)
            self._resources = resources.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    def own_metrics(self) -> list[Any]:
        return self._metrics.current()

    def _start_private(self, resources: ExitStack) -> None:
        self.address = f"unix:{resources.enter_context(_socket_folder())}/rpc"
        self._open_corpus(resources)
        self._add_services(resources, None)
        self._grpc.add_insecure_port(self.address)
        self._grpc.start()

    def _start_service(self, resources: ExitStack) -> None:
        settings, assignment = self._settings, self._assignment
        listener = Listener(settings.listen, settings.tls_cert, settings.tls_key, plaintext=settings.listen_plaintext)
        metrics_at = Address.parse(settings.metrics) if settings.metrics else None
        if settings.workers > 1 and sys.platform != "linux":
            raise InvalidArgumentError("--workers needs Linux, which deals out the connections to a shared port.")
        self._open_corpus(resources)
        owner_key = assignment.owner_key if assignment else ""
        keyring = Keyring(self.corpus.database, always_locked=listener.is_exposed, owner_key=owner_key)
        if listener.is_exposed and not assignment and not keyring.has_live_key():
            raise InvalidArgumentError(
                f"Listening on {listener.address} opens the corpus to the network, which needs a key. "
                "Make one with gitcontribute keys create."
            )
        self._add_services(resources, keyring)
        syncer = self.backend.syncer  # a bad GitHub URL or credential should stop the start, not the first sync
        self._dispatcher.observers.append(operation.log_call)
        add_reflection(self._grpc, self._dispatcher)
        self._health = health = operation.add_health(self._grpc, self.corpus.database.probe)
        if metrics_at:
            self._metrics = Metrics(self._dispatcher, syncer.transport, lambda: health.is_serving)
        if assignment:
            listener.join(self._grpc, assignment.addresses)
            self._grpc.start()
        else:
            self._start_as_first(resources, listener, keyring, metrics_at)
        self.backend.jobs.runner.serve(partial(run_if_due, self.corpus, self.backend.jobs))

    def _start_as_first(
        self, resources: ExitStack, listener: Listener, keyring: Keyring, metrics_at: Address | None
    ) -> None:
        """The first or only worker also has the metrics' port, the owner's key and the other workers."""
        settings = self._settings
        self._workers = workers = Workers()
        if metrics_at:
            page = MetricsPage(self._metrics, workers.metrics, self.corpus)
            self.metrics_address = str(resources.enter_context(page.served(metrics_at)))
        self.address = str(listener.bind(self._grpc))
        if not keyring.is_locked():
            _publish_owner_key(self._owner_key_files, keyring.owner_key, listener.bound)
        self._grpc.start()
        workers.start(Assignment(settings, listener.bound, keyring.owner_key))
        fields = {"address": self.address, "tls": bool(listener.tls), "metrics": self.metrics_address}
        credential = settings.credential_kind if self.backend.syncer.transport.access.has_token else "none"
        fields |= {"database": self.corpus.database.name, "github_credential": credential}
        _log.info("Serving", extra={"fields": {**fields, "workers": settings.workers}})

    def _open_corpus(self, resources: ExitStack) -> None:
        self.corpus = Corpus(self._settings.database, pool_size(self._settings))
        resources.callback(self.corpus.close)
        self.backend = Backend(self.corpus, lambda: open_syncer(self.corpus, self._settings))

    def _add_services(self, resources: ExitStack, keyring: Keyring | None) -> None:
        places = sum(PLACES.values()) - PLACES["read"]  # reads have threads of their own
        threads = ThreadPoolExecutor(places + _SPARE_THREADS, "gitcontribute-rpc")
        options = [*_OPTIONS, ("grpc.so_reuseport", int(self._settings.workers > 1))]
        self._grpc = grpc.server(threads, options=options, maximum_concurrent_rpcs=_MAX_CALLS)
        # One caller's reads leave half of the database's connections to the others.
        self._dispatcher = Dispatcher(self.backend, keyring, min(READ_THREADS, pool_size(self._settings) // 2))
        resources.callback(threads.shutdown, wait=False)  # gRPC leaves that to the pool's owner
        resources.callback(self._stop)
        self._grpc.add_generic_rpc_handlers([self._dispatcher.service(service, RPCS) for service in pb.SERVICES])

    def _stop(self) -> None:
        """The port stays open while calls finish, so that health can say why it takes no more."""
        self._dispatcher.is_stopping = True
        if self._workers:
            self._workers.wind_down()
        if self._health:
            self._health.stop()
        deadline = time.monotonic() + _GRACE_SECONDS
        while any(self._dispatcher.in_flight().values()) and time.monotonic() < deadline:
            self.backend.wind_down()
            time.sleep(0.02)
        if self._workers:
            self._workers.close(deadline)
        self._owner_key_files.close()  # while the port is still ours: the next server's file has the same name
        self._grpc.stop(grace=2).wait()  # the last answers are still on their way out
        self._dispatcher.close()
        self.backend.close()


def _socket_folder() -> tempfile.TemporaryDirectory[str]:
    """A socket's path has at most 103 bytes, and gRPC reads it as a URI. So `TMPDIR` may not do."""
    try:
        is_fit = re.fullmatch(r"[\w/.+-]{1,70}", tempfile.gettempdir(), re.ASCII)
        return tempfile.TemporaryDirectory(prefix="gitcontribute-", dir=None if is_fit else "/tmp")
    except OSError as error:
        raise ServerUnavailableError(
            f"Cannot make a temporary folder: {error.strerror}. Set TMPDIR to a short path that this user may write."
        ) from None


def _publish_owner_key(resources: ExitStack, key: str, addresses: list[Address]) -> None:
    try:
        for address in addresses:
            resources.enter_context(_owner_key.published(key, *address))
    except OSError as error:  # as for a service's user, who has no home folder
        _log.warning("Nobody can call this server as its owner. Set XDG_DATA_HOME to a folder, or make keys: %s", error)
