"""A page of contributions, from one source or merged from both."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.paging import Page, Position
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.sql import Row
from gitcontribute_server.model import times


class Searchable(Protocol):
    """A request's filters on one source. No two items have the same ID, whatever their sources."""

    caveats: dict[str, Any]

    def positions(self, by_count: bool, descending: bool, after: Position | None, limit: int) -> list[Row]:
        """The sort keys of the next items: the count if `by_count`, then the time and the ID."""

    def items(self, ids: list[int]) -> Iterator[bytes]:
        """Serialized `Contribution`s, in the order of `ids`."""

    def total(self) -> int: ...


def search_contributions(
    view: View, request: pb.SearchContributionsRequest, sources: Sequence[Searchable]
) -> pb.SearchContributionsResponse:
    request.sort = request.sort or pb.CONTRIBUTION_SORT_OCCURRED_AT
    request.order = request.order or pb.SORT_ORDER_DESCENDING
    by_count, descending = request.sort == pb.CONTRIBUTION_SORT_COUNT, request.order == pb.SORT_ORDER_DESCENDING
    page = Page(view, request)
    source_of = {
        position: source
        for source in sources
        for position in source.positions(by_count, descending, page.after, page.size + 1)
    }
    positions = sorted(source_of, reverse=descending)
    shown = positions[: page.size]
    items = {source: source.items([each[-1] for each in shown if source_of[each] is source]) for source in sources}

    response = _caveats(sources)
    response.next_cursor = page.fill(response.items, positions, (next(items[source_of[each]]) for each in shown))
    if request.include_total and not response.withheld:
        response.total.value = sum(source.total() for source in sources)
    return response


def _caveats(sources: Sequence[Searchable]) -> pb.SearchContributionsResponse:
    response, *others = (pb.SearchContributionsResponse(**source.caveats) for source in sources)
    for other in others:
        for coverage, further in zip(response.coverage, other.coverage, strict=True):
            _add_coverage(coverage, further)
        response.project_coverage.extend(other.project_coverage)
        response.unknown_names[:] = [name for name in response.unknown_names if name in other.unknown_names]
    return response


def _add_coverage(coverage: pb.ContributionCoverage, further: pb.ContributionCoverage) -> None:
    """An actor is covered only where each source that can hold its work is."""
    if coverage.status == pb.COVERAGE_STATUS_NOT_APPLICABLE:
        coverage.CopyFrom(further)
        return
    if coverage.status != further.status:
        coverage.status = pb.COVERAGE_STATUS_PARTIAL
    gaps = times.union(map(times.span_of, [*coverage.gaps, *further.gaps]))
    coverage.ClearField("gaps")
    coverage.gaps.extend(map(times.interval, gaps))
    coverage.doubts.extend([doubt for doubt in further.doubts if doubt not in coverage.doubts])
