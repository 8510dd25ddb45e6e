"""Corpora that released versions wrote, as tests/corpus/formats/record.py stored them."""

import hashlib
import json
import sqlite3
from compression import zstd
from contextlib import closing
from pathlib import Path

import psycopg

from support import released_world as world

STORED = Path(__file__).parent.parent / "corpus/formats"
RELEASED_FORMATS = sorted(folder.name for folder in STORED.glob("[0-9]*"))


class ReleasedCorpus:
    """Fills an empty database with the corpus and its queue, as the release left them when it was killed.

    The sandbox becomes the GitHub that the release read, and its unfinished jobs those of `world.OWNER_TOKEN` there.
    """

    def __init__(self, database, hub, format="0001"):
        self._folder = STORED / format / ("postgresql" if "://" in database else "sqlite")
        self.facts = json.loads((self._folder / "facts.json").read_text())
        self._lines = _line(self.facts["github_url"]), _line(hub.url)
        world.populate(hub)
        world.change(hub)
        if "://" in database:
            with psycopg.connect(database) as connection:
                connection.execute(self._dump("corpus"))
        else:
            Path(f"{database}.run").mkdir()
            for name, file, mode in (("corpus", database, "WAL"), ("queue", f"{database}.run/queue.db", "DELETE")):
                with closing(sqlite3.connect(file)) as connection:
                    connection.executescript(f"PRAGMA journal_mode = {mode}; {self._dump(name)}")

    def answers(self):
        """Each has the `role` that asked, the SDK's `method` and its `arguments`, and the release's `answer`."""
        with zstd.open(self._folder / "answers.jsonl.zst", "rt") as file:
            return [json.loads(line) for line in file]

    def _dump(self, name):
        return (self._folder / f"{name}.sql").read_text().replace(*self._lines)


def _line(github_url):
    """How 0.1.0 named a job's GitHub URL and credential. The sandbox's port, and so this, differs with each run."""
    fingerprint = hashlib.sha256(world.OWNER_TOKEN.encode()).hexdigest()[:12]
    return hashlib.sha256(f"{github_url} {fingerprint}".encode()).hexdigest()[:16]
