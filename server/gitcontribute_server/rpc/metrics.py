"""Prometheus metrics. No label holds GitHub's text, or a caller's but for a schedule's name."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from gitcontribute import GitContributeError
from gitcontribute_server.corpus.jobs.schedules import every_schedule
from gitcontribute_server.corpus.jobs.store import count_by_state
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.rpc.dispatch import CallRecord, Dispatcher
from gitcontribute_server.rpc.listening import Address

if TYPE_CHECKING:
    from gitcontribute_server.github.transport import Transport

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 60, 300, 900)


class Metrics(Collector):
    """Of one process. Counts calls as they end, and reads the rest when it is scraped."""

    def __init__(self, dispatcher: Dispatcher, transport: Transport, is_healthy: Callable[[], bool]) -> None:
        self._dispatcher, self._transport, self.is_healthy = dispatcher, transport, is_healthy
        self._registry = CollectorRegistry()
        self._calls = Counter("gitcontribute_rpcs", "Calls that ended.", ["rpc", "code"], registry=self._registry)
        self._seconds = Histogram(
            "gitcontribute_rpc_seconds", "How long calls ran.", ["rpc"], registry=self._registry, buckets=_SECONDS
        )
        ProcessCollector(registry=self._registry)
        self._registry.register(self)
        dispatcher.observers.append(self._count)

    def current(self) -> list[Metric]:
        return list(self._registry.collect())

    def collect(self) -> Iterator[Metric]:
        yield GaugeMetricFamily("gitcontribute_database_up", "Whether the database answers.", int(self.is_healthy()))
        yield _gauge("rpcs_in_flight", "Calls that have not ended.", "lane", self._dispatcher.in_flight())
        quota = {str(resource): left for resource, left in self._transport.quota_left.copy().items()}
        yield _gauge("github_quota_remaining", "As GitHub last gave it.", "resource", quota)
        requests = CounterMetricFamily(
            "gitcontribute_github_requests", "Requests sent to GitHub.", labels=["resource", "status"]
        )
        for labels, count in self._transport.requests.copy().items():
            requests.add_metric(labels, count)
        yield requests

    def _count(self, record: CallRecord) -> None:
        self._calls.labels(record.rpc, record.code.name).inc()
        self._seconds.labels(record.rpc).observe(record.seconds)


class MetricsPage(Collector):
    """What Prometheus scrapes: each worker's metrics, and the corpus's."""

    def __init__(self, own: Metrics, of_others: Callable[[], Mapping[int, list[Metric]]], corpus: Corpus) -> None:
        self._own, self._of_others, self._corpus = own, of_others, corpus

    @contextmanager
    def served(self, address: Address) -> Iterator[Address]:
        registry = CollectorRegistry()
        registry.register(self)
        with address.explained():
            server, _ = start_http_server(address.port, address.host, registry)
        with server:
            try:
                yield Address(address.host, server.server_port)
            finally:
                server.shutdown()

    def collect(self) -> Iterator[Metric]:
        own, others = self._own.current(), self._of_others()
        yield from _labelled_by_worker({0: own, **others}) if others else own
        if self._own.is_healthy():
            yield _gauge("jobs", "Jobs in the corpus, of all replicas.", "state", self._jobs())
            yield from self._schedules()

    def _schedules(self) -> list[Metric]:
        every = []
        with suppress(GitContributeError), self._corpus.database.reading() as session:
            every = every_schedule(session)
        successes = {each.name: each.last_success_at.seconds for each in every}
        intervals = {each.name: each.every.seconds for each in every}
        return [
            _gauge("schedule_last_success_timestamp_seconds", "0 before the first.", "schedule", successes),
            _gauge("schedule_interval_seconds", "The time between two runs.", "schedule", intervals),
        ]

    def _jobs(self) -> dict[str, int]:
        with suppress(GitContributeError), self._corpus.database.reading() as session:
            return count_by_state(session)
        return {}


def _labelled_by_worker(by_worker: Mapping[int, list[Metric]]) -> list[Metric]:
    """Not summed, as a counter that falls when one worker is replaced would be read as a reset of all."""
    merged: dict[str, Metric] = {}
    for worker, metrics in by_worker.items():
        for metric in metrics:
            family = merged.setdefault(metric.name, Metric(metric.name, metric.documentation, metric.type))
            family.samples += [each._replace(labels=each.labels | {"worker": str(worker)}) for each in metric.samples]
    return list(merged.values())


def _gauge(name: str, summary: str, label: str, values: dict[str, int]) -> Metric:
    gauge = GaugeMetricFamily(f"gitcontribute_{name}", summary, labels=[label])
    for labelled, value in values.items():
        gauge.add_metric([labelled], value)
    return gauge
