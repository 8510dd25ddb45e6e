"""The comments that are listed for a whole repository: those on commits, and those on pull requests' code."""

import itertools
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.github.projects.answers import (
    Authors,
    Source,
    instant,
    nodes,
    numeric_id,
    sha,
    spelt,
    thread_number,
)
from gitcontribute_server.github.projects.asker import Load, Missing, RepositoryShortfall, together
from gitcontribute_server.github.projects.listing import find_viewer
from gitcontribute_server.github.transport import Response
from gitcontribute_server.model import payloads
from gitcontribute_server.model.projects import ProjectItem
from gitcontribute_server.model.shortfalls import BadResponse, CountMismatch, Glitch
from gitcontribute_server.model.times import SECOND

_PAGE_SIZE = 100
_SHORTEST_PAGE = 5

type _InReview = tuple[ProjectItem, int | None]
"""A comment, and the ID of its review."""


async def list_commit_comments(source: Source, cursor: str | None, size: int) -> tuple[list[ProjectItem], str | None]:
    """One page, and the cursor of the one with older comments. GitHub lists them oldest first, with no filter."""

    def select(size: int) -> str:
        return (
            f"commitComments(last: {size}, before: $cursor) {{ pageInfo {{ hasPreviousPage startCursor }}"
            " nodes { id databaseId createdAt author { ...Who } commit { oid } } }"
        )

    found, authors = await source.ask(
        select, {"cursor": cursor}, size=min(size, _PAGE_SIZE), load_per_node=Load(0, 0, 5), topic="commit comments"
    )
    page = found.get("commitComments")
    items = [
        ProjectItem(
            authors.of(node, "author"),
            pb.CONTRIBUTION_KIND_COMMIT_COMMENT,
            instant(node, "createdAt"),
            payloads.node_id(node, "id"),
            numeric_id(node),
            sha=None if node.get("commit") is None else payloads.required(sha, node, "commit.oid"),
        )
        for node in nodes(page)
    ]
    if not payloads.required(payloads.flag, page, "pageInfo.hasPreviousPage"):
        return items, None
    if (older := payloads.required(payloads.text, page, "pageInfo.startCursor")) == cursor:
        raise BadResponse("GitHub's pages do not move on.")
    return items, older


async def list_review_comments(source: Source, since: int) -> tuple[list[ProjectItem], int | None]:
    """The first of those that were updated at or after `since`, and the `since` that goes on from there.

    Asking again from a later time stays clear of the cap on REST's lists, and of pages that shift. Later pages are
    read only while all the comments share one second.
    """
    asker = source.asker
    size = asker.rest_page_size
    while True:
        try:
            items, latest = await _past_one_second(source, since, size)
        except Glitch as glitch:
            if not glitch.maybe_too_heavy or size == _SHORTEST_PAGE:
                raise
            size = max(size // 2, _SHORTEST_PAGE)
        else:
            asker.rest_page_size = min(asker.rest_page_size, size)
            return await _without_drafts(source, items), latest


async def _past_one_second(source: Source, since: int, size: int) -> tuple[list[_InReview], int | None]:
    items: list[_InReview] = []
    for page in itertools.count(1):
        response = await _get_page(source, since, page, size)
        listed, authors = nodes({"nodes": response.body}), source.authors(response.tick)
        items += (_review_comment(comment, authors) for comment in listed)
        # At the cap a full page has no link, and GitHub may give fewer than were asked for and still link to more.
        if len(listed) < size and not response.has_next:
            break
        if listed and (latest := instant(listed[-1], "updated_at")) > since:
            return items, latest
    return items, None


async def _get_page(source: Source, since: int, page: int, size: int) -> Response:
    after = spelt(since - SECOND)  # GitHub's docs say that `since` leaves out its own second
    params = {"sort": "updated", "direction": "asc", "per_page": size, "page": page, "since": after}
    response = await source.asker.get(
        f"/repositories/{source.database_id}/pulls/comments",
        {name: value for name, value in params.items() if value},
        is_follow_up=page > 1 or size < source.asker.rest_page_size,
        can_shrink=size > _SHORTEST_PAGE,
    )
    if response.status == 422:
        raise CountMismatch("More review comments share one second than GitHub lists.")
    if response.status != 200:
        blocked = response.status == 451
        raise RepositoryShortfall(pb.ERROR_REASON_REPOSITORY_BLOCKED if blocked else pb.ERROR_REASON_REPOSITORY_GONE)
    return response


def _review_comment(comment: dict[str, Any], authors: Authors) -> _InReview:
    item = ProjectItem(
        authors.of(comment, "user"),
        pb.CONTRIBUTION_KIND_REVIEW_COMMENT,
        instant(comment, "created_at"),
        payloads.node_id(comment, "node_id"),
        numeric_id(comment),
        _pull_request_of(comment),
        pb.CONTRIBUTION_KIND_PULL_REQUEST,
    )
    return item, payloads.count(comment, "pull_request_review_id")


def _pull_request_of(comment: dict[str, Any]) -> int:
    digits = (payloads.text(comment, "pull_request_url") or "").rpartition("/")[2]
    return thread_number(int(digits) if digits.isascii() and digits.isdigit() and len(digits) < 10 else None)


async def _without_drafts(source: Source, comments: list[_InReview]) -> list[ProjectItem]:
    """REST may list the comments of the viewer's own unsubmitted reviews, which only their review's ID gives away."""
    viewer = await find_viewer(source.asker) if comments else None
    own = {item.thread for item, _ in comments if item.author and viewer and _is_same(item.author.login, viewer)}
    drafts = {draft for found in await together(_drafts(source, number) for number in own) for draft in found}
    return [item for item, review in comments if review not in drafts]


def _is_same(login: str, other: str) -> bool:
    return login.lower().removesuffix("[bot]") == other.lower().removesuffix("[bot]")


async def _drafts(source: Source, number: int) -> list[int]:
    fields = "pullRequest(number: $number) { reviews(first: 10, states: [PENDING]) { nodes { fullDatabaseId } } }"
    try:
        found, _ = await source.ask(lambda _: fields, {"number": number}, load=Load(1, 0, 20), is_follow_up=True)
    except Missing:
        return []
    return [numeric_id(node) for node in nodes({"nodes": payloads.entries(found, "pullRequest.reviews.nodes")})]
