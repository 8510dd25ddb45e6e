"""Each caller's reads wait in a line of their own, for threads of their own."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from gitcontribute_server.service.places import Places


class ReadThreads(ThreadPoolExecutor):
    """Of one caller. A read holds one of the places from when it joins the line."""

    def __init__(self, threads: int, places: Places, caller: str) -> None:
        super().__init__(threads, "gitcontribute-read")
        self._places, self._caller = places, caller

    def submit[T](self, read: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        self._places.take(self._caller)
        future = super().submit(read, *arguments, **keywords)
        future.add_done_callback(lambda _: self._places.give_back(self._caller))
        return future
