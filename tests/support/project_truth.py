"""Compares what a corpus serves of a project with what the sandbox knows to be true."""

from collections import Counter
from datetime import UTC, datetime

from gitcontribute_server.github.projects.asker import PageSizes
from gitcontribute_server.sandbox import true_items
from support.reading import between

SINCE_2025 = between("2025-01-01", "2100-01-01")


def _link(kind, url):
    """Without the host. GraphQL gives an event no number, so the corpus links to its thread."""
    path = url.split("/", 3)[3]
    return path.partition("#")[0] if kind in ("close", "label") else path


def truth(hub, project, *, start, end, include_private=False):
    items = true_items(hub.projects, project, start, end, include_private=include_private)
    return Counter(
        (item.kind, item.login, item.at, item.repository, _link(item.kind, item.url), item.state, item.commits)
        for item in items
        if item.login
    )


def served(client, project, **options):
    items = client.corpus.search_contributions(projects=[project], page_size=1000, **options)
    return Counter(
        (
            item.kind,
            item.login,
            item.occurred_at,
            item.repository.full_name,
            item.target_url.split("/", 3)[3],
            item.state,
            item.commits,
        )
        for item in items
    )


def assert_exact(client, hub, project="guild", **options):
    options = SINCE_2025 | options
    held, true = served(client, project, **options), truth(hub, project, **options)
    assert true
    assert held == true, f"Extra: {list(held - true)[:5]}. Missing: {list(true - held)[:5]}"


def project_coverage(client, project="guild", **options):
    [coverage] = client.corpus.search_contributions(projects=[project], page_size=1, **options).project_coverage
    return coverage


def gaps(holder):
    """Of a result or a coverage."""
    return [(gap.repository and gap.repository.full_name, gap.reason) for gap in holder.gaps]


def use_short_pages(monkeypatch, size=3):
    """So that a small project takes many pages."""
    monkeypatch.setattr(PageSizes, "limit", lambda _, question: min(question.size, size))


def now():
    return datetime.now(UTC)
