"""A writer for another process, which replaces sets until it is killed."""

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model import times
from gitcontribute_server.model.readings import Findings, Reading, SetMember, Sighting

LOGINS = [f"user{n}" for n in range(4)]
SET_SIZE = 150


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
