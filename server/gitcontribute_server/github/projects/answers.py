"""What every question about one repository shares: how it is put, and how people and times are read from the answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from gitcontribute import v1 as pb
from gitcontribute_server.github.projects.asker import Asker, Missing, Question, RepositoryShortfall
from gitcontribute_server.model import payloads, refs, times
from gitcontribute_server.model.readings import Sighting, Tick
from gitcontribute_server.model.shortfalls import BadResponse

MORE = "pageInfo { hasNextPage endCursor }"
_CREDITED = (pb.ACTOR_KIND_USER, pb.ACTOR_KIND_ORGANIZATION, pb.ACTOR_KIND_BOT)
_SHA = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_MAX_THREAD_NUMBER = 2**24


class Authors:
    """The accounts in one answer."""

    def __init__(self, tick: Tick, *, is_private: bool) -> None:
        self._seen = payloads.Seen(tick.sequence, not is_private)
        self._known: dict[str, Sighting | None] = {}

    def of(self, source: Any, field: str) -> Sighting | None:
        """None for a deleted account, a mannequin and an address that is linked to no account."""
        if type(source) is not dict or field not in source:
            raise BadResponse(f"In GitHub's answer, {field} is missing.")
        if (who := source[field]) is None:
            return None
        key = str(who.get("id")) if type(who) is dict else ""
        if key not in self._known:
            self._known[key] = self._parse(who)
        return self._known[key]

    def _parse(self, who: Any) -> Sighting | None:
        if not (kind := payloads.kind_of(who)):
            raise BadResponse("In GitHub's answer, an author is no account.")
        if kind not in _CREDITED or who.get("login") == "ghost":
            return None
        account = payloads.account(who, self._seen, kind)
        if account.kind == pb.ACTOR_KIND_BOT and "__typename" in who:
            # GraphQL spells a bot's login its own way, so this must not rename a bot that is known.
            return replace(account, login=account.login.removesuffix("[bot]") + "[bot]", sequence=0)
        if account.node_id and refs.number_in(account.node_id, ("Bot",)):
            # GraphQL calls every author of a commit a User, and there only the node ID tells a bot.
            return replace(account, kind=pb.ACTOR_KIND_BOT)
        return account


@dataclass(frozen=True, slots=True)
class Source:
    """One repository on GitHub. It is asked for by ID, so a rename does not disturb its read."""

    asker: Asker
    database_id: int
    node_id: str
    is_private: bool

    async def ask(
        self, fields: Callable[[int], str], variables: dict[str, Any] | None = None, **shape: Any
    ) -> tuple[Any, Authors]:
        """`shape` is the rest of a `Question`. Raises `Missing` only for something within the repository."""
        question = Question(
            lambda size: f"node(id: $id) {{ ... on Repository {{ isPrivate {fields(size)} }} }}",
            {"id": self.node_id, **(variables or {})},
            **shape,
        )
        try:
            answer = await self.asker.ask(question)
        except Missing as missing:
            if missing.is_root:
                raise RepositoryShortfall(pb.ERROR_REASON_REPOSITORY_GONE) from None
            raise
        self.check_visibility(answer.value, "isPrivate")
        return answer.value, self.authors(answer.tick)

    def check_visibility(self, answer: Any, path: str) -> None:
        """The token may still see a repository that has just turned private. What it sees there is not public."""
        if payloads.required(payloads.flag, answer, path) and not self.is_private:
            raise RepositoryShortfall(pb.ERROR_REASON_REPOSITORY_GONE)

    def authors(self, tick: Tick) -> Authors:
        return Authors(tick, is_private=self.is_private)


def instant(source: Any, path: str) -> int:
    seconds: int = payloads.required(payloads.seconds, source, path)
    return seconds * times.SECOND


def spelt(moment: int) -> str | None:
    """As GitHub takes a time. None where a span has no start or no end."""
    return f"{times.to_datetime(moment):%Y-%m-%dT%H:%M:%SZ}" if 0 < moment < times.NO_END - times.DAY else None


def nodes(connection: Any) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = payloads.required(payloads.entries, connection, "nodes")
    if not all(type(node) is dict for node in found):
        raise BadResponse("GitHub's answer has a gap in a list.")
    return found


def total(connection: Any) -> int:
    count: int = payloads.required(payloads.count, connection, "totalCount")
    return count


def next_cursor(connection: Any, asked_with: str | None) -> str | None:
    cursor = payloads.next_cursor(connection)
    if cursor and cursor == asked_with:
        raise BadResponse("GitHub's pages do not move on.")
    return cursor


def numeric_id(node: dict[str, Any]) -> int:
    """Where IDs have passed 32 bits, GraphQL gives them as text in `fullDatabaseId`."""
    text = str(node.get("fullDatabaseId") or node.get("databaseId") or node.get("id"))
    if not (text.isascii() and text.isdigit() and len(text) < 20 and 0 < int(text) <= refs.MAX_ID):
        raise BadResponse("In GitHub's answer, an ID is missing or no number.")
    return int(text)


def thread_number(number: int | None) -> int:
    if not number or number > _MAX_THREAD_NUMBER:
        raise BadResponse("In GitHub's answer, a thread's number is missing or out of range.")
    return number


def sha(source: Any, path: str) -> str | None:
    text = payloads.text(source, path)
    if text and not _SHA.fullmatch(text):
        raise BadResponse(f"In GitHub's answer, {path} is no commit's SHA.")
    return text
