"""One cheap look at a repository, which tells which of its streams have moved."""

from typing import Any, NamedTuple

from gitcontribute_server.github.projects.answers import Source, instant, nodes, sha, total
from gitcontribute_server.github.projects.asker import Load
from gitcontribute_server.github.projects.threads import NEWEST_FIRST, PULL_REQUESTS, THREAD_TYPES
from gitcontribute_server.model import payloads
from gitcontribute_server.model.projects import Kind
from gitcontribute_server.model.shortfalls import Unsupported

_FIELDS = " ".join(
    [
        "isFork hasIssuesEnabled hasDiscussionsEnabled",
        "defaultBranchRef { target { ... on Commit { oid committedDate } } }",
        "commitComments(last: 1) { totalCount nodes { createdAt } }",
        *(f"{each.many}(first: 1, {NEWEST_FIRST}) {{ totalCount nodes {{ updatedAt }} }}" for each in THREAD_TYPES),
    ]
)


class Tip(NamedTuple):
    """The top of a list."""

    total: int = 0
    moved_at: int | None = None


class Head(NamedTuple):
    sha: str
    committed_at: int


class Probe(NamedTuple):
    threads: dict[Kind, Tip]
    turned_off: set[Kind]
    commit_comments: Tip
    head: Head | None
    """None for an empty repository, and for a fork, whose commits are upstream's."""


async def probe(source: Source, *, had_pull_requests: bool) -> Probe:
    found, _ = await source.ask(lambda _: _FIELDS, load=Load(4, 0, 70))
    off = {
        each.kind for each in THREAD_TYPES if each.switch and not payloads.required(payloads.flag, found, each.switch)
    }
    if had_pull_requests and not total(found.get(PULL_REQUESTS.many)) and await _pull_requests_are_off(source):
        off.add(PULL_REQUESTS.kind)
    # Only a null branch says that there are no commits, which removes those that are held.
    has_commits = (
        not payloads.required(payloads.flag, found, "isFork") and found.get("defaultBranchRef", {}) is not None
    )
    head = payloads.required(sha, found, "defaultBranchRef.target.oid") if has_commits else None
    return Probe(
        {each.kind: Tip() if each.kind in off else _tip(found.get(each.many), "updatedAt") for each in THREAD_TYPES},
        off,
        _tip(found.get("commitComments"), "createdAt"),
        Head(head, instant(found, "defaultBranchRef.target.committedDate")) if head else None,
    )


async def _pull_requests_are_off(source: Source) -> bool:
    """Asked apart, because an older Enterprise Server has no such setting and refuses a query that names it."""
    try:
        found, _ = await source.ask(lambda _: "hasPullRequestsEnabled", is_follow_up=True)
    except Unsupported:
        return False
    return payloads.flag(found, "hasPullRequestsEnabled") is False


def _tip(connection: Any, field: str) -> Tip:
    count, listed = total(connection), nodes(connection)
    return Tip(count, instant(listed[0], field) if listed else None)
