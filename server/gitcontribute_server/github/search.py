"""One page of GitHub's user search."""

from typing import NamedTuple

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.transport import Transport
from gitcontribute_server.model import payloads
from gitcontribute_server.model.readings import Sighting

RESULT_CAP = 1000
_SORTS = {
    pb.USER_SEARCH_SORT_FOLLOWERS: "followers",
    pb.USER_SEARCH_SORT_REPOSITORIES: "repositories",
    pb.USER_SEARCH_SORT_JOINED: "joined",
}


class Hits(NamedTuple):
    accounts: list[Sighting]
    total_count: int
    incomplete: bool
    next_page: int | None


async def search_users(transport: Transport, budget: Budget, request: pb.SearchUsersRequest) -> Hits:
    page, size = request.page or 1, min(request.page_size or 50, 100)
    if not request.query.strip():
        raise InvalidArgumentError("query is empty. Give a GitHub user search, such as location:Berlin.")
    if (page - 1) * size >= RESULT_CAP:
        raise InvalidArgumentError(f"GitHub serves only a search's first {RESULT_CAP} results. Start a job for more.")
    params = {"q": request.query, "page": page, "per_page": size}
    if request.sort:
        params |= {"sort": _SORTS[request.sort], "order": "asc" if request.order == pb.SORT_ORDER_ASCENDING else "desc"}
    response = await transport.get(budget, "/search/users", params)
    if response.status == 422:
        said = " ".join(payloads.text(error, "message") or "" for error in response.errors).strip() or response.message
        raise InvalidArgumentError(f"GitHub refuses the search: {said[:300]!r}.")
    seen = payloads.Seen(response.tick.sequence)
    return Hits(
        [payloads.account(hit, seen) for hit in payloads.required(payloads.entries, response.body, "items")],
        payloads.required(payloads.count, response.body, "total_count"),
        bool(payloads.flag(response.body, "incomplete_results")),
        page + 1 if response.has_next and page * size < RESULT_CAP else None,
    )
