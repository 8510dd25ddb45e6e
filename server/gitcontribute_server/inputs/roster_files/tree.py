"""What YAML, TOML and JSON have in common: text, lists and mappings, with the line of each."""

from typing import NamedTuple


class Scalar(NamedTuple):
    line: int
    text: str
    """As it was written, so that the login `007` stays that. Empty for null."""
    is_flag: bool = False
    """It is true or false, and not text that says so."""


class Items(NamedTuple):
    line: int
    values: list[Node]


class Pairs(NamedTuple):
    line: int
    pairs: list[tuple[str, Node]]
    """A repeated key keeps both of its values."""


type Node = Scalar | Items | Pairs


def count_values(node: Node) -> int:
    if isinstance(node, Scalar):
        return 1
    return 1 + sum(map(count_values, node.values if isinstance(node, Items) else (value for _, value in node.pairs)))
