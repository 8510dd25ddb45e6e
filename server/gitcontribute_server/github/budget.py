"""What one call may spend, and what it has."""

import math
import time
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from gitcontribute import v1 as pb
from gitcontribute_server.model.shortfalls import Shortfall

# Failures with no success between them. Splitting batches must not multiply the load on a GitHub that is down, and
# one account that always fails must not make it look down.
_GIVE_UP_AFTER, _MOST_FOR_ONE_CAUSE = 30, 3


@dataclass
class Budget:
    max_requests: int
    max_wait: float
    deadline: float = math.inf
    """By `time.time`."""
    usage: pb.Usage = field(default_factory=pb.Usage)
    answered: bool = False
    failures_in_a_row: int = 0
    _causes: Counter[Hashable] = field(default_factory=Counter)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.time()

    def failed(self, cause: Hashable) -> None:
        self._causes[cause] += 1
        self.failures_in_a_row += self._causes[cause] <= _MOST_FOR_ONE_CAUSE

    def succeeded(self) -> None:
        self._causes.clear()
        self.failures_in_a_row = 0

    def expire(self) -> None:
        """End the call early, with what it has."""
        self.deadline = 0

    def check(self) -> None:
        if self.usage.requests >= self.max_requests:
            raise Shortfall(pb.ERROR_REASON_MAX_REQUESTS, f"Stopped at max_requests ({self.max_requests}).")
        if self.seconds_left <= 0:
            raise Shortfall(pb.ERROR_REASON_DEADLINE_EXCEEDED, "Stopped at the call's deadline.")
        if self.failures_in_a_row >= _GIVE_UP_AFTER:
            raise Shortfall(pb.ERROR_REASON_GITHUB_UNAVAILABLE, "GitHub keeps failing. Try again later.")

    def check_wait(self, until: float) -> None:
        self.check()
        if until - time.time() > min(self.max_wait, self.seconds_left):
            raise Shortfall(pb.ERROR_REASON_GITHUB_RATE_LIMITED, "GitHub's rate limit is reached.", until)

    def spend(self) -> None:
        self.check()
        self.usage.requests += 1
