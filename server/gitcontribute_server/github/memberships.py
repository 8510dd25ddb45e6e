"""Who belongs where. GitHub answers each token with what it may see, and does not say what it left out."""

import asyncio
from dataclasses import replace
from itertools import count

from gitcontribute import v1 as pb
from gitcontribute_server.github import sets
from gitcontribute_server.github.access import Access
from gitcontribute_server.github.graphql import IDENTITY
from gitcontribute_server.github.reader import Account, Bounds, ReadingDraft
from gitcontribute_server.model import facets, payloads, set_entries
from gitcontribute_server.model.facet_types import RestList, SetFacet
from gitcontribute_server.model.readings import SetMember, Tick
from gitcontribute_server.model.shortfalls import BadResponse, Forbidden, Shortfall

_NO_PROOF = (
    "This token is shown only the organization's public members, and no teams. "
    "Use a member's token with the scope read:org, or one with the permission Members: read."
)
_PROOF = RestList("teams", of_organization=True)
_MEMBERS = facets.SETS[pb.FACET_MEMBERS]
_TEAM_MEMBERS = replace(_MEMBERS, graphql=replace(_MEMBERS.graphql, connection="members", within="team(slug: $team)"))


def _public_draft(facet: pb.Facet.ValueType, api: pb.SourceApi.ValueType) -> ReadingDraft:
    return ReadingDraft(facet, api, pb.AUTHORIZATION_SCOPE_PUBLIC)


async def add_public_set(account: Account, read: ReadingDraft, entry: SetFacet, bounds: Bounds, access: Access) -> None:
    """Beside a set in the viewer scope, the set that anyone may see. REST is asked only if an entry is in doubt."""
    if not (reading := read.reading):
        return
    # An app is no member of anything, and is shown concealed memberships all the same.
    public = [member for member in reading.members if member.is_known_public and access.is_person]
    is_all_public = len(public) == len(reading.members)
    if is_all_public or read.shortfall or not entry.rest:
        read.public = _public_draft(read.facet, read.api)
        read.public.shortfall = read.shortfall
        derived = read.public.begin(Tick(0, 0))
        derived.members = [m._replace(actor=m.actor and replace(m.actor, public=True)) for m in public]
        derived.payload = reading.payload if is_all_public else None
    else:
        read.public = await _by_rest(account, entry, entry.rest, bounds)


async def read_with_proof(
    account: Account, read: ReadingDraft, entry: SetFacet, bounds: Bounds, access: Access
) -> None:
    """An organization's list. It is complete only if the token has proved that it is shown all of it."""
    login = (await account.identify()).login
    doubt = await lack_of_proof(account)
    public = await _by_rest(account, entry, entry.public_rest, bounds) if entry.public_rest else None
    confirmed = await account.select(IDENTITY)  # REST was asked by login
    if not confirmed.account or confirmed.account.login != login:
        raise Shortfall(pb.ERROR_REASON_GITHUB_UNAVAILABLE, "The organization was renamed during the read.")
    if public:
        read.public, doubt = public, doubt or public.shortfall
        public.fall_short(Forbidden("These are the public members. There may be concealed ones."))
    try:
        if not access.allows(entry.name):
            raise Forbidden(_NO_PROOF)
        await (_read_teams if entry.facet == pb.FACET_TEAMS else sets.by_graphql)(account, read, entry, bounds)
    except Forbidden as forbidden:
        if not read.reading:
            read.begin(confirmed.tick).members = public.reading.members if public and public.reading else []
        read.fall_short(forbidden)
    read.shortfall = doubt or read.shortfall


async def lack_of_proof(account: Account) -> Shortfall | None:
    """Unlike every other list, REST's teams refuses a token that would be shown only a part."""
    try:
        response = await account.rest_list(_PROOF, {"per_page": 1}, None)
    except Forbidden, BadResponse:
        return Forbidden(_NO_PROOF)
    return Forbidden(_NO_PROOF) if "x-github-sso" in response.headers else None


async def _by_rest(account: Account, entry: SetFacet, listed: RestList, bounds: Bounds) -> ReadingDraft:
    read = _public_draft(entry.facet, pb.SOURCE_API_REST)
    try:
        await sets.by_rest(account, read, entry, listed, bounds)
    except Shortfall as shortfall:
        read.shortfall = shortfall
    return read


async def _read_teams(account: Account, read: ReadingDraft, entry: SetFacet, bounds: Bounds) -> None:
    """An entry for each team, and one for each of its members."""
    pages_read = count()
    nodes = await sets.by_graphql(account, read, entry, bounds, pages_read=pages_read)
    if not (reading := read.reading):
        return
    numbered = (node for node in nodes if isinstance(node, dict) and type(node.get("databaseId")) is int)
    first_pages = {node["databaseId"]: node.get("members") for node in numbered}
    seen = payloads.Seen(reading.observation.observation_sequence, public=False)

    async def people_of(team: pb.TeamEntry) -> list[SetMember]:
        """From the page that came with the team if that has them all, and else from a list of the team's own."""
        own, page = ReadingDraft(read.facet, read.api, read.scope), first_pages.get(team.database_id)
        try:
            people = payloads.entries(page, "nodes") or []
            if None not in people and len(people) == payloads.count(page, "totalCount"):
                return [_TEAM_MEMBERS.parse(person, seen) for person in people]
            await sets.by_graphql(account, own, _TEAM_MEMBERS, bounds, {"team": team.slug}, pages_read)
        except Shortfall as shortfall:
            own.shortfall = shortfall
        if own.shortfall:
            read.fall_short(own.shortfall)
        return own.reading.members if own.reading else []

    teams = list(reading.members)
    for team, people in zip(teams, await asyncio.gather(*(people_of(team.facts.team) for team in teams)), strict=True):
        reading.members += [set_entries.in_team(team, person) for person in people]
    if len(reading.members) > bounds.max_items:
        del reading.members[bounds.max_items :]
        raise bounds.too_many_items
