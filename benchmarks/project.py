"""A made-up owner's repositories and ten years of their items, as a sync would hand them to the corpus."""

import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

from benchmarks.population import YEAR, Population, node_id, skewed, word
from gitcontribute import v1 as pb
from gitcontribute_server.model import times
from gitcontribute_server.model.projects import (
    Listing,
    ProjectItem,
    RepositoryCoverage,
    RepositoryFindings,
    RepositoryUpdate,
)
from gitcontribute_server.model.readings import RepositorySighting, Sighting

OWNER, SMALL_OWNER = "example-project", "example-side-project"
BOT = 0
"""The user who wrote a fifth of all comments, and nothing else."""
COPIES = 25
"""The corpus holds each item that was recorded this many times, at other times."""

_REPOSITORIES = {OWNER: range(300), SMALL_OWNER: range(300, 310)}
_FIRST_ID = 2 * 10**8
SPAN = _BEGAN, _END = times.from_datetime(datetime(2016, 1, 1, tzinfo=UTC)), times.from_datetime(YEAR[1])
_ITEMS_A_THREAD = 8
_REPLIES = {
    pb.CONTRIBUTION_KIND_COMMENT: 60,
    pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW: 20,
    pb.CONTRIBUTION_KIND_LABEL: 10,
    pb.CONTRIBUTION_KIND_MERGE: 5,
    pb.CONTRIBUTION_KIND_CLOSE: 5,
    pb.CONTRIBUTION_KIND_DISCUSSION_COMMENT: 0.02,
}


def repository(rank):
    """The lower its rank, the more items a repository has."""
    return f"{OWNER}/{word(rank)}"


@dataclass(frozen=True)
class Project:
    """Fifty items for each actor of the population. One repository in 30 is private, and 3% of items have no author."""

    population: Population

    @property
    def items(self):
        return self.population.actors * 50

    @property
    def authors(self):
        """The lower its number, the more an author did."""
        return self.population.users[: self.population.actors // 5]

    def listings(self, tick):
        for login, ranks in _REPOSITORIES.items():
            number = _FIRST_ID + ranks[0]
            owner = Sighting(number, node_id("O", number), pb.ACTOR_KIND_ORGANIZATION, login, tick.sequence)
            listed = [
                RepositorySighting(_FIRST_ID + rank, node_id("R", _FIRST_ID + rank), word(rank), _private(rank), owner)
                for rank in ranks
            ]
            yield Listing(owner, tick.instant, listed, includes_private=True)

    def updates(self, tick, version):
        """Version 0 is the first read. In each later one, a thread in 50 has lost a reply and gained another."""
        threads = defaultdict(dict)
        authors = [self.population.user(number, tick, ()).sightings[0] for number in self.authors]
        for number in range(1, self.items // COPIES // _ITEMS_A_THREAD + 1, 50 if version else 1):
            dice = random.Random(number)
            rank, items = skewed(dice, _REPOSITORIES[SMALL_OWNER].stop), _thread(dice, number, authors, version)
            threads[rank][number, items[0].kind] = items
        coverage = RepositoryCoverage([(_BEGAN, tick.instant)], tick.instant, pb.ERROR_REASON_UNSPECIFIED)
        return [
            RepositoryUpdate(_FIRST_ID + rank, _private(rank), findings, coverage, b"{}", version)
            for rank in range(_REPOSITORIES[SMALL_OWNER].stop)
            for findings in [RepositoryFindings(threads[rank])]
        ]


def _private(rank):
    return rank % 30 == 29


def _thread(dice, number, authors, version):
    opening = dice.choice([pb.CONTRIBUTION_KIND_ISSUE, pb.CONTRIBUTION_KIND_PULL_REQUEST])
    at, items = dice.randrange(_BEGAN, _END - 30 * times.DAY, times.SECOND), []
    replies = dice.choices(list(_REPLIES), list(_REPLIES.values()), k=_ITEMS_A_THREAD - 1)
    for n, kind in enumerate([opening, *replies]):
        at += dice.randrange(0, 4 * times.DAY, times.SECOND)
        author = authors[1 + skewed(dice, len(authors) - 1)] if dice.random() > 0.03 else None
        if kind == pb.CONTRIBUTION_KIND_COMMENT and dice.random() < 0.2:
            author = authors[BOT]
        target = number * 1000 + n + (version if n == len(replies) else 0)
        items.append(ProjectItem(author, kind, at, f"IC_kwDO{target:014}", target, number, opening))
    return items
