"""One pass over a GraphQL connection, page by page."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gitcontribute_server.github.graphql import Answer, Selection
from gitcontribute_server.github.reader import Account
from gitcontribute_server.model import payloads
from gitcontribute_server.model.facet_types import GraphQLList
from gitcontribute_server.model.readings import Tick
from gitcontribute_server.model.shortfalls import BadResponse, Glitch, Shortfall, TooHeavy

_PAGE_SIZES = (100, 50, 20, 10, 5, 1)


class ListPage(NamedTuple):
    tick: Tick
    raw: dict[str, Any]
    nodes: list[Any]
    """Without the null ones."""
    total: int
    shortfall: Shortfall | None
    has_shifted: bool
    """The page before no longer ends with the entry that it ended with, so one may have been skipped."""


@dataclass
class ListWalk:
    """A page that GitHub finds too heavy is asked for smaller, and so are the pages after it.

    A cursor may be an offset. If one entry leaves an earlier page and another joins a later one, an entry is skipped,
    and the count stays the same. So each page's query also asks again for the last entry of the page before.
    """

    account: Account
    name: str
    query: GraphQLList
    variables: Mapping[str, str] = field(default_factory=dict)
    has_next: bool = True
    _size: int = _PAGE_SIZES[0]
    _after: str | None = None
    _last_entry: Any = None
    _before_last_entry: str | None = None

    def restart(self) -> None:
        self.has_next, self._after, self._last_entry = True, None, None

    async def next_page(self, most_entries: int) -> ListPage:
        answer = await self._ask(min(most_entries, self.query.largest_page))
        fields = (answer.fields or {}).get(self.query.within.partition("(")[0]) if self.query.within else answer.fields
        page: Any = (fields or {}).get(self.query.connection)
        if page is None and answer.shortfall:
            raise answer.shortfall
        nodes = payloads.required(payloads.entries, page, "nodes")
        total = payloads.required(payloads.count, page, "totalCount")
        again = payloads.entries(fields, "boundary.nodes") or []
        has_shifted = self._last_entry is not None and list(map(entry_id, again)) != [entry_id(self._last_entry)]
        self._advance(page, nodes)
        shortfall = answer.shortfall or (BadResponse("GitHub's list has null entries.") if None in nodes else None)
        raw = {key: value for key, value in page.items() if key != "edges"}
        return ListPage(answer.tick, raw, [node for node in nodes if node is not None], total, shortfall, has_shifted)

    async def _ask(self, most_entries: int) -> Answer:
        while True:
            size = min(self._size, most_entries)
            try:
                return await self.account.select(self._selection(size))
            except (TooHeavy, Glitch) as failure:
                if size == _PAGE_SIZES[-1] or (isinstance(failure, Glitch) and not failure.maybe_too_heavy):
                    raise
                self._size = next(smaller for smaller in _PAGE_SIZES if smaller < size)

    def _advance(self, page: Any, nodes: list[Any]) -> None:
        cursors = [self._after, *(payloads.text(edge, "cursor") for edge in payloads.entries(page, "edges") or [])]
        self._after = payloads.next_cursor(page) if nodes else None
        self.has_next = self._after is not None
        if self.has_next and len(cursors) == len(nodes) + 1:
            self._last_entry, self._before_last_entry = nodes[-1], cursors[-2]
        else:
            self._last_entry = None

    def _selection(self, size: int) -> Selection:
        query = self.query
        nodes, variables = f"nodes {{ {query.node_fields} }}", {**self.variables, "after": self._after}
        paging = "totalCount pageInfo { hasNextPage endCursor } edges { cursor }"
        fields = [f"{query.connection}(first: {size}, after: $after {query.arguments}) {{ {paging} {nodes} }}"]
        if self._last_entry is not None:
            variables["boundary"] = self._before_last_entry
            fields.append(f"boundary: {query.connection}(first: 1, after: $boundary {query.arguments}) {{ {nodes} }}")
        return Selection(
            self.name,
            query.on,
            (f"{query.within} {{ {' '.join(fields)} }}",) if query.within else tuple(fields),
            query.cost + (size if self._after else 0),
            tuple(variables.items()),
            splittable=size > _PAGE_SIZES[-1],
            is_list=True,
        )


def entry_id(entry: Any) -> Any:
    """Of an entry from either API. One without an ID stands for itself."""
    return entry.get("id", entry) if isinstance(entry, dict) else entry
