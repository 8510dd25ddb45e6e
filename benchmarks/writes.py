"""What a write costs, and the RPCs that read or edit the whole corpus. All that writes does so on a copy."""

import time
from contextlib import closing
from datetime import UTC, datetime
from functools import partial

import grpc

from benchmarks.building import HOST
from benchmarks.population import login
from benchmarks.stores import serving
from benchmarks.timing import Figure, Meter
from gitcontribute import Client
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.model import facets

_SETS = [facet for facet in facets.BY_DEFAULT if facet not in (pb.FACET_PROFILE, pb.FACET_CONTRIBUTIONS)]
_ONE_ROW_A_MESSAGE = (
    "from gitcontribute_server.corpus.export import text_formats; from gitcontribute_server.cli.main import main\n"
    "assert text_formats._PIECE_ROWS; text_formats._PIECE_ROWS = 1; main()"
)


def writes(store, env, patience, parts):
    with (
        store.scratch() as location,
        serving(location, env) as address,
        grpc.insecure_channel(address) as channel,
        Client(address) as client,
    ):
        meter = Meter(channel, patience)
        if "recording" in parts:
            with closing(Corpus(location)) as corpus:
                yield from _recording(meter, corpus, store, rounds=15 if patience else 3)
                yield from _growth(corpus, store)
        if "editing" in parts:
            yield from _editing(meter, client.corpus)


def _recording(meter, corpus, store, rounds):
    """`Corpus.record`, in this process, with batches of the sizes that a sync hands it."""
    population = store.population
    rows = {
        "100 new profiles": (100, [pb.FACET_PROFILE], population.actors, 0),
        "100 changed profiles": (100, [pb.FACET_PROFILE], 0, 30),
        "the sets of 10 accounts": (10, _SETS, 2 * population.actors, 0),
        "a year of 10 accounts": (10, [pb.FACET_CONTRIBUTIONS], 3 * population.actors, 0),
    }
    for name, (size, wanted, first, version) in rows.items():
        calls = []
        for at in range(first, first + size * rounds, size):
            tick = corpus.tick()
            batch = [population.user(number, tick, wanted, version) for number in range(at, at + size)]
            calls.append(partial(corpus.record, HOST, batch))
        yield f"Write {name}", meter.once_each(*calls)


def _growth(corpus, store):
    population = store.population
    numbers = [number for number in population.active if number not in population.changing][-200:]

    def refresh():
        for at in range(0, len(numbers), 100):
            tick = corpus.tick()
            corpus.record(HOST, [population.user(number, tick, facets.BY_DEFAULT) for number in numbers[at : at + 100]])

        return store.size(corpus)

    sizes = [refresh() for _ in range(6)]  # the first fills what room the pages had
    added = (sizes[-1] - sizes[0]) / (len(sizes[1:]) * len(numbers) * len(facets.BY_DEFAULT))
    yield "Growth by a refresh that changes nothing", Figure(added, "bytes", at_most=400, note="per actor and facet")


def _editing(meter, corpus):
    names = [f"name-{n}" for n in range(9)]
    yield "NameSnapshot", meter.once_each(*(partial(corpus.name_snapshot, name) for name in names))
    yield "RemoveSnapshotName", meter.once_each(*(partial(corpus.remove_snapshot_name, name) for name in names))
    yield "ForgetActors, one", meter.once_each(partial(corpus.forget_actors, [login(10)]))
    yield "Prune, all history", meter.once_each(partial(corpus.prune, datetime.now(UTC)))


def export(corpus, store, env, patience):
    """Both servers send the same files. Each is read for a while, or to its end."""

    def rate(service, limit):
        rows, began = 0, time.perf_counter()
        with closing(service.export()) as pieces:
            for piece in pieces:
                rows += piece.rows
                if time.perf_counter() - began > limit:
                    break
        return rows / (time.perf_counter() - began)

    limit = 1 + 30 * patience
    batched = rate(corpus, limit)
    with serving(store.location, env, program=["-c", _ONE_ROW_A_MESSAGE]) as address, Client(address) as client:
        single = rate(client.corpus, limit)
    note = f"{batched:,.0f} rows/s against {single:,.0f}"
    yield "Export, against one-row messages", Figure(batched / single, "times", at_least=20, note=note)
