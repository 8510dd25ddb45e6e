"""The REST endpoints."""

import hashlib
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import timedelta
from urllib.parse import quote, urlencode

from .search import search
from .wire import Json, Reply, Request, rest_error
from .world import Account, Node, Repository, Token, World, now, stamp

REQUEST, ITEM = 0.05, 0.0015  # modelled seconds
SEARCH_CAP = 1000
APP_LOGIN = "sandbox-app[bot]"
ACCOUNT_PATH = re.compile(
    r"/(?:users/(?P<login>[^/]+)|user/(?P<id>\d+)|user)(?:/(?P<list>orgs|social_accounts|repos))?"
)
ORGANIZATION_PATH = re.compile(r"/orgs/(?P<login>[^/]+)/(?P<list>members|public_members|teams)")


def wants_app_token(request: Request) -> bool:
    path = request.path.removeprefix("/api/v3")
    return request.method == "POST" and bool(re.fullmatch(r"/app/installations/\d+/access_tokens", path))


def answer(call: Call) -> Reply:
    try:
        reply = call.route()
    except ValueError as error:
        reply = rest_error(422, f"Validation Failed: {error}")
    if reply.status == 200:
        reply.headers["etag"] = f'W/"{hashlib.sha256(reply.encoded()).hexdigest()}"'
        if call.request.headers.get("if-none-match") == reply.headers["etag"]:
            reply = Reply(304, headers={"etag": reply.headers["etag"]}, cost=0 if call.token else 1)
    reply.work += REQUEST
    return reply


class Call:
    def __init__(self, world: World, request: Request, token: Token | None) -> None:
        self.world, self.request, self.token = world, request, token
        self.path = request.path.removeprefix("/api/v3")
        self.base = f"http://{request.headers.get('host')}{request.path.removesuffix(self.path)}"

    def route(self) -> Reply:
        if wants_app_token(self.request):
            return self.app_token()
        if self.path == "/rate_limit":
            return Reply(200, {"resources": {}}, cost=0)
        if self.path == "/search/users":
            return self.search()
        if match := ORGANIZATION_PATH.fullmatch(self.path):
            return self.people(self.world.find(match["login"]), match["list"])
        match = ACCOUNT_PATH.fullmatch(self.path)
        if not match or self.request.method != "GET":
            return rest_error(404, "Not Found")
        if match["login"]:
            account = self.world.find(match["login"])
            if account and account.type == "Bot" and not account.login.endswith("[bot]"):
                account = None
        elif match["id"]:
            account = self.world.accounts.get(int(match["id"]))
        elif self.token is None:
            return rest_error(401, "Requires authentication")
        elif self.token.app:
            return rest_error(403, "Resource not accessible by integration")
        else:
            account = self.token.viewer
        if account is None or account.hidden:
            return rest_error(404, "Not Found")
        path = f"/user/{account.id}/{match['list']}"
        match match["list"]:
            case "orgs":
                return self.guarded_page(path, account.organizations, lambda one: one, self.organization)
            case "repos":
                return self.guarded_page(path, self.repositories(account), lambda one: one.owner, self.repository)
            case "social_accounts":
                return self.page(path, account.social_accounts, lambda one: {"provider": one[0].lower(), "url": one[1]})
        return Reply(200, self.profile(account))

    def people(self, organization: Account | None, name: str) -> Reply:
        if organization is None or organization.type != "Organization":
            return rest_error(404, "Not Found")
        insider = self.token if self.token and self.token.sees_inside(organization) else None
        if name != "teams":
            members = self.world.members_of(organization, concealed_too=bool(insider) and name == "members")
            return self.page(self.path, members, self.stub)
        if not insider:
            return rest_error(403, "Resource not accessible by personal access token")
        return self.page(self.path, insider.teams_of(organization), lambda one: self.identity(one) | {"slug": one.slug})

    def app_token(self) -> Reply:
        if self.request.credential.count(".") != 2:
            return rest_error(401, "A JSON web token could not be decoded")
        self.world.app_jwts.append(self.request.credential)
        bot = self.world.find(APP_LOGIN) or self.world.add_bot(APP_LOGIN)
        expires_at = now() + timedelta(seconds=self.world.app_token_lifetime)
        token = self.world.add_token(bot, app=True, expires_at=expires_at)
        return Reply(201, {"token": token, "expires_at": stamp(expires_at)}, cost=0)

    def search(self) -> Reply:
        query, incomplete = self.request.query, self.world.incomplete_search
        size, number = self.paging()
        if size * (number - 1) >= SEARCH_CAP:
            return rest_error(422, "Only the first 1000 search results are available")
        hits = search(self.world, query.get("q", ""), query.get("sort"), query.get("order", "desc"))
        hits = hits[::2] if incomplete else hits
        reply = self.page(self.path, hits[:SEARCH_CAP], lambda hit: self.stub(hit) | {"score": 1.0})
        return replace(reply, body={"total_count": len(hits), "incomplete_results": incomplete, "items": reply.body})

    def paging(self) -> tuple[int, int]:
        query = self.request.query
        return max(1, min(100, int(query.get("per_page", 30)))), max(1, int(query.get("page", 1)))

    def page[T](self, path: str, items: Sequence[T], show: Callable[[T], Json]) -> Reply:
        size, number = self.paging()
        last = math.ceil(len(items) / size)
        pages = {"prev": number - 1, "first": 1} if number > 1 else {}
        pages |= {"next": number + 1, "last": last} if number < last else {}
        link = ", ".join(
            f'<{self.base}{path}?{urlencode(self.request.query | {"page": str(page)})}>; rel="{relation}"'
            for relation, page in pages.items()
        )
        body = [show(item) for item in items[size * (number - 1) : size * number]]
        return Reply(200, body, {"link": link} if link else {}, work=ITEM * len(body))

    def guarded_page[T](
        self, path: str, items: Sequence[T], owner: Callable[[T], Account], show: Callable[[T], Json]
    ) -> Reply:
        """A page without what SAML keeps from the token. Only a header tells that something is missing."""
        items = [item for item in items if not owner(item).hidden]
        blocked = {owner(item) for item in items if self.token and self.token.blocked_by(owner(item))}
        reply = self.page(path, [item for item in items if owner(item) not in blocked], show)
        if blocked:
            ids = ",".join(sorted(str(organization.id) for organization in blocked))
            reply.headers["x-github-sso"] = f"partial-results; organizations={ids}"
        return reply

    def repositories(self, account: Account) -> list[Repository]:
        query = self.request.query
        by_type = {"member": account.collaborations, "all": account.repositories + account.collaborations}
        public = [one for one in by_type.get(query.get("type", "owner"), account.repositories) if not one.private]
        if query.get("sort") == "created":
            return sorted(public, key=lambda one: (one.created_at, one.id), reverse=query.get("direction") != "asc")
        return sorted(public, key=lambda one: one.full_name.lower(), reverse=query.get("direction") == "desc")

    def identity(self, node: Node) -> Json:
        if self.world.rest_node_ids == "none":
            return {"id": node.id}
        return {"id": node.id, "node_id": node.node_id if self.world.rest_node_ids == "new" else node.legacy_node_id}

    def organization(self, account: Account) -> Json:
        facts = {"login": account.login, "avatar_url": account.avatar_url, "description": account.bio}
        return self.identity(account) | facts | {"url": f"{self.base}/orgs/{quote(account.login)}"}

    def stub(self, account: Account) -> Json:
        return self.identity(account) | {
            "login": account.login,
            "type": account.type,
            "avatar_url": account.avatar_url,
            "url": f"{self.base}/users/{quote(account.login)}",
            "html_url": account.url,
            "user_view_type": "public",
            "site_admin": False,
        }

    def profile(self, account: Account) -> Json:
        return self.stub(account) | {
            "name": account.name,
            "company": account.company,
            "blog": account.website_url or "",
            "location": account.location,
            "email": (account.email or None) if self.token else None,
            "hireable": account.hireable or None,
            "bio": account.bio or None,
            "twitter_username": account.twitter_username,
            "public_repos": sum(not one.private for one in account.repositories),
            "public_gists": account.public_gists,
            "followers": 0 if account.private_profile else account.followers,
            "following": 0 if account.private_profile else account.following,
            "created_at": stamp(account.created_at),
            "updated_at": stamp(account.updated_at),
        }

    def repository(self, repository: Repository) -> Json:
        return self.identity(repository) | {
            "name": repository.name,
            "full_name": repository.full_name,
            "private": repository.private,
            "owner": self.stub(repository.owner),
            "url": f"{self.base}/repos/{quote(repository.full_name)}",
            "html_url": repository.url,
            "description": repository.description,
            "fork": repository.fork,
            "archived": repository.archived,
            "stargazers_count": repository.stars,
            "forks_count": repository.forks,
            "language": repository.language,
            "created_at": stamp(repository.created_at),
            "pushed_at": repository.pushed_at and stamp(repository.pushed_at),
        }
