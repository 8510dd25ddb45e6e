"""The filters of an actor search, as SQL."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, exists, literal_column, not_, select

from gitcontribute import InvalidArgumentError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus import words
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.planning import Filter
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import (
    PROFILE_COUNTS,
    actor_versions,
    actor_words,
    at_latest,
    at_snapshot,
    coverage,
    known_facets,
    set_members,
)
from gitcontribute_server.corpus.sql import Query, among, distinct_values, number, one_of, string, unindexed
from gitcontribute_server.model import facets, times

MAX_WORDS = 32
_actor = actor_versions.c
_NAMING = words.LOGIN | words.NAME


class ActorFilters:
    """The filters that one request asks for, and the values that they bind."""

    def __init__(self, view: View, request: pb.SearchActorsRequest) -> None:
        self.filters: list[Filter] = []
        self.values: dict[str, Any] = {}
        self.ranges: dict[str, tuple[int, int, Filter]] = {}
        """By profile column, or `observed_at`: the least and the most that is let through, and by which filter."""
        self._query = request.query
        self._query_words = self._add_words("query", request.query, words.ANY_FIELD)
        self._add_words("company", request.company, words.COMPANY)
        self._add_words("location", request.location, words.LOCATION)
        self._add_columns(view, request)
        self._add_sets(view, request)
        self._add_coverage(view, request)

    def relevance_tiers(self) -> list[tuple[Filter, ...]]:
        """Best first, and no actor in two. Unlike a score, a tier does not move when other actors are written."""
        self.values["exact"] = self._query.strip().removeprefix("@").lower().replace("\0", " ")
        named = tuple(_word(f"query_{n}", _NAMING) for n in range(self._query_words))
        return [(_EXACT,), (_NOT_EXACT, *named), (_NOT_EXACT, _not_all(named))] if named else [()]

    def _add(self, added: Filter, **values: Any) -> None:
        self.filters.append(added)
        self.values.update(values)

    def _add_words(self, name: str, text: str, fields: int) -> int:
        found = words.words(text)
        if len(found) > MAX_WORDS:
            raise InvalidArgumentError(f"{name} has {len(found)} words. Give at most {MAX_WORDS}.")
        # Text without a word matches nothing, as no indexed word is empty.
        for n, word in enumerate(found or ([""] if text.strip() else [])):
            self._add(_word(f"{name}_{n}", fields), **{f"{name}_{n}": word})
        return len(found)

    def _add_columns(self, view: View, request: Any) -> None:
        ranges: dict[str, tuple[int | None, int | None]] = {}
        for column in PROFILE_COUNTS:
            low, high = (getattr(request, f).value if request.HasField(f) else None for f in _count_fields(column))
            ranges[column] = low, high
        for column, name in (("created_at", "created"), ("profile_updated_at", "profile_updated")):
            before = times.micros_of(request, f"{name}_before")
            ranges[column] = times.micros_of(request, f"{name}_after"), None if before is None else before - 1
        if request.kind:
            ranges["kind"] = request.kind, request.kind
        if request.hireable_only:
            ranges["hireable"] = 1, 1
        for column, (low, high) in ranges.items():
            if (low, high) != (None, None):
                bounds = times.NO_START if low is None else low, times.NO_END if high is None else high
                if column == "profile_updated_at":
                    bounds = bounds[0], min(bounds[1], view.latest_fact_time)
                between = _between(column, column == "profile_updated_at" and view.is_latest)
                self._add(between, **{f"{column}_from": bounds[0], f"{column}_to": bounds[1]})
                self.ranges[column] = *bounds, between

    def _add_sets(self, view: View, request: pb.SearchActorsRequest) -> None:
        if request.organization:
            self._add(_MEMBER, organization=names.resolve(view, [request.organization])[0].actor_id)
        if request.repository:
            lists = facets.BY_RELATIONSHIP
            self._add(
                _AFFILIATED,
                repositories=names.resolve_repositories(view, [request.repository]),
                lists=[lists[request.relationship]] if request.relationship else list(lists.values()),
            )
        elif request.relationship:
            raise InvalidArgumentError("relationship narrows repository. Give a repository too.")

    def _add_coverage(self, view: View, request: pb.SearchActorsRequest) -> None:
        facet, status = request.facet or pb.FACET_PROFILE, request.coverage_status
        if status == pb.COVERAGE_STATUS_UNKNOWN:
            self._add_unknown(view, facet)
        elif status:
            self._add(
                _has_status(view.is_latest, status in _OBSERVED),
                facet=facet,
                status=status,
                latest_fact_time=view.latest_fact_time,
            )
        if request.HasField("observed_before"):
            before, stale = times.micros(request.observed_before), _observed_before(view.is_latest)
            self._add(stale, facet=facet, observed_before=before)
            if facet == pb.FACET_PROFILE:
                self.ranges["observed_at"] = times.NO_START, before - 1, stale
        elif request.facet and not status:
            raise InvalidArgumentError("facet filters nothing on its own. Give coverage_status or observed_before too.")

    def _add_unknown(self, view: View, facet: pb.Facet.ValueType) -> None:
        if facet == pb.FACET_PROFILE:
            self._add(_UNDATED)
            self._add(NO_PROFILE)
        else:
            lacking = [bits for (bits,) in view.rows(_COMBINATIONS) if not bits >> facet & 1]
            self._add(_UNKNOWN, bit=1 << facet, lacking=lacking)


def _count_fields(column: str) -> tuple[str, str]:
    return f"min_{column}", f"max_{column}"


def _by_column(holds: ColumnElement[bool], leads: ColumnElement[bool]) -> Filter:
    return Filter(holds, leads, select(_actor.actor_id).where(leads, at_snapshot(actor_versions)), rows_a_step=3)


def _finds(lookup: Select[Any]) -> ColumnElement[bool]:
    """`EXISTS`, as a look-up for each row. Without the offset, PostgreSQL may gather every match to test a few."""
    return exists(lookup.offset(literal_column("0")))


def _by_table(actor_id: ColumnElement[Any], where: ColumnElement[bool], by_actor: Any = None) -> Filter:
    """`by_actor` is `where` for testing one actor, if that needs another index."""
    candidates = select(actor_id).where(where)
    own = select(actor_id).where(where if by_actor is None else by_actor, actor_id == unindexed(_actor.actor_id))
    return Filter(_finds(own.correlate(actor_versions)), among(_actor.actor_id, candidates), candidates)


@cache
def _between(column: str, latest: bool) -> Filter:
    bounds = number(f"{column}_from"), number(f"{column}_to")
    leads = _actor[column].between(*bounds)
    return _by_column(
        unindexed(_actor[column]).between(*bounds), and_(leads, at_latest(actor_versions)) if latest else leads
    )


@cache
def _word(slot: str, fields: int) -> Filter:
    word = actor_words.c
    in_fields = word.fields.bitwise_and(fields) != 0
    return _by_table(word.actor_id, and_(word.word == string(slot), in_fields, at_snapshot(actor_words)))


@cache
def _not_all(filters: tuple[Filter, ...]) -> Filter:
    return Filter(not_(and_(*(each.holds for each in filters))))


_EXACT = _by_column(unindexed(_actor.login_key) == string("exact"), _actor.login_key == string("exact"))
_NOT_EXACT = _not_all((_EXACT,))
_profile = coverage.alias("profile")
LACKS_PROFILE = not_(
    _finds(
        select(_profile.c.facet)
        .where(_profile.c.actor_id == unindexed(_actor.actor_id), _profile.c.facet == pb.FACET_PROFILE)
        .where(unindexed(_profile.c.status) == pb.COVERAGE_STATUS_COMPLETE, at_snapshot(_profile))
        .correlate(actor_versions)
    )
)
"""For actors without `profile_updated_at`. Nearly all of them have no profile, but GitHub may leave that time out."""
_UNDATED = _by_column(unindexed(_actor.profile_updated_at).is_(None), _actor.profile_updated_at.is_(None))
NO_PROFILE = Filter(LACKS_PROFILE)

_member, _served = set_members.c, coverage.alias("served")
_IS_SERVED = _finds(
    select(_served.c.scope)
    .where(_served.c.actor_id == _member.actor_id, _served.c.facet == _member.facet)
    .where(_served.c.scope == _member.scope, at_snapshot(_served))
    .correlate(set_members)
)


def _by_membership(*where: ColumnElement[bool]) -> Filter:
    """Its probe counts the sets that are not served too: nearly all are, and asking costs more than counting."""
    held = and_(*where, at_snapshot(set_members))
    return replace(_by_table(_member.actor_id, and_(held, _IS_SERVED)), candidates=select(_member.actor_id).where(held))


_MEMBER = _by_membership(_member.member_id == number("organization"), _member.facet == pb.FACET_ORGANIZATIONS)
_AFFILIATED = _by_membership(one_of(_member.repository_id, "repositories"), one_of(unindexed(_member.facet), "lists"))

_covered = coverage.alias("covered")
_OBSERVED = [pb.COVERAGE_STATUS_COMPLETE, pb.COVERAGE_STATUS_PARTIAL, pb.COVERAGE_STATUS_NOT_APPLICABLE]


def _by_coverage(latest: bool, status: Callable[[Any], ColumnElement[bool]], *others: ColumnElement[bool]) -> Filter:
    row = _covered.c
    where = and_(row.facet == number("facet"), *others)
    by_status = and_(where, status(row.status), (at_latest if latest else at_snapshot)(_covered))
    return _by_table(row.actor_id, by_status, and_(where, status(unindexed(row.status)), at_snapshot(_covered)))


@cache
def _has_status(latest: bool, is_dated: bool) -> Filter:
    """The probe goes back in time from the snapshot, and so meets the rows that hold before those long closed."""
    observed_at = _covered.c.observed_at
    dated = [observed_at <= number("latest_fact_time")] if is_dated else []
    has_status = _by_coverage(latest, lambda status: status == number("status"), *dated)
    return replace(has_status, candidates=has_status.candidates.order_by(observed_at.desc()))


@cache
def _observed_before(latest: bool) -> Filter:
    return _by_coverage(
        latest, lambda status: status.in_(_OBSERVED), _covered.c.observed_at < number("observed_before")
    )


_known = known_facets.c
_UNKNOWN = _by_table(
    _known.actor_id,
    and_(one_of(_known.facets, "lacking"), at_snapshot(known_facets)),
    and_(_known.facets.bitwise_and(number("bit")) == 0, at_snapshot(known_facets)),
)
_COMBINATIONS = Query(distinct_values(_known.facets, above=-1))
