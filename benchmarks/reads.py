"""The reads. A row's name begins with its RPC, if it has one."""

import asyncio
import random
from contextlib import closing
from functools import partial
from statistics import median

from benchmarks.pages import Pages
from benchmarks.population import COMMON_WORD, RARE_WORD, YEAR, login, organization_login
from benchmarks.project import OWNER
from benchmarks.timing import Figure, seconds
from gitcontribute import AsyncClient
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.store import Corpus


def samples(numbers, size):
    """Other accounts for each call, so that none is answered from what the one before left in a cache."""
    dice = random.Random(size)
    return [[login(number) for number in dice.sample(numbers, min(size, len(numbers)))] for _ in range(200)]


def _each(method, arguments, **shared):
    return [partial(method, each, **shared) for each in arguments]


def bounded_reads(meter, corpus, store):
    users = store.population.users_and_copies
    yield "GetActors, 1 ref", meter.measure(*_each(corpus.get_actors, samples(users, 1)), at_most=4)
    yield "GetActors, 100 refs", meter.measure(*_each(corpus.get_actors, samples(users, 100)), at_most=15)
    with closing(Corpus(store.location)) as opened:
        pages = Pages(corpus, store, opened.tokens)
    grids = {"SearchActors": pages.actors, "ReadActorFacet": pages.children, "SearchContributions": pages.contributions}
    for rpc, cases in grids.items():
        for name, figure in meter.worst(cases(), at_most=15).items():
            yield f"{rpc}, page of 100: {name}", figure
    searches = {
        "a word with one hit": (_each(corpus.search_actors, _words_of_one_login(store.population)), 1.5),
        "a rare word": ([partial(corpus.search_actors, RARE_WORD)], 6),
        "a word in 15% of profiles": ([partial(corpus.search_actors, COMMON_WORD)], 80),
    }
    for name, (calls, at_most) in searches.items():
        yield f"SearchActors, {name}", meter.measure(*calls, at_most=at_most)


def _words_of_one_login(population):
    return [each.partition("-")[2] for [each] in samples(population.users, 1)]


def sums(meter, corpus, store):
    summarize = partial(corpus.summarize_contributions, start=YEAR[0], end=YEAR[1], page_size=1000)
    summaries = {
        f"by {' and '.join(groups)}": partial(summarize, samples(store.population.active, 100)[0], group_by=groups)
        for groups in (["actor"], ["repository"], ["owner"], ["kind"], ["month"], ["actor", "kind"])
    }
    yield "SummarizeContributions, a year of 100 actors: worst", meter.worst(summaries, at_most=150)["worst"]
    rows = {
        "SummarizeContributions, everyone by kind": (partial(corpus.summarize_contributions, group_by=["kind"]), 196),
        "GetStats": (corpus.get_stats, 87),
        "ListChanges, a page of 100": (partial(corpus.list_changes, store.snapshots["old"], page_size=100), 42),
    }
    for name, (call, at_most) in rows.items():
        yield name, meter.measure(call, at_most=at_most)


def project_reads(meter, corpus, store):
    with closing(Corpus(store.location)) as opened:
        pages = Pages(corpus, store, opened.tokens)
    for name, figure in meter.worst(pages.project_items(), at_most=15).items():
        yield f"SearchContributions, 100 of a project's items: {name}", figure
    year = {"start": YEAR[0], "end": YEAR[1], "projects": [OWNER]}
    summarize = partial(corpus.summarize_contributions, sources=["github_repository"], group_by=["kind"], **year)
    yield "SummarizeContributions, a project's year by kind", meter.measure(summarize)
    rule = year | {"people": [login(number) for number in store.project.authors[:1000]], "tests": {"at_least": 50}}
    yield "EvaluateRule, a project's year of 1,000 people", meter.measure(partial(corpus.evaluate_rule, rule))


def other_reads(meter, corpus, store):
    active, old = store.population.active, store.snapshots["old"]
    contributors = [each for [each] in samples(active, 1)]
    changing = [each for [each] in samples(store.population.changing, 1)]
    rows = {
        "GetActors, 100 refs with every facet, old": _each(corpus.get_actors, samples(active, 100), snapshot=old),
        "GetActorFacets, 100 refs": _each(corpus.get_actor_facets, samples(active, 100)),
        "ListMembers, a page of 100": [partial(corpus.list_members, organization_login(0), page_size=100)],
        "SearchActors, with the total": [partial(corpus.search_actors, min_followers=10, include_total=True)],
        "EvaluateRule, a year of 100 actors": [
            partial(
                corpus.evaluate_rule, {"start": YEAR[0], "end": YEAR[1], "people": people, "tests": {"at_least": 50}}
            )
            for people in samples(active, 100)
        ],
        "ListContributionPeriods, a year with its days": _each(corpus.list_contribution_periods, contributors),
        "ListObservations, 20 with payloads": _each(corpus.list_observations, changing),
        "ListChanges, one actor": [partial(corpus.list_changes, old, actors=[each]) for each in changing],
        "WatchChanges, to its first message": [lambda: next(corpus.watch_changes(old, page_size=100))],
        "GetSnapshot": [corpus.get_snapshot],
        "ListSnapshots": [corpus.list_snapshots],
    }
    for name, calls in rows.items():
        yield name, meter.measure(*calls)


def clients(meter, corpus, channel, address, store):
    """The same look-ups by each way in. The unit is the same blocking, empty call."""
    stub = pb.CorpusServiceStub(channel)
    yield "Empty RPC", Figure(median(seconds(meter.empty) for _ in range(500)) * 1000, "ms")
    with asyncio.Runner() as runner:
        asynchronous, loop = AsyncClient(address), runner.get_loop()
        ways = {
            "raw stub": lambda refs: stub.GetActors(pb.GetActorsRequest(refs=refs)),
            "AsyncClient": lambda refs: loop.run_until_complete(asynchronous.corpus.get_actors(refs)),
            "Client, then to_dict()": lambda refs: corpus.get_actors(refs).to_dict(),
        }
        for size in (1, 100):
            for name, way in ways.items():
                yield f"GetActors of {size}, {name}", meter.measure(*_each(way, samples(store.population.users, size)))
        runner.run(asynchronous.close())
