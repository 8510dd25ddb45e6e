"""Times calls in units of an empty RPC, which is made between them so that both meet the same load."""

import time
from dataclasses import dataclass
from itertools import cycle, takewhile
from statistics import median

from grpc_health.v1 import health_pb2, health_pb2_grpc


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    note: str = ""

    @property
    def text(self):
        return f"{self.value:,.{0 if self.value >= 100 else 1 if self.value >= 3 else 2}f} {self.unit}"

    @property
    def bound(self):
        return f"≤ {self.at_most}" if self.at_most is not None else f"≥ {self.at_least}" if self.at_least else ""

    @property
    def verdict(self):
        if self.at_most is not None:
            return "ok" if self.value <= self.at_most else "over"
        if self.at_least is not None:
            return "ok" if self.value >= self.at_least else "short"
        return ""


def seconds(call):
    began = time.perf_counter()
    call()
    return time.perf_counter() - began


class Meter:
    """`patience` is about how many seconds to spend on one figure. With none, it only shows that the calls work."""

    def __init__(self, channel, patience):
        self._check = health_pb2_grpc.HealthStub(channel).Check
        self._patience = patience

    def empty(self):
        self._check(health_pb2.HealthCheckRequest())

    def measure(self, *calls, at_most=None, note=""):
        """The median of the calls, repeated in turn for as long as there is patience."""
        if not self._patience:
            return self._median(calls[:3], 1, at_most, note)
        calls[0]()
        until = time.monotonic() + self._patience
        repeated = takewhile(lambda pair: pair[0] < 3 or time.monotonic() < until, enumerate(cycle(calls)))
        return self._median((call for _, call in repeated), 1, at_most, note)

    def once_each(self, *calls):
        """The same for calls that cannot be repeated."""
        return self._median(calls, 20, None, "")

    def _median(self, calls, empties_each, at_most, note):
        taken, empties = [], []
        for call in calls:
            self.empty()  # the first after a long call finds cold caches, and would flatter the ratio
            empties += [seconds(self.empty) for _ in range(empties_each)]
            taken.append(seconds(call))
        return Figure(median(taken) / median(empties), "units", at_most, note=f"{median(taken) * 1000:,.2f} ms{note}")

    def worst(self, cases, at_most):
        """Screens every named case, and then measures the slowest few."""
        chosen = list(cases) if self._patience else list(cases)[::10]
        screened = {name: min(seconds(cases[name]) for _ in range(3 if self._patience else 1)) for name in chosen}
        ranked = sorted(screened, key=screened.get)
        typical = self.measure(cases[ranked[len(ranked) // 2]], at_most=at_most, note=f"; of {len(ranked):,} cases")
        slowest = (self.measure(cases[name], at_most=at_most, note=f"; {name}") for name in ranked[-5:])
        high = self.measure(cases[ranked[len(ranked) * 9 // 10]], at_most=at_most)
        worst = max(slowest, key=lambda figure: figure.value)
        return {"median": typical, "90th percentile": high, "worst": worst}
