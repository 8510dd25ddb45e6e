"""What exists in the sandbox, who may see it, and the ways to change it."""

import itertools
from base64 import b64encode, urlsafe_b64encode
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Any, Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo

Kind = Literal["commit", "issue", "pull_request", "pull_request_review", "repository"]
KINDS: tuple[Kind, ...] = get_args(Kind)
FULL_SCOPES = ("read:org", "read:user", "repo")
SITE = "https://github.example"
LONG_AGO = datetime(2015, 1, 1, tzinfo=UTC)
PREFIXES = {
    "User": "U",
    "Organization": "O",
    "Bot": "BOT",
    "Mannequin": "M",
    "Repository": "R",
    "Gist": "G",
    "Team": "T",
}


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def instant(value: datetime | date | str) -> datetime:
    """A date, or a time with no zone, is taken as UTC."""
    moment = datetime.fromisoformat(str(value))
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def new_node_id(prefix: str, *numbers: int) -> str:
    """GitHub's newer form: the MessagePack array [0, *numbers] in URL-safe base64."""
    packed = bytes([0x91 + len(numbers), 0])
    for number in numbers:
        order = next(order for order in range(4) if number < 256 ** (2**order))
        packed += (bytes([0xCC + order]) if number > 127 else b"") + number.to_bytes(2**order)
    return f"{prefix}_{urlsafe_b64encode(packed).decode().rstrip('=')}"


@dataclass(eq=False, kw_only=True)
class Node:
    id: int
    type: str
    created_at: datetime = LONG_AGO

    @property
    def node_id(self) -> str:
        return new_node_id(PREFIXES[self.type], self.id)

    @property
    def legacy_node_id(self) -> str:
        return b64encode(f"0{len(self.type)}:{self.type}{self.id}".encode()).decode()


class SocialAccount(NamedTuple):
    provider: str  # "generic", "mastodon", "linkedin", "twitter", ...
    url: str


@dataclass(eq=False, kw_only=True, repr=False)
class Account(Node):
    """A user, organization or bot. None means "nothing there"; each API spells that its own way."""

    login: str
    name: str | None = None
    bio: str | None = None
    company: str | None = None
    location: str | None = None
    website_url: str | None = None
    email: str | None = None
    twitter_username: str | None = None
    hireable: bool | None = None
    followers: int = 0
    following: int = 0
    public_gists: int = 0
    updated_at: datetime = LONG_AGO
    social_accounts: list[tuple[str, str]] = field(default_factory=list)  # (provider, URL)
    organizations: list[Account] = field(default_factory=list)
    private_organizations: list[Account] = field(default_factory=list)  # shown only to fellow members
    repositories: list[Repository] = field(default_factory=list)
    collaborations: list[Repository] = field(default_factory=list)
    pins: list[Repository | Gist] = field(default_factory=list)
    teams: list[Team] = field(default_factory=list)
    owners: list[Account] = field(default_factory=list)  # of an organization: they are shown its secret teams
    restricted: dict[date, int] = field(default_factory=dict)  # private work, shown only as a number
    discussions: dict[date, int] = field(default_factory=dict)  # counted by the calendar alone
    history: Callable[[Account], list[Contribution]] | None = None  # makes `contributions` on first use
    utc_offset: float = 0  # hours; decides the day under which a contribution is filed
    private_profile: bool = False
    saml: bool = False  # an organization that only tokens with `sso` may read
    hidden: bool = False  # deleted, or managed by an enterprise: either way it is not found
    broken_days: set[date] = field(default_factory=set)  # a window that holds one of these always times out
    too_busy: bool = False  # repositoriesContributedTo always exceeds the resource limit

    def __repr__(self) -> str:
        return f"<{self.type} {self.login} #{self.id}>"

    @cached_property
    def contributions(self) -> list[Contribution]:
        return self.history(self) if self.history else []

    @property
    def memberships(self) -> list[Account]:
        return self.organizations + self.private_organizations

    @property
    def url(self) -> str:
        return f"{SITE}/{self.login}"

    @property
    def avatar_url(self) -> str:
        return f"{SITE}/avatars/u/{self.id}?v=4"


@dataclass(eq=False, kw_only=True)
class Repository(Node):
    owner: Account
    name: str
    private: bool = False
    description: str | None = None
    fork: bool = False
    archived: bool = False
    has_issues: bool = True
    blocked: bool = False  # taken down: still listed, but its contents are refused
    stars: int = 0
    forks: int = 0
    language: str | None = None
    pushed_at: datetime | None = None

    @property
    def full_name(self) -> str:
        return f"{self.owner.login}/{self.name}"

    @property
    def url(self) -> str:
        return f"{SITE}/{self.full_name}"


@dataclass(eq=False, kw_only=True)
class Gist(Node):
    name: str
    description: str | None = None
    public: bool = True

    @property
    def url(self) -> str:
        return f"{SITE}/gist/{self.name}"


@dataclass(eq=False, kw_only=True, repr=False)
class Team(Node):
    organization: Account
    slug: str
    members: list[Account] = field(default_factory=list)  # without those of its child teams
    parent: Team | None = None
    secret: bool = False

    @property
    def name(self) -> str:
        return self.slug.replace("-", " ").title()

    @property
    def everyone(self) -> list[Account]:
        children = (team for team in self.organization.teams if team.parent is self)
        return list(dict.fromkeys([*self.members, *(member for child in children for member in child.everyone)]))


@dataclass(eq=False, slots=True)
class Contribution:
    id: int
    author: Account
    kind: Kind
    repository: Repository
    at: datetime
    count: int = 1
    pull_request: int | None = None  # the number of the pull request that a review is of

    @property
    def day(self) -> date:
        """The date under which GitHub files it. A commit's date is a label, in no zone."""
        return (self.at if self.kind == "commit" else self.at + timedelta(hours=self.author.utc_offset)).date()

    @property
    def occurred_at(self) -> datetime:
        if self.kind == "commit":
            return datetime.combine(self.day, time(), ZoneInfo("America/Los_Angeles")).astimezone(UTC)
        return self.at

    @property
    def pull_request_number(self) -> int:
        return self.pull_request or self.id

    @property
    def pull_request_opened_at(self) -> datetime:
        """Taken to be when its author first worked on it."""
        if self.pull_request is None:
            return self.at
        return min(each.at for each in self.author.contributions if each.pull_request_number == self.pull_request)

    @property
    def node_id(self) -> str:
        """The ID of what was made; for commits, which have none, the repository's."""
        prefix = {"issue": "I", "pull_request": "PR", "pull_request_review": "PRR"}.get(self.kind)
        return new_node_id(prefix, self.repository.id, self.id) if prefix else self.repository.node_id

    @property
    def url(self) -> str:
        return self.repository.url + {
            "issue": f"/issues/{self.id}",
            "pull_request": f"/pull/{self.id}",
            "pull_request_review": f"/pull/{self.pull_request_number}#pullrequestreview-{self.id}",
        }.get(self.kind, "")


@dataclass
class Token:
    viewer: Account
    scopes: Sequence[str] | None  # None for fine-grained and app tokens, which list none
    app: bool = False
    sso: bool = False
    expires_at: datetime | None = None
    reads_members_of: list[Account] = field(default_factory=list)  # for a token without scopes: "Members: read"

    def has(self, *scopes: str) -> bool:
        return self.scopes is None or any(scope in self.scopes for scope in scopes)

    def sees(self, repository: Repository) -> bool:
        viewer, owner = self.viewer, repository.owner
        if owner.hidden or not repository.private:
            return not owner.hidden
        return self.has("repo") and (owner in (viewer, *viewer.memberships) or repository in viewer.collaborations)

    def sees_inside(self, organization: Account) -> bool:
        """Whether it is shown concealed members, and teams. Any other token silently gets the public members."""
        if self.scopes is None:
            return organization in self.reads_members_of
        return organization in self.viewer.memberships and self.has("read:org", "write:org", "admin:org")

    def teams_of(self, organization: Account) -> list[Team]:
        sees_secrets = self.app or self.viewer in organization.owners
        shown = (team for team in organization.teams if not team.secret or sees_secrets or self.viewer in team.members)
        return list(shown) if self.sees_inside(organization) else []

    def blocked_by(self, owner: Account) -> bool:
        return owner.saml and not self.sso


@dataclass(eq=False, kw_only=True)
class World:
    """The accounts and tokens, and the settings that shape an answer's content."""

    resource_limit: int | None = None  # contributions that one query may touch
    rest_node_ids: Literal["new", "legacy", "none"] = "new"
    incomplete_search: bool = False  # searches lose every other hit, and say so
    latest_review: Literal["window", "overall"] = "window"  # where a later review hides an earlier one
    app_token_lifetime: float = 3600  # seconds
    rest_cap: int = 30_000  # items after which REST's lists of issues, comments and events end
    since_is_inclusive: bool = True  # whether `since` in those lists takes in its own second
    heavy_page: int | None = None  # longer pages of repositories, threads, commits and REST's comments time out
    thread_cursors: Literal["key", "offset"] = "key"  # what a cursor of a list of threads holds

    def __post_init__(self) -> None:
        self.accounts: dict[int, Account] = {}
        self.nodes: dict[str, Account | Repository | Gist] = {}
        self.tokens: dict[str, Token] = {}
        self.app_jwts: list[str] = []  # every JWT that was traded for an installation token
        self._logins: dict[str, Account] = {}
        self._ids = itertools.count(1001)
        self.viewer = self.add_user("sandbox-viewer")  # left out of searches, so that a new world looks empty
        self.token = self.add_token()

    def find(self, login: str) -> Account | None:
        account = self._logins.get(login.lower())
        return None if account is None or account.hidden else account

    def account(self, who: Account | str) -> Account:
        return who if isinstance(who, Account) else self._logins[who.lower()]

    def add_user(self, login: str, **facts: Any) -> Account:
        return self._add_account("User", login, facts)

    def add_organization(self, login: str, **facts: Any) -> Account:
        return self._add_account("Organization", login, facts)

    def add_bot(self, login: str, **facts: Any) -> Account:
        """Only its ID finds a bot whose login does not end in "[bot]"."""
        return self._add_account("Bot", login, facts)

    def add_repository(self, owner: Account | str, name: str, **facts: Any) -> Repository:
        repository = Repository(owner=self.account(owner), name=name, **self._facts("Repository", facts))
        repository.owner.repositories.append(repository)
        self._index(repository)
        return repository

    def add_team(self, organization: Account | str, slug: str, **facts: Any) -> Team:
        team = Team(organization=self.account(organization), slug=slug, **self._facts("Team", facts))
        team.organization.teams.append(team)
        return team

    def members_of(self, organization: Account, *, concealed_too: bool) -> list[Account]:
        people = (account for account in self.accounts.values() if not account.hidden)
        return [one for one in people if organization in (one.memberships if concealed_too else one.organizations)]

    def add_gist(self, name: str, **facts: Any) -> Gist:
        """Make a gist, to put among an account's pins."""
        gist = Gist(name=name, **self._facts("Gist", facts))
        self._index(gist)
        return gist

    def contribute(
        self,
        who: Account | str,
        kind: Kind,
        repository: Repository,
        at: datetime | date | str,
        count: int = 1,
        pull_request: Contribution | int | None = None,
    ) -> Contribution:
        """Record work. `count` is for commits; reviews that give the same `pull_request` are of the same one."""
        if kind not in KINDS or (count != 1 and kind != "commit"):
            raise ValueError(f"kind must be one of {KINDS}, and only commits have a count; got {count} of {kind!r}")
        number = pull_request.id if isinstance(pull_request, Contribution) else pull_request
        made = Contribution(next(self._ids), self.account(who), kind, repository, instant(at), count, number)
        made.author.contributions.append(made)
        return made

    def edit(self, who: Account | str, **facts: Any) -> Account:
        """Change a profile as its owner would: `updated_at` moves, by a second at least."""
        account = self.account(who)
        if unknown := [name for name in facts if not hasattr(account, name)]:
            raise TypeError(f"an account has no field {unknown[0]!r}")
        if "login" in facts:
            self._claim(facts["login"], account)
        later = max(now(), account.updated_at + timedelta(seconds=1))
        vars(account).update({"updated_at": later} | _with_instants(facts))
        return account

    def rename(self, who: Account | str, login: str) -> Account:
        return self.edit(who, login=login)

    def delete(self, who: Account | str) -> None:
        """Remove an account with its repositories, and free its login."""
        account = self.account(who)
        account.hidden = True
        del self._logins[account.login.lower()]

    def add_token(
        self,
        viewer: Account | str | None = None,
        scopes: Iterable[str] | None = FULL_SCOPES,
        *,
        app: bool = False,
        sso: bool = False,
        expires_at: datetime | None = None,
        reads_members_of: Iterable[Account] = (),
    ) -> str:
        """Issue a token: classic with `scopes`, fine-grained with None. Only with `sso` does it get past SAML."""
        text = f"sandbox-token-{next(self._ids)}"
        listed = None if app or scopes is None else list(scopes)
        self.tokens[text] = Token(
            self.account(viewer or self.viewer), listed, app, sso, expires_at, list(reads_members_of)
        )
        return text

    def revoke(self, token: str) -> None:
        del self.tokens[token]

    def _facts(self, type: str, facts: dict[str, Any]) -> dict[str, Any]:
        return {"id": next(self._ids), "type": type} | _with_instants(facts)

    def _add_account(self, type: str, login: str, facts: dict[str, Any]) -> Account:
        account = Account(login=login, **self._facts(type, facts))
        account.updated_at = max(account.updated_at, account.created_at)
        self._claim(login, account)
        self._index(account)
        self.accounts[account.id] = account
        return account

    def _claim(self, login: str, account: Account) -> None:
        if self._logins.get(login.lower(), account) is not account:
            raise ValueError(f"the login {login!r} is taken; rename or delete its holder first")
        self._logins.pop(account.login.lower(), None)
        self._logins[login.lower()] = account

    def _index(self, node: Account | Repository | Gist) -> None:
        self.nodes[node.node_id] = self.nodes[node.legacy_node_id] = node


def _with_instants(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: instant(value) if value and name.endswith("_at") else value for name, value in facts.items()}
