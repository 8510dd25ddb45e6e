"""Many accounts' selections as one query, and its answer taken apart again."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from gitcontribute import v1 as pb
from gitcontribute_server.github.access import Access
from gitcontribute_server.github.budget import Budget
from gitcontribute_server.github.transport import Response, Transport
from gitcontribute_server.model import payloads, refs
from gitcontribute_server.model.readings import Sighting, Tick
from gitcontribute_server.model.shortfalls import BadResponse, Forbidden, Glitch, Shortfall, TooHeavy, Unsupported

_IDENTITY = (
    "fragment Identity on Node { __typename id"
    " ... on RepositoryOwner { login } ... on Actor { login }"
    " ... on User { databaseId } ... on Bot { databaseId } ... on Mannequin { databaseId } }"
)
_VARIABLE_TYPES = {"from": "DateTime", "to": "DateTime", "organization": "ID", "team": "String!"}
TOO_HEAVY = ("RESOURCE_LIMITS_EXCEEDED", "MAX_NODE_LIMIT_EXCEEDED", "VALIDATION")
_TYPES_OF = {
    pb.ACTOR_KIND_USER: ("Node", "User", "RepositoryOwner", "ProfileOwner"),
    pb.ACTOR_KIND_ORGANIZATION: ("Node", "Organization", "RepositoryOwner", "ProfileOwner"),
    pb.ACTOR_KIND_BOT: (),  # GraphQL gives a bot another login than it has everywhere else
    pb.ACTOR_KIND_MANNEQUIN: ("Node",),
    pb.ACTOR_KIND_OTHER: ("Node",),
}


@dataclass(frozen=True)
class Selection:
    """Fields to read of one account. Text from outside goes in `variables`, never in `fields`."""

    name: str
    on: str
    """The GraphQL type that has the fields."""
    fields: tuple[str, ...]
    cost: float
    """A guess at GitHub's work, in milliseconds."""
    variables: tuple[tuple[str, str | None], ...] = ()
    splittable: bool = False
    """Its reader can ask for less, so it need not be tried for long."""
    is_list: bool = False
    """Its reader can do without an entry of `nodes` that GitHub keeps failing on."""


IDENTITY = Selection("identity", "Node", (), 0)


class Target(NamedTuple):
    text: str
    is_node_id: bool


class Question(NamedTuple):
    target: Target
    selection: Selection


@dataclass(frozen=True)
class Answer:
    tick: Tick
    account: Sighting | None
    """None if there is no such account."""
    fields: Mapping[str, Any] | None = None
    """None if the account is of a type that does not have them."""
    shortfall: Shortfall | None = None
    """Why GitHub nulled something in them."""
    identity: Mapping[str, Any] = field(default_factory=dict)


class Unanswered:
    """Lost along with another question's failure. It will do better without that one."""


class Entangled(Unanswered):
    """Its account was nulled with errors in several selections. Only asking for each apart tells which did it."""


class FailedEntries(Shortfall):
    """GitHub failed on some entries of a list. If it keeps doing so, `answer` has the others."""

    def __init__(self, answer: Answer) -> None:
        super().__init__(pb.ERROR_REASON_GITHUB_BAD_RESPONSE, "GitHub keeps failing on an entry of the list.")
        self.answer = replace(answer, shortfall=Shortfall(self.reason, self.detail))


QuestionResult = Answer | Shortfall | Unanswered


class Refused(Exception):
    """GitHub turned the whole query down for something in one of its selections."""

    def __init__(self, shortfall: Shortfall) -> None:
        self.shortfall = shortfall


class Batch:
    """Every account is an alias, and every distinct selection a fragment, with a prefix on its fields and variables."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self._questions = questions
        self._aliases = {target: f"a{n}" for n, target in enumerate(dict.fromkeys(q.target for q in questions))}
        self._prefixes = {each: f"s{n}" for n, each in enumerate(dict.fromkeys(q.selection for q in questions))}

    def query(self, *, with_viewer: bool) -> tuple[str, dict[str, Any]]:
        declared, variables, fragments = [], {}, [_IDENTITY]
        for selection, prefix in self._prefixes.items():
            for name, value in selection.variables:
                declared.append(f"${prefix}_{name}: {_VARIABLE_TYPES.get(name, 'String')}")
                variables[f"{prefix}_{name}"] = value
            if selection.fields:
                fields = " ".join(_aliased(prefix, each) for each in selection.fields)
                fragments.append(f"fragment {prefix} on {selection.on} {{ {fields.replace('$', f'${prefix}_')} }}")
        spreads: dict[Target, list[str]] = defaultdict(list)
        for target, selection in dict.fromkeys(self._questions):
            spreads[target] += [f"...{self._prefixes[selection]}"] if selection.fields else []
        roots = ["rateLimit { cost }", *(["viewer { login databaseId }"] if with_viewer else [])]
        for target, alias in self._aliases.items():
            declared.append(f"${alias}: {'ID' if target.is_node_id else 'String'}!")
            variables[alias] = target.text
            root = f"node(id: ${alias})" if target.is_node_id else f"repositoryOwner(login: ${alias})"
            roots.append(f"{alias}: {root} {{ ...Identity {' '.join(spreads[target])} }}")
        return "\n".join([f"query({', '.join(declared)}) {{", *roots, "}", *fragments]), variables

    async def send(self, transport: Transport, budget: Budget) -> list[QuestionResult]:
        """One outcome for each question. Raises what befell the query as a whole."""
        access = transport.access
        response = await transport.post_graphql(budget, *self.query(with_viewer=not access.viewer_asked))
        return self._outcomes(response, access, budget)

    def _outcomes(self, response: Response, access: Access, budget: Budget) -> list[QuestionResult]:
        data = response.body.get("data") if isinstance(response.body, dict) else None
        errors: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for error in response.errors:
            path = error.get("path")
            root = path[0] if isinstance(path, list) and path else None
            errors[root if root in ("viewer", "rateLimit", *self._aliases.values()) else ""].append(error)
        if errors["viewer"] and not isinstance(data, dict):  # this credential stands for nobody
            access.viewer_asked = True
            raise Glitch("GitHub did not name the token's viewer.")
        if errors[""] or not isinstance(data, dict):
            raise _failure_of_query(errors[""], has_data=bool(data), seconds=response.seconds)
        try:
            budget.usage.points += payloads.count(data, "rateLimit.cost") or 0
            if viewer := payloads.text(data, "viewer.login"):
                access.viewer, access.viewer_asked = viewer, True
                access.viewer_id = payloads.count(data, "viewer.databaseId")
        except BadResponse as bad:
            raise Glitch(bad.detail) from None
        if any(error.get("type") not in ("NOT_FOUND", "FORBIDDEN") for error in response.errors):
            # An error's path only shows where the query gave out, so a bare null elsewhere proves nothing.
            data = {alias: found for alias, found in data.items() if found is not None or errors[alias]}
        return [
            self._outcome(question, data, errors[self._aliases[question.target]], response.tick)
            for question in self._questions
        ]

    def _outcome(
        self, question: Question, data: dict[str, Any], errors: list[dict[str, Any]], tick: Tick
    ) -> QuestionResult:
        alias, prefix = self._aliases[question.target], self._prefixes[question.selection] + "_"
        found = data.get(alias)
        # An error at the account itself, or at one of its identity's fields, is every selection's.
        own = [e for e in errors if not (place := _selection_of(e)) or place == prefix]
        if found is None:
            is_missing = all(e.get("type") == "NOT_FOUND" and len(e["path"]) == 1 for e in errors)
            if is_missing and alias in data and (errors or not question.target.is_node_id):
                return Answer(tick, None)
            if not own and (errors or alias not in data):
                return Unanswered()
            has_company = any(other.target == question.target and other != question for other in self._questions)
            return Entangled() if len(own) < len(errors) and has_company else _failure_of_selection(own)
        failures = [error for error in own if error.get("type") != "FORBIDDEN"]
        if failures and not (question.selection.is_list and all(map(_is_in_entry, failures))):
            return _failure_of_selection(own)
        try:
            if not payloads.kind_of(found):
                named = question.target.text
                if question.target.is_node_id and not refs.number_in(named, refs.ACCOUNT_TYPES):
                    return Answer(tick, None)  # the node of a repository, say
                raise BadResponse("GitHub's answer for an account has no login.")
            account = payloads.account(found, payloads.Seen(tick.sequence))
        except BadResponse as bad:
            return bad
        if question.target.is_node_id and account.kind in (pb.ACTOR_KIND_MANNEQUIN, pb.ACTOR_KIND_OTHER):
            account = replace(account, holds_login=False)
        if question.selection.on not in _TYPES_OF[account.kind]:
            return Answer(tick, account)
        fields = {key.removeprefix(prefix): value for key, value in found.items() if key.startswith(prefix)}
        identity = {key: found.get(key) for key in ("__typename", "id", "databaseId", "login")}
        answer = Answer(tick, account, fields, _refusal(own) if own else None, identity)
        return FailedEntries(answer) if failures else answer


def _aliased(prefix: str, selected: str) -> str:
    """A field under its name, or its own alias, with the prefix."""
    name = re.split(r"\W", selected, maxsplit=1)[0]
    return f"{prefix}_{selected}" if selected.startswith(f"{name}:") else f"{prefix}_{name}: {selected}"


def _is_in_entry(error: dict[str, Any]) -> bool:
    return "nodes" in error["path"][:-1] and error.get("type") not in TOO_HEAVY


def _refusal(errors: list[dict[str, Any]]) -> Forbidden:
    is_own_field = any(len(error["path"]) == 2 for error in errors)
    return (FieldForbidden if is_own_field else Forbidden).because(str(errors[0].get("message", "")), quote=True)


def _selection_of(error: dict[str, Any]) -> str | None:
    prefix = re.match(r"s\d+_", str(error["path"][1])) if len(error["path"]) > 1 else None
    return prefix[0] if prefix else None


def _failure_of_query(errors: list[dict[str, Any]], *, has_data: bool, seconds: float) -> Exception:
    types = [error.get("type") for error in errors]
    if "INSUFFICIENT_SCOPES" in types:
        return Refused(Forbidden("The token lacks a scope that GitHub asks for."))
    if any(each in TOO_HEAVY for each in types):
        return TooHeavy()
    if not has_data and any(isinstance(e.get("extensions"), dict) and "code" in e["extensions"] for e in errors):
        return Refused(Unsupported())
    return Glitch("GitHub failed to run the query.", maybe_too_heavy=True, seconds=seconds)


def _failure_of_selection(errors: list[dict[str, Any]]) -> Shortfall:
    types = [error.get("type") for error in errors]
    if any(each in TOO_HEAVY for each in types):
        return TooHeavy()
    if types and all(each in ("FORBIDDEN", "INSUFFICIENT_SCOPES") for each in types):
        return _refusal(errors)
    return Glitch("GitHub failed on this account.", maybe_too_heavy=True)


class FieldForbidden(Forbidden):
    """The token may not read one of an account's own fields, and so will fare no better with the next account."""
