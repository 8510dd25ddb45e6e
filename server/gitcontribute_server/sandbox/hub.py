"""The sandbox itself: a request passes the script, authentication and the limits, and is then answered."""

import random
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from . import faults, graph, rest
from .limits import Quota, Stats
from .projects.rest import ProjectCall
from .projects.store import Projects
from .wire import Reply, Request, Server, rest_error
from .world import Token, World, now

ROUND_TRIP = 0.1
TIMEOUT_PENALTY = 10  # points; GitHub says that there is one, but not its size


@dataclass
class Rewrite:
    change: Callable[[Reply], object]


Step = str | Reply | Rewrite | Callable[[], object] | None


@dataclass(eq=False, kw_only=True)
class Sandbox(World):
    """A made-up GitHub, which listens on loopback while it is entered. Times are in seconds."""

    port: int = 0
    time_scale: float = 0  # 1 answers as slowly as the model says; at 0 the model still counts, and still times out
    timeout: float = 10  # modelled work at which a query is cut
    quota: int = 5000  # REST requests and, apart, GraphQL points, for each viewer and window
    anonymous_quota: int = 60
    window: float = 3600
    search_quota: int = 30  # a minute; a third of it without a token
    minute: float = 60
    secondary_limits: bool = False  # enforce the limits on requests in flight, and on requests and work a minute
    limit_headers: bool = True  # GitHub Enterprise Server may send none
    retry_after: int = 1  # how long a scripted limit asks the caller to wait
    fault_rate: float = 0  # the share of unscripted requests that meet one of `random_faults`
    random_faults: tuple[str, ...] = faults.TRANSIENT
    seed: int = 0  # for those faults; read once, when the sandbox is made
    default_step: Step = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self.projects = Projects(self)
        self.requests: list[Request] = []
        self.stats = Stats()
        self._steps: deque[Step] = deque()
        self._quotas: dict[int | None, dict[str, Quota]] = defaultdict(
            lambda: {resource: Quota() for resource in ("core", "search", "graphql")}
        )
        self._random = random.Random(self.seed)
        self._lock = threading.RLock()

    def __enter__(self) -> Self:
        self._server = Server(self.port, self._serve)
        self.port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.02,), name="sandbox", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def script(self, *steps: Step) -> None:
        """Queue one step for each coming request. The package's docstring lists the kinds of step."""
        for step in steps:
            if isinstance(step, str) and step not in faults.FAULTS:
                raise ValueError(f"unknown fault {step!r}; choose from {', '.join(faults.FAULTS)}")
        self._steps.extend(steps)

    @staticmethod
    def after(action: Callable[[], object]) -> Step:
        """A step that calls `action` between working out the answer and sending it."""
        return Rewrite(lambda _: action())

    @staticmethod
    def rewrite(change: Callable[[Reply], object]) -> Step:
        """A step that lets `change` alter the answer in place."""
        return Rewrite(change)

    def reset_stats(self) -> None:
        """Start `requests` and `stats` afresh."""
        with self._lock:
            self.requests, self.stats = [], Stats()

    def _serve(self, request: Request) -> Reply:
        with self._lock:
            stats = self.stats
            self.requests.append(request)
            stats.requests += 1
            stats.in_flight += 1
            stats.peak_in_flight = max(stats.peak_in_flight, stats.in_flight)
            stats.ignored_limit += self._quotas_of(self._token(request))[request.resource].should_be_waiting
            step = self._next_step()
        try:
            if callable(step):
                step()
            began = time.monotonic()
            reply = step if isinstance(step, Reply) else self._answer(request, step if isinstance(step, str) else None)
            time.sleep(max(0, began + (ROUND_TRIP + reply.work) * self.time_scale - time.monotonic()))
            if isinstance(step, Rewrite):
                step.change(reply)
            request.status = reply.status
            return reply
        finally:
            with self._lock:
                stats.in_flight -= 1

    def _next_step(self) -> Step:
        if self._steps:
            return self._steps.popleft()
        if self._random.random() < self.fault_rate:
            return self._random.choice(self.random_faults)
        return self.default_step

    def _token(self, request: Request) -> Token | None:
        token = self.tokens.get(request.credential)
        return None if token and token.expires_at and token.expires_at <= now() else token

    def _quotas_of(self, token: Token | None) -> dict[str, Quota]:
        with self._lock:
            quotas = self._quotas[token.viewer.id if token else None]
            for resource, quota in quotas.items():
                quota.refresh(min(self.minute, self.window) if resource == "search" else self.window, self.minute)
            return quotas

    def _allowance(self, resource: str, token: Token | None) -> int:
        if resource == "search":
            return self.search_quota if token else self.search_quota // 3
        return self.quota if token else self.anonymous_quota

    def _answer(self, request: Request, fault: str | None) -> Reply:
        token, resource = self._token(request), request.resource
        graphql, minting = resource == "graphql", rest.wants_app_token(request)
        if "user-agent" not in request.headers:
            return rest_error(403, "Please make sure your request has a User-Agent header.")
        if fault == "401" or (not token and not minting and (graphql or "authorization" in request.headers)):
            return faults.unauthorized(graphql)
        quotas, allowance = self._quotas_of(token), self._allowance(resource, token)
        quota = quotas[resource]
        reply = self._refusal(resource, quotas, allowance, fault)
        if reply is None:
            if graphql and token:
                reply = self._cut_if_slow(graph.answer(self.projects, request, token, quota, allowance))
            else:
                reply = rest.answer(ProjectCall(self.projects, request, token))
            if fault:
                reply = faults.broken(fault, graphql, reply)
            self._charge(resource, quota, reply)
        if self.limit_headers:
            reply.headers = quota.headers(resource, allowance) | reply.headers
        if token and token.scopes is not None:
            reply.headers["x-oauth-scopes"] = ", ".join(token.scopes)
        return reply

    def _refusal(self, resource: str, quotas: dict[str, Quota], allowance: int, fault: str | None) -> Reply | None:
        """The answer to a request that meets a limit, scripted or earned."""
        with self._lock:
            quota = quotas[resource]
            if fault in (*faults.PRIMARY, *faults.SECONDARY):
                until = time.time() + (self.minute if fault == "secondary_bare" else self.retry_after)
            elif quota.used >= allowance:
                fault, until = "primary", quota.reset
            elif self.secondary_limits and self._too_fast(quotas):
                fault, until = "secondary", time.time() + self.minute
            else:
                return None
            for affected in [quota] if fault in faults.PRIMARY else quotas.values():
                affected.tell_to_wait(until)
            self.stats.limited += 1
            return faults.limited(str(fault), resource == "graphql", until)

    def _too_fast(self, quotas: dict[str, Quota]) -> bool:
        return (
            self.stats.in_flight > 100
            or len(quotas["core"].recent) >= 900
            or quotas["graphql"].recent_work > self.minute
            or sum(quota.recent_work for quota in quotas.values()) > 1.5 * self.minute
        )

    def _cut_if_slow(self, reply: Reply) -> Reply:
        if reply.work <= self.timeout:
            return reply
        with self._lock:
            self.stats.timeouts += 1
            status = "502" if self.stats.timeouts % 2 else "504"
        return faults.broken(status, True, replace(reply, work=self.timeout, cost=reply.cost + TIMEOUT_PENALTY))

    def _charge(self, resource: str, quota: Quota, reply: Reply) -> None:
        with self._lock:
            quota.used += reply.cost
            quota.recent.append((time.time(), reply.work * self.time_scale))
            self.stats.work += reply.work
            self.stats.not_modified += reply.status == 304
            if resource == "graphql":
                self.stats.points += reply.cost
                self.stats.graphql_work += reply.work
            elif resource == "search":
                self.stats.searches += reply.cost
            else:
                self.stats.rest_requests += reply.cost
