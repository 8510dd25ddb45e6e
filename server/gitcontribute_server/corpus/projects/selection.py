"""A request's filters on the items of projects, and the coverage that goes with them."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from sqlalchemy import and_, exists, func, literal_column, not_, or_, select

from gitcontribute import InvalidArgumentError, PermissionDeniedError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects import scope
from gitcontribute_server.corpus.projects.actor_coverage import actor_coverage, coverage_of_anyone
from gitcontribute_server.corpus.projects.coverage import project_coverage
from gitcontribute_server.corpus.projects.items import ITEM_COLUMNS, Item, named_items
from gitcontribute_server.corpus.projects.planning import page_matching
from gitcontribute_server.corpus.projects.schema import UNATTRIBUTED, project_items, project_repositories
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.contribution_filters import owned_repositories
from gitcontribute_server.corpus.read.item_selection import ItemSelection, ItemTable, Matching, Request, in_time
from gitcontribute_server.corpus.read.paging import Position, keyset
from gitcontribute_server.corpus.read.planning import Filter
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot
from gitcontribute_server.corpus.sql import Query, Row, one_of, unindexed
from gitcontribute_server.model import times

PROJECT_KINDS = [kind for kind in pb.ContributionKind.values() if kind and kind != pb.CONTRIBUTION_KIND_REPOSITORY]

_item, _member = project_items.c, project_repositories.c
_TABLE = ItemTable(project_items, at_snapshot(project_items), literal_column("1"))
_ITEMS = Query(select(_item.id, *ITEM_COLUMNS).where(one_of(_item.id, "ids")))
_ATTRIBUTED = Filter(unindexed(_item.actor_id) != UNATTRIBUTED)
_NOT_EXCEPTED = Filter(not_(one_of(unindexed(_item.repository_id), "excepted")))
_BEFORE_LEAVING = Filter(
    or_(
        not_(one_of(unindexed(_item.repository_id), "departed")),
        exists()
        .where(one_of(_member.owner_id, "owners"), _member.repository_id == unindexed(_item.repository_id))
        .where(and_(_member.left_at > unindexed(_item.occurred_at), at_snapshot(project_repositories)))
        .correlate(project_items),
    )
)


class ProjectSelection(ItemSelection):
    """Only public repositories count unless the request has `include_private`, whatever the caller may see."""

    def __init__(self, view: View, request: Request, *, counts_unattributed: bool = True) -> None:
        if request.include_private and not view.sees_viewer_scope:
            raise PermissionDeniedError("include_private needs a key of the role read or above.")
        if request.organization_node_id:
            raise InvalidArgumentError("organization_node_id is for profiles. For repositories, give projects.")
        self.view = view if request.include_private else view.as_public()
        window = times.span_of(request)
        projects, is_named = self._projects(request)
        self.project_coverage = [project_coverage(self.view, project, window) for project in projects]
        self.of_anyone = coverage_of_anyone(self.project_coverage, window, is_named)
        """The coverage that holds for every account whose numeric ID is known."""
        matches = names.resolve(view, request.actors)
        self.coverage = list(actor_coverage(view, request.actors, matches, self.of_anyone, window))

        self.repository_ids = repositories = {each for project in projects for each in project.left_at}
        kept = {
            each
            for project in projects
            for each, left_at in project.left_at.items()
            if left_at is None or not project.is_whole_owner
        }
        self.values = {
            "hidden": self.view.ambient["hidden"],
            "actors": list({match.actor_id for match in matches if not match.previous_holders}),
            "repositories": list(repositories),
            "excepted": list(self._excepted),
            "departed": list(repositories - kept),
            "owners": [project.owner_id for project in projects],
            "kinds": list(set(request.kinds)) or PROJECT_KINDS,
            "sorted_from": window[0],
            "sorted_to": window[1] - 1,
        }
        asked = {
            _TABLE.repositories: is_named,
            _TABLE.kinds: request.kinds,
            _NOT_EXCEPTED: self._excepted and not is_named,
            _BEFORE_LEAVING: is_named and self.values["departed"],
        }
        places = [each for each, is_asked in asked.items() if is_asked]
        people = [_TABLE.actors if request.actors else _ATTRIBUTED, *[_TABLE.external] * request.external_only]
        self._filters = (*people, *places)
        if counts_unattributed:
            self._count_unattributed(projects, Matching(_TABLE, (_TABLE.actors, *places), _TABLE.actors))

        unknown = [each for each in self.project_coverage if not (each.repositories or each.HasField("observed_at"))]
        self.caveats = {
            "coverage": self.coverage,
            "project_coverage": self.project_coverage,
            "unknown_names": [each.project for each in unknown],
        }

    @cached_property
    def matching(self) -> Matching:  # type: ignore[override]
        return _TABLE.matching(self.view, self._filters, self.values)

    def positions(self, by_count: bool, descending: bool, after: Position | None, limit: int) -> list[Row]:
        """Every item counts 1. A position with another count is a profile's item, before or after all of these."""
        if by_count and after and after[0] != 1:
            if (after[0] > 1) != descending:
                return []
            after = None
        matching = page_matching(self.view, Matching(_TABLE, self._filters, _TABLE.kinds), self.values, limit)
        query = in_time(matching, descending, after is not None)
        found = self.view.rows(query, **self.values, **keyset(after and after[-2:], limit))
        return [(1, *row) for row in found] if by_count else found

    def items(self, ids: list[int]) -> Iterator[bytes]:
        rows = {row[0]: Item(*row[1:]) for row in self.view.rows(_ITEMS, ids=ids)}
        return (item.SerializeToString() for item in named_items(self.view, [rows[each] for each in ids]))

    def _projects(self, request: Request) -> tuple[list[scope.Project], bool]:
        """Those of the narrowest filter that was given, each less the repositories that another filter rules out."""
        view = self.view
        filters = [
            scope.repository_projects(view, request.repositories),
            scope.named_projects(view, request.projects),
            scope.owner_projects(view, request.repository_owners),
        ]
        given = [each for each in filters if each]
        projects = given[0] if given else scope.synced_projects(view)
        ids = {each for project in projects for each in project.left_at}
        self._excepted = scope.excepted_repositories(view, ids, request.except_projects)
        owners = [match.actor_id for match in names.resolve(view, request.except_owners)]
        self._excepted.update(owned_repositories(view, owners))
        for others in given[1:]:
            self._excepted |= ids - {each for project in others for each in project.left_at}

        remaining = []
        for project in projects:
            kept = {each: left_at for each, left_at in project.left_at.items() if each not in self._excepted}
            is_left_out = project.owner_id in owners if project.is_whole_owner else bool(project.left_at) and not kept
            if not (is_left_out or scope.is_excepted(project.text, request.except_projects)):
                project.left_at = kept
                remaining.append(project)
        return remaining, bool(given)

    def _count_unattributed(self, projects: Sequence[scope.Project], matching: Matching) -> None:
        values = self.values | {"actors": [UNATTRIBUTED]}
        counts: dict[int, int] = dict(self.view.rows(_by_repository(matching), **values))
        for project, coverage in zip(projects, self.project_coverage, strict=True):
            if coverage.status != pb.COVERAGE_STATUS_UNKNOWN:
                # A repository may be in several of the projects, and callers add these up.
                coverage.unattributed.value = sum(counts.pop(each, 0) for each in project.left_at)


@lru_cache(32)
def _by_repository(matching: Matching) -> Query:
    repository = unindexed(_item.repository_id)
    return Query(select(repository, func.count()).where(*matching.every_match()).group_by(repository))
