"""The command, from start to exit, against a Python that only imports its two largest libraries."""

import re
import subprocess
import sys
from functools import partial
from statistics import median

from benchmarks.population import COMMON_WORD, login
from benchmarks.stores import PROGRAM
from benchmarks.timing import Figure, seconds


def command(store, address, env, rounds):
    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], env=env, check=True, capture_output=True, text=True)

    embedded = ["--database", store.location]
    rows = {
        "show": (["show", login(10), *embedded], 1.2),
        "show --server": (["show", login(10), "--server", address], None),
        "search": (["search", COMMON_WORD, *embedded], None),
        "--help": (["--help"], None),
    }
    imports = partial(python, "-c", "import grpc, sqlalchemy")
    # With one round, which only shows that the commands run, nothing is warmed up and the imports are timed once.
    once = seconds(imports) if rounds == 1 else None
    for name, (arguments, at_most) in rows.items():
        run = partial(python, *PROGRAM, *arguments)
        if not once:
            run()  # a first run writes the bytecode
        pairs = [(seconds(run), once or seconds(imports)) for _ in range(rounds)]
        note = f"{median(own for own, _ in pairs) * 1000:.0f} ms"
        yield (
            f"`gitcontribute {name}`",
            Figure(median(own / bare for own, bare in pairs), "imports", at_most, note=note),
        )
    loaded = re.findall(r"\| +(grpc|sqlalchemy)$", python("-X", "importtime", *PROGRAM, "--help").stderr, re.MULTILINE)
    yield "`gitcontribute --help` loads, of grpc and sqlalchemy", Figure(len(loaded), "modules", at_most=0)
