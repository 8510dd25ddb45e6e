"""Keeps a stream going across the restart of a server or its database."""

import time
from collections.abc import Callable, Iterable, Iterator

lazy from gitcontribute import ServerUnavailableError, StorageUnavailableError

_RECONNECT_SECONDS = 60


def reconnecting[Message](open_stream: Callable[[], Iterable[Message]]) -> Iterator[Message]:
    """A server that never answered is an error at once."""
    last_heard = None
    while True:
        try:
            for message in open_stream():
                yield message
                last_heard = time.monotonic()
            return
        except ServerUnavailableError, StorageUnavailableError:
            if last_heard is None or time.monotonic() - last_heard > _RECONNECT_SECONDS:
                raise
            time.sleep(1)
