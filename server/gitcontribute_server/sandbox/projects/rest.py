"""The REST lists of a repository's contents."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from urllib.parse import urlencode

from ..rest import Call
from ..wire import Json, Reply, Request, rest_error
from ..world import Account, Repository, Token, instant, stamp
from .records import MARKER, Comment, Commit, Event, Record, Thread
from .store import Projects

REPOSITORY_PATH = re.compile(r"/(?:repos/(?P<name>[^/]+/[^/]+)|repositories/(?P<id>\d+))(?P<list>/.+)?")
GHOST = Account(id=10137, type="User", login="ghost")


class ProjectCall(Call):
    def __init__(self, projects: Projects, request: Request, token: Token | None) -> None:
        super().__init__(projects.world, request, token)
        self.projects = projects

    def route(self) -> Reply:
        match = REPOSITORY_PATH.fullmatch(self.path)
        if not match or self.request.method != "GET":
            return super().route()
        found = self.projects.find(match["name"]) if match["name"] else self.by_id(int(match["id"]))
        if found is None or not (self.token.sees(found) if self.token else not found.private):
            return rest_error(404, "Not Found")
        path = f"/repositories/{found.id}{match['list'] or ''}"
        if match["name"] and match["name"].lower() != found.full_name.lower():
            location = f"{self.base}{path}?{urlencode(self.request.query)}".removesuffix("?")
            return Reply(301, {"message": "Moved Permanently", "url": location}, {"location": location})
        if found.blocked:
            return rest_error(451, "Repository access blocked")
        if self.token and self.token.blocked_by(found.owner):
            return rest_error(403, "Resource protected by organization SAML enforcement.")
        return self.contents(found, match["list"], path)

    def by_id(self, id: int) -> Repository | None:
        repositories = (one for account in self.world.accounts.values() for one in account.repositories)
        return next((one for one in repositories if one.id == id), None)

    def contents(self, repository: Repository, name: str | None, path: str) -> Reply:
        contents = self.projects.contents[repository]
        threads = contents.shown("Issue", "PullRequest")
        match name:
            case None:
                return Reply(200, self.repository(repository) | {"has_issues": repository.has_issues})
            case "/issues":
                state = self.request.query.get("state", "open")
                chosen = (one for one in threads if state in ("all", "closed" if one.closed_at else "open"))
                return self.capped_page(path, self.ordered(chosen, "desc"), self.thread)
            case "/issues/comments":
                comments = (comment for thread in threads for comment in thread.comments)
                return self.capped_page(path, self.ordered(comments, "asc"), self.comment)
            case "/issues/events":
                events = (event for thread in threads for event in thread.events)
                newest_first = sorted(events, key=lambda event: (event.created_at, event.id), reverse=True)
                return self.capped_page(path, newest_first, self.event)
            case "/pulls/comments":
                return self.capped_page(path, self.ordered(self.review_comments(threads), "asc"), self.comment)
            case "/comments":
                return self.page(path, contents.commit_comments, self.comment)
            case "/commits" if contents.head is None:
                return rest_error(409, "Git Repository is empty.")
            case "/commits":
                since = self.request.query.get("since")
                commits = [one for one in contents.history() if not since or one.created_at >= instant(since)]
                return self.page(path, commits, self.commit)
        return rest_error(404, "Not Found")

    def review_comments(self, threads: list[Thread]) -> Iterable[Comment]:
        """A draft's comments come to their author, and only their review's ID tells them from the others."""
        viewer = self.token and self.token.viewer
        for thread in threads:
            for review in thread.reviews:
                if review.submitted_at or (viewer and review.author is viewer):
                    yield from review.comments

    def ordered[T: Record](self, records: Iterable[T], default_direction: str) -> list[T]:
        query = self.request.query
        if "since" in query:
            since = instant(query["since"]) + timedelta(seconds=0 if self.world.since_is_inclusive else 1)
            records = (record for record in records if record.updated_at >= since)
        attribute = "updated_at" if query.get("sort") == "updated" else "created_at"
        descending = query.get("direction", default_direction) == "desc"
        return sorted(records, key=lambda record: (getattr(record, attribute), record.id), reverse=descending)

    def capped_page[T](self, path: str, items: Sequence[T], show: Callable[[T], Json]) -> Reply:
        """The list seems to end at `rest_cap`: its last page has no next link, and the one after is refused."""
        size, number = self.paging()
        if size * (number - 1) >= self.world.rest_cap:
            return rest_error(422, "In order to keep the API fast for everyone, pagination is limited.")
        if min(size, len(items) - size * (number - 1)) > (self.world.heavy_page or size):
            return rest_error(502, "Server Error")
        return self.page(path, items[: self.world.rest_cap], show)

    def author(self, record: Record) -> Json | None:
        """GitHub spells a deleted author both ways."""
        if record.author and not record.author.hidden:
            return self.stub(record.author)
        return self.stub(GHOST) if record.id % 2 else None

    def record(self, record: Thread | Comment) -> Json:
        return {
            "id": record.id,
            "node_id": record.node_id,
            "html_url": record.url,
            "user": self.author(record),
            "body": record.text,
            "created_at": stamp(record.created_at),
            "updated_at": stamp(record.updated_at),
        }

    def api_url(self, record: Record, path: str) -> str:
        return f"{self.base}/repos/{record.repository.full_name}/{path}"

    def thread(self, thread: Thread) -> Json:
        fields = self.record(thread) | {
            "number": thread.number,
            "title": thread.text.title(),
            "state": "closed" if thread.closed_at else "open",
            "closed_at": thread.closed_at and stamp(thread.closed_at),
            "comments": len(thread.comments),
        }
        if thread.type == "PullRequest":
            merged_at = thread.merge and stamp(thread.merge.created_at)
            fields["pull_request"] = {"url": self.api_url(thread, f"pulls/{thread.number}"), "merged_at": merged_at}
        return fields

    def comment(self, comment: Comment) -> Json:
        subject = comment.subject
        if isinstance(subject, Commit):
            return self.record(comment) | {"commit_id": subject.oid}
        if comment.review is None:
            return self.record(comment) | {"issue_url": self.api_url(subject, f"issues/{subject.number}")}
        return self.record(comment) | {
            "pull_request_review_id": comment.review.id,
            "pull_request_url": self.api_url(subject, f"pulls/{subject.number}"),
            "diff_hunk": f"+ {MARKER}",
        }

    def event(self, event: Event) -> Json:
        return {
            "id": event.id,
            "node_id": event.node_id,
            "event": event.type.removesuffix("Event").lower(),
            "actor": self.author(event),
            "created_at": stamp(event.created_at),
            "issue": self.thread(event.subject),
        }

    def commit(self, commit: Commit) -> Json:
        author = commit.author
        signature = {"name": MARKER, "email": f"someone@{MARKER}.example"}
        return {
            "sha": commit.oid,
            "node_id": commit.node_id,
            "html_url": commit.url,
            "author": self.stub(author) if author and not author.hidden and author.type == "User" else None,
            "commit": {
                "message": commit.text,
                "author": signature | {"date": stamp(commit.authored_at)},
                "committer": signature | {"date": stamp(commit.created_at)},
            },
        }
