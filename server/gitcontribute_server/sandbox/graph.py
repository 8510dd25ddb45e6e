"""The GraphQL endpoint: check a query, price it, run it, and spell its errors as GitHub does."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import graphql as gql

from .limits import Quota
from .projects.resolvers import ProjectResolvers
from .projects.store import Projects
from .resolvers import Refusal
from .wire import Json, Reply, Request, rest_error
from .world import Token, stamp

MAX_PAGE = 100
MAX_NODES = 500_000
EMAIL_SCOPES = ("user:email", "read:user", "user")
ORGANIZATION_SCOPES = ("read:org", "write:org", "admin:org")


@cache
def schema() -> gql.GraphQLSchema:
    parts = sorted(part.read_text() for part in files(__package__).iterdir() if part.name.endswith(".graphql"))
    return gql.build_schema("\n".join(parts))


@lru_cache(maxsize=512)
def _parse(text: str) -> tuple[gql.DocumentNode | None, list[gql.GraphQLError]]:
    try:
        document = gql.parse(text)
    except gql.GraphQLError as error:
        return None, [error]
    return document, gql.validate(schema(), document)


def answer(projects: Projects, request: Request, token: Token, quota: Quota, allowance: int) -> Reply:
    if not isinstance(request.body, dict) or not isinstance(request.body.get("query"), str):
        return rest_error(400, "Problems parsing JSON")
    document, invalid = _parse(request.body["query"])
    if document is None or invalid:
        return Reply(200, {"errors": [_spelled(error) for error in invalid]})
    variables = request.body.get("variables") or {}
    survey = _Survey(document, variables, token)
    if survey.errors:
        return Reply(200, {"errors": survey.errors})

    cost = max(1, round(survey.fetches / 100))
    resolvers = ProjectResolvers(projects, token, new_ids=request.headers.get("x-github-next-global-id") == "1")
    rate_limit = {
        "cost": cost,
        "limit": allowance,
        "nodeCount": survey.nodes,
        "used": quota.used + cost,
        "remaining": max(0, allowance - quota.used - cost),
        "resetAt": stamp(datetime.fromtimestamp(quota.reset, UTC)),
    }
    root = resolvers.root() | {"rateLimit": rate_limit}
    result = gql.execute_sync(schema(), document, root, variable_values=variables, field_resolver=_resolve)
    body: Json = {"data": result.data}
    if result.errors:
        body["errors"] = [_spelled(error) for error in result.errors]
    return Reply(200, body, work=resolvers.milliseconds / 1000, cost=cost)


def _resolve(source: Json, info: Any, **arguments: Any) -> Any:
    value = source[info.field_name]
    return value(**arguments) if callable(value) else value


def _spelled(error: gql.GraphQLError) -> Json:
    cause = error.original_error
    return ({"type": cause.type} if isinstance(cause, Refusal) else {}) | dict(error.formatted)


class _Survey:
    """What GitHub decides from a query's text alone: its price, and whether its pages and scopes are allowed."""

    def __init__(self, document: gql.DocumentNode, variables: Json, token: Token) -> None:
        self.fetches = self.nodes = 0
        self.errors: list[Json] = []
        self._variables, self._token = variables, token
        definitions = document.definitions
        self._fragments = {one.name.value: one for one in definitions if isinstance(one, gql.FragmentDefinitionNode)}
        if operation := gql.get_operation_ast(document):
            declared = operation.variable_definitions or ()
            defaults = {one.variable.name.value: one.default_value for one in declared}
            self._variables = {name: gql.value_from_ast_untyped(at) for name, at in defaults.items() if at} | variables
            self._visit(operation.selection_set, "Query", 1)
        if self.nodes > MAX_NODES:
            self._refuse("MAX_NODE_LIMIT_EXCEEDED", f"This query requests up to {self.nodes:,} possible nodes.")

    def _refuse(self, type: str, message: str) -> None:
        self.errors.append({"type": type, "message": message})

    def _fields(self, selections: gql.SelectionSetNode, parent: str) -> Iterator[tuple[str, gql.FieldNode]]:
        """Each field with the name of its parent type, through any fragments."""
        node: Any
        for node in selections.selections:
            if isinstance(node, gql.FieldNode):
                if not node.name.value.startswith("__"):
                    yield parent, node
                continue
            fragment = self._fragments[node.name.value] if isinstance(node, gql.FragmentSpreadNode) else node
            condition = fragment.type_condition
            yield from self._fields(fragment.selection_set, condition.name.value if condition else parent)

    def _visit(self, selections: gql.SelectionSetNode, type: str, above: int) -> None:
        for parent, field in self._fields(selections, type):
            name = field.name.value
            if parent == "Organization" or (parent, name) == ("User", "email"):
                self._require(ORGANIZATION_SCOPES if parent == "Organization" else EMAIL_SCOPES, name)
            if field.selection_set:
                owner: Any = schema().type_map[parent]
                child = gql.get_named_type(owner.fields[name].type).name
                size = 1
                if child.endswith("Connection"):
                    size = self._page_size(field, field.selection_set)
                    self.fetches += above
                    self.nodes += above * size
                self._visit(field.selection_set, child, above * size)

    def _require(self, scopes: tuple[str, ...], name: str) -> None:
        if not self._token.has(*scopes):
            self._refuse(
                "INSUFFICIENT_SCOPES",
                f"Your token has not been granted the required scopes to execute this query. The '{name}' field "
                f"requires one of the following scopes: {list(scopes)}, but your token has only been granted the: "
                f"{self._token.scopes} scopes.",
            )

    def _page_size(self, field: gql.FieldNode, selections: gql.SelectionSetNode) -> int:
        name, given = field.name.value, {one.name.value: one.value for one in field.arguments or ()}
        sizes = (gql.value_from_ast_untyped(given[end], self._variables) for end in ("first", "last") if end in given)
        first = next((size for size in sizes if isinstance(size, int)), None)
        if first is None:
            if any(child.name.value == "nodes" for _, child in self._fields(selections, "")):
                self._refuse("MISSING_PAGINATION_BOUNDARIES", f"You must provide a `first` value to paginate `{name}`.")
            return 0
        if not 0 <= first <= MAX_PAGE:
            self._refuse("EXCESSIVE_PAGINATION", f"Requesting {first} records on `{name}` exceeds the limit of 100.")
        return first
