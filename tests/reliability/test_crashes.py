"""After `kill -9` in the middle of writing, the corpus opens, and holds whole writes or nothing of them."""

import random
import sqlite3
import time
from contextlib import suppress
from itertools import pairwise
from tempfile import TemporaryDirectory

from gitcontribute_server import embedded
from gitcontribute_server.model import times
from gitcontribute_server.sandbox import add_project
from support.crashing import LOGINS, SET_SIZE, killed_afterwards, sync_project_until_killed, write_until_killed
from support.project_truth import SINCE_2025, assert_exact, project_coverage, served, truth
from support.reading import YEAR_2025, coverage, names, verdict


def test_a_hundred_kills_leave_no_set_half_replaced(database, request):
    rng = random.Random(9)
    for _ in range(1000 if request.config.getoption("--long") else 100):
        with killed_afterwards(write_until_killed, database) as receiver:
            acknowledged = receiver.recv()
            time.sleep(rng.uniform(0, 0.04))
        with receiver, suppress(EOFError):
            while True:
                acknowledged = receiver.recv()

        with embedded(database=database) as client:
            at = {"snapshot": client.corpus.get_stats().snapshot}
            written = times.from_datetime(coverage(client, LOGINS[0], "social_accounts", **at).observed_at)
            assert written >= acknowledged
            for login in LOGINS:
                assert set(names(client, login, "social_accounts", **at)) == {f"{written}/{n}" for n in range(SET_SIZE)}
    assert_intact(database)


def test_kills_during_a_projects_sync_lose_and_double_nothing(hub, new_database, request):
    rng = random.Random(4)
    project = add_project(hub.projects, "guild", items=300, end="2026-01-01")
    true = truth(hub, "guild", **SINCE_2025)
    for _ in range(20 if request.config.getoption("--long") else 1):
        settings = {"database": new_database(), "github_url": hub.url, "github_token": hub.token}
        held = []
        with embedded(**settings) as client, TemporaryDirectory() as scratch:
            for _ in range(5):
                with killed_afterwards(sync_project_until_killed, settings, scratch) as receiver:
                    with suppress(EOFError):
                        for _ in range(rng.randint(2, 3)):
                            receiver.recv()
                    time.sleep(rng.uniform(0, 0.02))

                receiver.close()
                held.append(served(client, "guild", **SINCE_2025))
                for name in (repository.full_name for repository in project.repositories):
                    if project_coverage(client, name, **YEAR_2025).status == "complete":
                        assert_exact(client, hub, name)

            assert held[0] != true
            assert all(earlier <= later for earlier, later in pairwise([*held, true]))
            assert verdict(client.github.sync_projects(["guild"], **SINCE_2025)) == ("complete", None)
            assert_exact(client, hub)
        assert_intact(settings["database"])


def assert_intact(database):
    if "://" not in database:
        assert sqlite3.connect(database).execute("PRAGMA integrity_check").fetchall() == [("ok",)]
