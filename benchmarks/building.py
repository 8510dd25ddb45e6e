"""Builds corpora through the real recorders. `copying` makes them larger."""

import gc
import sys
import time
from contextlib import closing

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.lists import record_listing
from gitcontribute_server.corpus.projects.record import record_updates
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model import facets

HOST = "127.0.0.1"
VERSIONS = 20
_BATCH = 1000


def build(location, population):
    """Returns two snapshots: `old`, after the first read of everyone, and `middle`, halfway through the versions."""
    corpus, began = Corpus(location), time.monotonic()

    def record(what, numbers, findings):
        for at in range(0, len(numbers), _BATCH):
            tick = corpus.tick()
            corpus.record(HOST, [findings(number, tick) for number in numbers[at : at + _BATCH]])
        print(f"{time.monotonic() - began:6.0f} s  {what}", file=sys.stderr, flush=True)

    def first_read(number, tick):
        return population.user(number, tick, facets.BY_DEFAULT if number in population.active else [pb.FACET_PROFILE])

    def version_of(version):
        return lambda number, tick: population.user(number, tick, version=version * (number in population.changing))

    gc.disable()  # a batch is a million objects, and none is in a cycle
    try:
        if corpus.database.path:
            with corpus.database.outside_transaction() as session:
                session.cursor.execute("PRAGMA cache_size = -2000000")  # so that a batch's pages are written once
        record("organizations", range(population.organizations), population.organization)
        record("users, sets and contributions", population.users, first_read)
        record("members", [0], population.members)
        snapshots = {"old": corpus.latest_snapshot()}
        for version in range(1, VERSIONS):
            if version == VERSIONS // 2:
                record("a refresh of every profile", population.users, version_of(version))
                snapshots["middle"] = corpus.latest_snapshot()
            else:
                record(f"version {version + 1}", population.changing, version_of(version))
        return snapshots
    finally:
        gc.enable()
        corpus.close()


def build_project(location, project):
    """Returns the snapshot `old`, after the first read. Two refreshes follow it."""
    with closing(Corpus(location)) as corpus:
        snapshots = {}
        for version in range(3):
            tick = corpus.tick()
            for listing in project.listings(tick):
                record_listing(corpus, HOST, listing)
            record_updates(corpus, HOST, project.updates(tick, version))
            snapshots.setdefault("old", corpus.latest_snapshot())
        return snapshots
