"""One call of the sync service: it reads its accounts side by side, and records them as they finish."""

import asyncio
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple

from gitcontribute import ErrorReason, ForgottenError, GitContributeError, OrganizationNotFoundError
from gitcontribute import v1 as pb
from gitcontribute.errors import BY_REASON
from gitcontribute_server.corpus.read import recall
from gitcontribute_server.corpus.read.names import NOBODY
from gitcontribute_server.corpus.store import Corpus
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.search import search_users
from gitcontribute_server.github.transport import Transport
from gitcontribute_server.model.readings import CachedPages, Findings, Sighting
from gitcontribute_server.model.refs import Ref, parse_ref
from gitcontribute_server.model.shortfalls import Gone, Shortfall
from gitcontribute_server.sync.absent_repositories import AbsentRepositories
from gitcontribute_server.sync.batcher import Batcher, Capacity
from gitcontribute_server.sync.plan import Plan, means_nobody, next_ref
from gitcontribute_server.sync.reads import FacetReader, FacetResult, has_rest, outcome_of
from gitcontribute_server.sync.subject import Subject

_RECORD_EVERY_SECONDS = 5
_FORGOTTEN = Shortfall(pb.ERROR_REASON_FORGOTTEN, "This account was forgotten, and is never stored again.")


class PassResults(NamedTuple):
    results: dict[str, list[pb.SyncResult]]
    """By ref."""
    usage: pb.Usage
    advice: list[str]


@dataclass
class _Synced:
    subject: Subject
    facets: set[pb.Facet.ValueType] = field(default_factory=set)
    outcomes: dict[pb.Facet.ValueType, FacetResult] = field(default_factory=dict)
    actor: pb.Actor | None = None
    is_asked_for: bool = True
    """Only asking for an account makes it public. Following one that lost its login does not."""

    def findings(self) -> Findings | None:
        subject = self.subject
        readings = [outcome.reading for outcome in self.outcomes.values() if outcome.reading]
        if subject.sightings:
            sightings = [each if self.is_asked_for else replace(each, public=False) for each in subject.sightings]
            return Findings(sightings, readings)
        # With no answer there are no facts, only failed attempts, and those are the known holder's.
        return Findings([subject.recalled], readings) if subject.recalled and readings else None


class SyncCall:
    def __init__(self, corpus: Corpus, transport: Transport, budget: Budget, capacity: Capacity) -> None:
        self._corpus, self._transport, self._budget = corpus, transport, budget
        self._batcher = Batcher(transport, budget, capacity)
        self._absent = AbsentRepositories(corpus, transport, budget)
        self._displaced: list[pb.Actor] = []
        self._organization: tuple[Sighting, int] | None = None

    def close(self) -> None:
        self._batcher.close()
        self._absent.close()

    async def sync_actors(self, texts: Sequence[str], plan: Plan) -> pb.SyncActorsResponse:
        """Every pass of a plan, one after another."""
        results: dict[str, list[pb.SyncResult]] = {text: [] for text in texts}
        advice = plan.advice
        for each in plan.passes():
            refs = {text: next_ref(text, own[-1].actor_key if own else "", own) for text, own in results.items()}
            done = await self.sync_pass({ref: each.facets for ref in refs.values() if ref is not None}, each)
            advice += done.advice
            for text, ref in refs.items():
                for result in [_for_a_later_year(results[text], each)] if ref is None else map(copy, done.results[ref]):
                    result.ref = text
                    results[text].append(result)
        return pb.SyncActorsResponse(
            results=[r for text in texts for r in sorted(results[text], key=lambda r: plan.facets.index(r.facet))],
            snapshot=await asyncio.to_thread(self._corpus.latest_snapshot),
            usage=self._budget.usage,
            advice=dict.fromkeys(advice),
        )

    async def sync_pass(self, wanted: Mapping[str, Sequence[pb.Facet.ValueType]], plan: Plan) -> PassResults:
        """One pass of a plan. `wanted` says which of its facets to read of each ref."""
        refs = {text: parse_ref(text) for text in wanted}
        await asyncio.to_thread(self._corpus.check_host, self._transport.endpoints.host)
        reads = FacetReader(plan, self._transport.access, await self._transport.clock(), self._absent)
        if plan.organization and reads.access.has_token and not plan.public_only:
            self._organization = self._organization or await self._find_organization(plan.organization)
            reads.organization, reads.organization_id = self._organization
        subjects = await self._subjects(list(refs.values()), plan.fresh_since, public_only=plan.public_only)
        synced = {ref: _Synced(subject) for ref, subject in subjects.items()}
        for text, facets in wanted.items():
            synced[refs[text]].facets.update(facets)
        await self._sync_all(synced.values(), reads)
        await self.follow_displaced()
        results = {
            text: [_result(text, ref, synced[ref], facet, plan) for facet in wanted[text]] for text, ref in refs.items()
        }
        return PassResults(results, self._budget.usage, list(reads.advice))

    async def search_users(self, request: pb.SearchUsersRequest) -> pb.SearchUsersResponse:
        await asyncio.to_thread(self._corpus.check_host, self._transport.endpoints.host)
        try:
            hits = await search_users(self._transport, self._budget, request)
        except Shortfall as shortfall:
            raise _as_error(shortfall) from None
        actors = await self._record([Findings([account]) for account in hits.accounts])
        await self.follow_displaced()
        response = pb.SearchUsersResponse(
            actors=[_summary(actor) for actor in actors if actor],
            total_count=hits.total_count,
            incomplete_results=hits.incomplete,
            snapshot=await asyncio.to_thread(self._corpus.latest_snapshot),
            usage=self._budget.usage,
        )
        if hits.next_page:
            response.next_page.value = hits.next_page
        return response

    async def _subjects(
        self, refs: list[Ref], fresh_since: int | None = None, *, public_only: bool = False
    ) -> dict[Ref, Subject]:
        def look_up() -> dict[Ref, recall.Known]:
            with self._corpus.view(sees_viewer_scope=not public_only) as view:
                return recall.recall(view, refs, fresh_since)

        known = await asyncio.to_thread(look_up)
        strangers = [ref for ref in dict.fromkeys(refs) if ref.pinned_login and ref not in known]
        met = dict(zip(strangers, await asyncio.gather(*map(self._with_node_id, strangers)), strict=True))
        return {ref: self._subject(met.get(ref, ref), known.get(ref), public_only) for ref in refs}

    def _subject(self, ref: Ref, known: recall.Known | None, public_only: bool = False) -> Subject:
        return Subject(
            ref, known, self._transport, self._budget, self._batcher, self._cached_pages, public_only=public_only
        )

    async def _with_node_id(self, pinned: Ref) -> Ref:
        """GitHub finds numeric IDs at one a request, and logins at 100. So see first if the login still has its ID."""
        if self._transport.access.has_token:
            with suppress(Shortfall):
                holder = await self._subject(Ref(login=pinned.pinned_login), None).identify()
                if holder.database_id == pinned.database_id:
                    return replace(pinned, node_id=holder.node_id)
        return pinned

    async def _cached_pages(self, actor_id: int, facet: int) -> CachedPages | None:
        def look_up() -> CachedPages | None:
            with self._corpus.view(sees_viewer_scope=True) as view:
                return recall.cached_pages(view, actor_id, facet)

        return await asyncio.to_thread(look_up)

    async def _find_organization(self, ref: Ref) -> tuple[Sighting, int]:
        """Also gives its ID in the corpus."""

        def is_forgotten(identity: int | str) -> bool:
            with self._corpus.view(sees_viewer_scope=True) as view:
                return recall.is_forgotten(view, identity)

        subject = (await self._subjects([ref]))[ref]
        name = ref.login or ref.node_id or ref.database_id
        try:
            found = await subject.identify()
        except Gone:
            raise OrganizationNotFoundError(f"GitHub finds no organization {name}.") from None
        except Shortfall as shortfall:
            raise _as_error(shortfall) from None
        if found.kind != pb.ACTOR_KIND_ORGANIZATION or not found.node_id:
            raise OrganizationNotFoundError(f"{name} is not an organization.")
        if await asyncio.to_thread(is_forgotten, found.identity):
            raise ForgottenError(_FORGOTTEN.detail)
        actor_id = subject.known.id if subject.known and not subject.is_someone_else else NOBODY
        return replace(found, public=False), actor_id  # that it was asked for is the viewer's business

    async def _sync_all(self, everyone: Iterable[_Synced], reads: FacetReader | None) -> None:
        finished: list[_Synced] = []
        last_recorded = time.monotonic()
        try:
            async with asyncio.TaskGroup() as group:
                tasks = [group.create_task(self._sync_one(synced, reads)) for synced in everyone]
                async for task in asyncio.as_completed(tasks):
                    finished.append(await task)
                    if time.monotonic() - last_recorded > _RECORD_EVERY_SECONDS:
                        batch, finished = finished, []
                        await self._record_synced(batch)
                        last_recorded = time.monotonic()
        except ExceptionGroup as failures:  # such as a rejected token, which every account meets alike
            raise failures.exceptions[0] from None
        finally:
            await self._record_synced(finished)

    async def _sync_one(self, synced: _Synced, reads: FacetReader | None) -> _Synced:
        subject = synced.subject
        if not reads or pb.FACET_UNSPECIFIED in synced.facets:
            try:
                await subject.identify()
                synced.outcomes[pb.FACET_UNSPECIFIED] = FacetResult(pb.SYNC_STATUS_COMPLETE)
            except Shortfall as shortfall:
                synced.outcomes[pb.FACET_UNSPECIFIED] = FacetResult(outcome_of(shortfall, has_facts=False), shortfall)
            return synced
        # Without a token, what REST lacks comes last: by then it may be known that the account cannot have it anyway.
        facets = [facet for facet in reads.plan.facets if facet in synced.facets]
        possible = [facet for facet in facets if reads.access.has_token or has_rest(facet)]
        await self._read(synced, reads, possible)
        if subject.is_someone_else:  # what was fresh was the previous holder's
            stale = [facet for facet, outcome in synced.outcomes.items() if outcome.status == pb.SYNC_STATUS_FRESH]
            await self._read(synced, replace(reads, plan=replace(reads.plan, fresh_since=None)), stale)
        await self._read(synced, reads, [facet for facet in facets if facet not in possible])
        return synced

    async def _read(self, synced: _Synced, reads: FacetReader, facets: list[pb.Facet.ValueType]) -> None:
        outcomes = await asyncio.gather(*(reads.read(synced.subject, facet) for facet in facets))
        synced.outcomes.update(zip(facets, outcomes, strict=True))

    async def _record_synced(self, batch: list[_Synced]) -> None:
        found = []
        for synced in batch:
            if findings := synced.findings():
                found.append((synced, findings))
            elif synced.subject.known:
                synced.actor = synced.subject.known.actor
        actors = await self._record([findings for _, findings in found])
        for (synced, _), actor in zip(found, actors, strict=True):
            synced.actor = actor
            outcome = FacetResult(pb.SYNC_STATUS_FAILED, _FORGOTTEN)
            # The readings are stored, and can be large.
            synced.outcomes = {f: o._replace(reading=None) if actor else outcome for f, o in synced.outcomes.items()}

    async def _record(self, batch: list[Findings]) -> list[pb.Actor | None]:
        if not batch:
            return []
        recorded = await asyncio.to_thread(self._corpus.record, self._transport.endpoints.host, batch)
        self._displaced += recorded.displaced
        return recorded.actors

    async def follow_displaced(self, others: Iterable[pb.Actor] = ()) -> None:
        """Look up by ID those whose login is now another's: they were renamed, or are gone."""
        self._displaced += others
        followed: set[Ref] = set()
        while refs := list({_ref_by_id(actor) for actor in self._displaced} - followed):
            followed.update(refs)
            subjects = (await self._subjects(refs)).values()
            await self._sync_all((_Synced(subject, is_asked_for=False) for subject in subjects), None)


def _ref_by_id(actor: pb.Actor) -> Ref:
    return Ref(node_id=actor.node_id.value or None, database_id=actor.database_id.value or None)


def _summary(actor: pb.Actor) -> pb.ActorSummary:
    """The two messages number these fields alike."""
    summary = pb.ActorSummary.FromString(actor.SerializeToString())
    summary.DiscardUnknownFields()
    return summary


def _for_a_later_year(earlier: list[pb.SyncResult], plan: Plan) -> pb.SyncResult:
    """An account that is not found, or is forgotten, is not asked for again."""
    result = copy(next(filter(means_nobody, earlier)))
    result.facet = pb.FACET_CONTRIBUTIONS
    result.ClearField("period")
    result.MergeFrom(pb.SyncResult(period=plan.period_of(result.facet)))
    return result


def _result(text: str, ref: Ref, synced: _Synced, facet: pb.Facet.ValueType, plan: Plan) -> pb.SyncResult:
    (status, shortfall, _), subject, actor = synced.outcomes[facet], synced.subject, synced.actor
    result = pb.SyncResult(ref=text, facet=facet, status=status, period=plan.period_of(facet))
    if shortfall:
        result.reason, result.detail = shortfall.reason, shortfall.detail
        if shortfall.retry_at:
            result.retry_at.FromMilliseconds(int(shortfall.retry_at * 1000) + 1)
    if actor:
        result.actor_key, result.login, result.kind = actor.key, actor.login, actor.kind
        if actor.HasField("database_id"):
            result.database_id.CopyFrom(actor.database_id)
        login_before = ref.login or ref.pinned_login or (subject.known.actor.login.lower() if subject.known else None)
        if subject.is_someone_else:
            result.identity_change = pb.IDENTITY_CHANGE_LOGIN_REASSIGNED
        elif subject.sightings and not subject.is_gone and login_before not in (None, actor.login.lower()):
            result.identity_change = pb.IDENTITY_CHANGE_RENAMED
    return result


def _as_error(shortfall: Shortfall) -> GitContributeError:
    """For a request that the whole call depends on."""
    reason = ErrorReason[pb.ErrorReason.Name(shortfall.reason).removeprefix("ERROR_REASON_")]
    retry_at = datetime.fromtimestamp(shortfall.retry_at, UTC) if shortfall.retry_at else None
    return BY_REASON[reason](shortfall.detail, retry_at=retry_at)
