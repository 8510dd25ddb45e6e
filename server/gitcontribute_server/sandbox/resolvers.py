"""The world as one GraphQL query sees it. An object is a dict; a field that costs something is a function."""

import math
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import partial
from typing import Any

from .activity import Window, calendar, commit_days
from .wire import Json
from .world import (
    KINDS,
    Account,
    Contribution,
    Gist,
    Node,
    Repository,
    Team,
    Token,
    World,
    instant,
    new_node_id,
    now,
    stamp,
)

# Modelled milliseconds, fitted to users' reports.
QUERY, ACCOUNT, CONNECTION, NODE = 30, 8, 4, 0.8
COLLECTION, COLLECTION_YEAR, CONTRIBUTION = 40, 160, 0.3

NEW_IDS_SINCE = datetime(2021, 11, 1, tzinfo=UTC)
MAX_REPOSITORIES = 100
SORT_KEYS: dict[str, Callable[[Any], Any]] = {
    "CREATED_AT": lambda node: (node.created_at, node.id),
    "LOGIN": lambda node: node.login.lower(),
    "NAME": lambda node: node.name.lower(),
    "STARGAZERS": lambda node: node.stars,
}


class Refusal(Exception):
    """An error with one of GitHub's types. Raised or returned, it nulls the nearest field that may be null."""

    def __init__(self, type: str, message: str) -> None:
        super().__init__(message)
        self.type = type


def _over_limit() -> Refusal:
    return Refusal("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.")


def cursor_numbers(cursor: str) -> tuple[int, ...]:
    try:
        return tuple(map(int, b64decode(cursor).split(b":")))
    except ValueError:
        raise Refusal("INVALID_CURSOR_ARGUMENTS", f"`{cursor}` does not appear to be a valid cursor.") from None


def _offset(cursor: str) -> int:
    return cursor_numbers(cursor)[0]


def _ordered[T](nodes: Iterable[T], order: Json | None) -> list[T]:
    order = order or {"field": "CREATED_AT", "direction": "ASC"}
    return sorted(nodes, key=SORT_KEYS[order["field"]], reverse=order["direction"] == "DESC")


class Resolvers:
    def __init__(self, world: World, token: Token, new_ids: bool) -> None:
        self.world, self.token, self.new_ids = world, token, new_ids
        self.milliseconds: float = QUERY
        self.contributions_touched = 0

    def root(self) -> Json:
        return {
            "viewer": self.viewer,
            "user": partial(self.by_login, "User"),
            "organization": partial(self.by_login, "Organization"),
            "repositoryOwner": self.repository_owner,
            "node": self.node,
            "nodes": self.nodes,
        }

    def viewer(self) -> Json:
        return self.account(self.token.viewer) | {"login": self.token.viewer.login}

    def repository_owner(self, login: str) -> Json | Refusal | None:
        account = self.world.find(login)
        return self.node(account.node_id) if account and account.type != "Bot" else None

    def by_login(self, type: str, login: str) -> Json | Refusal:
        account = self.world.find(login)
        if account and account.type == type:
            return self.node(account.node_id)
        return Refusal("NOT_FOUND", f"Could not resolve to a {type} with the login of '{login}'.")

    def node(self, id: str) -> Json | Refusal:
        self.milliseconds += ACCOUNT
        match self.world.nodes.get(id):
            case Account(hidden=False) as account:
                return self.account(account)
            case Repository() as repository if self.token.sees(repository):
                return self.repository(repository)
            case Gist() as gist:
                return self.pin(gist)
        return Refusal("NOT_FOUND", f"Could not resolve to a node with the global id of '{id}'")

    def nodes(self, ids: list[str]) -> list[Json | Refusal]:
        if len(ids) > 100:
            raise Refusal("ARGUMENT_LIMIT", f"You may not provide more than 100 node ids; you provided {len(ids)}.")
        return [self.node(id) for id in ids]

    def identity(self, node: Node) -> Json:
        return {
            "__typename": node.type,
            "id": node.node_id if self.new_ids or node.created_at >= NEW_IDS_SINCE else node.legacy_node_id,
            "databaseId": node.id,
            "createdAt": lambda: stamp(node.created_at),
        }

    def saml_refusal(self, owner: Account) -> Refusal | None:
        message = "Resource protected by organization SAML enforcement."
        return Refusal("FORBIDDEN", message) if self.token.blocked_by(owner) else None

    def page[T](
        self,
        items: Sequence[T],
        show: Callable[[T], object],
        first: int | None = None,
        after: str | None = None,
        last: int | None = None,
        before: str | None = None,
    ) -> Json:
        """A connection. Cursors are offsets, so they shift when the list changes."""
        start, end = _offset(after) if after else 0, min(len(items), _offset(before) - 1) if before else len(items)
        start, end = (start, min(end, start + (first or 0))) if last is None else (max(start, end - last), end)
        chosen = items[start:end]
        self.milliseconds += CONNECTION + NODE * len(chosen)
        page_info = {
            "hasNextPage": end < len(items),
            "hasPreviousPage": start > 0,
            "startCursor": b64encode(b"%d" % (start + 1)).decode() if chosen else None,
            "endCursor": b64encode(b"%d" % end).decode() if chosen else None,
        }
        return {
            "totalCount": len(items),
            "pageInfo": page_info,
            "edges": lambda: [{"cursor": b64encode(b"%d" % (start + n + 1)).decode()} for n in range(len(chosen))],
            "nodes": [show(item) for item in chosen],
        }

    def count(self, total: int, **_: object) -> Json:
        self.milliseconds += CONNECTION
        return {"totalCount": total}

    def account(self, account: Account) -> Json:
        no_email = "" if account.type == "User" else None
        forbidden = Refusal("FORBIDDEN", "Resource not accessible by integration") if self.token.app else None
        return self.identity(account) | {
            "login": account.login.removesuffix("[bot]"),
            "url": account.url,
            "avatarUrl": account.avatar_url,
            "updatedAt": lambda: stamp(account.updated_at),
            "name": account.name,
            "bio": account.bio or ("" if account.id % 2 else None),  # GitHub uses both
            "description": account.bio,
            "company": account.company,
            "location": account.location,
            "websiteUrl": account.website_url or None,
            "email": forbidden or account.email or no_email,
            "twitterUsername": account.twitter_username,
            "isHireable": bool(account.hireable),
            "followers": partial(self.count, account.followers),
            "following": partial(self.count, account.following),
            "gists": partial(self.count, account.public_gists),
            "socialAccounts": partial(self.page, account.social_accounts, self.social_account),
            "organizations": partial(self.organizations, account),
            "pinnedItems": partial(self.pinned_items, account),
            "repositories": partial(self.repositories, account),
            "repositoriesContributedTo": partial(self.contributed_to, account),
            "contributionsCollection": partial(self.collection, account),
            "viewerIsAMember": lambda: account in self.token.viewer.memberships,
            "membersWithRole": partial(self.members, account),
            "teams": partial(self.teams, account),
            "team": lambda slug: next((self.team(t) for t in self.token.teams_of(account) if t.slug == slug), None),
        }

    def members(self, organization: Account, **paging: Any) -> Json:
        shown = self.world.members_of(organization, concealed_too=self.token.sees_inside(organization))
        return self.page(shown, self.account, **paging)

    def teams(self, organization: Account, orderBy: Json | None = None, **paging: Any) -> Json:
        return self.page(_ordered(self.token.teams_of(organization), orderBy), self.team, **paging)

    def team(self, team: Team) -> Json:
        def members(membership: str, **paging: Any) -> Json:
            people = team.everyone if membership == "ALL" else team.members
            return self.page([one for one in people if not one.hidden], self.account, **paging)

        return self.identity(team) | {
            "slug": team.slug,
            "name": team.name,
            "privacy": "SECRET" if team.secret else "VISIBLE",
            "parentTeam": lambda: team.parent and self.team(team.parent),
            "members": members,
        }

    def social_account(self, link: tuple[str, str]) -> Json:
        return {"provider": link[0].upper(), "url": link[1]}

    def organizations(self, account: Account, orderBy: Json | None = None, **paging: Any) -> Json:
        shared = [one for one in account.private_organizations if one in self.token.viewer.memberships]
        shown = _ordered((one for one in account.organizations + shared if not one.hidden), orderBy)
        return self.page(shown, lambda one: self.saml_refusal(one) or self.account(one), **paging)

    def pinned_items(self, account: Account, types: list[str] | None = None, **paging: Any) -> Json:
        pins = [pin for pin in account.pins if isinstance(pin, Gist) or self.token.sees(pin)]
        return self.page([pin for pin in pins if not types or pin.type.upper() in types], self.pin, **paging)

    def pin(self, pin: Repository | Gist) -> Json | Refusal:
        if isinstance(pin, Repository):
            return self.repository(pin)
        facts = {"name": pin.name, "url": pin.url, "description": pin.description, "isPublic": pin.public}
        return self.identity(pin) | facts

    def repository(self, repository: Repository) -> Json | Refusal:
        return self.saml_refusal(repository.owner) or self.identity(repository) | {
            "name": repository.name,
            "nameWithOwner": repository.full_name,
            "url": repository.url,
            "owner": partial(self.account, repository.owner),
            "isPrivate": repository.private,
            "isFork": repository.fork,
            "isArchived": repository.archived,
            "description": repository.description,
            "primaryLanguage": {"name": repository.language} if repository.language else None,
            "stargazerCount": repository.stars,
            "forkCount": repository.forks,
            "pushedAt": lambda: repository.pushed_at and stamp(repository.pushed_at),
        }

    def repository_page(
        self, found: Iterable[Repository], privacy: str | None = None, orderBy: Json | None = None, **paging: Any
    ) -> Json:
        seen = [one for one in dict.fromkeys(found) if self.token.sees(one)]
        shown = [one for one in seen if not privacy or one.private == (privacy == "PRIVATE")]
        return self.page(_ordered(shown, orderBy), self.repository, **paging)

    def repositories(self, account: Account, ownerAffiliations: list[str], **arguments: Any) -> Json:
        related = {
            "OWNER": account.repositories,
            "COLLABORATOR": account.collaborations,
            "ORGANIZATION_MEMBER": [one for group in account.organizations for one in group.repositories],
        }
        return self.repository_page((one for name in ownerAffiliations for one in related[name]), **arguments)

    def contributed_to(
        self,
        account: Account,
        includeUserRepositories: bool = False,
        contributionTypes: list[str] | None = None,
        **arguments: Any,
    ) -> Json:
        if account.too_busy:
            raise _over_limit()
        types = contributionTypes or ["COMMIT", "PULL_REQUEST", "REPOSITORY"]
        since = now() - timedelta(days=365)
        work = [] if account.private_profile else account.contributions
        found = (one.repository for one in work if one.at >= since and one.kind.upper() in types)
        kept = (one for one in found if includeUserRepositories or one.owner is not account)
        return self.repository_page(kept, **arguments)

    def collection(self, account: Account, organizationID: str | None = None, **bounds: str | None) -> Json:
        end = instant(bounds.get("to") or now())
        start = instant(bounds.get("from") or end - timedelta(days=365))
        if not timedelta(0) <= end - start <= timedelta(days=366):
            raise Refusal("VALIDATION", "The total time spanned by 'from' and 'to' must not exceed 1 year")
        organization = self.world.nodes.get(organizationID or "")
        if organizationID and not (organization and organization.type == "Organization"):
            raise Refusal("NOT_FOUND", f"Could not resolve to Organization node with the global id '{organizationID}'")
        window = Window(self.world, self.token, account, start.date(), end.date(), organization)
        self.charge(window, account.broken_days)
        commits = commit_days(window.shown["commit"])
        fields: Json = {
            "totalRepositoriesWithContributedCommits": len(commits),
            "restrictedContributionsCount": window.restricted.total(),
            "contributionCalendar": partial(calendar, window),
            "commitContributionsByRepository": partial(self.commits_by_repository, commits),
        }
        for kind in KINDS:
            name = kind.title().replace("_", "")
            fields[f"total{name}Contributions"] = sum(one.count for one in window.shown[kind])
            fields[f"{name[0].lower()}{name[1:]}Contributions"] = partial(self.contributions, window.shown[kind])
        return fields

    def charge(self, window: Window, broken_days: set[date]) -> None:
        """The resource limit is the whole query's, so it may run out on an account that is not the busy one."""
        touched = window.counts().total()
        self.contributions_touched += touched
        if self.world.resource_limit is not None and self.contributions_touched > self.world.resource_limit:
            raise _over_limit()
        self.milliseconds += COLLECTION + COLLECTION_YEAR * len(window.days) / 365 + CONTRIBUTION * touched
        if any(map(window.holds, broken_days)):
            self.milliseconds = math.inf

    def commits_by_repository(self, commits: dict[Repository, list[Contribution]], maxRepositories: int) -> list[Json]:
        totals = Counter({repository: sum(day.count for day in days) for repository, days in commits.items()})
        return [
            {
                "repository": self.repository(repository),
                "contributions": partial(self.contributions, commits[repository]),
            }
            for repository, _ in totals.most_common(min(maxRepositories, MAX_REPOSITORIES))
        ]

    def contributions(self, work: list[Contribution], orderBy: Json | None = None, **paging: Any) -> Json:
        ascending = bool(orderBy and orderBy["direction"] == "ASC")
        ordered = sorted(work, key=lambda one: (one.at, one.id), reverse=not ascending)
        return self.page(ordered, self.contribution, **paging) | {"totalCount": sum(one.count for one in work)}

    def contribution(self, work: Contribution) -> Json | Refusal:
        repository = partial(self.repository, work.repository)
        fields: Json = {"occurredAt": stamp(work.occurred_at), "isRestricted": False, "repository": repository}
        if work.kind == "commit":
            fields["commitCount"] = work.count
        else:
            target = {"id": work.node_id, "url": work.url, "repository": repository}
            pull_request = target | {
                "id": new_node_id("PR", work.repository.id, work.pull_request_number),
                "url": work.url.partition("#")[0],
                "createdAt": stamp(work.pull_request_opened_at),
            }
            review = target | {"pullRequest": pull_request}
            fields |= {"issue": target, "pullRequest": pull_request, "pullRequestReview": review}
        return self.saml_refusal(work.repository.owner) or fields
