"""Issues, pull requests and discussions, each with all that is on it but its review comments."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.github.projects.answers import (
    MORE,
    Authors,
    Source,
    instant,
    next_cursor,
    nodes,
    numeric_id,
    thread_number,
    total,
)
from gitcontribute_server.github.projects.asker import Load, Missing, Question, together
from gitcontribute_server.model import payloads, times
from gitcontribute_server.model.projects import Kind, ProjectItem
from gitcontribute_server.model.shortfalls import BadResponse, Glitch

NEWEST_FIRST = "orderBy: {field: UPDATED_AT, direction: DESC}"
_STUB = "number createdAt updatedAt"
_POST = "id createdAt author { ...Who }"
_EVENT = "id createdAt actor { ...Who }"
_EVENT_KINDS = {"ClosedEvent": pb.CONTRIBUTION_KIND_CLOSE, "LabeledEvent": pb.CONTRIBUTION_KIND_LABEL}
_REVIEW_STATES = {name.removeprefix("REVIEW_STATE_"): value for name, value in pb.ReviewState.items() if value}
_MERGE_CLOSES_WITHIN = 5 * times.SECOND


class _List(NamedTuple):
    """A connection within a thread."""

    name: str
    fields: str
    arguments: str = ""
    first_page: int = 100
    load: Load = Load(1, 0, 10)
    load_per_node: Load = Load(0, 0, 2)

    def select(self, size: int, after: str = "") -> str:
        return f"{self.name}(first: {size}{after}{self.arguments}) {{ {MORE} nodes {{ {self.fields} }} }}"


_COMMENTS = _List("comments", f"fullDatabaseId {_POST}")
_REVIEWS = _List("reviews", f"fullDatabaseId state submittedAt {_POST}")
_EVENTS = _List(
    "timelineItems",
    f"__typename ... on ClosedEvent {{ {_EVENT} }} ... on LabeledEvent {{ {_EVENT} }}",
    ", itemTypes: [CLOSED_EVENT, LABELED_EVENT]",
    load=Load(1, 1, 10),
)
_REPLIES = _List("replies", f"databaseId {_POST}")
# Each comment's replies are a connection, and connections are what points are counted by.
_DISCUSSED = _List("comments", f"{_REPLIES.fields} {_REPLIES.select(100)}", first_page=12, load_per_node=Load(1, 0, 8))


class ThreadType(NamedTuple):
    kind: Kind
    one: str
    many: str
    switch: str | None
    """The repository's field that says whether it has them turned on, if every GitHub has it."""
    lists: tuple[_List, ...]
    load: Load
    page_size: int
    fields: str = ""

    def whole(self, page_size: int) -> str:
        """A thread that is asked for alone may have been too heavy, so its lists begin with shorter pages."""
        lists = (each.select(min(each.first_page, 100 if page_size > 1 else 50)) for each in self.lists)
        return f"id {_STUB} author {{ ...Who }} {self.fields} {' '.join(lists)}"


ISSUES = ThreadType(
    pb.CONTRIBUTION_KIND_ISSUE, "issue", "issues", "hasIssuesEnabled", (_COMMENTS, _EVENTS), Load(2, 1, 50), 25
)
PULL_REQUESTS = ThreadType(
    pb.CONTRIBUTION_KIND_PULL_REQUEST,
    "pullRequest",
    "pullRequests",
    None,
    (_COMMENTS, _REVIEWS, _EVENTS),
    Load(4, 1, 70),
    25,
    "mergedAt mergedBy { ...Who } commits { totalCount }",
)
DISCUSSIONS = ThreadType(
    pb.CONTRIBUTION_KIND_DISCUSSION,
    "discussion",
    "discussions",
    "hasDiscussionsEnabled",
    (_DISCUSSED,),
    Load(13, 0, 100),
    10,
)
THREAD_TYPES = (ISSUES, PULL_REQUESTS, DISCUSSIONS)


class Stub(NamedTuple):
    """A thread as a page lists it."""

    number: int
    created_at: int
    updated_at: int
    content: tuple[dict[str, Any], Authors] | None = None
    """Set if the page had what is on its threads too."""


class ThreadPage(NamedTuple):
    stubs: list[Stub]
    total: int
    next_cursor: str | None


class Thread(NamedTuple):
    items: list[ProjectItem]
    updated_at: int
    drafted: list[times.Span]
    """When each review was begun and submitted. Its comments bear the first time, and show at the second."""


async def list_threads(source: Source, kind: ThreadType, cursor: str | None, size: int, *, whole: bool) -> ThreadPage:
    """One page, from the most recently updated down."""

    def select(size: int) -> str:
        fields = kind.whole(size) if whole else _STUB
        return (
            f"{kind.many}(first: {size}, after: $cursor, {NEWEST_FIRST}) {{ totalCount {MORE} nodes {{ {fields} }} }}"
        )

    found, authors = await source.ask(
        select,
        {"cursor": cursor},
        size=min(size, kind.page_size if whole else 100),
        load_per_node=kind.load if whole else Load(0, 0, 12),
        topic=kind.many if whole else "stubs",
    )
    page = found.get(kind.many)
    stubs = [_stub(node, (node, authors) if whole else None) for node in nodes(page)]
    return ThreadPage(stubs, total(page), next_cursor(page, cursor))


async def read_thread(source: Source, kind: ThreadType, stub: Stub | int) -> Thread | None:
    """By a page's stub, or by its number. None if GitHub says that the repository has no such thread."""
    number = stub if isinstance(stub, int) else stub.number
    ask = partial(_ask_thread, source, kind, number)
    try:
        content = None if isinstance(stub, int) else stub.content
        node, authors = content or await ask(lambda _: kind.whole(1), load=kind.load)
        reader = _ThreadReader(source, kind, number, node, authors)
        for each in kind.lists:
            await reader.read_list(each, node.get(each.name), authors, ask)
    except Missing:
        return None
    return Thread(reader.finished(), instant(node, "updatedAt"), reader.drafted)


def _stub(node: dict[str, Any], content: tuple[dict[str, Any], Authors] | None) -> Stub:
    number = thread_number(payloads.count(node, "number"))
    return Stub(number, instant(node, "createdAt"), instant(node, "updatedAt"), content)


async def _ask_thread(
    source: Source, kind: ThreadType, number: int, fields: Callable[[int], str], **shape: Any
) -> tuple[dict[str, Any], Authors]:
    variables = {"number": number, **shape.pop("variables", {})}
    found, authors = await source.ask(
        lambda size: f"{kind.one}(number: $number) {{ {fields(size)} }}", variables, is_follow_up=True, **shape
    )
    if type(found.get(kind.one)) is not dict:
        raise BadResponse("GitHub's answer lacks a thread, and does not say why.")
    return found[kind.one], authors


class _ThreadReader:
    def __init__(self, source: Source, kind: ThreadType, number: int, node: dict[str, Any], authors: Authors) -> None:
        self._source, self._kind, self._number = source, kind, number
        self._author_id = payloads.text(node, "author.id")
        self._items = [self._item(kind.kind, node, authors)]
        self._merged_at = instant(node, "mergedAt") if node.get("mergedAt") else None
        self.drafted: list[times.Span] = []
        if self._merged_at is not None:
            merged = self._items[0]._replace(occurred_at=self._merged_at)
            self._items += [
                merged._replace(kind=pb.CONTRIBUTION_KIND_MERGED_PULL_REQUEST, commits=total(node.get("commits"))),
                merged._replace(kind=pb.CONTRIBUTION_KIND_MERGE, author=authors.of(node, "mergedBy")),
            ]

    async def read_list(self, which: _List, page: Any, authors: Authors, ask: Callable[..., Any]) -> None:
        """Takes in a list's first page, and asks for the rest."""
        cursor = None
        while True:
            for node in nodes(page):
                self._items += self._items_of(which, node, authors)
            if which is _DISCUSSED:
                await together(self._read_replies(node, authors) for node in nodes(page))
            if not (cursor := next_cursor(page, cursor)):
                return
            found, authors = await ask(
                lambda size: which.select(size, ", after: $cursor"),
                variables={"cursor": cursor},
                size=48 if which is _DISCUSSED else 100,
                load=which.load,
                load_per_node=which.load_per_node,
                topic=f"{self._kind.one} {which.name}",
            )
            page = found.get(which.name)

    def finished(self) -> list[ProjectItem]:
        """GitHub records a close with every merge. That one is left out, and an earlier close stays."""
        closes = [item for item in self._items if item.kind == pb.CONTRIBUTION_KIND_CLOSE]
        last = max(reversed(closes), key=lambda item: item.occurred_at, default=None)
        if self._merged_at is None or (last and last.occurred_at < self._merged_at - _MERGE_CLOSES_WITHIN):
            last = None
        # A list that shifts between its pages can give an entry twice.
        return list({(item.kind, item.node_id): item for item in self._items if item is not last}.values())

    async def _read_replies(self, comment: dict[str, Any], authors: Authors) -> None:
        async def ask(fields: Callable[[int], str], variables: dict[str, Any], **shape: Any) -> tuple[Any, Authors]:
            def select(size: int) -> str:
                home = "discussion { repository { isPrivate } }"
                return f"node(id: $id) {{ ... on DiscussionComment {{ {home} {fields(size)} }} }}"

            try:
                answer = await self._source.asker.ask(
                    Question(select, {"id": comment["id"], **variables}, is_follow_up=True, **shape)
                )
            except Missing:
                raise Glitch("A comment was deleted while its replies were read.") from None
            self._source.check_visibility(answer.value, "discussion.repository.isPrivate")
            return answer.value, self._source.authors(answer.tick)

        await self.read_list(_REPLIES, comment.get("replies"), authors, ask)

    def _items_of(self, which: _List, node: dict[str, Any], authors: Authors) -> list[ProjectItem]:
        if which is _EVENTS:
            kind = _EVENT_KINDS.get(payloads.required(payloads.text, node, "__typename"))
            return [self._item(kind, node, authors, "actor")] if kind else []
        if which is _REVIEWS:
            return self._review(node, authors)
        kind = pb.CONTRIBUTION_KIND_COMMENT if which is _COMMENTS else pb.CONTRIBUTION_KIND_DISCUSSION_COMMENT
        return [self._item(kind, node, authors, target_number=numeric_id(node))]

    def _review(self, node: dict[str, Any], authors: Authors) -> list[ProjectItem]:
        if node.get("submittedAt") is None:  # a draft
            return []
        item = self._item(pb.CONTRIBUTION_KIND_PULL_REQUEST_REVIEW, node, authors, target_number=numeric_id(node))
        submitted_at = instant(node, "submittedAt")
        self.drafted.append((item.occurred_at, submitted_at))
        if self._author_id and self._author_id == payloads.text(node, "author.id"):
            return []
        return [item._replace(occurred_at=submitted_at, state=_REVIEW_STATES.get(payloads.text(node, "state") or ""))]

    def _item(
        self, kind: Kind, node: dict[str, Any], authors: Authors, by: str = "author", target_number: int | None = None
    ) -> ProjectItem:
        node_id = payloads.required(payloads.node_id, node, "id")
        at = instant(node, "createdAt")
        return ProjectItem(authors.of(node, by), kind, at, node_id, target_number, self._number, self._kind.kind)
