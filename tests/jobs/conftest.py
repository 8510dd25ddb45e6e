import json
import os
import subprocess
import threading

import pytest

from gitcontribute import Client
from gitcontribute_server.jobs import tasks
from support.serving import COMMAND, eventually


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(tasks, "RETRY_SECONDS", (0, 0))


@pytest.fixture
def crowd(hub):
    """A function that adds so many users, and gives their logins."""

    def add(count, **fields):
        return [hub.add_user(f"user{number}", **fields).login for number in range(count)]

    return add


@pytest.fixture
def finish():
    """A function that watches a job, and gives it as it ended."""
    return lambda client, job: list(client.github.watch_job(job.id, timeout=120))[-1].job


@pytest.fixture
def run(client, finish):
    """A function that runs a job to its end."""
    return lambda *accounts, **request: finish(client, client.github.start_job(*accounts, **request).job)


@pytest.fixture
def gate(hub):
    """Holds each request that comes after `gate.close(after=N)` more, until `gate.open()`."""

    class Gate:
        opened = threading.Event()

        def close(self, after=0):
            hub.script(*[None] * after)
            hub.default_step = self.opened.wait

        def open(self):
            hub.default_step = None
            self.opened.set()

    yield (gate := Gate())
    gate.open()


@pytest.fixture
def launch(hub, database, tmp_path):
    """A function that runs the command as a process of its own. Its `log` is a file."""
    processes = []

    def start(*words, token=hub.token):
        log = tmp_path / f"process{len(processes)}.log"
        words = [*COMMAND, *words, "--database", database, "--github-url", hub.url]
        with log.open("w") as stderr:
            environment = {**os.environ, "GITHUB_TOKEN": token}
            process = subprocess.Popen(words, env=environment, stdout=subprocess.PIPE, stderr=stderr, text=True)
        process.log = log
        processes.append(process)
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def serve(launch):
    """A function that starts `serve`, and gives its process, with a `client`."""
    clients = []

    def start():
        process = launch("serve", "--listen", "127.0.0.1:0")

        def address():
            assert process.poll() is None, process.log.read_text()
            whole_lines = process.log.read_text().split("\n")[:-1]
            return next((json.loads(line)["address"] for line in whole_lines if '"Serving"' in line), None)

        eventually(address)
        process.client = Client(address())
        clients.append(process.client)
        return process

    yield start
    for client in clients:
        client.close()
