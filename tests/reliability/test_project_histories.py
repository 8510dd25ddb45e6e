"""Random changes, kills and overlapping periods. What is said to be covered is exact, and snapshots never change."""

import contextlib
import random
from datetime import timedelta

import pytest

from gitcontribute import StorageUnavailableError
from gitcontribute_server.corpus.projects import record
from gitcontribute_server.sandbox import Changes, add_project
from gitcontribute_server.sync.projects import recorder
from support.project_truth import SINCE_2025, now, project_coverage, served, truth, use_short_pages
from support.reading import only

# The first changes what is true without a trace, and the second what can be read. Each has tests of its own.
CHANGES = [name for name in Changes.NAMES if name not in ("delete_comment", "make_private")]


def pytest_generate_tests(metafunc):
    metafunc.parametrize("seed", range(40 if metafunc.config.getoption("--long") else 2))


@contextlib.contextmanager
def killed_after(writes):
    """To the corpus, a kill is a sync whose writes stop while it still holds what it has read."""
    store, left = record.record_updates, iter(range(writes))

    def store_or_die(*arguments):
        if next(left, None) is None:
            raise StorageUnavailableError("Killed.")
        return store(*arguments)

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(StorageUnavailableError):
        patch.setattr(record, "record_updates", store_or_die)
        yield


def test_any_history_ends_exact(client, hub, monkeypatch, seed):
    dice = random.Random(seed)
    hub.thread_cursors = ("key", "offset")[seed % 2]
    use_short_pages(monkeypatch)
    monkeypatch.setattr(recorder, "_EVERY_ITEMS", 15)
    changes = Changes(hub.projects, add_project(hub.projects, "guild", items=160, seed=seed), seed)
    snapshots, spans = {}, []

    def any_span():
        start = SINCE_2025["start"] + (now() - SINCE_2025["start"]) * dice.random() * 0.9
        start = start.replace(microsecond=0)
        return {"start": start, "end": dice.choice([start + timedelta(days=dice.randint(20, 300)), SINCE_2025["end"]])}

    def sync(span, **options):
        return client.github.sync_projects(["guild"], **span, **options)

    def some_changes():
        return [lambda name=name: changes.make(name) for name in dice.choices(CHANGES, k=dice.randint(1, 3))]

    for _ in range(5):
        for change in some_changes():
            change()
        span = any_span()
        for _ in range(dice.randint(1, 2)):
            steps = [step for change in some_changes() for step in [None] * dice.randint(0, 4) + [change]]
            hub.default_step = lambda steps=steps: steps and (step := steps.pop(0)) and step()
            with killed_after(dice.choice([0, 1, 2, 4, 1000])):
                limit = dice.choice([None, dice.randint(2, 12)])
                sync(dice.choice([span, any_span()]), max_requests=limit, full=dice.random() < 0.2)
            hub.default_step = None

        reply = sync(span)

        assert only(reply).status == "complete"
        spans.append(span)
        # A repository that was made since an earlier span was read is a gap in it.
        for each in spans:
            so_far = {**each, "end": min(each["end"], reply.fresh_since)}
            if project_coverage(client, **so_far).status == "complete":
                assert served(client, "guild", **each) == truth(hub, "guild", **each)
            else:
                assert each is not span
        snapshots[reply.snapshot] = served(client, "guild")

    for snapshot, items in snapshots.items():
        assert served(client, "guild", snapshot=snapshot) == items
