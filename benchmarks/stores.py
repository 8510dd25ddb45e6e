"""Built corpora on each store, and servers over them."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from pathlib import Path

import psycopg

from benchmarks import copying
from benchmarks.building import build, build_project
from benchmarks.project import COPIES, SPAN, Project
from support.postgres import ThrowawayPostgres, find_binaries

PROGRAM = ("-m", "gitcontribute_server")


class _Store:
    """A population's corpus in `folder`, built unless it is there already."""

    def __init__(self, folder, population):
        self.population = population
        self._folder = folder
        self._open(f"corpus_{population.actors}", self._build)

    def larger(self, copies):
        """The store of a corpus that holds each actor several times."""

        def multiplied(location):
            copying.multiply_actors(location, copies)
            return self.snapshots

        larger = copy(self)
        larger.population = replace(self.population, copies=copies)
        larger._open(f"{self._name}_times_{copies}", multiplied, template=self._name)
        return larger

    def of_project(self):
        """The store of a corpus that holds a large project, which is its `project`."""

        def multiplied(location):
            snapshots = build_project(location, other.project)
            copying.multiply_project_items(location, COPIES, SPAN)
            return snapshots

        other = copy(self)
        other.project = Project(self.population)
        other._open(f"project_{other.project.items}", multiplied)
        return other

    def _open(self, name, fill, template=None):
        self._name, self.location = name, self._location(name)
        manifest = self._folder / f"{name}.{self.title}.json"
        if not manifest.exists():
            print(f"Building {name} on {self.title}", file=sys.stderr)
            self._drop(name)
            snapshots = fill(self._create(name, template))
            self.settle(name)
            manifest.write_text(json.dumps(snapshots))
        self.snapshots = json.loads(manifest.read_text())

    def warm(self):
        """Reads the files once, so that no figure depends on what the system happens to have cached."""
        for path in self._files():
            with suppress(FileNotFoundError), path.open("rb") as file:
                while file.read(2**24):
                    pass

    @contextmanager
    def scratch(self, *, empty=False):
        """The location of a copy, for what writes."""
        self._drop("scratch")
        try:
            yield self._create("scratch", None if empty else self._name)
        finally:
            self._drop("scratch")


class SQLite(_Store):
    title = "SQLite"

    def settle(self, name):
        """Nothing runs in the background."""

    def size(self, corpus):
        with corpus.database.reading() as session:
            used = (
                "SELECT (page_count - freelist_count) * page_size"
                " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            )
            return session.cursor.execute(used).fetchone()[0]

    def _build(self, location):
        return build(location, self.population)

    def _files(self):
        return [Path(self.location)]

    def _location(self, name):
        return str(self._folder / f"{name}.db")

    def _create(self, name, template=None):
        if template:
            shutil.copy(self._location(template), self._location(name))  # it was closed, so it has no log
            os.sync()
        return self._location(name)

    def _drop(self, name):
        for file in self._folder.glob(f"{name}.db*"):
            shutil.rmtree(file) if file.is_dir() else file.unlink()


class PostgreSQL(_Store):
    title = "PostgreSQL"

    def __init__(self, folder, population, server):
        self._server = server
        super().__init__(folder, population)

    def settle(self, name):
        """What autovacuum would do within minutes."""
        self._execute("VACUUM ANALYZE", name)
        self._execute("CHECKPOINT")

    def size(self, corpus):
        with corpus.database.outside_transaction() as session:
            session.cursor.execute("VACUUM")  # as autovacuum does between refreshes
            return session.cursor.execute("SELECT pg_database_size(current_database())").fetchone()[0]

    def _build(self, location):
        original = SQLite(self._folder, self.population)
        copying.copy_corpus(original.location, location)
        return original.snapshots

    def _files(self):
        with psycopg.connect(self.location) as connection:
            [(oid,)] = connection.execute("SELECT oid FROM pg_database WHERE datname = current_database()")
        return self._folder.glob(f"postgresql/data/base/{oid}/*")

    def _location(self, name):
        return self._server.url(name)

    def _create(self, name, template=None):
        self._execute(f"CREATE DATABASE {name} TEMPLATE {template or 'template1'} STRATEGY FILE_COPY")
        return self._location(name)

    def _drop(self, name):
        self._execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")

    def _execute(self, statement, name="postgres"):
        with psycopg.connect(self._location(name), autocommit=True) as connection:
            connection.execute(statement)


@contextmanager
def postgresql(folder, population):
    binaries = find_binaries()
    if not binaries:
        sys.exit(
            "PostgreSQL's server binaries (initdb, pg_ctl) are not installed. Install them, or pass --sqlite-only."
        )
    (folder / "postgresql").mkdir(exist_ok=True)
    with ThrowawayPostgres(binaries, durable=True, folder=folder / "postgresql") as server:
        yield PostgreSQL(folder, population, server)


def environment(folder, github_url="http://127.0.0.1:9", token=None):
    """For a child process: none of the developer's settings, never GitHub itself, and bytecode kept as installed."""
    own = re.compile(r"(GITCONTRIBUTE|GITHUB|GH)_.*|PYTHONDONTWRITEBYTECODE")
    inherited = {name: value for name, value in os.environ.items() if not own.fullmatch(name)}
    settings = {"GITCONTRIBUTE_GITHUB_URL": github_url}
    settings["GH_PATH"] = str(Path(folder, "no-gh"))
    return inherited | settings | ({"GITHUB_TOKEN": token} if token else {})


@contextmanager
def serving(location, env, program=PROGRAM, options=()):
    """The address of `gitcontribute serve`, in a process of its own."""
    arguments = ["serve", "--database", location, "--listen", "127.0.0.1:0", "--log-level", "error", *options]
    with subprocess.Popen([sys.executable, *program, *arguments], env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            announced = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())
            if not announced:
                sys.exit("The server did not start.")
            yield announced[0]
        finally:
            server.terminate()
