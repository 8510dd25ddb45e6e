"""Tools, as the official MCP client calls them: on standard input and output of `gitcontribute mcp --server`."""

import sys
from functools import partial

import mcp
from anyio.from_thread import start_blocking_portal

from benchmarks.population import YEAR
from benchmarks.reads import samples
from benchmarks.stores import PROGRAM


def agents(meter, store, address, env):
    started = mcp.StdioServerParameters(command=sys.executable, args=[*PROGRAM, "mcp", "--server", address], env=env)
    rule = {"start": YEAR[0].isoformat(), "end": YEAR[1].isoformat(), "tests": [{"at_least": 50}]}
    users, active = store.population.users, store.population.active
    rows = {
        "1 ref": ("corpus.get_actors", [{"refs": refs} for refs in samples(users, 1)]),
        "100 refs": ("corpus.get_actors", [{"refs": refs} for refs in samples(users, 100)]),
        "a year of 100 actors": (
            "corpus.evaluate_rule",
            [{"rule": rule | {"people": people}} for people in samples(active, 100)],
        ),
    }
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(mcp.Client(started)) as session:

        def call(tool, arguments):
            result = portal.call(session.call_tool, tool, arguments)
            if result.is_error:
                sys.exit(f"{tool} failed: {result.content[0].text}")
            return len(result.content[0].text.encode())

        for work, (tool, cases) in rows.items():
            note = f"; {call(tool, cases[0]):,} bytes"
            yield f"MCP `{tool}`, {work}", meter.measure(*(partial(call, tool, each) for each in cases), note=note)
