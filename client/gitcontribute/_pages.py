"""Pages that can fetch the pages after them. The cursor keeps them all at one snapshot."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Self

from gitcontribute._view import View


class _Paged[T](View[Any]):
    __slots__ = ("_fetch", "_request")

    def __init__(self, message: Any, request: Any, fetch: Callable[[Any], Any]) -> None:
        self._message = message
        self._request = request
        self._fetch = fetch

    if TYPE_CHECKING:

        @property
        def items(self) -> Sequence[T]: ...

    def _next_request(self) -> Any:
        request = type(self._request)()
        request.CopyFrom(self._request)
        request.cursor = self._message.next_cursor
        if getattr(request, "snapshot", ""):  # the cursor holds it, and a name could be removed meanwhile
            request.snapshot = ""
        return request


class Page[T](_Paged[T]):
    """One page of a list. `items` is this page alone; iterating gives its items and those of every later page."""

    __slots__ = ()

    def pages(self) -> Iterator[Self]:
        """This page and each later one, fetched as it is reached."""
        page = self
        yield page
        while page._message.next_cursor:
            page = type(self)(self._fetch(page._next_request()), self._request, self._fetch)
            yield page

    def __iter__(self) -> Iterator[T]:
        for page in self.pages():
            yield from page.items


class AsyncPage[T](_Paged[T]):
    """One page of a list. `items` is this page alone; `async for` gives its items and those of every later page."""

    __slots__ = ()
    _fetch: Callable[[Any], Awaitable[Any]]

    async def pages(self) -> AsyncIterator[Self]:
        """This page and each later one, fetched as it is reached."""
        page = self
        yield page
        while page._message.next_cursor:
            page = type(self)(await self._fetch(page._next_request()), self._request, self._fetch)
            yield page

    async def __aiter__(self) -> AsyncIterator[T]:
        async for page in self.pages():
            for item in page.items:
                yield item
