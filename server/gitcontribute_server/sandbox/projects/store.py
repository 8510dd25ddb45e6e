"""The contents of every repository, and the ways to change them."""

import itertools
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any

from ..world import Account, Repository, World, instant, now
from .records import Comment, Commit, Contents, Event, Record, Review, ReviewState, Thread

Who = Account | str | None  # None is nobody whom GitHub can name
When = datetime | date | str | None  # None is now


class Projects:
    """`hub.projects`. Whatever is added to a thread moves the thread's `updated_at`, as at GitHub."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.contents: dict[Repository, Contents] = defaultdict(Contents)
        self.records: dict[str, Record] = {}  # by node ID
        self.commits: dict[str, Commit] = {}  # by OID; a force push removes none
        self._former_names: dict[str, Repository] = {}
        self._ids = itertools.count(2**32)

    def find(self, full_name: str) -> Repository | None:
        """The repository that has this name, or else the one that had it last."""
        login, _, name = full_name.lower().partition("/")
        owner = self.world.find(login)
        named = (one for one in (owner.repositories if owner else ()) if one.name.lower() == name)
        return next(named, None) or self._former_names.get(full_name.lower())

    def add_mannequin(self, login: str) -> Account:
        """The placeholder that an import makes for an author. No lookup finds it."""
        return Account(id=next(self._ids), type="Mannequin", login=login)

    def open_issue(self, repository: Repository, who: Who, at: When = None) -> Thread:
        return self._open("Issue", repository, who, at)

    def open_pull_request(self, repository: Repository, who: Who, at: When = None, commits: int = 1) -> Thread:
        return self._open("PullRequest", repository, who, at, commits=commits)

    def open_discussion(self, repository: Repository, who: Who, at: When = None) -> Thread:
        return self._open("Discussion", repository, who, at)

    def comment(self, on: Thread | Commit | Comment, who: Who, at: When = None) -> Comment:
        """Comment on a thread or a commit, or reply to a discussion's comment."""
        if isinstance(on, Commit):
            made = self._add(Comment, "CommitComment", on.repository, who, at, subject=on)
            self.contents[on.repository].commit_comments.append(made)
        elif isinstance(on, Comment):
            made = self._add(Comment, "DiscussionComment", on.repository, who, at, subject=on.subject, reply_to=on)
            on.replies.append(made)
        else:
            type = "DiscussionComment" if on.type == "Discussion" else "IssueComment"
            made = self._add(Comment, type, on.repository, who, at, subject=on)
            on.comments.append(made)
        _bump(made.subject, made.created_at)
        return made

    def review(
        self, pull_request: Thread, who: Who, at: When = None, state: ReviewState = "APPROVED", comments: int = 0
    ) -> Review:
        """Review, with that many inline comments. A PENDING review is a draft, which only its author sees."""
        repository, moment = pull_request.repository, instant(at or now())
        facts = {"subject": pull_request, "state": state, "submitted_at": None if state == "PENDING" else moment}
        review = self._add(Review, "PullRequestReview", repository, who, moment, **facts)
        review.comments = [
            self._add(Comment, "PullRequestReviewComment", repository, who, moment, subject=pull_request, review=review)
            for _ in range(comments)
        ]
        pull_request.reviews.append(review)
        if review.submitted_at:
            _bump(pull_request, moment)
        return review

    def review_comment(self, pull_request: Thread, who: Who, at: When = None) -> Comment:
        """A lone inline comment, which makes a review of its own."""
        return self.review(pull_request, who, at, "COMMENTED", comments=1).comments[0]

    def submit_draft(self, review: Review, at: When = None, state: ReviewState = "COMMENTED") -> None:
        """Publish a pending review. Its comments keep the time at which they were drafted."""
        review.state, review.submitted_at = state, instant(at or now())
        for record in (review, *review.comments, review.subject):
            _bump(record, review.submitted_at)

    def label(self, thread: Thread, who: Who, at: When = None) -> Event:
        return self._event("LabeledEvent", thread, who, at)

    def close(self, thread: Thread, who: Who, at: When = None) -> Event:
        """Closing a thread again stands for reopening it and then closing it."""
        event = self._event("ClosedEvent", thread, who, at)
        thread.closed_at = event.created_at
        return event

    def merge(self, pull_request: Thread, who: Who, at: When = None) -> Event:
        """Merge and close. Its commits reach the default branch only through `commit`."""
        event = self._event("MergedEvent", pull_request, who, at)
        self.close(pull_request, who, event.created_at).by_merge = True
        return event

    def commit(
        self, repository: Repository, who: Who, at: When = None, co_authors: Iterable[Who] = (), pushed_at: When = None
    ) -> Commit:
        """Land a commit on the default branch. `at` is its committer date, which may be long past."""
        contents, moment = self.contents[repository], instant(at or now())
        facts = {"authored_at": moment - timedelta(days=3), "co_authors": [self._account(one) for one in co_authors]}
        contents.head = self._add(Commit, "Commit", repository, who, moment, parent=contents.head, **facts)
        self.commits[contents.head.oid] = contents.head
        repository.pushed_at = instant(pushed_at or now())
        return contents.head

    def force_push(self, repository: Repository, count: int = 1) -> None:
        """Drop the last `count` commits from the default branch."""
        contents = self.contents[repository]
        contents.head = next(iter(contents.history()[count:]), None)
        repository.pushed_at = now()

    def edit_comment(self, comment: Comment, at: When = None) -> None:
        for record in (comment, comment.subject):
            _bump(record, instant(at or now()))

    def delete_comment(self, comment: Comment) -> None:
        """Remove a comment with its replies. Nothing's `updated_at` moves."""
        if isinstance(comment.subject, Commit):
            self.contents[comment.repository].commit_comments.remove(comment)
        elif comment.reply_to:
            comment.reply_to.replies.remove(comment)
        else:
            (comment.review or comment.subject).comments.remove(comment)
        self._unindex(comment, *comment.replies)

    def delete_thread(self, thread: Thread) -> None:
        self.contents[thread.repository].threads.remove(thread)
        self._unindex(thread, *thread.parts())

    def transfer_issue(self, issue: Thread, to: Repository) -> None:
        """Move an issue. It and all that is on it get new IDs, and keep their authors and creation times."""
        self.delete_thread(issue)
        for record in (issue, *issue.parts()):
            record.id, record.repository = next(self._ids), to
            self.records[record.node_id] = record
        issue.number = self._next_number(to)
        self.contents[to].threads.append(issue)
        _bump(issue, now())

    def rename_repository(self, repository: Repository, name: str) -> None:
        """The old name still leads to it: by 301 in REST, and silently in GraphQL."""
        self._former_names[repository.full_name.lower()] = repository
        repository.name = name

    def move_repository(self, repository: Repository, owner: Account | str) -> None:
        self._former_names[repository.full_name.lower()] = repository
        repository.owner.repositories.remove(repository)
        repository.owner = self.world.account(owner)
        repository.owner.repositories.append(repository)

    def delete_repository(self, repository: Repository) -> None:
        repository.owner.repositories.remove(repository)
        del self.world.nodes[repository.node_id], self.world.nodes[repository.legacy_node_id]
        self._former_names = {name: one for name, one in self._former_names.items() if one is not repository}
        self._unindex(*(record for record in self.records.values() if record.repository is repository))
        self.contents.pop(repository, None)

    def _account(self, who: Who) -> Account | None:
        return None if who is None else self.world.account(who)

    def _add[T: Record](self, cls: type[T], type: str, repository: Repository, who: Who, at: When, **facts: Any) -> T:
        moment = instant(at or now())
        facts |= {"author": self._account(who), "created_at": moment, "updated_at": moment}
        record = cls(id=next(self._ids), type=type, repository=repository, **facts)
        self.records[record.node_id] = record
        return record

    def _unindex(self, *records: Record) -> None:
        for record in records:
            del self.records[record.node_id]

    def _next_number(self, repository: Repository) -> int:
        self.contents[repository].last_number += 1
        return self.contents[repository].last_number

    def _open(self, type: str, repository: Repository, who: Who, at: When, **facts: Any) -> Thread:
        thread = self._add(Thread, type, repository, who, at, number=self._next_number(repository), **facts)
        self.contents[repository].threads.append(thread)
        return thread

    def _event(self, type: str, thread: Thread, who: Who, at: When) -> Event:
        event = self._add(Event, type, thread.repository, who, at, subject=thread)
        thread.events.append(event)
        _bump(thread, event.created_at)
        return event


def _bump(record: Record, moment: datetime) -> None:
    record.updated_at = max(record.updated_at, moment)
