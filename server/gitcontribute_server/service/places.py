"""Limits on the calls in flight, of which each caller gets a share."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from gitcontribute import ServerBusyError


class Places:
    """A caller gets another place only while it holds fewer than are free.

    So one caller alone gets half of them, a second a quarter, and some are left for whoever comes next.
    """

    def __init__(self, total: int, what: str, advice: str = "Try again later.") -> None:
        self.taken = 0
        self._total, self._what, self._advice = total, what, advice
        self._held: Counter[str] = Counter()
        self._counting = threading.Lock()

    def has_room_for(self, caller: str) -> bool:
        return self._held[caller] < self._total - self.taken

    def refusal(self, caller: str) -> ServerBusyError:
        return ServerBusyError(
            f"The server has {self.taken} {self._what} in flight, and this key's {self._held[caller]} are its share. "
            f"{self._advice}"
        )

    def take(self, caller: str) -> None:
        with self._counting:
            if not self.has_room_for(caller):
                raise self.refusal(caller)
            self._held[caller] += 1
            self.taken += 1

    def give_back(self, caller: str) -> None:
        with self._counting:
            self._held[caller] -= 1
            self.taken -= 1

    @contextmanager
    def held_by(self, caller: str) -> Iterator[None]:
        self.take(caller)
        try:
            yield
        finally:
            self.give_back(caller)
