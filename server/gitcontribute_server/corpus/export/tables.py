"""The tables of an export: their columns, and some actors' rows in a stable order."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import Table, and_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus import schema
from gitcontribute_server.corpus.export import project_rows
from gitcontribute_server.corpus.read import names, private_names
from gitcontribute_server.corpus.read.facets import MEMBER_COLUMNS, named_members
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import GLOBAL, PERIOD_TOTALS, at_snapshot, coverage, set_members
from gitcontribute_server.corpus.sql import Query, Row, one_of
from gitcontribute_server.model import facets
from gitcontribute_server.model.cells import (
    REPOSITORY_COLUMNS,
    Columns,
    columns_of,
    nullable,
    repository_cells,
    spellings,
    spelt_time,
)
from gitcontribute_server.model.facet_types import ExportFile


@dataclass(frozen=True)
class Source:
    """Some actors, in the export's order, and the two ways in which it sees them."""

    actors: dict[int, pb.Actor]
    named: View
    """For actors, sets and projects: a `public` key's view, unless private names were asked for."""
    caller: View
    """For contributions, which are all in the viewer scope. It hides private names unless they were asked for."""
    repository_ids: list[int] | None
    """The repositories whose project items are exported. None: all."""
    owners: Mapping[int, Mapping[int, int | None]]
    """The projects' owners, each with its repositories and when they left its list."""


@dataclass(frozen=True)
class ExportTable:
    name: str
    columns: Columns
    rows: Callable[[Source], Iterable[Row]]


_KINDS, _SCOPES, _STATUSES = map(spellings, (pb.ActorKind, pb.AuthorizationScope, pb.CoverageStatus))
_REASONS, _ITEM_KINDS = map(spellings, (pb.ErrorReason, pb.ContributionKind))
_ACTOR_KEY = columns_of("ExportColumns", "actor_key")


# Actors

_PROFILE = tuple(pb.Profile.DESCRIPTOR.fields_by_name)
_ACTOR = ("database_id", "node_id", "unavailable_at")
_ACTOR_COLUMNS = {
    **columns_of("Actor", "key", "login", "kind", "aliases", *_ACTOR),
    **columns_of("ExportColumns", "has_profile"),
    **columns_of("Profile", *_PROFILE),
}


def _actors(source: Source) -> Iterator[Row]:
    for actor in source.actors.values():
        identity = actor.key, actor.login, _KINDS[actor.kind], " ".join(actor.aliases), *nullable(actor, *_ACTOR)
        yield *identity, actor.HasField("profile"), *nullable(actor.profile, *_PROFILE)


_COVERAGE_COLUMNS = {
    **_ACTOR_KEY,
    **columns_of("Coverage", "facet", "status", "authorization_scope", "reason"),
    **columns_of("Coverage", "observed_at", "source_updated_at", "unobserved_fields"),
    **columns_of("ExportColumns", "covered"),
    **columns_of("Coverage.latest_attempt", prefix="latest_attempt_", at="observed_at", reason="reason"),
}
_COVERAGE = Query(
    select(*coverage.c["actor_id", "facet", "facts"]).where(one_of(coverage.c.actor_id, "ids"), at_snapshot(coverage))
)
_UNKNOWN = ("unknown", *[None] * (len(_COVERAGE_COLUMNS) - 3))


def _coverage(source: Source) -> Iterator[Row]:
    """It describes what is exported, so each facet's comes from the view that its facts come from."""
    served = {
        (actor_id, facet): facts
        for view, of_contributions in ((source.named, False), (source.caller, True))
        for actor_id, facet, facts in view.rows(_COVERAGE, ids=list(source.actors))
        if (facet == pb.FACET_CONTRIBUTIONS) == of_contributions
    }
    for actor_id, actor in source.actors.items():
        key = actor.key
        for facet, name in facets.NAMES.items():
            facts = served.get((actor_id, facet))
            yield key, name, *(_coverage_cells(pb.Actor.FromString(facts).coverage[0]) if facts else _UNKNOWN)


def _coverage_cells(served: pb.Coverage) -> Row:
    covered = ("/".join(nullable(span, "start", "end")) for span in served.covered)
    return (
        *(_STATUSES[served.status], _SCOPES[served.authorization_scope], _REASONS[served.reason]),
        *nullable(served, "observed_at", "source_updated_at"),
        *(" ".join(served.unobserved_fields) or None, " ".join(covered) or None),
        *(*nullable(served.latest_attempt, "observed_at"), _REASONS[served.latest_attempt.reason]),
    )


# Sets

_member = set_members.c
_MEMBERS = Query(
    select(_member.actor_id, _member.facet, *MEMBER_COLUMNS)
    .join(coverage, and_(*(coverage.c[name] == _member[name] for name in ("actor_id", "facet", "scope"))))
    .where(one_of(_member.actor_id, "ids"), one_of(_member.facet, "facets"))
    .where(at_snapshot(set_members), at_snapshot(coverage))
)


def _members(file: ExportFile, source: Source) -> Iterator[Row]:
    """The children of the facets that share this file."""
    entries = [entry for entry in facets.SETS.values() if entry.export is file]
    places = {actor_id: place for place, actor_id in enumerate(source.actors)}
    rows = source.named.rows(_MEMBERS, ids=list(places), facets=[entry.facet for entry in entries])
    rows.sort(key=lambda row: (places[row[0]], row[1], row[2]))
    for row, item in zip(rows, named_members(source.named, entries[0].facet, [row[2:] for row in rows]), strict=True):
        yield source.actors[row[0]].key, *file.cells(getattr(pb.FacetItem.FromString(item), entries[0].field))


_SET_TABLES = [
    ExportTable(file.name, _ACTOR_KEY | file.columns, partial(_members, file))
    for file in {entry.export.name: entry.export for entry in facets.SETS.values()}.values()
]


# Contributions

_SCOPE = _ACTOR_KEY | columns_of("ExportColumns", "organization_key")
_PERIOD = _SCOPE | columns_of("ContributionPeriod", "start", "end")
_PERIOD_STATE = ("complete", "reason", "observed_at", "covered_until", "viewer", "possibly_private")


class _Hiding(NamedTuple):
    names: bool
    private_work: bool


class _Contributions:
    """One table's rows, each as `cells` spells it. Those read within an organization that is not named are left out.

    Work in an organization's private repositories shows membership of it. So where private names are hidden, an
    organization's periods keep only their public repositories' rows, and lose the figures that mix the two.
    """

    def __init__(self, table: Table, columns: str, cells: Callable[..., Row | None]) -> None:
        selected = table.c["actor_id", "organization_id", *columns.split()]
        self._query = Query(select(*selected).where(one_of(table.c.actor_id, "ids"), at_snapshot(table)))
        self._names_repositories = columns.startswith("repository_id")
        self._cells = cells

    def __call__(self, source: Source) -> Iterator[Row]:
        places = {actor_id: place for place, actor_id in enumerate(source.actors)}
        rows = source.caller.rows(self._query, ids=list(places)) if source.caller.sees_viewer_scope else []
        organizations = names.summaries(source.named, (row[1] for row in rows))
        scopes = {GLOBAL: "", **{scope: organization.key for scope, organization in organizations.items()}}
        hides = source.caller.hides_private_names
        if self._names_repositories:
            repositories = names.repositories(source.caller, (row[2] for row in rows))
            rows = [(*row[:2], repositories[row[2]], *row[3:]) for row in rows]
        grouped: dict[Row, list[Row]] = defaultdict(list)
        for owner, own in groupby(rows, itemgetter(0, 1)):
            grouped[owner] += own
        named = (owner for owner in grouped if owner[1] in scopes)
        for actor_id, scope in sorted(named, key=lambda owner: (places[owner[0]], scopes[owner[1]])):
            lead = source.actors[actor_id].key, scopes[scope] or None
            hiding = _Hiding(names=hides, private_work=hides and scope != GLOBAL)
            shown = [lead + cells for row in grouped[actor_id, scope] if (cells := self._cells(hiding, *row[2:]))]
            # Sorted by what is shown, so that the order tells nothing of what is not.
            try:
                shown.sort()
            except TypeError:  # rows differ first where one has a null, which is rare and slower to sort
                shown.sort(key=nulls_last)
            yield from shown


def nulls_last(cells: Row) -> list[tuple[bool, Any]]:
    return [(cell is None, cell) for cell in cells]


def _period(hiding: _Hiding, start: int, end: int, complete: int, reason: int, viewer: str | None, *rest: Any) -> Row:
    observed_at, covered_until, possibly_private, *totals = rest
    state = bool(complete), _REASONS[reason], spelt_time(observed_at), spelt_time(covered_until)
    figures = [None] * len(totals) if hiding.private_work else totals
    return (
        spelt_time(start),
        spelt_time(end),
        *state,
        None if hiding.names else viewer,
        bool(possibly_private),
        *figures,
    )


def _day(hiding: _Hiding, start: int, end: int, *rest: Any) -> Row | None:
    return None if hiding.private_work else (spelt_time(start), spelt_time(end), *rest)


def _total(hiding: _Hiding, repository: pb.Repository, start: int, end: int, kind: int, count: int) -> Row | None:
    if hiding.private_work and repository.is_private:
        return None
    return spelt_time(start), spelt_time(end), *repository_cells(repository), _ITEM_KINDS[kind], count


def _item(
    hiding: _Hiding, repository: pb.Repository, at: int, kind: int, count: int, restricted: int, *target: Any
) -> Row | None:
    if hiding.private_work and repository.is_private:
        return None
    if hiding.names:
        url = private_names.target_url(repository, target[1])
        target = target[0] if url else None, url
    place = *repository_cells(repository), *target
    return spelt_time(at), _ITEM_KINDS[kind], "github_profile", *place, bool(restricted), count


ACTOR_TABLES = (
    ExportTable("actors", _ACTOR_COLUMNS, _actors),
    ExportTable("coverage", _COVERAGE_COLUMNS, _coverage),
    *_SET_TABLES,
    ExportTable(
        "contribution_periods",
        _PERIOD | columns_of("ContributionPeriod", *_PERIOD_STATE, *PERIOD_TOTALS),
        _Contributions(
            schema.period_versions,
            "start_at end_at complete reason viewer observed_at covered_until possibly_private "
            + " ".join(PERIOD_TOTALS),
            _period,
        ),
    ),
    ExportTable(
        "contribution_days",
        _PERIOD | columns_of("ContributionDay", "date", "count", "level"),
        _Contributions(schema.day_versions, "start_at end_at date count level", _day),
    ),
    ExportTable(
        "contribution_totals",
        _PERIOD | REPOSITORY_COLUMNS | columns_of("RepositoryTotal", "kind", "count"),
        _Contributions(schema.total_versions, "repository_id start_at end_at kind count", _total),
    ),
    ExportTable(
        "contribution_items",
        {
            **_SCOPE,
            **columns_of("Contribution", "occurred_at", "kind", "source"),
            **REPOSITORY_COLUMNS,
            **columns_of("Contribution", "target_node_id"),
            **columns_of("ExportColumns", target_url="profile_target_url"),
            **columns_of("Contribution", "restricted", "count"),
        },
        _Contributions(
            schema.item_versions, "repository_id occurred_at kind count restricted target_node_id target_url", _item
        ),
    ),
    ExportTable(
        "project_items",
        project_rows.ITEM_HEADERS,
        lambda source: project_rows.item_rows(source.named, source.actors, source.repository_ids),
    ),
)
PROJECT_COVERAGE = ExportTable(
    "project_coverage",
    project_rows.COVERAGE_HEADERS,
    lambda source: project_rows.coverage_rows(source.named, source.actors, source.owners),
)
"""Its actors are the projects' owners, who need not be among the export's."""
