"""One window of GitHub's `contributionsCollection`: whole dates, both ends included."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Any, NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.github.graphql import Answer, Selection
from gitcontribute_server.model import payloads, times
from gitcontribute_server.model.payloads import REPOSITORY_FIELDS, Seen, count, entries, required, text
from gitcontribute_server.model.readings import Item, RepositorySighting, Tick
from gitcontribute_server.model.shortfalls import BadResponse, CountMismatch, Shortfall

COMMIT, REVIEW = pb.CONTRIBUTION_KIND_COMMIT, pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW
Cursors = Mapping[pb.ContributionKind.ValueType, str | None]
"""The lists to ask for, and where to go on in each."""


class _List(NamedTuple):
    name: str
    total: str
    period_field: str
    target: str = ""


_LISTS = {
    COMMIT: _List("commitContributionsByRepository", "totalCommitContributions", "total_commits"),
    pb.CONTRIBUTION_KIND_ISSUE: _List("issueContributions", "totalIssueContributions", "total_issues", "issue"),
    pb.CONTRIBUTION_KIND_PULL_REQUEST: _List(
        "pullRequestContributions", "totalPullRequestContributions", "total_pull_requests", "pullRequest"
    ),
    pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW: _List(
        "pullRequestReviewContributions",
        "totalPullRequestReviewContributions",
        "total_pull_request_reviews",
        "pullRequestReview",
    ),
    pb.CONTRIBUTION_KIND_REPOSITORY: _List(
        "repositoryContributions", "totalRepositoryContributions", "total_repositories", "repository"
    ),
}
KINDS = tuple(_LISTS)
_COMMIT_REPOSITORIES = "totalRepositoriesWithContributedCommits"
_TOTALS = " ".join([*(each.total for each in _LISTS.values()), _COMMIT_REPOSITORIES, "restrictedContributionsCount"])
_DAYS = "contributionDays { date contributionCount contributionLevel }"
_CALENDAR = f"contributionCalendar {{ totalContributions weeks {{ {_DAYS} }} }}"
_LEVELS = {"NONE": 0, "FIRST_QUARTILE": 1, "SECOND_QUARTILE": 2, "THIRD_QUARTILE": 3, "FOURTH_QUARTILE": 4}
_PAGE_INFO = "pageInfo { hasNextPage endCursor }"


@dataclass(frozen=True)
class Window:
    first: date
    last: date
    organization_node_id: str | None
    is_margin: bool = False
    """A day beyond the period, read only for the items whose instants lie inside it."""
    contributions_per_day: float = 0.6
    """A guess, for sizing batches."""
    reviews_only: bool = False
    has_guarded_commits: bool = False
    """Whether GitHub keeps the repository of some of its commits from the token."""

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def kinds(self) -> tuple[pb.ContributionKind.ValueType, ...]:
        """A commit's instant always lies on the date that it is filed under."""
        if self.reviews_only:
            return (REVIEW,)
        return KINDS[1:] if self.is_margin else KINDS

    def split(self, parts: int, contributions_per_day: float) -> list[Window]:
        parts = min(parts, self.days)
        starts = [self.first + timedelta(self.days * n // parts) for n in range(parts + 1)]
        return [
            replace(
                self, first=starts[n], last=starts[n + 1] - timedelta(1), contributions_per_day=contributions_per_day
            )
            for n in range(parts)
        ]

    def selection(self, cursors: Cursors, *, with_calendar: bool) -> Selection:
        fields = [
            _TOTALS,
            *([_CALENDAR] if with_calendar else []),
            *(_list_fields(kind, self.has_guarded_commits) for kind in cursors),
        ]
        return self._selecting(fields, cursors)

    def calendar_total(self) -> Selection:
        return self._selecting(["contributionCalendar { totalContributions }"], {})

    def _selecting(self, fields: list[str], cursors: Cursors) -> Selection:
        variables = {"from": f"{self.first}T00:00:00Z", "to": f"{self.last}T23:59:59Z"}
        arguments = "from: $from, to: $to"
        if self.organization_node_id:
            variables["organization"] = self.organization_node_id
            arguments += ", organizationID: $organization"
        return Selection(
            "contributions",
            "User",
            (f"contributionsCollection({arguments}) {{ {' '.join(fields)} }}",),
            cost=40 + 4 * len(cursors) + self.days * (0.45 + self.contributions_per_day),
            variables=(*variables.items(), *((f"after{kind}", cursor) for kind, cursor in cursors.items())),
            splittable=self.days > 1,
        )


def _list_fields(kind: pb.ContributionKind.ValueType, has_guarded_commits: bool) -> str:
    listed, repository = _LISTS[kind], f"repository {{ {REPOSITORY_FIELDS} }}"
    paging = f"first: 100, after: $after{kind}"  # oldest first: new activity then shifts no offset
    if kind == COMMIT:
        days = f"contributions({paging}, orderBy: {{field: OCCURRED_AT, direction: ASC}})"
        # A day may be null, and a repository's group may not. So with the repository in each day, the rest survive.
        in_group, in_day = ("", repository) if has_guarded_commits else (repository, "")
        nodes = f"nodes {{ occurredAt isRestricted commitCount {in_day} }}"
        return f"{listed.name}(maxRepositories: 100) {{ {in_group} {days} {{ {_PAGE_INFO} {nodes} }} }}"
    if kind == pb.CONTRIBUTION_KIND_REPOSITORY:
        target = f"repository {{ url {REPOSITORY_FIELDS} }}"
    else:
        reviewed = "pullRequest { id createdAt }" if kind == pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW else ""
        target = f"{listed.target} {{ id url {repository} }} {reviewed}"
    nodes = f"nodes {{ occurredAt isRestricted {target} }}"
    return f"{listed.name}({paging}, orderBy: {{direction: ASC}}) {{ {_PAGE_INFO} {nodes} }}"


@dataclass
class WindowRead:
    """What the pages of one window have shown so far."""

    window: Window
    tick: Tick | None = None
    totals: dict[str, int] = field(default_factory=dict)
    """By the fields of `ContributionPeriod`. Empty until a page has come."""
    days: list[pb.ContributionDay] = field(default_factory=list)
    items: dict[str, Item] = field(default_factory=dict)
    repositories: dict[int, RepositorySighting] = field(default_factory=dict)
    pages: list[Any] = field(default_factory=list)
    commit_repositories: int = 0
    is_capped: bool = False
    """GitHub lists the commits of 100 repositories at most, and says nothing of the rest."""
    shortfall: Shortfall | None = None

    def fall_short(self, shortfall: Shortfall) -> None:
        self.shortfall = self.shortfall or shortfall

    def add(self, answer: Answer, asked: Cursors) -> Cursors:
        """Take in a page, and return what to ask for next."""
        page = (answer.fields or {}).get("contributionsCollection")
        totals = {each.period_field: required(count, page, each.total) for each in _LISTS.values()}
        if not self.pages:
            totals["restricted_count"] = required(count, page, "restrictedContributionsCount")
            if not self.window.is_margin:
                totals["calendar_total"] = required(count, page, "contributionCalendar.totalContributions")
                self.days = list(self._calendar(page))
            self.commit_repositories = required(count, page, _COMMIT_REPOSITORIES)
            self.tick, self.totals = answer.tick, totals
        elif not totals.items() <= self.totals.items():
            self.fall_short(CountMismatch("The contributions changed between two pages."))
        self.pages.append(page)
        if answer.shortfall:
            self.fall_short(answer.shortfall)
        seen, following = Seen(answer.tick.sequence, public=False), {}
        for kind in asked:
            for connection, repository in self._connections(page, kind):
                try:
                    nodes = required(entries, connection, "nodes")
                    for node in nodes:
                        self._add_item(kind, node, repository, seen)
                    # One offset serves the commit days of all repositories at once.
                    if nodes and (cursor := payloads.next_cursor(connection)):
                        following[kind] = cursor
                except BadResponse as bad:
                    self.fall_short(bad)
        return following

    def check_totals(self) -> None:
        listed: Counter[int] = Counter()
        for item in self.items.values():
            listed[item.facts.kind] += item.facts.count
        for kind in self.window.kinds:
            total = self.totals[name := _LISTS[kind].period_field]
            if listed[kind] != total:
                what = name.removeprefix("total_").replace("_", " ")
                dates = f"{self.window.first} to {self.window.last}"
                self.fall_short(CountMismatch(f"For {dates} GitHub counts {total} {what}, and listed {listed[kind]}."))

    def _connections(self, page: Any, kind: pb.ContributionKind.ValueType) -> list[tuple[Any, Any]]:
        if kind != COMMIT:
            return [(page.get(_LISTS[kind].name), None)]
        groups = [group if isinstance(group, dict) else {} for group in required(entries, page, _LISTS[kind].name)]
        self.is_capped = len(groups) >= 100 and self.commit_repositories > len(groups)
        return [(group.get("contributions"), group.get("repository")) for group in groups]

    def _add_item(self, kind: pb.ContributionKind.ValueType, node: Any, repository: Any, seen: Seen) -> None:
        try:
            facts = pb.Contribution(
                kind=kind,
                source=pb.CONTRIBUTION_SOURCE_GITHUB_PROFILE,
                occurred_at=required(payloads.moment, node, "occurredAt"),
                restricted=bool(payloads.flag(node, "isRestricted")),
                count=required(count, node, "commitCount") if kind == COMMIT else 1,
            )
            if kind == COMMIT:
                repository = repository or node.get("repository")
            else:
                target = node.get(_LISTS[kind].target)
                facts.target_node_id.value = required(payloads.node_id, target, "id")
                facts.target_url.value = required(text, target, "url")
                repository = target if kind == pb.CONTRIBUTION_KIND_REPOSITORY else target.get("repository")
            reviewed = opened_at = None
            if kind == pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW:
                reviewed = required(payloads.node_id, node, "pullRequest.id")
                opened_at = times.micros(required(payloads.moment, node, "pullRequest.createdAt"))
            sighting = payloads.repository(repository, seen)
        except BadResponse as bad:
            self.fall_short(bad)
            return
        self.repositories[sighting.database_id] = sighting
        item = Item(facts, sighting.database_id, reviewed, opened_at)
        self.items[item.key] = item

    def _calendar(self, page: Any) -> Iterator[pb.ContributionDay]:
        dates = {str(self.window.first + timedelta(n)) for n in range(self.window.days)}
        for week in required(entries, page, "contributionCalendar.weeks"):
            for day in required(entries, week, "contributionDays"):
                if (label := required(text, day, "date")) in dates:
                    dates.remove(label)
                    level = payloads.wrapped(level=_LEVELS.get(text(day, "contributionLevel") or ""))
                    yield pb.ContributionDay(date=label, count=required(count, day, "contributionCount"), **level)
