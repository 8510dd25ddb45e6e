"""The two clients."""

import copy
import os
from abc import ABC, abstractmethod
from datetime import timedelta
from typing import Any, Self

from gitcontribute._calls import AsyncCalls, Calls, Timeout, retry_options
from gitcontribute._connection import Connection
from gitcontribute.services import METHODS, AsyncCorpus, AsyncGitHub, Corpus, GitHub


class _BaseClient(ABC):
    _calls: Any

    def __init__(
        self,
        target: str = "localhost:50051",
        *,
        key: str | None = None,
        ca: str | os.PathLike[str] | bytes | None = None,
        tls: bool | None = None,
        allow_plaintext_key: bool = False,
        timeout: float | timedelta | None = None,
    ) -> None:
        """Checks the settings. The first call connects.

        Args:
            target: `host:port` or `unix:PATH`.
            key: An access key of the server's, not a GitHub token. A server that you run on loopback needs none.
            ca: The PEM certificate to trust in place of the public authorities: a path, or bytes. Implies TLS.
            tls: Default: on, except for loopback.
            allow_plaintext_key: Send the key beyond loopback without TLS, as behind a mesh that encrypts.
            timeout: Seconds for every call but streams. Default: 30 for reads, 900 for syncs and writes.
        """
        self._connection = Connection(
            target, key=key, ca=ca, tls=tls, allow_plaintext_key=allow_plaintext_key, options=retry_options(METHODS)
        )
        self._attach_services(self._new_calls(timeout))

    def public_only(self) -> Self:
        """A client on the same connection that sees and syncs only what is public, whatever its key may.

        Use it to answer for someone who may not see private facts. Closing either client closes both.
        """
        lowered = copy.copy(self)
        lowered._attach_services(self._calls.public_only())
        return lowered

    @abstractmethod
    def _new_calls(self, timeout: Timeout) -> Any: ...

    @abstractmethod
    def _attach_services(self, calls: Any) -> None: ...

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._connection.target!r}, tls={self._connection.tls})"


class Client(_BaseClient):
    """A connection to a GitContribute server, which threads may share."""

    github: GitHub
    """Reads from GitHub into the corpus."""
    corpus: Corpus
    """Reads the corpus, and never contacts GitHub."""

    def _new_calls(self, timeout: Timeout) -> Calls:
        return Calls(self._connection, timeout)

    def _attach_services(self, calls: Calls) -> None:
        self._calls = calls
        self.github, self.corpus = GitHub(self._calls), Corpus(self._calls)

    def close(self) -> None:
        """Closes the connection, and cancels the calls in flight."""
        self._calls.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


class AsyncClient(_BaseClient):
    """`Client` for asyncio, within one event loop."""

    github: AsyncGitHub
    """Reads from GitHub into the corpus."""
    corpus: AsyncCorpus
    """Reads the corpus, and never contacts GitHub."""

    def _new_calls(self, timeout: Timeout) -> AsyncCalls:
        return AsyncCalls(self._connection, timeout)

    def _attach_services(self, calls: AsyncCalls) -> None:
        self._calls = calls
        self.github, self.corpus = AsyncGitHub(self._calls), AsyncCorpus(self._calls)

    async def close(self) -> None:
        """Closes the connection, and cancels the calls in flight."""
        await self._calls.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()
