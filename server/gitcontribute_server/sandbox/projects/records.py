"""The things that people make in a repository."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from ..world import Account, Repository, new_node_id

MARKER = "private-marker"  # in every title, body, label, commit message and address
PREFIXES = {
    "Issue": "I",
    "PullRequest": "PR",
    "Discussion": "D",
    "IssueComment": "IC",
    "PullRequestReview": "PRR",
    "PullRequestReviewComment": "PRRC",
    "CommitComment": "CC",
    "DiscussionComment": "DC",
    "ClosedEvent": "CE",
    "LabeledEvent": "LE",
    "MergedEvent": "ME",
    "Commit": "C",
}
FOLDERS = {"Issue": "issues", "PullRequest": "pull", "Discussion": "discussions"}
ANCHORS = {
    "IssueComment": "issuecomment-",
    "PullRequestReviewComment": "discussion_r",
    "CommitComment": "commitcomment-",
    "DiscussionComment": "discussioncomment-",
}

ReviewState = Literal["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"]


@dataclass(eq=False, kw_only=True, slots=True, repr=False)
class Record:
    id: int
    type: str  # GraphQL's name for it
    repository: Repository
    author: Account | None
    created_at: datetime
    updated_at: datetime

    def __repr__(self) -> str:
        return f"<{self.type} #{self.id} in {self.repository.full_name}>"

    @property
    def node_id(self) -> str:
        return new_node_id(PREFIXES[self.type], self.repository.id, self.id)

    @property
    def text(self) -> str:
        return f"Words of {self.id}, with a {MARKER}"


@dataclass(eq=False, kw_only=True, slots=True, repr=False)
class Thread(Record):
    """An issue, a pull request or a discussion."""

    number: int
    comments: list[Comment] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    reviews: list[Review] = field(default_factory=list)
    commits: int = 1  # of a pull request
    closed_at: datetime | None = None

    @property
    def url(self) -> str:
        return f"{self.repository.url}/{FOLDERS[self.type]}/{self.number}"

    @property
    def merge(self) -> Event | None:
        return next((event for event in self.events if event.type == "MergedEvent"), None)

    @property
    def state(self) -> str:
        return "MERGED" if self.merge else "CLOSED" if self.closed_at else "OPEN"

    def parts(self) -> Iterator[Comment | Review | Event]:
        """Everything on the thread, replies and reviews' comments included."""
        yield from self.events
        for comment in self.comments:
            yield comment
            yield from comment.replies
        for review in self.reviews:
            yield review
            yield from review.comments


@dataclass(eq=False, kw_only=True, slots=True, repr=False)
class Comment(Record):
    subject: Thread | Commit
    review: Review | None = None
    reply_to: Comment | None = None
    replies: list[Comment] = field(default_factory=list)  # in a discussion

    @property
    def url(self) -> str:
        return f"{self.subject.url}#{ANCHORS[self.type]}{self.id}"


@dataclass(eq=False, kw_only=True, slots=True, repr=False)
class Review(Record):
    subject: Thread
    state: ReviewState
    submitted_at: datetime | None  # None while it is pending
    comments: list[Comment] = field(default_factory=list)

    @property
    def url(self) -> str:
        return f"{self.subject.url}#pullrequestreview-{self.id}"


@dataclass(eq=False, kw_only=True, slots=True, repr=False)
class Event(Record):
    """A close, a label or a merge. Its `author` did it."""

    subject: Thread
    by_merge: bool = False  # GitHub records a close with every merge

    @property
    def url(self) -> str:
        return f"{self.subject.url}#event-{self.id}"


@dataclass(eq=False, kw_only=True, slots=True, repr=False)
class Commit(Record):
    """`created_at` is the committer date. An author of None is an address that no account has."""

    parent: Commit | None
    authored_at: datetime
    co_authors: list[Account | None]

    @property
    def oid(self) -> str:
        return hashlib.sha1(str(self.id).encode(), usedforsecurity=False).hexdigest()

    @property
    def url(self) -> str:
        return f"{self.repository.url}/commit/{self.oid}"

    def history(self) -> Iterator[Commit]:
        """This commit and its ancestors, in the reverse of the order in which they landed."""
        commit: Commit | None = self
        while commit:
            yield commit
            commit = commit.parent


@dataclass(eq=False)
class Contents:
    """Everything in one repository."""

    threads: list[Thread] = field(default_factory=list)
    commit_comments: list[Comment] = field(default_factory=list)
    head: Commit | None = None  # of the default branch; an empty repository has none
    last_number: int = 0

    def shown(self, *types: str) -> list[Thread]:
        """The threads of these types. Turning a repository's issues off hides them."""
        return [
            thread
            for thread in self.threads
            if thread.type in types and (thread.type != "Issue" or thread.repository.has_issues)
        ]

    def history(self) -> list[Commit]:
        return list(self.head.history()) if self.head else []
