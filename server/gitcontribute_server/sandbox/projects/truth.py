"""What a faultless reader would find in a project, worked out from the records and not through either API."""

from collections.abc import Iterator
from datetime import date, datetime
from typing import NamedTuple

from ..world import Account, Repository, instant
from .records import Comment, Commit, Contents, Event, Record, Review, Thread
from .store import Projects

KINDS = {
    "Issue": "issue",
    "PullRequest": "pull_request",
    "Discussion": "discussion",
    "IssueComment": "comment",
    "PullRequestReviewComment": "review_comment",
    "CommitComment": "commit_comment",
    "DiscussionComment": "discussion_comment",
    "PullRequestReview": "pull_request_review",
    "MergedEvent": "merge",
    "ClosedEvent": "close",
    "LabeledEvent": "label",
    "Commit": "commit",
}


class Item(NamedTuple):
    at: datetime
    kind: str
    repository: str  # OWNER/NAME
    url: str
    login: str | None  # None, like `database_id`, when it is credited to nobody
    database_id: int | None
    thread: int | None = None  # the number of the issue, pull request or discussion
    state: str | None = None  # of a review, in lower case
    commits: int | None = None  # of a merged pull request


def true_items(
    projects: Projects,
    project: str,
    start: datetime | date | str,
    end: datetime | date | str,
    *,
    include_private: bool = False,
) -> list[Item]:
    """The items of OWNER or OWNER/NAME from `start` up to but not including `end`, oldest first.

    Blocked repositories are left out, since nobody can read them.
    """
    found = [projects.find(project)] if "/" in project else projects.world.account(project).repositories
    readable = [one for one in found if one and not one.blocked and (include_private or not one.private)]
    first, last = instant(start), instant(end)
    items = (item for one in readable for item in _items_of(one, projects.contents[one]))
    return sorted((item for item in items if first <= item.at < last), key=lambda item: item[:4])


def _items_of(repository: Repository, contents: Contents) -> Iterator[Item]:
    for thread in contents.shown("Issue", "PullRequest", "Discussion"):
        yield _item(thread, thread.author)
        for part in thread.parts():
            yield from (item._replace(thread=thread.number) for item in _items_on(thread, part))
    for comment in contents.commit_comments:
        yield _item(comment, comment.author)
    for commit in [] if repository.fork else contents.history():
        yield _item(commit, commit.author)
        credited = [commit.author]
        for co_author in commit.co_authors:
            if co_author is None or co_author not in credited:
                yield _item(commit, co_author)._replace(kind="co_authored_commit")
            credited.append(co_author)


def _items_on(thread: Thread, part: Comment | Review | Event) -> Iterator[Item]:
    item = _item(part, part.author)
    match part:
        case Review(submitted_at=None) | Comment(review=Review(submitted_at=None)) | Event(by_merge=True):
            pass
        case Review(submitted_at=datetime() as submitted_at):
            # Once an account is deleted, nobody can tell that a review was of its own pull request.
            if part.author is not thread.author or part.author is None or part.author.hidden:
                yield item._replace(at=submitted_at, state=part.state.lower())
        case Event(type="MergedEvent"):
            yield item._replace(url=thread.url)
            yield _item(thread, thread.author)._replace(kind="merged_pull_request", at=item.at, commits=thread.commits)
        case _:
            yield item


def _item(record: Thread | Comment | Review | Event | Commit, who: Account | None) -> Item:
    login, database_id = (who.login, who.id) if who and _is_credited(who, record) else (None, None)
    number = record.number if isinstance(record, Thread) else None
    kind = KINDS[record.type]
    return Item(record.created_at, kind, record.repository.full_name, record.url, login, database_id, number)


def _is_credited(who: Account, record: Record) -> bool:
    """Only a user or a bot can have a commit's address."""
    return not who.hidden and (who.type in ("User", "Bot") if isinstance(record, Commit) else who.type != "Mannequin")
