"""Changes to a project at random, for tests of refreshing."""

import random
from collections.abc import Callable
from datetime import timedelta

from ..world import Account, Repository, now
from .generator import Project
from .records import Comment, Thread
from .store import Projects


class Changes:
    """`Changes(hub.projects, project, seed).make("force_push")` makes that change now, somewhere in `project`.

    `NAMES` lists the changes. One that finds nothing to act on, such as no issue to transfer, does nothing.
    """

    NAMES = (
        "comment",
        "review",
        "review_comment",
        "label",
        "close",
        "merge",
        "open_issue",
        "edit_comment",
        "delete_comment",
        "delete_issue",
        "submit_draft",
        "land_old_commit",
        "force_push",
        "transfer_issue",
        "rename_repository",
        "new_repository",
        "make_private",
    )

    def __init__(self, projects: Projects, project: Project, seed: int = 0) -> None:
        self.projects, self.project, self.random = projects, project, random.Random(seed)

    def make(self, name: str) -> None:
        if name not in self.NAMES:
            raise ValueError(f"unknown change {name!r}; choose from {', '.join(self.NAMES)}")
        getattr(self, f"_{name}")()

    def _person(self) -> Account:
        return self.random.choice(self.project.people)

    def _repositories(self) -> list[Repository]:
        return [one for one in self.project.repositories if not one.private]

    def _threads(self, *types: str) -> list[Thread]:
        return [thread for one in self._repositories() for thread in self.projects.contents[one].shown(*types)]

    def _comments(self) -> list[Comment]:
        threads = self._threads("Issue", "PullRequest", "Discussion")
        return [part for thread in threads for part in thread.parts() if isinstance(part, Comment)]

    def _on_any[T](self, candidates: list[T], change: Callable[[T], object]) -> None:
        if candidates:
            change(self.random.choice(candidates))

    def _by_anyone(self, threads: list[Thread], act: Callable[[Thread, Account], object]) -> None:
        self._on_any(threads, lambda thread: act(thread, self._person()))

    def _comment(self) -> None:
        self._by_anyone(self._threads("Issue", "PullRequest", "Discussion"), self.projects.comment)

    def _review(self) -> None:
        self._by_anyone(self._threads("PullRequest"), self.projects.review)

    def _review_comment(self) -> None:
        self._by_anyone(self._threads("PullRequest"), self.projects.review_comment)

    def _label(self) -> None:
        self._by_anyone(self._threads("Issue", "PullRequest"), self.projects.label)

    def _close(self) -> None:
        self._by_anyone([one for one in self._threads("Issue") if not one.closed_at], self.projects.close)

    def _merge(self) -> None:
        self._by_anyone([one for one in self._threads("PullRequest") if not one.closed_at], self.projects.merge)

    def _open_issue(self) -> None:
        self._on_any(self._repositories(), lambda one: self.projects.open_issue(one, self._person()))

    def _edit_comment(self) -> None:
        self._on_any(self._comments(), self.projects.edit_comment)

    def _delete_comment(self) -> None:
        self._on_any(self._comments(), self.projects.delete_comment)

    def _delete_issue(self) -> None:
        self._on_any(self._threads("Issue"), self.projects.delete_thread)

    def _submit_draft(self) -> None:
        """Publish a draft that was begun at its pull request's last update, so that its comments are old."""

        def submit(thread: Thread) -> None:
            draft = self.projects.review(thread, self._person(), thread.updated_at, "PENDING", comments=2)
            self.projects.submit_draft(draft)

        self._on_any(self._threads("PullRequest"), submit)

    def _land_old_commit(self) -> None:
        at = now() - timedelta(days=self.random.randint(2, 400))
        self._on_any(self._repositories(), lambda one: self.projects.commit(one, self._person(), at))

    def _force_push(self) -> None:
        self._on_any(self._repositories(), lambda one: self.projects.force_push(one, self.random.randint(1, 3)))

    def _transfer_issue(self) -> None:
        def transfer(issue: Thread) -> None:
            others = [one for one in self._repositories() if one is not issue.repository]
            self._on_any(others, lambda to: self.projects.transfer_issue(issue, to))

        self._on_any(self._threads("Issue"), transfer)

    def _rename_repository(self) -> None:
        self._on_any(self._repositories(), lambda one: self.projects.rename_repository(one, f"{one.name}-renamed"))

    def _new_repository(self) -> None:
        name = f"new{len(self.project.repositories)}"
        repository = self.projects.world.add_repository(self.project.organization, name, created_at=now())
        self.project.repositories.append(repository)
        self.projects.commit(repository, self._person(), now() - timedelta(days=30))
        self.projects.open_issue(repository, self._person())

    def _make_private(self) -> None:
        self._on_any(self._repositories(), lambda one: setattr(one, "private", True))
