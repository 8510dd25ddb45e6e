"""The checks of a person's facets, and of an organization's members and teams."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from google.protobuf.message import Message

from gitcontribute import v1 as pb
from gitcontribute_server.github import contributions, memberships, profile, sets
from gitcontribute_server.github.access import Access
from gitcontribute_server.github.graphql_lists import ListWalk, entry_id
from gitcontribute_server.github.reader import Account, Bounds, ReadingDraft
from gitcontribute_server.model import facets, times
from gitcontribute_server.model.facet_types import RestList, SetFacet
from gitcontribute_server.model.readings import Reading, SetMember, Sighting
from gitcontribute_server.model.shortfalls import BadResponse, Forbidden, Shortfall
from gitcontribute_server.sync.diagnosis.checks import GRAPHQL, REST, SAMPLE_IS_FULL, Api, Checks
from gitcontribute_server.sync.reads import has_rest

_FIRST_PAGE = Bounds(max_pages=1, max_items=100)
_FEW_TEAMS = Bounds(max_pages=1, max_items=5)
_FEW_WINDOWS = Bounds(max_pages=6, max_items=1000)
_DAYS_OF_CONTRIBUTIONS = 90
_OF_USERS = [entry for entry in facets.SETS.values() if pb.ACTOR_KIND_USER in entry.kinds]
_OF_ORGANIZATIONS = [entry for entry in facets.SETS.values() if entry.needs_proof]


@dataclass
class AccountChecks:
    """Where both APIs have a fact, they must agree: a parser alone would take a missing field for a null."""

    checks: Checks
    access: Access
    account: Account

    async def of_user(self) -> Sighting | None:
        """Gives the one of the person's organizations in which they have worked on the most repositories."""
        by_graphql = await self._by_graphql(
            {
                "profile": self._profile_by_graphql,
                **{entry.name: partial(self._set_by_graphql, entry) for entry in _OF_USERS},
                "paging": self._paging,
                "contributions": self._contributions,
            }
        )
        await self.checks.run("profile", REST, self._profile_by_rest(by_graphql.get("profile")))
        by_rest = {
            entry.name: await self.checks.run(
                entry.name, REST, self._set_by_rest(entry, entry.rest, by_graphql.get(entry.name))
            )
            for entry in _OF_USERS
            if entry.rest
        }
        organizations = by_graphql.get("organizations") or by_rest["organizations"] or []
        worked_in = Counter(each.repository.owner.identity for each in by_graphql.get("repositories_contributed") or [])
        return max(
            (each.actor for each in organizations if each.actor), key=lambda o: worked_in[o.identity], default=None
        )

    async def of_organization(self) -> None:
        for entry in _OF_ORGANIZATIONS:
            if entry.public_rest:
                await self.checks.run(f"public_{entry.name}", REST, self._set_by_rest(entry, entry.public_rest, None))
        proof = cache(lambda: asyncio.ensure_future(memberships.lack_of_proof(self.account)))
        await self._by_graphql({entry.name: partial(self._proven_set, entry, proof) for entry in _OF_ORGANIZATIONS})

    async def _by_graphql(self, readers: dict[str, Callable[[], Awaitable[Any]]]) -> dict[str, Any]:
        """Side by side, so that they share queries as a sync's do."""
        if not self.access.has_token:
            for name in readers:
                self.checks.need_token(name, GRAPHQL)
            return {}
        running = [self.checks.run(name, GRAPHQL, self._within_scopes(name, read)) for name, read in readers.items()]
        return dict(zip(readers, await asyncio.gather(*running), strict=True))

    async def _within_scopes(self, name: str, read: Callable[[], Awaitable[Any]]) -> Any:
        if self.access.allows(name):
            return await read()
        entry = facets.BY_NAME[name]
        instead = " A sync uses REST instead, which is slower." if has_rest(entry.facet) else ""
        raise Forbidden(f"It needs the scope {entry.token_scopes[0]}.{instead}")

    async def _profile_by_graphql(self) -> pb.Profile | None:
        return _whole_profile(await _sample(pb.FACET_PROFILE, GRAPHQL, partial(profile.by_graphql, self.account)))

    async def _profile_by_rest(self, by_graphql: pb.Profile | None) -> pb.Profile | None:
        read = partial(profile.by_rest, self.account, has_token=self.access.has_token)
        found = _whole_profile(await _sample(pb.FACET_PROFILE, REST, read))
        if found and by_graphql:
            _check_agreement([(found, by_graphql)])
        return found

    async def _set_by_graphql(self, entry: SetFacet) -> list[SetMember]:
        bounds = _FEW_TEAMS if entry.facet == pb.FACET_TEAMS else _FIRST_PAGE
        reading = await _sample(entry.facet, GRAPHQL, lambda draft: sets.by_graphql(self.account, draft, entry, bounds))
        return reading.members

    async def _set_by_rest(
        self, entry: SetFacet, listed: RestList, by_graphql: list[SetMember] | None
    ) -> list[SetMember]:
        reading = await _sample(entry.facet, REST, lambda d: sets.by_rest(self.account, d, entry, listed, _FIRST_PAGE))
        others = {(each.named, entry.key_of(each.facts)): getattr(each.facts, entry.field) for each in by_graphql or []}
        _check_agreement(
            (getattr(each.facts, entry.field), others[key])
            for each in reading.members
            if (key := (each.named, entry.key_of(each.facts))) in others
        )
        return reading.members

    async def _proven_set(self, entry: SetFacet, proof: Callable[[], Awaitable[Shortfall | None]]) -> list[SetMember]:
        if doubt := await proof():
            raise doubt
        return await self._set_by_graphql(entry)

    async def _paging(self) -> bool:
        """Two pages of one entry, which show whether a cursor moves on and can be used again."""
        entry = facets.SETS[pb.FACET_REPOSITORIES_OWNED]
        walk = ListWalk(self.account, entry.name, entry.graphql)
        first = await walk.next_page(1)
        if not walk.has_next:
            return False
        second = await walk.next_page(1)
        if second.has_shifted or list(map(entry_id, first.nodes)) == list(map(entry_id, second.nodes)):
            raise BadResponse("A cursor does not lead to the next entry of its list.")
        return True

    async def _contributions(self) -> bool:
        end = (times.now() // times.DAY - 2) * times.DAY  # later days may still change between two pages
        span = end - _DAYS_OF_CONTRIBUTIONS * times.DAY, end
        reading = await _sample(
            pb.FACET_CONTRIBUTIONS,
            GRAPHQL,
            lambda draft: contributions.by_graphql(self.account, draft, span, None, _FEW_WINDOWS, self.access),
        )
        return bool(reading.items)


async def _sample(facet: pb.Facet.ValueType, api: Api, read: Callable[[ReadingDraft], Awaitable[object]]) -> Reading:
    """The start of a facet. Raises the first thing that went wrong."""
    draft = ReadingDraft(facet, api, pb.AUTHORIZATION_SCOPE_VIEWER)
    try:
        await read(draft)
    except Shortfall as shortfall:
        draft.fall_short(shortfall)
    if draft.shortfall and not (draft.reading and draft.shortfall.reason in SAMPLE_IS_FULL):
        raise draft.shortfall
    assert draft.reading
    return draft.reading


def _whole_profile(reading: Reading) -> pb.Profile | None:
    if missing := [name for name in reading.observation.unobserved_fields if name != "public_email"]:
        raise BadResponse(f"GitHub's answer lacks {', '.join(missing)}.")
    return reading.profile


def _check_agreement(pairs: Iterable[tuple[Message, Message]]) -> None:
    differing: set[str] = set()
    for pair in pairs:
        one, other = ({field.name: value for field, value in facts.ListFields()} for facts in pair)
        differing |= {name for name in one.keys() | other.keys() if one.get(name) != other.get(name)}
    if differing:
        raise BadResponse(f"REST and GraphQL disagree on {', '.join(sorted(differing))}.")
