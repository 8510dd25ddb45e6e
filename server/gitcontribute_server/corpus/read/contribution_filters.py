"""The filters that searches and sums of profile contributions share, and the coverage that goes with them."""

from collections.abc import Iterable, Sequence

from sqlalchemy import and_, not_, or_, select

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.contribution_coverage import contribution_coverage
from gitcontribute_server.corpus.read.item_selection import ItemSelection, ItemTable, Request
from gitcontribute_server.corpus.read.paging import bounded
from gitcontribute_server.corpus.read.planning import Filter
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot, former_repository_names, item_versions, repository_versions
from gitcontribute_server.corpus.sql import Query, number, one_of, string, unindexed
from gitcontribute_server.model import commit_days, times
from gitcontribute_server.model.doubts import add_doubt
from gitcontribute_server.model.refs import parse_repository

PROFILE_KINDS = [
    pb.CONTRIBUTION_KIND_COMMIT,
    pb.CONTRIBUTION_KIND_ISSUE,
    pb.CONTRIBUTION_KIND_PULL_REQUEST,
    pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW,
    pb.CONTRIBUTION_KIND_REPOSITORY,
]

_item, _repository, _former = item_versions.c, repository_versions.c, former_repository_names.c
IN_SCOPE = and_(_item.organization_id == number("scope"), at_snapshot(item_versions))
PROFILE_ITEMS = ItemTable(item_versions, IN_SCOPE, _item["count"])

_NOT_EXCEPTED = Filter(not_(one_of(unindexed(_item.repository_id), "excepted")))
_is_commit, _at = unindexed(_item.kind) == pb.CONTRIBUTION_KIND_COMMIT, unindexed(_item.occurred_at)
COMMITS_BY_DATE = Filter(
    or_(
        and_(_is_commit, _at >= number("commits_from"), _at < number("commits_until")),
        and_(not_(_is_commit), _at >= number("others_from"), _at < number("others_until")),
    )
)

_OWNED = Query(
    select(_repository.database_id).where(one_of(_repository.owner_id, "owners"), at_snapshot(repository_versions))
)
_PRIVATE = Query(select(_repository.database_id).where(_repository.is_private != 0, at_snapshot(repository_versions)))
_ANY_ITEM = Query(select(_item.id).where(one_of(_item.repository_id, "ids"), IN_SCOPE).limit(1))
_FORMERLY = select(_former.database_id).where(_former.actor_id == number("owner"), _former.since <= number("revision"))
_FORMERLY_OWNED, _FORMERLY_NAMED = Query(_FORMERLY), Query(_FORMERLY.where(_former.name_key == string("name")))
_WITH_WORK_IN = Query(
    select(_item.actor_id)
    .distinct()
    .where(one_of(_item.repository_id, "moved"), IN_SCOPE, *bounded(_item.occurred_at, resumed=False, descending=False))
    .where(one_of(unindexed(_item.actor_id), "actors"), one_of(unindexed(_item.kind), "kinds"))
)


def owned_repositories(view: View, owner_ids: Sequence[int]) -> list[int]:
    return [database_id for (database_id,) in view.rows(_OWNED, owners=list(owner_ids))] if owner_ids else []


class Selection(ItemSelection):
    """One request's filters, with the values that they bind, and the coverage of each actor that it names."""

    def __init__(self, view: View, request: Request) -> None:
        self.view = view
        window = times.span_of(request)
        scope = names.organization_scope(view, request.organization_node_id)
        matches = names.resolve(view, request.actors)
        kinds = [kind for kind in PROFILE_KINDS if kind in (request.kinds or PROFILE_KINDS)]
        self.coverage = contribution_coverage(view, request.actors, matches, scope, window, kinds)
        self._by_actor = [
            (match.actor_id, coverage)
            for match, coverage in zip(matches, self.coverage, strict=True)
            if coverage.actor_key and coverage.status != pb.COVERAGE_STATUS_NOT_APPLICABLE
        ]

        owner_ids = [match.actor_id for match in names.resolve(view, request.repository_owners)]
        excepted_ids = [match.actor_id for match in names.resolve(view, request.except_owners)]
        self._unseen = {each for (each,) in view.rows(_PRIVATE)} if request.public_repositories_only else set()
        named = [(text, self._seen(names.resolve_repositories(view, [text]))) for text in request.repositories]
        owned = [
            (text, self._seen(owned_repositories(view, [each])))
            for text, each in zip(request.repository_owners, owner_ids, strict=True)
        ]
        commits = commit_days.commit_span(window)
        self.values = {
            "scope": scope if view.sees_viewer_scope else names.NOBODY,
            "actors": list({actor_id for actor_id, _ in self._by_actor}),
            "repositories": list({each for _, ids in named for each in ids}),
            "owned": list({each for _, ids in owned for each in ids}),
            "excepted": list({*owned_repositories(view, excepted_ids), *self._unseen}),
            "kinds": kinds,
            "sorted_from": min(window[0], commits[0]),
            "sorted_to": min(max(window[1], commits[1]) - 1, view.latest_fact_time),
            **dict(
                zip(("commits_from", "commits_until", "others_from", "others_until"), (*commits, *window), strict=True)
            ),
        }
        self.has_window = window != (times.NO_START, times.NO_END)

        items = PROFILE_ITEMS
        asked = {
            items.actors: request.actors,
            items.repositories: request.repositories,
            items.owned: request.repository_owners,
            items.kinds: request.kinds,
            _NOT_EXCEPTED: request.except_owners or self._unseen,
            items.external: request.external_only,
            COMMITS_BY_DATE: commits != window,
        }
        self.matching = items.matching(view, [each for each, is_asked in asked.items() if is_asked], self.values)

        unknown: list[str] = []
        if view.sees_viewer_scope:
            unknown = [text for text, ids in named + owned if not view.rows(_ANY_ITEM, **self.values, ids=ids)]
            self._doubt(unknown, self._moved(request.repositories, owner_ids))
            unknown += [
                text for text, each in zip(request.except_owners, excepted_ids, strict=True) if each == names.NOBODY
            ]
        self.caveats = {
            "coverage": self.coverage,
            "synced_actors_only": not request.actors,
            "withheld": not view.sees_viewer_scope,
            "unknown_names": unknown,
        }

    def _seen(self, repository_ids: Iterable[int]) -> list[int]:
        return [each for each in repository_ids if each not in self._unseen]

    def _moved(self, repositories: Sequence[str], owner_ids: Sequence[int]) -> list[int]:
        """The repositories that the filters would find under an earlier name or owner, and now do not."""
        view = self.view
        named = [parsed for parsed in map(parse_repository, repositories) if not isinstance(parsed, int)]
        owners = names.resolve_refs(view, [owner for owner, _ in named])
        renamed = {
            database_id
            for owner, (_, name) in zip(owners, named, strict=True)
            for (database_id,) in view.rows(_FORMERLY_NAMED, owner=owner.actor_id, name=name)
        }
        given_away = {database_id for owner in owner_ids for (database_id,) in view.rows(_FORMERLY_OWNED, owner=owner)}
        return self._seen((renamed - set(self.values["repositories"])) | (given_away - set(self.values["owned"])))

    def _doubt(self, unknown: list[str], moved: list[int]) -> None:
        with_moved_work = (
            {each for (each,) in self.view.rows(_WITH_WORK_IN, **self.values, moved=moved)} if moved else ()
        )
        for actor_id, coverage in self._by_actor:
            if unknown:
                add_doubt(coverage, pb.DOUBT_KIND_UNKNOWN_NAME, ", ".join(unknown))
            if actor_id in with_moved_work:
                add_doubt(coverage, pb.DOUBT_KIND_REPOSITORY_MOVED)
            if (unknown or actor_id in with_moved_work) and coverage.status == pb.COVERAGE_STATUS_COMPLETE:
                coverage.status = pb.COVERAGE_STATUS_PARTIAL
