"""Builds a corpus, times every RPC, both clients and the command, and prints each figure with its bound."""

import argparse
import os
import platform
import re
import sqlite3
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

import grpc

from benchmarks import reads, writes
from benchmarks.agents import agents
from benchmarks.command import command
from benchmarks.load import load
from benchmarks.population import Population
from benchmarks.stores import SQLite, environment, postgresql, serving
from benchmarks.syncs import syncs
from benchmarks.timing import Figure, Meter
from gitcontribute import Client
from gitcontribute import v1 as pb
from gitcontribute_server.service.table import RPCS

_PARTS = tuple("bounded sums reads clients agents export command load project recording editing syncs".split())  # noqa: SIM905
_READS = tuple(name for name, rpc in RPCS.items() if rpc.lane == "read")
_SMALL_READ_UNITS = 5
_SCALING_ROWS = ("GetActors", "page of 100", "Write ")


def main():
    parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="500 actors and few repeats: shows only that it runs")
    parser.add_argument(
        "--large", type=int, nargs="?", const=10, metavar="TIMES", help="also compare with ten times the corpus"
    )
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the corpora here, and reuse those that are")
    parser.add_argument("--sqlite-only", action="store_true", help="leave PostgreSQL out")
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS, help="run only these parts")
    options = parser.parse_args()
    population = Population(500 if options.quick else 100_000)
    print(
        f"{population.actors:,} actors; {os.cpu_count()} cores, {platform.machine()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}. A unit is one empty RPC."
    )
    with ExitStack() as stack:
        folder = (options.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        if not options.keep:
            folder.chmod(0o711)  # under root, PostgreSQL runs as another user

        def run(store, parts):
            return _measure(folder, store, parts, options.quick)

        base = _table("SQLite", run(SQLite(folder, population), options.only))
        if not options.sqlite_only:
            with postgresql(folder, population) as store:
                _table("PostgreSQL", _with_small_reads(base, run(store, options.only)))
        if options.large:
            parts = [part for part in ("bounded", "recording") if part in options.only]
            larger = run(SQLite(folder, population).larger(options.large), parts)
            rows = ((name, figure) for name, figure in larger if any(part in name for part in _SCALING_ROWS))
            _table(f"SQLite at {options.large} times the corpus, against SQLite", _against(base, rows))
    timed = {re.split(r"\W", name)[0] for name in base}
    missing = [method.name for service in pb.SERVICES for method in service.methods if method.name not in timed]
    if missing and options.only == _PARTS:
        sys.exit(f"No row times {', '.join(missing)}.")


def _measure(folder, store, parts, quick):
    env, patience = environment(folder), 0 if quick else 0.4
    with _served(store, env, patience) as (address, channel, corpus, meter):
        reading = {
            "bounded": reads.bounded_reads(meter, corpus, store),
            "sums": reads.sums(meter, corpus, store),
            "reads": reads.other_reads(meter, corpus, store),
            "clients": reads.clients(meter, corpus, channel, address, store),
            "agents": agents(meter, store, address, env),
            "export": writes.export(corpus, store, env, patience),
            "command": command(store, address, env, rounds=1 if quick else 11),
        }
        for part, rows in reading.items():
            if part in parts:
                store.warm()
                yield from rows
    if "load" in parts:
        yield from load(folder, store, env, patience)
    if "project" in parts:
        large = store.of_project()
        large.warm()
        with _served(large, env, patience) as (_, _, corpus, meter):
            yield from reads.project_reads(meter, corpus, large)
    if "recording" in parts or "editing" in parts:
        yield from writes.writes(store, env, patience, parts)
    if "syncs" in parts:
        yield from syncs(folder, store, 5 if quick else 100, patience)


@contextmanager
def _served(store, env, patience):
    with serving(store.location, env) as address, grpc.insecure_channel(address) as channel, Client(address) as client:
        yield address, channel, client.corpus, Meter(channel, patience)


def _with_small_reads(base, rows):
    """Adds how the reads that are small on SQLite compare with it."""
    ratios = {}
    for name, figure in rows:
        yield name, figure
        if figure.unit == "units" and base[name].value <= _SMALL_READ_UNITS and name.startswith(_READS):
            ratios[name] = figure.value / base[name].value
    if ratios:
        worst = max(ratios, key=ratios.get)
        typical = Figure(median(ratios.values()), "times", at_most=2, note=f"of {len(ratios)} rows")
        yield "Small reads against SQLite: median", typical
        yield "Small reads against SQLite: worst", Figure(ratios[worst], "times", at_most=2, note=worst)


def _against(base, rows):
    """A time as a multiple of the same row's in `base`. Other figures keep their own bounds."""
    for name, figure in rows:
        if figure.unit == "units":
            note = f"{figure.value:,.1f} {figure.unit}, {figure.note}"
            yield name, Figure(figure.value / base[name].value, "times", at_most=2, note=note)
        else:
            yield name, figure


def _table(title, rows):
    """Prints each row as it comes, in Markdown."""
    print(f"\n## {title}\n\n| Work | Figure | Bound | | |\n|---|---|---|---|---|", flush=True)
    figures = {}
    for name, figure in rows:
        figures[name] = figure
        print(f"| {name} | {figure.text} | {figure.bound} | {figure.verdict} | {figure.note} |", flush=True)
    return figures


if __name__ == "__main__":
    main()
