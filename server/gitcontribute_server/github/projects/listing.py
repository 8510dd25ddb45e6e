"""Which repositories a project has."""

import math
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.github.projects.asker import FULL_QUERY, Asker, Load, Question
from gitcontribute_server.model import payloads
from gitcontribute_server.model.payloads import OWNER_FIELDS, REPOSITORY_FIELDS, Seen
from gitcontribute_server.model.projects import Listing, ProjectRef
from gitcontribute_server.model.readings import RepositorySighting
from gitcontribute_server.model.shortfalls import Forbidden

_TRIES = 3


async def find_repository(asker: Asker, project: ProjectRef) -> RepositorySighting:
    """Follows a rename. Raises `Missing`."""
    question = Question(
        lambda _: f"repository(owner: $login, name: $name) {{ {REPOSITORY_FIELDS} }}",
        {"login": project.owner, "name": project.name},
        is_follow_up=True,
    )
    answer = await asker.ask(question)
    return payloads.repository(answer.value, Seen(answer.tick.sequence))


async def list_repositories(asker: Asker, owner: dict[str, str], include_private: bool) -> Listing:
    """`owner` is a `login` or a node `id`. Raises `Missing`, and any shortfall that comes before the first page."""
    for _ in range(_TRIES):
        listing = await list_once(asker, owner, include_private)
        if listing.reason != pb.ERROR_REASON_COUNT_MISMATCH:
            break
    return listing


async def list_once(
    asker: Asker, owner: dict[str, str], include_private: bool, most_pages: float = math.inf
) -> Listing:
    """A repository that goes during the walk can shift another out of it, which the counts then show."""
    listing: Listing | None = None
    found: dict[int, RepositorySighting] = {}
    totals: set[int] = set()
    cursors: list[str | None] = [None]
    while True:
        answer = await asker.ask(_page(owner, cursors[-1], include_private), accepts_withheld=True)
        if answer.value is None:
            raise Forbidden()
        seen = Seen(answer.tick.sequence)
        listing = listing or Listing(payloads.account(answer.value, seen), answer.tick.instant)
        page: Any = answer.value.get("repositories")
        for node in payloads.required(payloads.entries, page, "nodes"):
            if node is None:
                listing.reason = pb.ERROR_REASON_GITHUB_FORBIDDEN
            elif not (repository := payloads.repository(node, seen)).is_private or include_private:
                found[repository.database_id] = repository
        totals.add(payloads.required(payloads.count, page, "totalCount"))
        if (cursor := payloads.next_cursor(page)) in cursors:
            break
        if len(cursors) >= most_pages:
            listing.reason = listing.reason or pb.ERROR_REASON_MAX_PAGES
            break
        cursors.append(cursor)
    listing.repositories, listing.includes_private = list(found.values()), include_private
    if not listing.reason and totals != {len(found)}:
        listing.reason = pb.ERROR_REASON_COUNT_MISMATCH
    return listing


def _page(owner: dict[str, str], cursor: str | None, include_private: bool) -> Question:
    root = "repositoryOwner(login: $login)" if "login" in owner else "node(id: $id)"
    privacy = "" if include_private else "privacy: PUBLIC, "

    def select(size: int) -> str:
        return (
            f"{root} {{ ... on RepositoryOwner {{ {OWNER_FIELDS} repositories(first: {size}, after: $cursor, {privacy}"
            "ownerAffiliations: [OWNER], orderBy: {field: CREATED_AT, direction: ASC})"
            f" {{ totalCount pageInfo {{ hasNextPage endCursor }} nodes {{ {REPOSITORY_FIELDS} }} }} }} }}"
        )

    return Question(
        select, {**owner, "cursor": cursor}, load_per_node=Load(0, 0, 10), size=100, topic="list", is_follow_up=True
    )


async def find_viewer(asker: Asker) -> str | None:
    """The login of the token's holder. None for a credential that stands for nobody."""
    access = asker.transport.access
    if not access.viewer_asked:
        try:
            answer = await asker.ask(
                Question(lambda _: "viewer { login databaseId }", {}, FULL_QUERY, is_follow_up=True)
            )
            access.viewer = payloads.text(answer.value, "login")
            access.viewer_id = payloads.count(answer.value, "databaseId")
        except Forbidden:
            access.viewer = None
        access.viewer_asked = True
    return access.viewer
