"""The server's way to GitHub. All syncs run on one event loop, so a wait for a limit holds no connection or slot."""

import asyncio
import math
import threading
import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.shared_locks import open_shared_locks
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.credentials import Credential
from gitcontribute_server.github.endpoints import Endpoints
from gitcontribute_server.github.projects.asker import Asker, PageSizes
from gitcontribute_server.github.transport import Transport
from gitcontribute_server.model import times
from gitcontribute_server.sync.batcher import Capacity
from gitcontribute_server.sync.call import PassResults, SyncCall
from gitcontribute_server.sync.ledger import SharedLedger
from gitcontribute_server.sync.plan import DEFAULT_MAX_REQUESTS, Plan, plan
lazy from gitcontribute_server.sync.diagnosis.call import diagnose
lazy from gitcontribute_server.sync.projects.call import ProjectCall

_SEARCH_MAX_REQUESTS = 10
_DIAGNOSIS_MAX_REQUESTS = 100

OnCancel = Callable[[Callable[[], None]], object]
"""Takes a function to call should the caller give up."""


class Syncer:
    """Its methods block, and may be called from any thread."""

    def __init__(self, corpus: Corpus, endpoints: Endpoints, credential: Credential | None, max_wait: float) -> None:
        self._corpus = corpus
        self._max_wait = max_wait
        self._capacity = Capacity()
        self._page_sizes = PageSizes()
        self._budgets: dict[int, Budget] = {}
        self.fingerprint = credential.fingerprint if credential else "anonymous"
        self._ledger = SharedLedger(open_shared_locks(corpus.database), self.fingerprint)
        self.transport = Transport(
            endpoints,
            credential,
            self._ledger,
            lambda: asyncio.to_thread(corpus.tick),
        )
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(8, "gitcontribute-corpus"))
        self._thread = threading.Thread(target=self._loop.run_forever, name="gitcontribute-sync", daemon=True)
        self._thread.start()

    def sync_actors(
        self,
        request: pb.SyncActorsRequest,
        seconds: float = math.inf,
        on_cancel: OnCancel | None = None,
        *,
        public_only: bool = False,
    ) -> pb.SyncActorsResponse:
        planned = plan(
            request, has_token=self.transport.access.has_token, asked_at=times.now(), public_only=public_only
        )
        budget = Budget(request.max_requests or DEFAULT_MAX_REQUESTS, self._max_wait)
        return self._run(lambda call: call.sync_actors(request.users, planned), budget, seconds, on_cancel)

    def sync_pass(
        self, wanted: Mapping[str, Sequence[pb.Facet.ValueType]], each: Plan, on_cancel: OnCancel, *, is_patient: bool
    ) -> PassResults:
        """For a job. A patient call waits out every limit, however long."""
        budget = Budget(DEFAULT_MAX_REQUESTS, math.inf if is_patient else self._max_wait)
        return self._run(lambda call: call.sync_pass(wanted, each), budget, math.inf, on_cancel)

    def sync_projects(
        self, request: pb.SyncProjectsRequest, seconds: float = math.inf, on_cancel: OnCancel | None = None
    ) -> pb.SyncProjectsResponse:
        budget = Budget(request.max_requests or DEFAULT_MAX_REQUESTS, self._max_wait)
        duration = request.max_duration.ToNanoseconds() / 1e9 if request.HasField("max_duration") else math.inf

        async def work(accounts: SyncCall) -> pb.SyncProjectsResponse:
            asker = Asker(self.transport, budget, self._page_sizes, time.monotonic() + duration)
            call = ProjectCall(self._corpus, asker)
            response = await call.run(request)
            await accounts.follow_displaced(call.recorder.displaced)
            response.snapshot = await asyncio.to_thread(self._corpus.latest_snapshot)
            response.usage.CopyFrom(budget.usage)
            return response

        return self._run(work, budget, seconds, on_cancel)

    def search_users(
        self, request: pb.SearchUsersRequest, seconds: float = math.inf, on_cancel: OnCancel | None = None
    ) -> pb.SearchUsersResponse:
        budget = Budget(request.max_requests or _SEARCH_MAX_REQUESTS, self._max_wait)
        return self._run(lambda call: call.search_users(request), budget, seconds, on_cancel)

    def diagnose(self, request: pb.DiagnoseRequest, seconds: float, on_cancel: OnCancel) -> pb.DiagnoseResponse:
        """It reports a limit, and does not wait it out."""
        budget = Budget(_DIAGNOSIS_MAX_REQUESTS, max_wait=min(self._max_wait, 5))
        return self._run(lambda _: diagnose(self.transport, budget, request), budget, seconds, on_cancel)

    def wind_down(self) -> None:
        """Have the calls in flight store what they have, and answer."""
        for budget in list(self._budgets.values()):
            budget.expire()

    def close(self) -> None:
        self.wind_down()
        asyncio.run_coroutine_threadsafe(self._drain(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        self._ledger.close()

    def _run[Reply](
        self, work: Callable[[SyncCall], Awaitable[Reply]], budget: Budget, seconds: float, on_cancel: OnCancel | None
    ) -> Reply:
        # Stop early enough to store what was read, and to answer.
        budget.deadline = time.time() + seconds - min(seconds / 4, 10)
        if on_cancel:
            on_cancel(budget.expire)

        async def run() -> Reply:
            call = SyncCall(self._corpus, self.transport, budget, self._capacity)
            try:
                return await work(call)
            finally:
                budget.expire()
                call.close()

        self._budgets[id(budget)] = budget
        try:
            return asyncio.run_coroutine_threadsafe(run(), self._loop).result()
        finally:
            del self._budgets[id(budget)]

    async def _drain(self) -> None:
        if others := asyncio.all_tasks() - {asyncio.current_task()}:
            _, stuck = await asyncio.wait(others, timeout=2)
            for task in stuck:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)
        await self.transport.close()
        await self._loop.shutdown_default_executor()
