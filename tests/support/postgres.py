"""A throwaway PostgreSQL server, from the binaries on this machine."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg


def find_binaries():
    """The folder that holds initdb and pg_ctl, or None."""
    on_path = shutil.which("initdb")
    found = Path(on_path).resolve() if on_path else max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and found.parent


class ThrowawayPostgres:
    """`durable` keeps PostgreSQL's own settings for writing to disk, as a benchmark must.

    Data in a given `folder` stays there, and is served again the next time.
    """

    def __init__(self, binaries, *, durable=False, folder=None):
        self._kept = folder
        self._binaries = binaries
        self._options = (
            "" if durable else "-c fsync=off -c full_page_writes=off -c autovacuum=off -c shared_buffers=32MB"
        )
        self._user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root

    def __enter__(self):
        self._folder = self._kept or tempfile.mkdtemp(prefix="gitcontribute-postgres-")
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        if not Path(self._folder, "data").exists():
            self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        try:
            self.stop()
        finally:
            if not self._kept:
                shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -c max_connections=200 {self._options}"
        self._run("pg_ctl", "start", "--wait", "--log", f"{self._folder}/log", "--options", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    @property
    def log_text(self):
        return Path(self._folder, "log").read_text()

    def url(self, name):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def create_database(self, name, template="template1"):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return self.url(name)

    def _run(self, program, *arguments):
        command = [self._binaries / program, "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)
