"""How a server's connections to the database are divided among its workers."""

from gitcontribute import InvalidArgumentError
from gitcontribute_server.corpus.database import POOL_SIZE, QUEUE_POOL_SIZE, is_postgresql
from gitcontribute_server.runtime.settings import Settings

_BESIDE_THE_POOL = QUEUE_POOL_SIZE + 2  # and one each for the locks of jobs and of GitHub's limits
_SMALLEST_POOL = 4
_MOST_BY_DEFAULT = 80  # PostgreSQL admits 97 unless it is told otherwise, and commands need some


def pool_size(settings: Settings) -> int:
    """Of each worker."""
    workers, total = settings.workers, settings.connections
    if total is None:
        total = workers * (POOL_SIZE + _BESIDE_THE_POOL)
        total = min(total, _MOST_BY_DEFAULT) if is_postgresql(settings.database) else total
    if total < (least := workers * (_SMALLEST_POOL + _BESIDE_THE_POOL)):
        raise InvalidArgumentError(
            f"{total} connections to the database are too few: each worker needs {least // workers}. "
            f"Give --connections {least} or more{', or fewer --workers' * (workers > 1)}."
        )
    return total // workers - _BESIDE_THE_POOL
