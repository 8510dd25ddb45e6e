"""Rows of `project_items` as contributions, with the names that hold at a snapshot."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.projects.schema import project_items
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model import times

_FOLDERS = {
    pb.CONTRIBUTION_KIND_ISSUE: "issues",
    pb.CONTRIBUTION_KIND_PULL_REQUEST: "pull",
    pb.CONTRIBUTION_KIND_DISCUSSION: "discussions",
}
_ANCHORS = {
    pb.CONTRIBUTION_KIND_COMMENT: "issuecomment-",
    pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW: "pullrequestreview-",
    pb.CONTRIBUTION_KIND_REVIEW_COMMENT: "discussion_r",
    pb.CONTRIBUTION_KIND_DISCUSSION_COMMENT: "discussioncomment-",
    pb.CONTRIBUTION_KIND_COMMIT_COMMENT: "commitcomment-",
}


class Item(NamedTuple):
    actor_id: int
    occurred_at: int
    repository_id: int
    kind: pb.ContributionKind.ValueType
    thread: int
    thread_kind: pb.ContributionKind.ValueType
    target_number: int | None
    sha: str | None
    node_id: str | None
    state: pb.ReviewState.ValueType | None
    commits: int | None

    def identity(self) -> tuple[int, int, int, int, str, str]:
        """The same for every version of an item. It sorts by actor and then time."""
        return self.actor_id, self.occurred_at, self.repository_id, self.kind, self.node_id or "", self.sha or ""

    def url(self, site: str, full_name: str) -> str:
        """URLs are not stored, so they follow a repository's rename."""
        page = f"/{_FOLDERS[self.thread_kind]}/{self.thread}" if self.thread else self.sha and f"/commit/{self.sha}"
        anchor = f"#{_ANCHORS[self.kind]}{self.target_number}" if self.target_number and self.kind in _ANCHORS else ""
        return f"{site}/{full_name}{page or ''}{anchor}"


ITEM_COLUMNS = project_items.c[Item._fields]


def site_of(view: View) -> str:
    return f"https://{view.github_host}"


def named_items(view: View, items: Sequence[Item]) -> Iterator[pb.Contribution]:
    actors = names.summaries(view, (item.actor_id for item in items))
    repositories = names.repositories(view, (item.repository_id for item in items))
    site, nobody = site_of(view), pb.ActorSummary()
    for item in items:
        actor, repository = actors.get(item.actor_id, nobody), repositories[item.repository_id]
        named = pb.Contribution(
            actor_key=actor.key,
            login=actor.login,
            kind=item.kind,
            source=pb.CONTRIBUTION_SOURCE_GITHUB_REPOSITORY,
            repository=repository,
            count=1,
            state=item.state or pb.REVIEW_STATE_UNSPECIFIED,
        )
        named.occurred_at.seconds = item.occurred_at // times.SECOND
        if item.commits is not None:
            named.commits.value = item.commits
        if repository.full_name:  # empty where private names are hidden
            named.target_url.value = item.url(site, repository.full_name)
            if item.node_id:
                named.target_node_id.value = item.node_id
        yield named
