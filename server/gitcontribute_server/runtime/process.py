"""What a process that does nothing but serve sets for itself."""

import gc
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SWITCH_SECONDS = 0.0001


def tune_interpreter() -> None:
    """Call it once the server has started."""
    # A small read takes the GIL some ten times. Beside a busy thread, it would wait Python's 5 ms for each.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # A full collection would go through every module's objects, and hold up all calls meanwhile.
    gc.freeze()
    gc.set_threshold(50_000)


@contextmanager
def told_to_stop() -> Iterator[threading.Event]:
    """Catches SIGINT and SIGTERM. Once it is left, another one ends the process without waiting."""
    told = threading.Event()
    before = {number: signal.signal(number, lambda *_: told.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield told
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
