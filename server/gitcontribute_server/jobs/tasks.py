"""What the queue holds, and how long a task waits after a setback."""

from collections.abc import Sequence
from typing import NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.model import times

RETRY_SECONDS = (2.0, 10.0, 60.0, 300.0)
"""The waits before a failure is tried again. After the last, it stands."""

_NO_FAILURES = (pb.ERROR_REASON_GITHUB_RATE_LIMITED, pb.ERROR_REASON_DEADLINE_EXCEEDED, pb.ERROR_REASON_SERVER_BUSY)
"""A limit, a call that was cut short, and another sync at work on the same. These are waited out without end."""


class Setback(NamedTuple):
    reason: pb.ErrorReason.ValueType
    retry_at: int = 0


class Task(NamedTuple):
    """One attempt at a batch of a job's accounts, or at the next page of its listing. It names nobody."""

    job_id: str
    position: int
    """Of the batch's first account, or LISTING."""
    attempt: int = 0
    failures: int = 0
    is_patient: bool = False
    not_before: int = 0
    waits_for: pb.ErrorReason.ValueType = pb.ERROR_REASON_UNSPECIFIED

    @property
    def is_last_try(self) -> bool:
        return self.failures >= len(RETRY_SECONDS)

    def after(self, setbacks: Sequence[Setback]) -> Task:
        """The next attempt. With no setbacks it is due at once, and the count of failures starts again."""
        if not setbacks:
            return Task(self.job_id, self.position, self.attempt + 1, is_patient=self.is_patient)
        reason, not_before = max(setbacks, key=lambda each: each.retry_at)
        has_failed = any(is_failure(each.reason) for each in setbacks)
        if has_failed:
            not_before = max(not_before, _in_seconds(RETRY_SECONDS[self.failures]))
        failures = self.failures + has_failed
        return self._replace(attempt=self.attempt + 1, failures=failures, not_before=not_before, waits_for=reason)

    def put_off(self, seconds: float) -> Task:
        """The next attempt, where this one could not be made or stored."""
        return self._replace(
            attempt=self.attempt + 1, not_before=_in_seconds(seconds), waits_for=pb.ERROR_REASON_UNSPECIFIED
        )


def is_failure(reason: pb.ErrorReason.ValueType) -> bool:
    return reason not in _NO_FAILURES


def _in_seconds(seconds: float) -> int:
    return times.now() + int(seconds * times.SECOND)
