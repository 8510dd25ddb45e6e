"""The people of an organization, or of one of its teams."""

from dataclasses import dataclass, field

from sqlalchemy import func, select

from gitcontribute import InvalidRefError, NotFoundError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.actors import coverage_of, load_actors
from gitcontribute_server.corpus.read.paging import Page
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.corpus.schema import at_snapshot, headcounts, set_members
from gitcontribute_server.corpus.sql import Query, number, string
from gitcontribute_server.model.refs import TEAM_SLUG

_member = set_members.c
_IN_SET = select(_member.member_id).where(
    *(_member[name] == number(name) for name in ("actor_id", "facet", "scope")), at_snapshot(set_members)
)
_EVERYONE, _OF_TEAM = Query(_IN_SET), Query(_IN_SET.where(func.lower(_member.team_slug) == string("slug")))
_HEADCOUNT = Query(
    select(headcounts.c.people).where(
        *(headcounts.c[name] == number(name) for name in ("actor_id", "facet", "scope")),
        headcounts.c.team_slug == string("slug"),
        at_snapshot(headcounts),
    )
)


@dataclass(frozen=True)
class People:
    coverage: pb.Coverage
    """Of the facet `members`, or for a team of `teams`."""
    actor_ids: list[int] = field(default_factory=list)
    concealed: frozenset[int] = frozenset()
    """Those of them that were not seen among the organization's public members."""
    forgotten: int = 0
    """How many more GitHub listed."""

    @property
    def complete(self) -> bool:
        return self.coverage.complete


def members_of(view: View, organization_id: int, team_slug: str = "") -> People:
    """A team's people include its child teams'. Raises `NotFoundError` if a whole list of teams lacks the team."""
    if team_slug and not TEAM_SLUG.fullmatch(team_slug):
        raise InvalidRefError(f"{team_slug[:120]!r} does not name a team. Give its slug, as in the team's URL.")
    facet = pb.FACET_TEAMS if team_slug else pb.FACET_MEMBERS
    organization = load_actors(view, [organization_id]).get(organization_id)
    coverage = coverage_of(organization, facet)
    if not organization or coverage.status not in (pb.COVERAGE_STATUS_COMPLETE, pb.COVERAGE_STATUS_PARTIAL):
        return People(coverage)
    where = {"actor_id": organization_id, "facet": facet, "scope": coverage.authorization_scope}
    rows = view.rows(_OF_TEAM, **where, slug=team_slug.lower()) if team_slug else view.rows(_EVERYONE, **where)
    if team_slug and not rows and coverage.complete:  # even an empty team has a row of its own
        raise NotFoundError(f"The team {organization.login}/{team_slug} is not found, or is secret.")
    actor_ids = sorted({actor_id for (actor_id,) in rows if actor_id})
    public = view.rows(_EVERYONE, actor_id=organization_id, facet=pb.FACET_MEMBERS, scope=pb.AUTHORIZATION_SCOPE_PUBLIC)
    concealed = frozenset(actor_ids).difference(actor_id for (actor_id,) in public)
    listed = view.scalar(_HEADCOUNT, **where, slug=team_slug.lower()) or 0
    return People(coverage, actor_ids, concealed, max(listed - len(actor_ids), 0))


def list_members(view: View, request: pb.ListMembersRequest) -> pb.ListMembersResponse:
    page = Page(view, request)
    people = members_of(view, names.resolve(view, [request.organization])[0].actor_id, request.team)
    actors = names.summaries(view, people.actor_ids)
    in_order = sorted((actor.login.lower(), actor_id) for actor_id, actor in actors.items())
    positions = [position for position in in_order if page.after is None or position > tuple(page.after)]
    members = (pb.Member(actor=actors[each], concealed=each in people.concealed) for _, each in positions)
    response = pb.ListMembersResponse(coverage=people.coverage, forgotten=people.forgotten)
    response.next_cursor = page.fill(response.items, positions, (member.SerializeToString() for member in members))
    if request.include_total and people.coverage.status in (pb.COVERAGE_STATUS_COMPLETE, pb.COVERAGE_STATUS_PARTIAL):
        response.total.value = len(in_order)
    return response
