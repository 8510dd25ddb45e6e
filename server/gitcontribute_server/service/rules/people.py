"""Whom a rule names, each account once, and whether that is certainly all of them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import NamedTuple

from gitcontribute import InvalidRefError
from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.members import members_of
from gitcontribute_server.corpus.read.recall import is_forgotten
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model.refs import parse_ref
from gitcontribute_server.model.rule_people import EVERYONE, is_pattern, parse_selector

type Key = int | str
"""An actor's ID, or for a ref that names no one actor its identity."""

_WHY_SHORT = {
    pb.COVERAGE_STATUS_UNKNOWN: "were not read",
    pb.COVERAGE_STATUS_WITHHELD: "are withheld from this key",
    pb.COVERAGE_STATUS_NOT_APPLICABLE: "do not exist, as it is no organization",
}


@dataclass(slots=True)
class Person:
    actor_id: int
    actor: pb.ActorSummary | None
    """None if the corpus has not seen the account, or the login has had several holders."""
    refs: list[str] = field(default_factory=list)
    concealed: bool = False

    @property
    def ref(self) -> str:
        return self.actor.key if self.actor else self.refs[0]

    @property
    def key(self) -> Key:
        return self.actor_id if self.actor else parse_ref(self.refs[0]).identity


class Contributors(NamedTuple):
    actor_ids: Iterable[int]
    is_covered: bool
    """Whether no gap could hide others."""
    forgotten: set[str]
    """The tombstones of those who worked in the projects at any time, and were forgotten."""


@dataclass
class Group:
    people: dict[Key, Person] = field(default_factory=dict)
    shortfalls: list[str] = field(default_factory=list)
    """Why it may hold anyone else too."""
    candidates: set[int] = field(default_factory=set)
    """The holders of its logins that changed hands: it may mean any of them."""
    forgotten: dict[str, int] = field(default_factory=dict)
    """For each organization or team in it that has such members, how many are missing because they were forgotten."""
    forgotten_authors: set[str] = field(default_factory=set)
    """The tombstones of those whom `everyone` may lack."""

    def add(self, person: Person) -> None:
        first = self.people.setdefault(person.key, Person(person.actor_id, person.actor))
        first.refs += person.refs
        first.concealed |= person.concealed

    def may_hold(self, person: Person) -> bool:
        return bool(self.shortfalls) or person.actor_id in self.candidates


class Finder:
    def __init__(self, view: View, contributors: Callable[[], Contributors]) -> None:
        self._view = view
        self._contributors = contributors

    def group(self, texts: Sequence[str]) -> Group:
        found = Group()
        refs = [text for text in texts if text != EVERYONE and not parse_selector(text)]
        named = dict(zip(refs, self._named(refs, found.candidates), strict=True))
        for text in dict.fromkeys(texts):
            for person in [named[text]] if text in named else self._members(text, found):
                found.add(person)
        return found

    def exceptions(self, texts: Sequence[str]) -> tuple[Callable[[Person], bool], list[str]]:
        """Tests whether a person is left out, and says why that may miss someone."""
        patterns = [text.strip().lower() for text in texts if is_pattern(text)]
        group = self.group([text for text in texts if not is_pattern(text)])

        def is_left_out(person: Person) -> bool:
            login = (person.actor.login if person.actor else person.ref).lower()
            is_bot = person.actor.kind == pb.ACTOR_KIND_BOT if person.actor else login.endswith("[bot]")
            return is_bot or person.key in group.people or any(fnmatchcase(login, each) for each in patterns)

        return is_left_out, group.shortfalls

    def forgotten_among(self, texts: Sequence[str]) -> set[str]:
        """The tombstones of the forgotten accounts that the texts name by ID."""
        ids = {parse_ref(text).database_id for text in texts if text.strip().lower().startswith("github:id:")}
        return {self._view.tokens.tombstone(each) for each in ids if each and is_forgotten(self._view, each)}

    def _named(self, refs: Sequence[str], candidates: set[int]) -> list[Person]:
        matches = names.resolve(self._view, refs)
        candidates.update(each for m in matches if m.previous_holders for each in (m.actor_id, *m.previous_holders))
        ids = [names.NOBODY if match.previous_holders else match.actor_id for match in matches]
        actors = names.summaries(self._view, ids)
        return [Person(actor_id, actors.get(actor_id), [ref]) for ref, actor_id in zip(refs, ids, strict=True)]

    def _members(self, text: str, found: Group) -> list[Person]:
        concealed: frozenset[int] = frozenset()
        if group := parse_selector(text):
            listed = members_of(self._view, self._organization(group.organization), group.team)
            actor_ids, concealed, coverage = listed.actor_ids, listed.concealed, listed.coverage
            if listed.forgotten:
                found.forgotten[str(group)] = listed.forgotten
            if not listed.complete:
                why = _WHY_SHORT.get(coverage.status, "were read in part")
                found.shortfalls.append(f"The members of {group} {why}. {coverage.detail}".strip())
        else:
            contributors = self._contributors()
            actor_ids, found.forgotten_authors = list(contributors.actor_ids), contributors.forgotten
            if not contributors.is_covered:
                found.shortfalls.append("The projects have gaps, in which more people may have worked.")
        actors = names.summaries(self._view, actor_ids)
        people = (Person(each, actor, concealed=each in concealed) for each, actor in actors.items())
        users = (person for person in people if actors[person.actor_id].kind == pb.ACTOR_KIND_USER)
        return sorted(users, key=lambda person: actors[person.actor_id].login.lower())

    def _organization(self, login: str) -> int:
        [match] = names.resolve(self._view, [login])
        if match.previous_holders:
            raise InvalidRefError(f"Several accounts have held the login {login}. Write org:github:id:NUMBER instead.")
        return match.actor_id
