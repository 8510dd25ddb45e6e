"""After `kill -9` in the middle of writing, the corpus opens, and every set is one whole generation."""

import multiprocessing
import random
import sqlite3
import time
from contextlib import suppress

from gitcontribute_server import embedded
from gitcontribute_server.model import times
from support.crashing import LOGINS, SET_SIZE, write_until_killed
from support.reading import coverage, names


def test_a_hundred_kills_leave_no_set_half_replaced(database, request):
    rng = random.Random(9)
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["psycopg", "gitcontribute_server.corpus", "support.crashing"])
    for _ in range(1000 if request.config.getoption("--long") else 100):
        receiver, sender = processes.Pipe(duplex=False)
        writer = processes.Process(target=write_until_killed, args=(database, sender))
        writer.start()
        sender.close()
        acknowledged = receiver.recv()
        time.sleep(rng.uniform(0, 0.04))
        writer.kill()
        writer.join()
        with receiver, suppress(EOFError):
            while True:
                acknowledged = receiver.recv()

        with embedded(database=database) as client:
            at = {"snapshot": client.corpus.get_stats().snapshot}
            written = times.from_datetime(coverage(client, LOGINS[0], "social_accounts", **at).observed_at)
            assert written >= acknowledged
            for login in LOGINS:
                assert set(names(client, login, "social_accounts", **at)) == {f"{written}/{n}" for n in range(SET_SIZE)}
    if "://" not in database:
        assert sqlite3.connect(database).execute("PRAGMA integrity_check").fetchall() == [("ok",)]
