"""What the reader of a facet works with: an account to ask about, bounds, and a reading to fill."""

from dataclasses import dataclass
from typing import Any, Protocol

from gitcontribute import v1 as pb
from gitcontribute_server.github.access import Access
from gitcontribute_server.github.graphql import Answer, Selection
from gitcontribute_server.github.transport import Response
from gitcontribute_server.model import times
from gitcontribute_server.model.facet_types import RestList
from gitcontribute_server.model.readings import CachedPages, Reading, Sighting, Tick
from gitcontribute_server.model.shortfalls import Shortfall


class Account(Protocol):
    """One account, whatever happens to its login between two requests. Each method may raise a `Shortfall`."""

    async def select(self, selection: Selection) -> Answer:
        """Through GraphQL. Raises `OtherKind` where the account's type lacks the fields."""

    async def rest_profile(self) -> Response: ...

    async def rest_list(self, listed: RestList, params: dict[str, Any], etag: str | None) -> Response: ...

    async def cached(self, facet: pb.Facet.ValueType) -> CachedPages | None: ...

    async def identify(self) -> Sighting: ...


@dataclass(frozen=True)
class Bounds:
    max_pages: int
    max_items: int

    def check_pages(self, pages_read: int) -> None:
        if pages_read >= self.max_pages:
            raise Shortfall(pb.ERROR_REASON_MAX_PAGES, f"Stopped at max_pages ({self.max_pages}).")

    @property
    def too_many_items(self) -> Shortfall:
        return Shortfall(pb.ERROR_REASON_MAX_ITEMS, f"Stopped at the limit of {self.max_items} items.")


@dataclass
class ReadingDraft:
    """One read in the making."""

    facet: pb.Facet.ValueType
    api: pb.SourceApi.ValueType
    scope: pb.AuthorizationScope.ValueType
    reading: Reading | None = None
    """Set once there are facts."""
    shortfall: Shortfall | None = None
    """The first thing that went wrong."""
    public: ReadingDraft | None = None
    """Of a set in the viewer scope: what anyone may see of it."""

    def begin(self, tick: Tick) -> Reading:
        self.reading = Reading(
            pb.Observation(
                facet=self.facet,
                api=self.api,
                authorization_scope=self.scope,
                observation_sequence=tick.sequence,
                observed_at=times.stamp(tick.instant),
            )
        )
        return self.reading

    def fall_short(self, shortfall: Shortfall) -> None:
        self.shortfall = self.shortfall or shortfall

    def finish(self, access: Access, began: Tick, status: pb.CoverageStatus.ValueType | None = None) -> Reading:
        """The reading with its verdict and provenance. `began` dates a read that got no answer."""
        if not self.reading:
            status = status or pb.COVERAGE_STATUS_UNKNOWN
        reading = self.reading or self.begin(began)
        observation = reading.observation
        observation.status = status or (pb.COVERAGE_STATUS_PARTIAL if self.shortfall else pb.COVERAGE_STATUS_COMPLETE)
        observation.complete = observation.status == pb.COVERAGE_STATUS_COMPLETE
        if self.shortfall:
            observation.reason, observation.detail = self.shortfall.reason, self.shortfall.detail
        if access.viewer:
            observation.viewer.value, reading.viewer_id = access.viewer, access.viewer_id
        if self.scope == pb.AUTHORIZATION_SCOPE_VIEWER:
            observation.grant, reading.credential = access.grant, access.fingerprint or ""
        if self.public:
            # The two are one read, so neither is newer than the other.
            reading.public = self.public.finish(access, began)
            reading.public.observation.observation_sequence = observation.observation_sequence
            reading.public.observation.observed_at.CopyFrom(observation.observed_at)
        return reading
