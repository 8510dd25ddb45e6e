"""Has a released version write a corpus on each store, and keeps its dump beside the answers that it gave.

Run it once for each release with a new format, with that release's Python:

    PYTHONPATH=tests RELEASE/.venv/bin/python tests/corpus/formats/record.py
"""

import json
import os
import re
import sqlite3
import subprocess
import tempfile
import threading
from compression import zstd
from contextlib import closing
from pathlib import Path

from gitcontribute import Client
from gitcontribute_server import embedded
from gitcontribute_server.corpus.formats import FORMATS
from gitcontribute_server.sandbox import Sandbox
from support import released_world as world
from support.postgres import ThrowawayPostgres, find_binaries
from support.reading import SETS, SEVEN_FACETS
from support.serving import ServeProcess, eventually, run

MARCH = {"start": "2025-03-01T00:00:00Z", "end": "2025-04-01T00:00:00Z"}
TWO_YEARS = {"start": "2024-06-01T00:00:00Z", "end": "2025-07-01T00:00:00Z"}
FACETS = [*SEVEN_FACETS, "contributions"]
ADA = f"github:id:{world.IDS['ada']}"


class StallingSandbox(Sandbox):
    """Never answers a request that mentions the waiting accounts, once `stalls` is set."""

    stalls = False
    stalled = 0

    def _serve(self, request):
        if self.stalls and re.search(r"waiting|\bU_kgA[z01]\b|/user/5[123]\b", str(request), re.IGNORECASE):
            self.stalled += 1
            threading.Event().wait()
        return super()._serve(request)


def sync_history(hub, database):
    """Returns the two snapshots to ask about, and the ID of a job that ended."""
    with embedded(database=database, github_url=hub.url) as anonymous:
        anonymous.github.sync_actors(["ada"], facets=["profile", "organizations"])
    with embedded(database=database, github_url=hub.url, github_token=world.FORMER_TOKEN) as client:
        client.github.sync_actors(["bob"], facets=FACETS, **MARCH)
        client.corpus.forget_actors([f"github:id:{world.IDS['former-owner']}"])
    with embedded(database=database, github_url=hub.url, github_token=world.OWNER_TOKEN) as client:
        github = client.github
        github.sync_actors(["ada", "eve", "gone", "guild", "helper[bot]"], facets=FACETS, **MARCH)
        github.sync_user_contributions(["ada"], organization_node_id=hub.account("guild").node_id, **MARCH)
        github.search_users("location:Oslo")
        first = client.corpus.name_snapshot("first").snapshot
        world.change(hub)
        ended = github.start_job([ADA, "bob", "eve", "gone"], facets=FACETS, request_id="ended", **MARCH).job
        list(github.watch_job(ended.id))
        client.corpus.forget_actors(["eve"])
        github.search_users("location:Waitingham")
        return str(first), str(client.corpus.get_snapshot().snapshot), ended.id


def questions(hub, first, last):
    people = [ADA, "bob", f"github:id:{world.IDS['bob']}", "eve", "gone", "guild", "helper[bot]", "searched", "hush"]
    in_guild = {"organization_node_id": hub.account("guild").node_id}
    for snapshot in (first, last):
        asked = [
            ("get_actors", {"refs": people}),
            ("get_actor_facets", {"refs": people[:3], "facets": FACETS}),
            *(("read_actor_facet", {"uri": f"gitcontribute://actor/ada/facet/{facet}"}) for facet in SETS),
            ("search_actors", {"query": "engines"}),
            ("search_actors", {"organization": "guild", "include_total": True}),
            ("search_actors", {"organization": "hush"}),
            ("search_actors", {"facet": "profile", "coverage_status": "unknown", "sort": "login"}),
            ("search_actors", {"sort": "login", "page_size": 2}),
            ("search_contributions", {}),
            ("search_contributions", {"page_size": 1}),
            ("search_contributions", in_guild),
            ("list_contribution_periods", {"actor": ADA}),
            ("list_contribution_periods", {"actor": ADA, **in_guild}),
            ("list_observations", {"actor": ADA}),
            ("list_snapshots", {}),
        ]
        yield from ((method, {**arguments, "snapshot": snapshot}) for method, arguments in asked)
    yield "list_changes", {"since": first, "snapshot": last}


def answers(client, asked):
    """Where there is a second page, also its answer, asked with the cursor alone."""
    for method, arguments in asked:
        answer = getattr(client.corpus, method)(**arguments).to_dict()
        yield {"method": method, "arguments": arguments, "answer": answer}
        if cursor := answer.get("next_cursor"):
            arguments = {**arguments, "snapshot": None, "cursor": cursor}
            answer = getattr(client.corpus, method)(**arguments).to_dict()
            yield {"method": method, "arguments": arguments, "answer": answer}


def start_jobs(hub, client):
    """One is past its first batch, one is listed but unread, one is in its search, and one is still in the queue."""
    hub.stalls = True
    nobody = [f"nobody{number}" for number in range(100)]
    start = client.github.start_job
    roster = start([*nobody, *world.WAITING], facets=["profile", "contributions"], **TWO_YEARS).job
    eventually(lambda: client.github.get_job(roster.id).job.done == len(nobody))
    query = start(corpus_query={"query": "waiting"}, facets=["organizations"]).job
    eventually(lambda: client.github.get_job(query.id).job.is_listed)
    search = start(github_search="location:Waitingham", facets=["social_accounts"]).job
    eventually(lambda: hub.stalled >= 3)
    queued = start(world.WAITING, facets=["pinned_items"], request_id="queued").job
    threading.Event().wait(3)
    jobs = {"roster": roster.id, "query": query.id, "search": search.id, "queued": queued.id}
    assert all(client.github.get_job(job).job.state == "running" for job in jobs.values())
    return jobs


def record(database, folder, scratch):
    with StallingSandbox() as hub:
        world.populate(hub)
        first, last, ended = sync_history(hub, database)
        keys = {
            role: re.search(r"\S{30,}", run("keys", "create", role, "--role", role, "--database", database).stdout)[0]
            for role in ("admin", "public")
        }
        options = ["--database", database, "--github-url", hub.url]
        with ServeProcess(scratch / "log", *options, GITHUB_TOKEN=world.OWNER_TOKEN) as server:
            clients = {role: Client(server.address, key=key) for role, key in keys.items()}
            asked = list(questions(hub, first, last))
            given = [{"role": role, **each} for role, client in clients.items() for each in answers(client, asked)]
            github = clients["admin"].github
            facts = {"github_url": hub.url, "keys": keys, "first": first, "last": last}
            facts["ended_job"] = github.get_job(ended).job.to_dict()
            facts["ended_job_results"] = [result.to_dict() for result in github.list_job_results(ended)]
            facts["unfinished_jobs"] = start_jobs(hub, clients["admin"])

    folder.mkdir(parents=True, exist_ok=True)
    (folder / "facts.json").write_text(json.dumps(facts, indent=1) + "\n")
    with zstd.open(folder / "answers.jsonl.zst", "wt") as file:
        file.writelines(json.dumps(each, separators=(",", ":")) + "\n" for each in given)
    if "://" in database:
        command = [find_binaries() / "pg_dump", "--no-owner", "--rows-per-insert=1000", database]
        dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        (folder / "corpus.sql").write_text(re.sub(r"(?m)^(--.*|\\.*|)\n", "", dump))  # without psql's own commands
    else:
        for name, file in (("corpus", database), ("queue", f"{database}.run/queue.db")):
            with closing(sqlite3.connect(file)) as connection:
                (folder / f"{name}.sql").write_text("".join(f"{line}\n" for line in connection.iterdump()))


if __name__ == "__main__":
    for name in ("GITHUB_TOKEN", "GH_TOKEN"):
        os.environ.pop(name, None)
    stored = Path(__file__).parent / FORMATS[-1]
    with tempfile.TemporaryDirectory() as scratch, ThrowawayPostgres(find_binaries()) as postgres:
        record(f"{scratch}/corpus.db", stored / "sqlite", Path(scratch))
        record(postgres.create_database("corpus"), stored / "postgresql", Path(scratch))
