"""When a schedule's runs are due, and the cron line by which DBOS wakes it then."""

from datetime import UTC, datetime
from math import gcd

from gitcontribute import v1 as pb

SERVER_LOCK = "schedules"
"""One of the servers that run schedules holds it, so that a command can tell whether there is any."""

_MINUTE, _HOUR = 60, 3600


def can_run(schedule: pb.Schedule, now: int) -> bool:
    """Whether a run is due by `now`, in seconds, and would overlap none."""
    is_due = schedule.HasField("next_run_at") and schedule.next_run_at.seconds <= now
    return is_due and schedule.last_job.state != pb.JOB_STATE_RUNNING


def latest_due(due: int, every: int, now: int) -> int:
    """The last of the times `due`, `due + every`, ... that has come, in seconds. One run stands for them all."""
    return due + (now - due) // every * every


def cron_line(due: int, every: int) -> str:
    """With seconds, in UTC. Cron cannot say "every 36 hours", so the line may also match times when nothing is due."""
    time = datetime.fromtimestamp(due, UTC)

    def field(value: int, unit: int, cycle: int) -> str:
        step = gcd(every // unit, cycle) if every % unit == 0 else 1
        return ",".join(map(str, range(value % step, cycle, step)))

    return f"{field(time.second, 1, 60)} {field(time.minute, _MINUTE, 60)} {field(time.hour, _HOUR, 24)} * * *"
