"""Repositories' contents as one GraphQL query sees them."""

import math
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

from ..resolvers import ACCOUNT, Refusal, Resolvers, cursor_numbers
from ..wire import Json
from ..world import Account, Repository, Token, instant, stamp
from .records import MARKER, Comment, Commit, Event, Record, Review, Thread
from .store import Projects

THREAD, COMMIT = 10, 3  # modelled milliseconds
SAFE_TIMELINES = 25
EVENT_TYPES = {"CLOSED_EVENT": "ClosedEvent", "LABELED_EVENT": "LabeledEvent", "MERGED_EVENT": "MergedEvent"}
OLDEST_FIRST = {"field": "CREATED_AT", "direction": "ASC"}


def _blocked() -> Refusal:
    return Refusal("FORBIDDEN", "Repository access blocked")


def _by_creation[T: Record](records: Iterable[T]) -> list[T]:
    return sorted(records, key=lambda record: (record.created_at, record.id))


class ProjectResolvers(Resolvers):
    def __init__(self, projects: Projects, token: Token, new_ids: bool) -> None:
        super().__init__(projects.world, token, new_ids)
        self.projects = projects
        self.timelines_read = 0

    def root(self) -> Json:
        return super().root() | {"repository": self.by_name}

    def by_name(self, owner: str, name: str, followRenames: bool = True) -> Json | Refusal:
        full_name = f"{owner}/{name}"
        found = self.projects.find(full_name)
        if found and self.token.sees(found) and (followRenames or found.full_name.lower() == full_name.lower()):
            return self.node(found.node_id)
        return Refusal("NOT_FOUND", f"Could not resolve to a Repository with the name '{full_name}'.")

    def node(self, id: str) -> Json | Refusal:
        record = self.projects.records.get(id)
        repository = record.repository if record else self.world.nodes.get(id)
        if isinstance(repository, Repository) and self.token.sees(repository):
            if repository.blocked:
                return _blocked()
            if record and self.is_shown(record):
                self.milliseconds += THREAD if isinstance(record, Thread) else ACCOUNT
                return self.saml_refusal(repository.owner) or self.record(record)
        return super().node(id)

    def is_shown(self, record: Record) -> bool:
        review = record.review if isinstance(record, Comment) else record
        if isinstance(review, Review) and review.submitted_at is None:
            return review.author is self.token.viewer
        thread = getattr(record, "subject", record)
        return thread.type != "Issue" or record.repository.has_issues

    def weighed(self, page: Json, milliseconds_each: float) -> Json:
        """Charge for a page of costly nodes. One that is longer than `heavy_page` runs into the timeout."""
        size, most = len(page["nodes"]), self.world.heavy_page
        self.milliseconds += math.inf if most is not None and size > most else milliseconds_each * size
        return page

    def repository_page(self, *found: Any, **arguments: Any) -> Json:
        return self.weighed(super().repository_page(*found, **arguments), 0)

    def repository(self, repository: Repository) -> Json | Refusal:
        fields = super().repository(repository)
        if isinstance(fields, Refusal):
            return fields
        head = self.projects.contents[repository].head
        branch = head and {"name": "main", "target": partial(self.record, head)}
        return fields | {
            "hasIssuesEnabled": repository.has_issues,
            "hasDiscussionsEnabled": True,
            "hasPullRequestsEnabled": True,
            "isEmpty": head is None,
            "isDisabled": repository.blocked,
            "isLocked": False,
            "visibility": "PRIVATE" if repository.private else "PUBLIC",
            "defaultBranchRef": branch,
            "object": partial(self.commit_by_oid, repository),
            "issue": partial(self.thread_by_number, repository, "Issue"),
            "pullRequest": partial(self.thread_by_number, repository, "PullRequest"),
            "discussion": partial(self.thread_by_number, repository, "Discussion"),
            "issues": partial(self.threads, repository, "Issue"),
            "pullRequests": partial(self.threads, repository, "PullRequest"),
            "discussions": partial(self.threads, repository, "Discussion"),
            "commitComments": partial(self.commit_comments, repository),
        }

    def unless_blocked(self, repository: Repository, page: Json) -> Json:
        """A blocked repository is still listed, with its counts."""
        return page | {"nodes": _blocked()} if repository.blocked else page

    def commit_by_oid(self, repository: Repository, oid: str) -> Json | None:
        commit = self.projects.commits.get(oid)
        return self.record(commit) if commit and commit.repository is repository else None

    def thread_by_number(self, repository: Repository, type: str, number: int) -> Json | Refusal:
        for thread in self.projects.contents[repository].shown(type):
            if thread.number == number:
                return self.node(thread.node_id)
        return Refusal("NOT_FOUND", f"Could not resolve to a {type} with the number of {number}.")

    def threads(
        self,
        repository: Repository,
        type: str,
        orderBy: Json | None = None,
        filterBy: Json | None = None,
        states: list[str] | None = None,
        **paging: Any,
    ) -> Json:
        threads = self.projects.contents[repository].shown(type)
        if since := (filterBy or {}).get("since"):
            earliest = instant(since)
            threads = [thread for thread in threads if thread.updated_at >= earliest]
        if states:
            threads = [thread for thread in threads if thread.state in states]
        order = orderBy or OLDEST_FIRST
        attribute, sign = order["field"].lower(), -1 if order["direction"] == "DESC" else 1

        def place(thread: Thread) -> tuple[int, int]:
            return sign * int(getattr(thread, attribute).timestamp()), sign * thread.id

        page = self.keyed_page(sorted(threads, key=place), place, **paging)
        return self.unless_blocked(repository, self.weighed(page, THREAD))

    def keyed_page(self, threads: Sequence[Thread], place: Callable[[Thread], tuple[int, int]], **paging: Any) -> Json:
        """A page whose cursors hold a sort key, so that they keep their place when other threads come and go."""
        if self.world.thread_cursors == "offset":
            return self.page(threads, self.record, **paging)
        rest = threads
        if after := paging.pop("after", None):
            start = cursor_numbers(after)
            rest = [thread for thread in rest if place(thread) > start]
        if before := paging.pop("before", None):
            end = cursor_numbers(before)
            rest = [thread for thread in rest if place(thread) < end]
        page = self.page(rest, lambda thread: thread, **paging)
        if chosen := page["nodes"]:
            for name, thread in (("startCursor", chosen[0]), ("endCursor", chosen[-1])):
                page["pageInfo"][name] = b64encode(b"%d:%d" % place(thread)).decode()
        return page | {"totalCount": len(threads), "nodes": [self.record(thread) for thread in chosen]}

    def commit_comments(self, repository: Repository, **paging: Any) -> Json:
        return self.unless_blocked(
            repository, self.listed(self.projects.contents[repository].commit_comments, **paging)
        )

    def listed(self, records: Iterable[Record], **paging: Any) -> Json:
        return self.page(_by_creation(filter(self.is_shown, records)), self.record, **paging)

    def actor(self, account: Account | None) -> Json | None:
        return None if account is None or account.hidden else self.account(account)

    def record(self, record: Record) -> Json:
        fields: Json = {
            "__typename": record.type,
            "id": lambda: record.node_id,
            "databaseId": record.id,
            "fullDatabaseId": str(record.id),
            "url": partial(getattr, record, "url"),
            "author": partial(self.actor, record.author),
            "createdAt": partial(stamp, record.created_at),
            "publishedAt": partial(stamp, record.created_at),
            "updatedAt": partial(stamp, record.updated_at),
            "body": lambda: record.text,
            "repository": partial(self.repository, record.repository),
        }
        match record:
            case Thread():
                return fields | self.thread(record)
            case Comment():
                return fields | self.comment(record)
            case Review():
                return fields | self.review(record)
            case Commit():
                return fields | self.commit(record)
        return fields | {"actor": fields["author"], "label": {"name": f"{MARKER}-label"}}

    def thread(self, thread: Thread) -> Json:
        merge = thread.merge
        return {
            "number": thread.number,
            "title": lambda: thread.text.title(),
            "state": thread.state,
            "closed": thread.closed_at is not None,
            "closedAt": thread.closed_at and partial(stamp, thread.closed_at),
            "merged": merge is not None,
            "mergedAt": merge and partial(stamp, merge.created_at),
            "mergedBy": merge and partial(self.actor, merge.author),
            "commits": partial(self.count, thread.commits),
            "comments": partial(self.listed, thread.comments),
            "reviews": partial(self.reviews, thread),
            "timelineItems": partial(self.timeline, thread),
        }

    def reviews(self, thread: Thread, states: list[str] | None = None, **paging: Any) -> Json:
        return self.listed((review for review in thread.reviews if not states or review.state in states), **paging)

    def timeline(
        self, thread: Thread, itemTypes: list[str] | None = None, since: str | None = None, **paging: Any
    ) -> Json:
        """Past 25 timelines in one query, every other event is lost with no sign of it."""
        self.timelines_read += 1
        events = _by_creation(thread.events)[1::2] if self.timelines_read > SAFE_TIMELINES else thread.events
        types = {EVENT_TYPES[name] for name in itemTypes or EVENT_TYPES}
        chosen: list[Event] = [one for one in events if one.type in types]
        recent = [one for one in chosen if not since or one.created_at >= instant(since)]
        unfiltered = len(events) + len(thread.comments) + len(thread.reviews) + thread.commits
        total = unfiltered if thread.type == "PullRequest" else len(chosen)
        return self.listed(recent, **paging) | {"totalCount": total, "filteredCount": len(recent)}

    def comment(self, comment: Comment) -> Json:
        subject, review = partial(self.record, comment.subject), comment.review
        fields: Json = {
            "issue": subject,
            "pullRequest": subject if comment.subject.type == "PullRequest" else None,
            "discussion": subject,
            "commit": subject,
            "deletedAt": None,
            "replyTo": comment.reply_to and partial(self.record, comment.reply_to),
            "replies": partial(self.listed, comment.replies),
        }
        if review:
            fields["pullRequestReview"] = partial(self.record, review)
            fields["state"] = "SUBMITTED" if review.submitted_at else "PENDING"
            fields["publishedAt"] = review.submitted_at and stamp(review.submitted_at)
        return fields

    def review(self, review: Review) -> Json:
        submitted_at = review.submitted_at and stamp(review.submitted_at)
        return {
            "state": review.state,
            "submittedAt": submitted_at,
            "publishedAt": submitted_at,
            "pullRequest": partial(self.record, review.subject),
            "comments": partial(self.listed, review.comments),
        }

    def commit(self, commit: Commit) -> Json:
        return {
            "oid": lambda: commit.oid,
            "message": lambda: commit.text,
            "committedDate": partial(stamp, commit.created_at),
            "authoredDate": partial(stamp, commit.authored_at),
            "author": partial(self.git_actor, commit.author),
            "authors": partial(self.page, [commit.author, *commit.co_authors], self.git_actor),
            "parents": partial(self.listed, [commit.parent] if commit.parent else []),
            "history": partial(self.history, commit),
        }

    def git_actor(self, account: Account | None) -> Json:
        name = account.login if account else "unlinked"
        user = self.actor(account) if account and account.type in ("User", "Bot") else None
        user = user and user | {"login": name}  # GitHub serves a bot as a User here, under its REST login
        return {"name": f"{name} {MARKER}", "email": f"{name}@{MARKER.upper()}.example", "user": user}

    def history(self, head: Commit, since: str | None = None, until: str | None = None, **paging: Any) -> Json:
        """Cursors are offsets from `head`, so they shift if the branch is asked for by name and has moved."""
        first, last = since and instant(since), until and instant(until)
        commits = [
            commit
            for commit in head.history()
            if (not first or commit.created_at >= first) and (not last or commit.created_at <= last)
        ]
        return self.unless_blocked(head.repository, self.weighed(self.page(commits, self.record, **paging), COMMIT))
