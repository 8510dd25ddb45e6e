"""Reads any set facet, page by page, and judges whether it saw the whole."""

import json
from itertools import count
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.github.graphql import Selection
from gitcontribute_server.github.reader import Account, Bounds, ReadingDraft
from gitcontribute_server.github.transport import Response
from gitcontribute_server.model import payloads
from gitcontribute_server.model.facet_types import SetFacet
from gitcontribute_server.model.readings import SetMember, Tick
from gitcontribute_server.model.shortfalls import BadResponse, CountMismatch, Forbidden

_PAGE_SIZE = 100
_PASSES = 3
"""How often a list is read from its start, when it changes between its pages."""


class _Pages:
    """One pass over a list. It fills the read as it goes, so that what was seen survives a failure."""

    def __init__(self, described: SetFacet, read: ReadingDraft, bounds: Bounds) -> None:
        self.raw: list[Any] = []
        self.members: dict[Any, SetMember] = {}
        self.etags: list[str] = []
        self._described, self._read, self._bounds = described, read, bounds

    def add(self, tick: Tick, raw: Any, entries: list[Any]) -> None:
        if not self.raw:
            self._read.begin(tick)
            self._read.shortfall = None
        self.raw.append(raw)
        seen = payloads.Seen(tick.sequence, self._read.scope == pb.AUTHORIZATION_SCOPE_PUBLIC)
        for entry in entries:
            try:
                member = self._described.parse(entry, seen)
            except BadResponse as bad:
                self._read.fall_short(bad)
                continue
            key = member.named, self._described.key_of(member.facts)
            if len(self.members) == self._bounds.max_items and key not in self.members:
                raise self._bounds.too_many_items
            self.members[key] = member

    def __enter__(self) -> _Pages:
        return self

    def __exit__(self, *_: object) -> None:
        if self.raw and (reading := self._read.reading):
            reading.payload = payloads.serialized(self.raw)
            # These lists are filed as public, so an entry that is not has no place in them.
            reading.members = [member for member in self.members.values() if not member.is_private]


def _selection(described: SetFacet, size: int, after: str | None) -> Selection:
    query = described.graphql
    page = f"totalCount pageInfo {{ hasNextPage endCursor }} nodes {{ {query.node_fields} }}"
    selected = f"{query.connection}(first: {size}, after: $after {query.arguments}) {{ {page} }}"
    return Selection(described.name, query.on, (selected,), query.cost + (size if after else 0), (("after", after),))


async def by_graphql(account: Account, read: ReadingDraft, described: SetFacet, bounds: Bounds) -> None:
    """Complete when every page came, no entry was null, and the distinct entries equal GitHub's count on each page."""
    pages_read = count()
    for _ in range(_PASSES):
        totals, cursor = set(), None
        with _Pages(described, read, bounds) as pages:
            while cursor or not pages.raw:
                room = bounds.max_items - len(pages.members)
                if not room:
                    raise bounds.too_many_items
                bounds.check_pages(next(pages_read))
                answer = await account.select(_selection(described, min(_PAGE_SIZE, room), cursor))
                page = (answer.fields or {}).get(described.graphql.connection)
                if page is None and answer.withheld:
                    raise Forbidden
                nodes = payloads.required(payloads.entries, page, "nodes")
                totals.add(payloads.required(payloads.count, page, "totalCount"))
                pages.add(answer.tick, page, [node for node in nodes if node is not None])
                if answer.withheld or None in nodes:
                    read.fall_short(Forbidden() if answer.withheld else BadResponse("GitHub's list has null entries."))
                cursor = payloads.next_cursor(page) if nodes else None
        if read.shortfall or totals == {len(pages.members)}:
            return
        read.fall_short(CountMismatch(f"GitHub counts {max(totals)}, and listed {len(pages.members)}."))
        if len(pages.raw) == 1:
            return


async def by_rest(account: Account, read: ReadingDraft, described: SetFacet, bounds: Bounds) -> None:
    """Complete when there is no next page, GitHub reports no omission, and the pages did not shift meanwhile."""
    rest = described.rest
    assert rest
    cached = await account.cached(described.facet)
    known = list(zip(cached.etags, json.loads(cached.payload), strict=False)) if cached else []
    pages_read = count()

    async def fetch(number: int) -> tuple[Response, list[Any], bool]:
        etag, entries = known[number] if number < len(known) else (None, [])
        params = {**rest.params, "per_page": _PAGE_SIZE, "page": number + 1}
        response = await account.rest_list(rest.name, params, etag)
        if response.status == 304:  # it may have no Link, and a full last page may since have got a successor
            return response, entries, len(entries) == _PAGE_SIZE or number + 1 < len(known)
        return response, payloads.required(payloads.entries, {"list": response.body}, "list"), response.has_next

    for _ in range(_PASSES):
        has_next = True
        with _Pages(described, read, bounds) as pages:
            while has_next:
                if len(pages.members) == bounds.max_items:
                    raise bounds.too_many_items
                bounds.check_pages(next(pages_read))
                response, entries, has_next = await fetch(len(pages.raw))
                pages.add(response.tick, entries, entries)
                pages.etags.append(response.headers.get("etag", ""))
                if "x-github-sso" in response.headers:
                    read.fall_short(Forbidden("GitHub left out what SAML keeps from this token."))
        if read.shortfall or not read.reading:
            return
        # REST pages by offset and gives no count: an entry that leaves one page hides another from the next. So the
        # earlier pages are asked for again, within the bound. That costs a token nothing while they are the same.
        known = list(zip(pages.etags, pages.raw, strict=True))
        earlier = [page for page in enumerate(pages.raw[:-1]) if next(pages_read) < bounds.max_pages]
        if all([_ids((await fetch(n))[1]) == _ids(entries) for n, entries in earlier]):
            read.reading.etags = pages.etags
            return
        read.fall_short(CountMismatch("The list kept changing between its pages."))


def _ids(entries: list[Any]) -> list[Any]:
    return [entry.get("id", entry) if isinstance(entry, dict) else entry for entry in entries]
