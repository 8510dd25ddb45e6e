"""Whom a rule names, each account once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gitcontribute import v1 as pb
from gitcontribute_server.corpus.read import names
from gitcontribute_server.corpus.read.view import View
from gitcontribute_server.model.refs import parse_ref


@dataclass(slots=True)
class Person:
    actor_id: int
    actor: pb.ActorSummary | None
    """None if the corpus has not seen the account, or the login has had several holders."""
    refs: list[str] = field(default_factory=list)

    @property
    def ref(self) -> str:
        return self.actor.key if self.actor else self.refs[0]


def named_people(view: View, refs: Sequence[str]) -> list[Person]:
    parsed = [parse_ref(ref) for ref in refs]
    ids = [names.NOBODY if match.previous_holders else match.actor_id for match in names.resolve_refs(view, parsed)]
    actors = names.summaries(view, ids)
    people: dict[int | str, Person] = {}
    for text, ref, actor_id in zip(refs, parsed, ids, strict=True):
        actor = actors.get(actor_id)
        if not actor or actor.kind != pb.ACTOR_KIND_BOT:
            people.setdefault(actor_id if actor else ref.identity, Person(actor_id, actor)).refs.append(text)
    return list(people.values())
