"""Many callers at once, small reads beside heavy work, and more than one worker."""

import multiprocessing
import os
import time
from contextlib import closing, contextmanager
from functools import partial
from itertools import cycle
from statistics import median

from benchmarks.callers import rate
from benchmarks.population import YEAR
from benchmarks.reads import samples
from benchmarks.stores import environment, serving
from benchmarks.timing import Figure, seconds
from gitcontribute import Client
from gitcontribute import v1 as pb
from gitcontribute_server.sandbox import Sandbox, add_project

_HEALTH, _GET_ACTORS = "/grpc.health.v1.Health/Check", "/gitcontribute.v1.CorpusService/GetActors"
_CALLERS = 64
_PROJECT = "busy-project"


def load(folder, store, env, patience):
    span = 5 * patience or 0.1
    refs = samples(store.population.users, 1)
    with serving(store.location, env) as address:
        yield from _crowds(store, address, env, refs, span, rounds=3 if patience else 1)
        heavy_read = partial(_read_heavily, samples(store.population.active, 100))
        yield "A small read beside four heavy readers", _beside(address, refs, [heavy_read] * 4, span)
        yield "A small read beside an export", _beside(address, refs, [_export], span)
    with (
        _github_with_a_project(items=store.population.actors // 5) as (url, token),
        store.scratch() as location,
        serving(location, environment(folder, url, token)) as syncing,
    ):
        yield "A small read beside a project's sync", _beside(syncing, refs, [_sync_project], span)


def _crowds(store, address, env, refs, span, rounds):
    """Rates that are compared are taken in turns, so that each meets the same machine."""
    requests = [pb.GetActorsRequest(refs=each).SerializeToString() for each in refs]

    def rates(*cases):
        return map(median, zip(*([rate(*case, span) for case in cases] for _ in range(rounds)), strict=True))

    crowd = (address, _GET_ACTORS, requests, _CALLERS)
    many, one, health = rates(crowd, (address, _GET_ACTORS, requests, 1), (address, _HEALTH, [b""], _CALLERS))
    name = f"GetActors with {_CALLERS} callers"
    yield f"{name}, against the health check", _ratio(many, health, at_least=0.4)
    yield f"{name}, against one caller", _ratio(many, one, at_least=1.2)

    workers = os.process_cpu_count()
    with serving(store.location, env, options=["--workers", str(min(workers, 8))]) as shared:
        yield f"{name} and a worker for each core, against one", _ratio(*rates((shared, *crowd[1:]), crowd))


def _ratio(own, other, at_least=None):
    return Figure(own / other, "times", at_least=at_least, note=f"{own:,.0f} a second against {other:,.0f}")


def _read_heavily(rosters, client):
    for roster in rosters:
        client.corpus.summarize_contributions(roster, start=YEAR[0], end=YEAR[1], group_by=["owner"], page_size=1000)


def _export(client):
    for _ in client.corpus.export():
        pass


def _sync_project(client):
    client.github.sync_projects([_PROJECT], start=YEAR[0], full=True)


def _beside(address, refs, works, span):
    """The median look-up while each work is repeated by a process of its own, against that with none."""
    with Client(address) as client:

        def look_up_time():
            taken, until, in_turn = [], time.monotonic() + span, cycle(refs)
            while not taken or time.monotonic() < until:
                taken.append(seconds(partial(client.corpus.get_actors, next(in_turn))))
                time.sleep(0.002)  # callers come at any moment, and not only just after an answer
            return median(taken)

        alone = look_up_time()
        with _running([partial(_repeat, work, address) for work in works]):
            time.sleep(span / 2)
            beside = look_up_time()
    return Figure(beside / alone, "times", at_most=4, note=f"{beside * 1000:.2f} ms against {alone * 1000:.2f}")


def _repeat(work, address, say):
    with Client(address) as client:
        client.corpus.get_snapshot()
        say(None)
        while True:
            work(client)


def _serve_project(items, say):
    with Sandbox(quota=10**7) as hub:
        add_project(hub.projects, _PROJECT, items=items, start=YEAR[0], end=YEAR[1])
        say((hub.url, hub.token))
        while True:
            time.sleep(60)


@contextmanager
def _github_with_a_project(items):
    """In a process of its own, since serving it would slow the timed calls of this one."""
    with _running([partial(_serve_project, items)]) as [access]:
        yield access


@contextmanager
def _running(functions):
    """Runs each in a process, and gives what each says once it is ready. One that ends early is an error."""
    processes = []
    try:
        pipes = [multiprocessing.Pipe(duplex=False) for _ in functions]
        for function, (_, sending) in zip(functions, pipes, strict=True):
            with closing(sending):
                processes.append(multiprocessing.Process(target=function, args=[sending.send]))
                processes[-1].start()
        yield [receiving.recv() for receiving, _ in pipes]
        assert all(process.is_alive() for process in processes), "The heavy work failed."
    finally:
        for process in processes:
            process.terminate()
            process.join()
