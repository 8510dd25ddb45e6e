"""Actors by their profile facts.

A result is a row of runs, each of which one index can serve in order: for each tier of relevance, the actors whose sort
value is known, and then those whose value is not. A position is a run's number and a place in that run.
"""

from functools import lru_cache
from typing import Any

from sqlalchemy import FromClause, func, select

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read.actor_filters import LACKS_PROFILE, NO_PROFILE, ActorFilters
from gitcontribute_server.corpus.read.actors import serialized_actors
from gitcontribute_server.corpus.read.paging import Page, bounded, in_order, keyset
from gitcontribute_server.corpus.read.planning import Filter, conditions, narrowest
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import actor_versions, at_latest, at_snapshot, coverage
from gitcontribute_server.corpus.sql import Query, Row, afterwards, join_in_order, unindexed
from gitcontribute_server.model import times

_FEW = 2500
"""About where sorting a filter's rows costs as much as walking the sort's index, for a page of 100 in 100,000.

Sorting costs a step for each match, and the walk takes page size * actors / matches steps. So the break-even number of
matches grows with the square root of page size * actors.
"""

_actor = actor_versions.c
_SORT_COLUMNS = {
    pb.ACTOR_SORT_RELEVANCE: "followers",
    pb.ACTOR_SORT_LOGIN: "login_key",
    pb.ACTOR_SORT_FOLLOWERS: "followers",
    pb.ACTOR_SORT_PUBLIC_REPOSITORIES: "public_repositories",
    pb.ACTOR_SORT_PROFILE_UPDATED_AT: "profile_updated_at",
    pb.ACTOR_SORT_OBSERVED_AT: "observed_at",  # of the profile's coverage
}
_TIMES = ("profile_updated_at", "observed_at")


def search_actors(view: View, request: pb.SearchActorsRequest) -> pb.SearchActorsResponse:
    _fill_defaults(request)
    page, asked = Page(view, request), ActorFilters(view, request)
    positions = _positions(view, request, page, asked)
    actors = serialized_actors(view, (position[-1] for position in positions[: page.size]))
    response = pb.SearchActorsResponse()
    response.next_cursor = page.fill(response.items, positions, (actors[position[-1]] for position in positions))
    if request.include_total:
        leader, _ = narrowest(view, asked.filters, asked.values, 10 * _FEW)
        response.total.value = view.scalar(_count(tuple(asked.filters), leader), **asked.values)
    return response


def _fill_defaults(request: pb.SearchActorsRequest) -> None:
    has_query = bool(request.query.strip())
    if request.sort == pb.ACTOR_SORT_RELEVANCE and not has_query:
        raise InvalidArgumentError("Sorting by relevance needs a query. Give one, or choose another sort.")
    request.sort = request.sort or (pb.ACTOR_SORT_RELEVANCE if has_query else pb.ACTOR_SORT_LOGIN)
    natural = pb.SORT_ORDER_ASCENDING if request.sort == pb.ACTOR_SORT_LOGIN else pb.SORT_ORDER_DESCENDING
    request.order = request.order or natural


def _positions(view: View, request: pb.SearchActorsRequest, page: Page, asked: ActorFilters) -> list[Row]:
    descending, sort = request.order == pb.SORT_ORDER_DESCENDING, _SORT_COLUMNS[request.sort]
    tiers = asked.relevance_tiers() if request.sort == pb.ACTOR_SORT_RELEVANCE else [()]
    # A filter on the sort's own column is a range of the sort's index.
    low, high, on_sort = asked.ranges.get(sort, (times.NO_START, times.NO_END, None))
    values = {
        **asked.values,
        "sorted_from": low,
        "sorted_to": min(high, view.latest_fact_time) if sort in _TIMES else high,
    }
    can_be = {
        True: sort == "login_key" or NO_PROFILE not in asked.filters,
        False: sort != "login_key" and not on_sort,
    }
    first_run, *after = page.after or [0]
    few = int(_FEW * max(1, page.size / 100 * view.about_actors / 100_000) ** 0.5)
    off_sort = [each for each in asked.filters if each is not on_sort]
    shared_leader, steps = narrowest(view, off_sort, values, few)
    # No run can find more once all the rows that the leader has are found.
    enough = min(page.size + 1, steps * shared_leader.rows_a_step) if shared_leader else page.size + 1
    latest = sort in _TIMES and view.is_latest
    found: list[Row] = []
    for tier_number, tier in enumerate(tiers if descending else tiers[::-1]):
        runs = [(2 * tier_number + (not known), known) for known in (True, False)]
        if runs[-1][0] < first_run:
            continue
        tier_leader, candidates = narrowest(view, tier, values, steps)
        for run, known in runs:
            if candidates and run >= first_run and can_be[known]:
                resumed = run == first_run and bool(after)
                filters, leader = (*asked.filters, *tier), tier_leader or shared_leader
                query = _run(filters, leader, sort, known, descending, resumed, latest)
                window = keyset(after if resumed else None, page.size + 1 - len(found))
                found += [(run, *row) for row in view.rows(query, **values, **window)]
            if len(found) >= enough:
                return found
    return found


@lru_cache(1024)
def _run(
    filters: tuple[Filter, ...],
    leader: Filter | None,
    sort: str,
    known: bool,
    descending: bool,
    resumed: bool,
    latest: bool,
) -> Query:
    def use(column: Any) -> Any:
        return unindexed(column) if leader else column

    holds = at_latest if latest and not leader else at_snapshot  # the sorts by time have an index of open rows
    where = [(at_snapshot if sort == "observed_at" else holds)(actor_versions), *conditions(filters, leader)]
    tables: FromClause = actor_versions
    if not known:
        keys = [use(_actor.actor_id)]
        where.append(use(_actor.profile_updated_at if sort == "observed_at" else _actor[sort]).is_(None))
        where += [afterwards(LACKS_PROFILE)] if sort == "observed_at" else []
    elif sort == "observed_at":
        read = coverage.c
        tables = join_in_order(actor_versions, coverage) if leader else join_in_order(coverage, actor_versions)
        keys = [use(read.observed_at), use(read.actor_id)]
        where += [
            read.actor_id == unindexed(_actor.actor_id) if leader else unindexed(read.actor_id) == _actor.actor_id,
            read.facet == pb.FACET_PROFILE,
            use(read.status) == pb.COVERAGE_STATUS_COMPLETE,
            holds(coverage),
        ]
    else:
        keys = [use(_actor[sort]), use(_actor.actor_id)]
    if known and sort != "login_key":
        where += bounded(keys[0], resumed=resumed, descending=descending)
    return Query(
        in_order(select(*keys).select_from(tables).where(*where), keys, resumed=resumed, descending=descending)
    )


@lru_cache(256)
def _count(filters: tuple[Filter, ...], leader: Filter | None) -> Query:
    where = [at_snapshot(actor_versions), *conditions(filters, leader)]
    return Query(select(func.count()).select_from(actor_versions).where(*where))
