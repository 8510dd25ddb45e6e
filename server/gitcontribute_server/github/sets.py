"""Reads any set facet, page by page, and judges whether it saw the whole."""

import json
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.github.graphql_lists import ListWalk, entry_id
from gitcontribute_server.github.reader import Account, Bounds, ReadingDraft
from gitcontribute_server.github.transport import Response
from gitcontribute_server.model import payloads
from gitcontribute_server.model.facet_types import RestList, SetFacet
from gitcontribute_server.model.readings import SetMember, Tick
from gitcontribute_server.model.shortfalls import BadResponse, CountMismatch, Forbidden

_PAGE_SIZE = 100
_KEPT_CHANGING = "The list kept changing between its pages."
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
            reading.payload = payloads.serialized(
                _without_people(self.raw) if self._described.lists_people else self.raw
            )
            # These lists are filed as public, so an entry that is not has no place in them.
            reading.members = [member for member in self.members.values() if not member.is_private]


def _without_people(value: Any) -> Any:
    if isinstance(value, list):
        return [_without_people(each) for each in value if not (isinstance(each, dict) and "login" in each)]
    return {key: _without_people(each) for key, each in value.items()} if isinstance(value, dict) else value


async def by_graphql(
    account: Account,
    read: ReadingDraft,
    described: SetFacet,
    bounds: Bounds,
    variables: Mapping[str, str] = {},
    pages_read: Iterator[int] | None = None,
) -> list[Any]:
    """Complete when every page came, none shifted, no entry was null, and the distinct entries equal GitHub's count.

    `pages_read` counts towards `max_pages` across several lists. Returns the entries as GitHub sent them.
    """
    pages_read, walk = pages_read or count(), ListWalk(account, described.name, described.graphql, variables)
    for _ in range(_PASSES):
        totals, has_shifted = set(), False
        walk.restart()
        with _Pages(described, read, bounds) as pages:
            while walk.has_next:
                room = bounds.max_items - len(pages.members)
                if not room:
                    raise bounds.too_many_items
                bounds.check_pages(next(pages_read))
                page = await walk.next_page(room)
                totals.add(page.total)
                has_shifted |= page.has_shifted
                pages.add(page.tick, page.raw, page.nodes)
                if page.shortfall:
                    read.fall_short(page.shortfall)
        if read.shortfall or (totals == {len(pages.members)} and not has_shifted):
            break
        miscounted = f"GitHub counts {max(totals)}, and listed {len(pages.members)}."
        read.fall_short(CountMismatch(_KEPT_CHANGING if has_shifted else miscounted))
        if len(pages.raw) == 1:
            break
    return [node for page in pages.raw for node in page["nodes"]]


async def by_rest(account: Account, read: ReadingDraft, described: SetFacet, listed: RestList, bounds: Bounds) -> None:
    """Complete when there is no next page, GitHub reports no omission, and the pages did not shift meanwhile."""
    cached = await account.cached(described.facet)
    known = list(zip(cached.etags, json.loads(cached.payload), strict=False)) if cached else []
    pages_read = count()

    async def fetch(number: int) -> tuple[Response, list[Any], bool]:
        etag, entries = known[number] if number < len(known) else (None, [])
        params = {**listed.params, "per_page": _PAGE_SIZE, "page": number + 1}
        response = await account.rest_list(listed, params, etag)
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
            read.reading.etags = [] if described.lists_people else pages.etags  # an ETag needs its payload
            return
        read.fall_short(CountMismatch(_KEPT_CHANGING))


def _ids(entries: list[Any]) -> list[Any]:
    return list(map(entry_id, entries))
