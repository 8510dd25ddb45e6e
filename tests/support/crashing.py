"""Writers for another process, which go on until they are killed."""

import multiprocessing
import tempfile
from contextlib import contextmanager

import pytest

from gitcontribute import v1 as pb
from gitcontribute_server import embedded
from gitcontribute_server.corpus.projects import record
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model import times
from gitcontribute_server.model.readings import Findings, Reading, SetMember, Sighting
from gitcontribute_server.sync.projects import recorder
from support.project_truth import SINCE_2025, use_short_pages

LOGINS = [f"user{n}" for n in range(4)]
SET_SIZE = 150


@contextmanager
def killed_afterwards(writer, *arguments):
    """Runs `writer(*arguments, pipe)` during the block, and gives the other end of its pipe."""
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(["psycopg", "gitcontribute_server.runtime.embedding", __name__])
    receiver, sender = processes.Pipe(duplex=False)
    process = processes.Process(target=writer, args=(*arguments, sender))
    process.start()
    sender.close()
    try:
        yield receiver
    finally:
        process.kill()
        process.join()


def generation(tick):
    """Every account's social accounts, each named after this read."""
    observation = pb.Observation(
        facet=pb.FACET_SOCIAL_ACCOUNTS,
        status=pb.COVERAGE_STATUS_COMPLETE,
        complete=True,
        authorization_scope=pb.AUTHORIZATION_SCOPE_PUBLIC,
        observation_sequence=tick.sequence,
        observed_at=times.stamp(tick.instant),
    )
    links = (pb.SocialAccount(provider="generic", url=f"{tick.instant}/{n}") for n in range(SET_SIZE))
    reading = Reading(observation, members=[SetMember(pb.FacetItem(social_account=link)) for link in links])
    return [
        Findings([Sighting(number, None, pb.ACTOR_KIND_USER, login, tick.sequence)], [reading])
        for number, login in enumerate(LOGINS, 1)
    ]


def write_until_killed(database, acknowledged):
    corpus = Corpus(database)
    while True:
        tick = corpus.tick()
        corpus.record("127.0.0.1", generation(tick))
        acknowledged.send(tick.instant)


def sync_project_until_killed(settings, scratch, about_to_write):
    """Reads `guild` in many small writes, and announces each."""
    tempfile.tempdir = scratch  # a killed server cannot remove its socket's folder
    patch, store = pytest.MonkeyPatch(), record.record_updates
    use_short_pages(patch)
    patch.setattr(recorder, "_EVERY_ITEMS", 10)
    patch.setattr(record, "record_updates", lambda *arguments: about_to_write.send(None) or store(*arguments))
    with embedded(**settings) as client:
        client.github.sync_projects(["guild"], **SINCE_2025)
