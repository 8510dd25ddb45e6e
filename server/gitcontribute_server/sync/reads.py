"""One facet of one subject: whether to read it, and through which API."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.schema import GLOBAL
from gitcontribute_server.github import contributions, memberships, profile, sets
from gitcontribute_server.github.access import Access
from gitcontribute_server.github.reader import ReadingDraft
from gitcontribute_server.model import facets, times
from gitcontribute_server.model.readings import Reading, Sighting, Tick
from gitcontribute_server.model.shortfalls import RETRYABLE, Forbidden, Gone, OtherKind, Shortfall, Unsupported
from gitcontribute_server.model.wording import label
from gitcontribute_server.sync.absent_repositories import AbsentRepositories
from gitcontribute_server.sync.plan import Plan
from gitcontribute_server.sync.subject import Subject

_PUBLIC, _VIEWER = pb.AUTHORIZATION_SCOPE_PUBLIC, pb.AUTHORIZATION_SCOPE_VIEWER
_NO_TOKEN = (
    "Without a token GitHub allows 60 requests an hour, and shows no e-mail addresses, pins, contributed repositories "
    "or contributions. Set GITHUB_TOKEN."
)


class FacetResult(NamedTuple):
    status: pb.SyncStatus.ValueType
    shortfall: Shortfall | None = None
    reading: Reading | None = None


def outcome_of(shortfall: Shortfall | None, *, has_facts: bool) -> pb.SyncStatus.ValueType:
    if shortfall is None:
        return pb.SYNC_STATUS_COMPLETE
    if isinstance(shortfall, Gone):
        return pb.SYNC_STATUS_NOT_FOUND
    if shortfall.reason in RETRYABLE or (shortfall.reason == pb.ERROR_REASON_MAX_REQUESTS and not has_facts):
        return pb.SYNC_STATUS_RETRYABLE
    return pb.SYNC_STATUS_PARTIAL if has_facts else pb.SYNC_STATUS_FAILED


def has_rest(facet: pb.Facet.ValueType) -> bool:
    return facet == pb.FACET_PROFILE or (facet in facets.SETS and facets.SETS[facet].rest is not None)


def _needs_proof(facet: pb.Facet.ValueType) -> bool:
    return facet in facets.SETS and facets.SETS[facet].needs_proof


def _scope_advice(facet: pb.Facet.ValueType) -> str:
    entry = facets.REGISTRY[facet]
    gain = "25 profiles a request, not one" if facet == pb.FACET_PROFILE else f"{label(entry.name)} in shared queries"
    return f"A token with the scope {entry.token_scopes[0]} would read {gain}."


@dataclass
class FacetReader:
    """The reads of one call."""

    plan: Plan
    access: Access
    began: Tick
    absent: AbsentRepositories
    organization: Sighting | None = None
    organization_id: int = GLOBAL
    advice: dict[str, None] = field(default_factory=dict)

    async def read(self, subject: Subject, facet: pb.Facet.ValueType) -> FacetResult:
        scope = facets.REGISTRY[facet].graphql_scope
        if scope == _VIEWER and self.plan.public_only:
            if not has_rest(facet):
                detail = f"{facets.NAMES[facet]} may hold private facts, so syncing it needs a key."
                return FacetResult(pb.SYNC_STATUS_FAILED, Shortfall(pb.ERROR_REASON_PERMISSION_DENIED, detail))
        elif self.access.allows(facets.NAMES[facet]) or (self.access.has_token and _needs_proof(facet)):
            if self._is_fresh(subject, facet, scope):
                return FacetResult(pb.SYNC_STATUS_FRESH)
            read = ReadingDraft(facet, pb.SOURCE_API_GRAPHQL, scope)
            try:
                await self._by_graphql(subject, read)
                return self._finished(read)
            except OtherKind:
                pass
            except Shortfall as shortfall:
                if read.reading or not (isinstance(shortfall, Forbidden | Unsupported) and has_rest(facet)):
                    return self._finished(read, shortfall)
        return await self._without_graphql(subject, facet)

    async def _by_graphql(self, subject: Subject, read: ReadingDraft) -> None:
        bounds = self.plan.bounds_of(read.facet)
        if read.facet == pb.FACET_PROFILE:
            await profile.by_graphql(subject, read)
        elif read.facet == pb.FACET_CONTRIBUTIONS and self.plan.span:
            scope = self.organization.node_id if self.organization else None
            await contributions.by_graphql(subject, read, self.plan.span, scope, bounds, self.access)
            if read.reading and not read.shortfall and (known := subject.known) and not subject.is_someone_else:
                await self.absent.name_those_still_public(read.reading, known.id, self.organization_id, self.plan.span)
        elif (entry := facets.SETS[read.facet]).needs_proof:
            if (await subject.identify()).kind not in entry.kinds:
                raise OtherKind
            await memberships.read_with_proof(subject, read, entry, bounds, self.access)
        else:
            await sets.by_graphql(subject, read, entry, bounds)
            if read.scope == _VIEWER:
                await memberships.add_public_set(subject, read, entry, bounds, self.access)

    async def _without_graphql(self, subject: Subject, facet: pb.Facet.ValueType) -> FacetResult:
        """The token or the caller may not read it there, or the account is of another kind than the query is for."""
        entry = facets.SETS.get(facet)
        if not self.access.has_token:
            if not _needs_proof(facet):
                self.advice[_NO_TOKEN] = None
            if not has_rest(facet) and not subject.sightings and not subject.is_gone:
                return self._needs_token(facet)
        elif has_rest(facet) and not self.access.allows(facets.NAMES[facet]):
            self.advice[_scope_advice(facet)] = None
        if has_rest(facet) and self._is_fresh(subject, facet, _PUBLIC):
            return FacetResult(pb.SYNC_STATUS_FRESH)
        read = ReadingDraft(facet, pb.SOURCE_API_REST, _PUBLIC)
        try:
            account = await subject.identify(by_rest=facet == pb.FACET_PROFILE)
            if facet not in facets.BY_KIND[account.kind]:
                raise OtherKind
            if facet == pb.FACET_PROFILE:
                await profile.by_rest(subject, read, has_token=self.access.has_token)
            elif entry and entry.rest:
                await sets.by_rest(subject, read, entry, entry.rest, self.plan.bounds_of(facet))
            else:
                return self._needs_token(facet)
        except OtherKind:
            reading = read.finish(self.access, self.began, pb.COVERAGE_STATUS_NOT_APPLICABLE)
            return FacetResult(pb.SYNC_STATUS_NOT_APPLICABLE, reading=reading)
        except Shortfall as shortfall:
            return self._finished(read, shortfall)
        return self._finished(read)

    def _needs_token(self, facet: pb.Facet.ValueType) -> FacetResult:
        detail = f"GitHub shows {facets.NAMES[facet]} only to a token. Set GITHUB_TOKEN."
        return FacetResult(pb.SYNC_STATUS_FAILED, Shortfall(pb.ERROR_REASON_GITHUB_TOKEN_REQUIRED, detail))

    def _finished(self, read: ReadingDraft, ended_by: Shortfall | None = None) -> FacetResult:
        read.shortfall = ended_by or read.shortfall
        if read.shortfall and read.scope == _VIEWER:
            read.shortfall = read.shortfall.for_viewer()
        shortfall = read.shortfall or (read.public.shortfall if read.public and not _needs_proof(read.facet) else None)
        status = outcome_of(shortfall, has_facts=read.reading is not None)
        reading = read.finish(self.access, self.began)
        if read.facet == pb.FACET_CONTRIBUTIONS and self.plan.span:
            reading.observation.period.CopyFrom(times.interval(self.plan.span))
            reading.organization = self.organization
        return FacetResult(status, shortfall, reading)

    def _is_fresh(self, subject: Subject, facet: pb.Facet.ValueType, scope: pb.AuthorizationScope.ValueType) -> bool:
        known = subject.known
        if not known or self.plan.fresh_since is None or known.actor.HasField("unavailable_at"):
            return False
        if subject.ref.login not in (None, known.actor.login.lower()):
            return False
        recent = [row for row in known.recent if row["facet"] == facet]
        if facet not in facets.BY_KIND[known.actor.kind]:
            return bool(recent)
        if scope == _VIEWER and has_rest(facet) and not any(row["scope"] == _PUBLIC for row in recent):
            return False  # its public set is missing
        # Another credential may see more: in the viewer scope, and of a profile its e-mail address.
        credential = self.access.fingerprint if scope == _VIEWER else ""
        recent = [row for row in recent if (row["scope"], row["credential"]) == (scope, credential)]
        if facet == pb.FACET_CONTRIBUTIONS and self.plan.span:
            in_scope = (row for row in recent if (row["organization_id"] or GLOBAL) == self.organization_id)
            return not times.without(self.plan.span, ((row["start_at"], row["end_at"]) for row in in_scope))
        return any(not (self.access.has_token and "public_email" in row["unobserved_fields"]) for row in recent)
