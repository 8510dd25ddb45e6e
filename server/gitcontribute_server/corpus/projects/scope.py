"""Which repositories a project stands for at a snapshot."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from sqlalchemy import and_, func, select

from gitcontribute_server.corpus.projects.schema import project_lists, project_repositories
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import actor_versions, at_snapshot, former_repository_names, repository_versions
from gitcontribute_server.corpus.sql import Query, number, one_of, string
from gitcontribute_server.model.projects import parse_project
from gitcontribute_server.model.refs import Ref, parse_repository

_member, _repository, _former = project_repositories.c, repository_versions.c, former_repository_names.c
_MEMBERS = select(*_member["repository_id", "left_at"]).where(at_snapshot(project_repositories))
_OF_OWNER = Query(_MEMBERS.where(_member.owner_id == number("owner")).order_by(_member.audience))
_OWNER = Query(
    select(_repository.owner_id).where(one_of(_repository.database_id, "ids"), at_snapshot(repository_versions))
)
_FORMERLY_NAMED = Query(
    select(_former.database_id)
    .where(_former.actor_id == number("owner"), _former.name_key == string("name"), _former.since <= number("revision"))
    .where(_former.was_private <= number("sees_viewer_scope"))
    .order_by(_former.since.desc())
    .limit(1)
)
_LISTED_OWNERS = select(project_lists.c.owner_id).where(at_snapshot(project_lists))
_WITH_LISTS = Query(_LISTED_OWNERS.distinct())
_READ_ALONE = Query(
    select(_member.repository_id)
    .distinct()
    .where(at_snapshot(project_repositories), _member.owner_id.not_in(_LISTED_OWNERS))
)
_owner = actor_versions.c
_FULL_NAMES = Query(
    select(_repository.database_id, func.coalesce(_owner.login, _repository.owner_login) + "/" + _repository.name)
    .outerjoin(actor_versions, and_(_owner.actor_id == _repository.owner_id, at_snapshot(actor_versions)))
    .where(one_of(_repository.database_id, "ids"), at_snapshot(repository_versions))
)


@dataclass(slots=True)
class Project:
    text: str
    owner_id: int
    is_whole_owner: bool
    left_at: dict[int, int | None] = field(default_factory=dict)
    """Its repositories, each with when it left the owner's list."""


def named_projects(view: View, texts: Iterable[str]) -> list[Project]:
    """From `OWNER` or `OWNER/NAME`."""
    projects = []
    for text in texts:
        project = parse_project(text)
        if project.name:
            projects.append(_repository_project(view, text, str(project)))
        else:
            projects.append(_owner_project(view, text, names.resolve_refs(view, [Ref(project.owner)])[0].actor_id))
    return projects


def owner_projects(view: View, refs: Sequence[str]) -> list[Project]:
    matches = names.resolve(view, refs)
    return [_owner_project(view, ref, match.actor_id) for ref, match in zip(refs, matches, strict=True)]


def repository_projects(view: View, texts: Iterable[str]) -> list[Project]:
    """From `OWNER/NAME` or node IDs."""
    return [_repository_project(view, text, text) for text in texts]


def synced_projects(view: View) -> list[Project]:
    """Each owner whose repositories were listed, and each repository that was read without such a list."""
    owners = names.summaries(view, (owner_id for (owner_id,) in view.rows(_WITH_LISTS)))
    alone = names.repositories(view, (database_id for (database_id,) in view.rows(_READ_ALONE)))
    projects = [_owner_project(view, owner.login, owner_id) for owner_id, owner in owners.items()]
    projects += [_of_repositories(view, each.full_name, [database_id]) for database_id, each in alone.items()]
    return sorted(projects, key=lambda project: project.text.lower())


def excepted_repositories(view: View, ids: Iterable[int], patterns: Sequence[str]) -> set[int]:
    found = view.rows(_FULL_NAMES, ids=list(ids)) if patterns else []
    return {database_id for database_id, full_name in found if is_excepted(full_name, patterns)}


def is_excepted(project: str, patterns: Iterable[str]) -> bool:
    """A pattern without a slash stands for owners, and so for all of their repositories."""
    name = project.lower()
    lowered = (pattern.strip().lower() for pattern in patterns)
    return any(fnmatchcase(name if "/" in pattern else name.partition("/")[0], pattern) for pattern in lowered)


def repositories_of(view: View, owner_id: int) -> dict[int, int | None]:
    """Each with when it left the owner's list. Of two rows, the one of the viewer scope comes last and wins."""
    return dict(view.rows(_OF_OWNER, owner=owner_id))


def _owner_project(view: View, text: str, owner_id: int) -> Project:
    return Project(text, owner_id, True, repositories_of(view, owner_id))


def _repository_project(view: View, text: str, name: str) -> Project:
    """A former name leads to the repository until another takes it, as it does at GitHub."""
    ids, parsed = names.resolve_repositories(view, [name]), parse_repository(name)
    if not ids and not isinstance(parsed, int):
        owner, sees = names.resolve_refs(view, [parsed[0]])[0].actor_id, int(view.sees_viewer_scope)
        ids = [each for (each,) in view.rows(_FORMERLY_NAMED, owner=owner, name=parsed[1], sees_viewer_scope=sees)]
    return _of_repositories(view, text, ids)


def _of_repositories(view: View, text: str, ids: list[int]) -> Project:
    owners = view.rows(_OWNER, ids=ids)
    if not owners:
        return Project(text, names.NOBODY, False)
    owner_id = owners[0][0] or names.NOBODY
    members = repositories_of(view, owner_id)
    return Project(text, owner_id, False, {each: members.get(each) for each in ids})
