"""Which account a ref means, held fast across the requests of one call.

The first answer pins the account by ID. Whatever is asked later goes by that ID, or is asked again by it if the login
led elsewhere, so no two accounts' facts ever mix.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.recall import Known
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.graphql import IDENTITY, Answer, Question, Selection, Target
from gitcontribute_server.github.transport import Response, Transport
from gitcontribute_server.model import payloads
from gitcontribute_server.model.facet_types import RestList
from gitcontribute_server.model.readings import CachedPages, Sighting, Tick
from gitcontribute_server.model.refs import Ref
from gitcontribute_server.model.shortfalls import BadResponse, Forbidden, Gone, OtherKind, Shortfall, Unsupported
from gitcontribute_server.sync.batcher import Batcher

_TRIES = 4
_HIDDEN_FROM_REST = (pb.ACTOR_KIND_MANNEQUIN, pb.ACTOR_KIND_OTHER)
"""GraphQL may find such an account where REST does not."""
LoadCached = Callable[[int, int], Awaitable[CachedPages | None]]


class Subject:
    """The `Account` that readers ask about."""

    def __init__(
        self,
        ref: Ref,
        known: Known | None,
        transport: Transport,
        budget: Budget,
        batcher: Batcher,
        cached: LoadCached,
        *,
        public_only: bool = False,
    ) -> None:
        self.ref = ref
        self.known = known
        """Whom the ref named until now."""
        self.sightings: list[Sighting] = []
        self.is_gone = False
        self._public_only = public_only
        self._transport, self._budget, self._batcher, self._load_cached = transport, budget, batcher, cached
        self._database_id, self._node_id = ref.database_id, ref.node_id
        self._is_bot = (ref.login or "").endswith("[bot]")
        self._profile: asyncio.Task[Response] | None = None
        if known and not ref.login:
            self._pin_known(known)

    @property
    def recalled(self) -> Sighting | None:
        """The known account, as a sighting that changes nothing."""
        if not self.known:
            return None
        actor = self.known.actor
        return Sighting(actor.database_id.value or None, actor.node_id.value or None, actor.kind, actor.login, 0, False)

    @property
    def is_someone_else(self) -> bool:
        """Whether the login has led to another account than the known one."""
        recalled = self.recalled
        return bool(recalled and self.sightings and not self._is_pinned_to(recalled))

    async def identify(self, *, by_rest: bool = False) -> Sighting:
        """`by_rest` says that the REST profile is wanted anyway, which tells the identity too."""
        by_number = self._database_id and not self._node_id
        if self._node_id and (not self._database_id or (self.known and self.known.actor.kind in _HIDDEN_FROM_REST)):
            by_rest = False
        if self._transport.access.has_token and not (self.sightings or by_rest or by_number or self._profile):
            with suppress(OtherKind, Forbidden, Unsupported):
                await self.select(IDENTITY)
        if not self.sightings:
            await self.rest_profile()
        if self.is_gone:
            raise Gone
        return self.sightings[-1]

    async def select(self, selection: Selection) -> Answer:
        for _ in range(_TRIES):
            target = await self._target()
            answer = await self._batcher.ask(Question(target, selection))
            if not answer.account and target.is_node_id and self._database_id:
                await self._find_by_number(target.text)
            elif self._accept(answer.account, answer.tick, by_id=target.is_node_id, trust_login=not _is_bot(answer)):
                if answer.fields is None:
                    raise OtherKind
                return answer
            if not self._node_id and self._profile and self._profile.done():
                self._profile = None  # the login that it gave is out of date
        raise Shortfall(pb.ERROR_REASON_GITHUB_UNAVAILABLE, "The login keeps changing hands.")

    async def rest_profile(self) -> Response:
        self._profile = self._profile or asyncio.create_task(self._fetch_profile())
        return await self._profile

    async def _find_by_number(self, dead_node_id: str) -> None:
        """A user who became an organization keeps the numeric ID, and may lose the node ID. Raises `Gone` if not."""
        await self.rest_profile()
        if self._node_id == dead_node_id:
            self._node_id = None

    async def rest_list(self, listed: RestList, params: dict[str, Any], etag: str | None) -> Response:
        login = (await self.identify()).login
        root = f"/orgs/{quote(login)}" if listed.of_organization else self._rest_path()
        response = await self._transport.get(self._budget, f"{root}/{listed.name}", params, etag)
        if response.status not in (200, 304):
            await self._fetch_profile()  # only a missing account is gone, not a missing list
            raise BadResponse(f"GitHub answered {response.status} for the list.")
        return response

    async def cached(self, facet: pb.Facet.ValueType) -> CachedPages | None:
        return await self._load_cached(self.known.id, facet) if self.known and not self.is_someone_else else None

    async def _target(self) -> Target:
        if self.is_gone:
            raise Gone
        if self._database_id and not self._node_id and not self._is_bot:
            await self.rest_profile()  # GraphQL finds nothing by number
        if self._is_bot:
            raise OtherKind
        if self._node_id:
            return Target(self._node_id, True)
        return Target(self.sightings[-1].login if self.sightings else self.ref.login or "", False)

    def _rest_path(self) -> str:
        if self._database_id:
            return f"/user/{self._database_id}"
        if self._node_id:
            reason = pb.ERROR_REASON_GITHUB_TOKEN_REQUIRED
            raise Shortfall(reason, "REST cannot find an account by this node ID. Give its login, or set a token.")
        return f"/users/{quote(self.ref.login or '')}"

    async def _fetch_profile(self) -> Response:
        cached = await self.cached(pb.FACET_PROFILE)
        while not self.is_gone:
            by_id = bool(self._database_id)
            response = await self._transport.get(
                self._budget, self._rest_path(), {}, cached.etags[0] if cached else None
            )
            if response.status == 304 and cached:
                response = replace(response, body=json.loads(cached.payload))
            if response.status == 404 and self.sightings and self.sightings[-1].kind in _HIDDEN_FROM_REST:
                raise OtherKind
            seen = payloads.Seen(response.tick.sequence)
            found = None if response.status == 404 else payloads.account(response.body, seen)
            if found and self._transport.access.may_be_managed(found.login) and not self._transport.access.viewer_asked:
                with suppress(Forbidden, Unsupported):  # only GraphQL's answers say whose token it is
                    await self._batcher.ask(Question(Target(found.login, False), IDENTITY))
            if self._accept(found, response.tick, by_id=by_id):
                return response
        raise Gone

    def _accept(self, found: Sighting | None, tick: Tick, *, by_id: bool, trust_login: bool = True) -> bool:
        """Whether an answer is about this subject. If not, the next request goes by ID."""
        is_pinned = bool(self._database_id or self._node_id)
        if found is None:
            if by_id or not (is_pinned or self.known):
                self._went_missing(tick)
                raise Gone
            if not is_pinned and self.known:
                self._pin_known(self.known)  # see what became of the login's last holder
            return False
        if by_id and self._database_id and found.database_id not in (None, self._database_id):
            raise BadResponse("GitHub answered with another account than the one asked for.")
        if is_pinned and not by_id and not self._is_pinned_to(found):
            return False
        if self._transport.access.may_be_managed(found.login):
            if self._public_only:  # as GitHub answers an outsider
                self.is_gone = True
                raise Gone
            found = replace(found, public=False)
        self._database_id, self._node_id = found.database_id or self._database_id, found.node_id or self._node_id
        self._is_bot = found.kind == pb.ACTOR_KIND_BOT
        if trust_login:
            self.sightings.append(found)
        return True

    def _is_pinned_to(self, account: Sighting) -> bool:
        if account.database_id and self._database_id:
            return account.database_id == self._database_id
        return account.node_id == self._node_id

    def _pin_known(self, known: Known) -> None:
        actor = known.actor
        self._database_id, self._node_id = actor.database_id.value or None, actor.node_id.value or self._node_id
        self._is_bot = actor.kind == pb.ACTOR_KIND_BOT

    def _went_missing(self, tick: Tick) -> None:
        last = self.sightings[-1] if self.sightings else self.recalled
        if last and not self.is_gone:
            self.sightings.append(replace(last, sequence=tick.sequence, unavailable_at=tick.instant))
        self.is_gone = True


def _is_bot(answer: Answer) -> bool:
    return bool(answer.account and answer.account.kind == pb.ACTOR_KIND_BOT)
