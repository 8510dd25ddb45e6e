"""The commits that one commit of a default branch reaches. A fixed commit's history does not shift between pages."""

from collections.abc import Callable
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.github.projects.answers import (
    MORE,
    Authors,
    Source,
    instant,
    next_cursor,
    nodes,
    sha,
    spelt,
    total,
)
from gitcontribute_server.github.projects.asker import Load, Missing, together
from gitcontribute_server.github.projects.probe import Head
from gitcontribute_server.model import payloads
from gitcontribute_server.model.projects import ProjectItem
from gitcontribute_server.model.times import SECOND, Span

KINDS = (pb.CONTRIBUTION_KIND_COMMIT, pb.CONTRIBUTION_KIND_CO_AUTHORED_COMMIT)
_AUTHORS = f"{{ {MORE} nodes {{ user {{ ...Who }} }} }}"
_IN_SPAN = "since: $since, until: $until"


async def count_commits(source: Source, head: str, span: Span) -> int:
    found, _ = await _ask(
        source, head, lambda _: f"history({_IN_SPAN}) {{ totalCount }}", _bounds(span), Load(1, 0, 60)
    )
    return total(found.get("history"))


async def reaches(source: Source, head: str, earlier: Head) -> bool:
    """Whether `earlier` is sure to be in the history of `head`, which is then all that it was and more."""
    found, _ = await _ask(
        source,
        head,
        lambda size: f"history(first: {size}, {_IN_SPAN}) {{ nodes {{ oid }} }}",
        _bounds((earlier.committed_at, earlier.committed_at + SECOND)),
        Load(1, 0, 60),
        size=100,
        topic="shas",
    )
    return any(sha(node, "oid") == earlier.sha for node in nodes(found.get("history")))


async def list_commits(
    source: Source, head: str, span: Span, cursor: str | None, size: int
) -> tuple[list[list[ProjectItem]], str | None]:
    """One page, as the items of each commit, and the cursor of the next."""

    def select(size: int) -> str:
        fields = f"oid committedDate authors(first: 100) {_AUTHORS}"
        return f"history(first: {size}, after: $cursor, {_IN_SPAN}) {{ {MORE} nodes {{ {fields} }} }}"

    variables = {**_bounds(span), "cursor": cursor}
    shape = {"size": min(size, 100), "load_per_node": Load(1, 0, 10), "topic": "commits"}
    found, authors = await _ask(source, head, select, variables, Load(1, 0, 10), **shape)
    page = found.get("history")
    return await together(_items(source, node, authors) for node in nodes(page)), next_cursor(page, cursor)


async def _items(source: Source, commit: dict[str, Any], authors: Authors) -> list[ProjectItem]:
    """GitHub lists the author first, and then the co-authors."""
    oid, at = payloads.required(sha, commit, "oid"), instant(commit, "committedDate")
    page, cursor = commit.get("authors"), None
    people = [authors.of(node, "user") for node in nodes(page)]
    while cursor := next_cursor(page, cursor):
        found, authors = await _ask(source, oid, _more_authors, {"cursor": cursor}, Load(1, 0, 100), is_follow_up=True)
        page = found.get("authors")
        people += [authors.of(node, "user") for node in nodes(page)]
    items = [ProjectItem(people[0] if people else None, pb.CONTRIBUTION_KIND_COMMIT, at, sha=oid)]
    for person in people[1:]:
        if person is None or all(item.author is None or item.author.identity != person.identity for item in items):
            items.append(ProjectItem(person, pb.CONTRIBUTION_KIND_CO_AUTHORED_COMMIT, at, sha=oid))
    return items


def _more_authors(_: int) -> str:
    return f"authors(first: 100, after: $cursor) {_AUTHORS}"


def _bounds(span: Span) -> dict[str, str | None]:
    """GitHub includes both ends."""
    return {"since": spelt(span[0]), "until": spelt(span[1] - SECOND)}


async def _ask(
    source: Source, oid: str, fields: Callable[[int], str], variables: dict[str, Any], load: Load, **shape: Any
) -> tuple[dict[str, Any], Authors]:
    """Raises `Missing` for a commit that GitHub has dropped, as it may after a force push."""
    found, authors = await source.ask(
        lambda size: f"object(oid: $oid) {{ ... on Commit {{ {fields(size)} }} }}",
        {"oid": oid, **variables},
        load=load,
        **shape,
    )
    if type(found.get("object")) is not dict:
        raise Missing(is_root=False)
    return found["object"], authors
