"""YAML, from the parser's events: no tag is run, and an alias is measured before anything follows it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files.limits import (
    MAX_DEPTH,
    MAX_VALUES_FROM_ALIASES,
    AliasesTooLarge,
    NestedTooDeeply,
    check_size,
)
from gitcontribute_server.inputs.roster_files.tree import Items, Node, Pairs, Scalar

_NULLS = ("", "~", "null", "Null", "NULL")


class _Measured(NamedTuple):
    node: Node
    values: int
    depth: int


def parse_yaml(content: str) -> list[Node]:
    """One tree for each document."""
    check_size(content, 2, "YAML")
    try:
        return list(_Builder(YAML(typ="base", pure=True).parse(content)).documents())
    except (YAMLError, AssertionError) as error:  # it asserts that it knows the version in a %YAML line
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        where = f"line {mark.line + 1}" if mark else "it"
        raise InputError(f"{where} is not valid YAML: {problem or str(error).splitlines()[0]}.") from None


class _Builder:
    def __init__(self, parsed: Iterator[Any]) -> None:
        self._events = parsed
        self._anchors: dict[str, _Measured] = {}
        self._values_from_aliases = 0

    def documents(self) -> Iterator[Node]:
        for event in self._events:
            if isinstance(event, events.NodeEvent):
                yield self._node(event, 0).node

    def _node(self, event: Any, depth: int) -> _Measured:
        line = event.start_mark.line + 1
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, line, depth)
        if isinstance(event, events.ScalarEvent):
            is_plain = not event.style
            text = "" if is_plain and event.value in _NULLS else event.value.strip()
            built = _Measured(Scalar(line, text, is_plain and text.lower() in ("true", "false")), 1, 0)
        else:
            built = self._collection(line, depth + 1, is_mapping=isinstance(event, events.MappingStartEvent))
        if event.anchor:
            self._anchors[event.anchor] = built
        return built

    def _collection(self, line: int, depth: int, *, is_mapping: bool) -> _Measured:
        if depth > MAX_DEPTH:
            raise NestedTooDeeply
        children = []
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            children.append(self._node(event, depth))
        nodes = [child.node for child in children]
        return _Measured(
            Pairs(line, list(_pairs(nodes))) if is_mapping else Items(line, nodes),
            1 + sum(child.values for child in children),
            1 + max((child.depth for child in children), default=0),
        )

    def _alias(self, anchor: str, line: int, depth: int) -> _Measured:
        if (built := self._anchors.get(anchor)) is None:
            raise InputError(f"line {line} is not valid YAML: nothing complete above it has the anchor &{anchor}.")
        self._values_from_aliases += built.values
        if self._values_from_aliases > MAX_VALUES_FROM_ALIASES:
            raise AliasesTooLarge
        if depth + built.depth > MAX_DEPTH:
            raise NestedTooDeeply
        return built


def _pairs(nodes: list[Node]) -> Iterator[tuple[str, Node]]:
    """A mapping's own pairs, and those that `<<` merges in without overriding them."""
    keys = [key.text if isinstance(key, Scalar) else "" for key in nodes[::2]]
    taken = set(keys)
    for key, value in zip(keys, nodes[1::2], strict=True):
        if key != "<<":
            yield key, value
            continue
        for merged in value.values if isinstance(value, Items) else [value]:
            pairs = [pair for pair in merged.pairs if pair[0] not in taken] if isinstance(merged, Pairs) else []
            taken.update(key for key, _ in pairs)
            yield from pairs
