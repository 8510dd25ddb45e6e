"""Servers on one corpus keep one credential's limits together."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, closing

import psycopg
import pytest

from gitcontribute_server import embedded
from gitcontribute_server.corpus.shared_locks import open_shared_locks
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.github import limits
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.model.shortfalls import Shortfall
from gitcontribute_server.sync.ledger import SharedLedger
from support.serving import eventually


def test_servers_share_four_slots_and_a_busy_one_makes_room(hub, connect, crowd):
    busy, other = connect(), connect()
    by_rest = [f"github:id:{hub.account(login).id}" for login in crowd(100)]
    hub.add_user("latecomer")
    hub.time_scale = 0.2
    with ThreadPoolExecutor() as pool:
        long = pool.submit(busy.github.sync_actors, by_rest)
        eventually(lambda: hub.stats.in_flight == 4)
        assert other.github.sync_actors("latecomer").results[0].status == "complete"
        assert {result.status for result in long.result().results} == {"complete"}
    assert hub.stats.peak_in_flight == 4
    assert hub.requests[-1].resource == "core", "the latecomer waited until the busy one had finished"


def test_a_pause_reaches_other_servers_and_outlives_its_own(hub, connect, database):
    hub.add_user("ada")
    beside = connect(max_wait=0)
    beside.github.sync_users("ada")
    hub.retry_after = 600
    hub.script("secondary")
    with embedded(database=database, github_url=hub.url, github_token=hub.token, max_wait=0) as told:
        retry_at = told.github.sync_users("ada").results[0].retry_at

    for client in (beside, connect(max_wait=0)):
        [result] = client.github.sync_users("ada").results
        assert (result.status, result.retry_at) == ("retryable", retry_at)
    assert (hub.stats.requests, hub.stats.ignored_limit) == (2, 0)
    assert connect(github_token=None).github.sync_users("ada").results[0].status == "complete"


def test_the_last_minutes_work_is_paced_together(hub, connect, database, crowd, monkeypatch):
    monkeypatch.setattr(limits, "_REST_REQUESTS", 10)
    by_rest = [f"github:id:{hub.account(login).id}" for login in crowd(11)]
    with embedded(database=database, github_url=hub.url, github_token=hub.token) as first:
        first.github.sync_actors(by_rest[:10])
    [result] = connect(max_wait=0).github.sync_actors(by_rest[10:]).results
    assert (result.reason, hub.stats.requests) == ("github_rate_limited", 10)


@pytest.mark.parametrize("new_database", ["postgresql"], indirect=True)
def test_a_process_goes_by_what_it_knows_while_the_database_is_away(database):
    async def use(ledger):
        budget, until = Budget(1, 0), time.time() + 600
        async with ledger.slot(budget):
            await ledger.pause(["core"], until)
        with psycopg.connect(database, autocommit=True) as connection:
            connection.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            )
        async with ledger.slot(budget):
            assert await ledger.paused_until("core") == until

    with closing(Corpus(database)) as corpus, closing(SharedLedger(open_shared_locks(corpus.database), "x")) as ledger:
        asyncio.run(use(ledger))


def test_a_dead_holders_requests_keep_their_slots_for_a_while(database):
    async def use(doomed, its_locks, survivor):
        await doomed.add_work(limits.Work(time.time(), 9, True))
        async with AsyncExitStack() as in_flight:
            for _ in range(limits.MAX_IN_FLIGHT):
                await in_flight.enter_async_context(doomed.slot(Budget(1, 0)))
            doomed._thread.submit(its_locks.close).result()  # its locks go, as at a kill
            with pytest.raises(Shortfall, match="deadline"):
                await in_flight.enter_async_context(survivor.slot(Budget(1, 0, deadline=time.time() + 0.2)))

    with closing(Corpus(database)) as corpus:
        its_locks, locks = open_shared_locks(corpus.database), open_shared_locks(corpus.database)
        with closing(SharedLedger(its_locks, "x")) as doomed, closing(SharedLedger(locks, "x")) as survivor:
            asyncio.run(use(doomed, its_locks, survivor))


def test_a_suspended_holder_of_every_lock_is_passed_over_and_the_others_still_share_four(database, monkeypatch):
    async def use(suspended, its_locks, first, second):
        async with AsyncExitStack() as in_flight:
            for _ in range(limits.MAX_IN_FLIGHT):
                await in_flight.enter_async_context(suspended.slot(Budget(1, 0)))
            assert suspended._thread.submit(its_locks.hold, suspended._gate).result()
            now = time.time
            monkeypatch.setattr(time, "time", lambda: now() + 30)
            for each in (first, second, first, second):
                await in_flight.enter_async_context(each.slot(Budget(1, 0, deadline=time.time() + 30)))
                each._thread.submit(int).result()  # its note is posted
            with pytest.raises(Shortfall, match="deadline"):
                await in_flight.enter_async_context(first.slot(Budget(1, 0, deadline=time.time() + 0.3)))

    monkeypatch.setattr("gitcontribute_server.sync.ledger._STUCK_SECONDS", 0.05)
    with closing(Corpus(database)) as corpus, ExitStack() as ledgers:
        locks = [open_shared_locks(corpus.database) for _ in range(3)]
        suspended, *others = (ledgers.enter_context(closing(SharedLedger(each, "x"))) for each in locks)
        asyncio.run(use(suspended, locks[0], *others))
