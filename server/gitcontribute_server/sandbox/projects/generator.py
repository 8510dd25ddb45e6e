"""A made-up project of any size."""

import itertools
import random
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from ..world import Account, Repository, instant, now
from .records import ReviewState, Thread
from .store import Projects

REVIEW_STATES: tuple[ReviewState, ...] = ("APPROVED", "APPROVED", "COMMENTED", "CHANGES_REQUESTED", "DISMISSED")
LONG_THREAD = 105  # more than fits one page


@dataclass
class Project:
    organization: Account
    people: list[Account]  # the busiest first
    repositories: list[Repository]  # likewise; without the awkward ones


def add_project(
    projects: Projects,
    login: str = "example-project",
    *,
    items: int = 500,
    repositories: int = 3,
    people: int = 12,
    start: datetime | date | str = "2025-01-01",
    end: datetime | date | str | None = None,
    seed: int = 0,
    awkward: bool = False,
) -> Project:
    """Add an organization with about `items` items from `start` to `end` (now). The same arguments give the same one.

    Its people are `{login}-dev0` and on, and its repositories `core`, `part1` and on. A few of each have most of the
    work. A bot, a mannequin, a deleted account, the organization itself and unlinked addresses have a little.

    `awkward` adds about 900 items in: `attic` (archived), `empty`, `no-issues`, `forked`, `vault` (private; the
    sandbox's viewer becomes a concealed member and sees it), and threads in `core` whose comments, reviews, inline
    comments, labels and replies each pass one page, one of them with a draft review by the viewer.
    """
    maker = _Maker(projects, login, people, instant(start), instant(end or now()), seed)
    names = ["core", *(f"part{number}" for number in range(1, repositories))]
    made = [projects.world.add_repository(maker.organization, name) for name in names]
    weights = _long_tail(repositories)
    for repository, weight, before in zip(made, weights, [0, *weights], strict=False):
        maker.fill(repository, round(items * (weight - before) / weights[-1]))
    if awkward:
        maker.add_awkward_repositories()
        maker.add_long_threads(made[0])
    return Project(maker.organization, maker.people, made)


def _long_tail(count: int) -> list[float]:
    """Cumulative weights under which the nth has 1/n of the first's share."""
    return list(itertools.accumulate(1 / rank for rank in range(1, count + 1)))


class _Maker:
    def __init__(self, projects: Projects, login: str, people: int, start: datetime, end: datetime, seed: int) -> None:
        world = projects.world
        self.projects, self.start, self.end = projects, start, end
        self.random = random.Random(f"{seed}/{login}")
        self.organization = world.add_organization(login)
        self.people = [world.add_user(f"{login}-dev{number}") for number in range(people)]
        self.weights = _long_tail(people)
        deleted = world.add_user(f"{login}-gone")
        world.delete(deleted)
        bot, mannequin = world.add_bot(f"{login}-helper[bot]"), projects.add_mannequin(f"{login}-imported")
        self.others = [bot, bot, mannequin, deleted, self.organization]

    def person(self) -> Account:
        return self.random.choices(self.people, cum_weights=self.weights)[0]

    def author(self) -> Account:
        return self.random.choice(self.others) if self.chance(0.06) else self.person()

    def committer(self) -> Account | None:
        return None if self.chance(0.05) else self.person()

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def several(self, mean: float) -> range:
        return range(int(self.random.expovariate(1 / mean) + 0.5))

    def moment(self) -> datetime:
        return self.start + timedelta(seconds=self.random.randrange(int((self.end - self.start).total_seconds())))

    def after(self, thread: Thread) -> datetime:
        """Mostly hours after the thread's last activity, and now and then months."""
        delay = timedelta(seconds=2 + int(self.random.lognormvariate(9.5, 2.2)))
        return min(thread.updated_at + delay, self.end - timedelta(seconds=1))

    def fill(self, repository: Repository, items: int) -> None:
        records = self.projects.records
        goal = len(records) + items
        for at in sorted(self.moment() for _ in range(round(items * 0.12))):
            self.add_commit(repository, at)
        while len(records) < goal:
            adders = (self.add_pull_request, self.add_issue, self.add_discussion)
            self.random.choices(adders, (55, 38 * repository.has_issues, 7))[0](repository)

    def add_commit(self, repository: Repository, landed_at: datetime) -> None:
        late = timedelta(seconds=int(self.random.expovariate(1 / 400_000)) if self.chance(0.5) else 0)
        co_authors = [self.committer() for _ in self.several(0.35)]
        commit = self.projects.commit(repository, self.committer(), landed_at - late, co_authors, landed_at)
        if self.chance(0.08):
            self.projects.comment(commit, self.author(), landed_at)

    def discuss(self, thread: Thread) -> None:
        for _ in self.several(0.8):
            self.projects.label(thread, self.person(), self.after(thread))
        for _ in self.several(2.2):
            self.projects.comment(thread, self.author(), self.after(thread))

    def add_issue(self, repository: Repository) -> None:
        issue = self.projects.open_issue(repository, self.author(), self.moment())
        self.discuss(issue)
        if self.chance(0.7):
            self.projects.close(issue, self.author(), self.after(issue))

    def add_pull_request(self, repository: Repository) -> None:
        projects = self.projects
        thread = projects.open_pull_request(repository, self.author(), self.moment(), 1 + len(self.several(1.5)))
        if self.chance(0.05):
            projects.close(thread, self.person(), self.after(thread) - timedelta(seconds=2))
        for _ in self.several(1.3):
            state = self.random.choice(REVIEW_STATES)
            projects.review(thread, self.author(), self.after(thread), state, len(self.several(0.8)))
            if self.chance(0.25):
                projects.review_comment(thread, thread.author, self.after(thread))
        self.discuss(thread)
        if self.chance(0.75):
            projects.merge(thread, self.person(), self.after(thread))
        elif self.chance(0.5):
            projects.close(thread, self.person(), self.after(thread))

    def add_discussion(self, repository: Repository) -> None:
        discussion = self.projects.open_discussion(repository, self.author(), self.moment())
        for _ in self.several(2):
            comment = self.projects.comment(discussion, self.author(), self.after(discussion))
            for _ in self.several(1):
                self.projects.comment(comment, self.author(), self.after(discussion))

    def add_awkward_repositories(self) -> None:
        world = self.projects.world
        world.viewer.private_organizations.append(self.organization)
        world.add_repository(self.organization, "empty")
        self.fill(world.add_repository(self.organization, "attic", archived=True), 40)
        self.fill(world.add_repository(self.organization, "no-issues", has_issues=False), 40)
        self.fill(world.add_repository(self.organization, "forked", fork=True), 40)
        self.fill(world.add_repository(self.organization, "vault", private=True), 40)

    def add_long_threads(self, repository: Repository) -> None:
        projects = self.projects
        moments = sorted(self.moment() for _ in range(LONG_THREAD))
        issue = projects.open_issue(repository, self.person(), moments[0])
        pull_request = projects.open_pull_request(repository, self.person(), moments[0])
        discussion = projects.open_discussion(repository, self.person(), moments[0])
        first_comment = projects.comment(discussion, self.person(), moments[0])
        for at in moments:
            for subject in (issue, pull_request, discussion, first_comment):
                projects.comment(subject, self.author(), at)
            projects.label(issue, self.person(), at)
            projects.review_comment(pull_request, self.person(), at)
        projects.review(pull_request, projects.world.viewer, moments[-1], "PENDING", comments=2)
