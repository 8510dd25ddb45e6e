"""JSON and TOML. Their parsers keep no lines, so each string and whole number is given its line before it is parsed."""

import json
import re
import tomllib
from collections.abc import Callable
from functools import partial
from typing import Any

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files.limits import MAX_DEPTH, NestedTooDeeply, PastLimit, check_size
from gitcontribute_server.inputs.roster_files.tree import Items, Node, Pairs, Scalar

MAX_JSON_VALUES = 2_000_000

_TOKEN = re.compile(
    r"""
      (?P<newline>\n) | \#[^\n]*+
    | (?P<string>"{3}(?:[^"\\]|\\.|"(?!""))*+"{3,5} | '{3}.*?'{3,5} | "(?:[^"\\]|\\.)*+" | '[^']*+')
    | (?<![\w.+-])(?<![0-9]:)(?P<number>[0-9]++(?:_[0-9]++)*+)(?![\w.:+-])
    """,
    re.VERBOSE | re.DOTALL,
)
_DEEP_KEY = re.compile(
    rf"""^[ \t\[]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){{{MAX_DEPTH}}}""", re.MULTILINE
)


def parse_json(content: str) -> list[Node]:
    if sum(map(content.count, ",[{")) > MAX_JSON_VALUES:
        raise PastLimit("it has", MAX_JSON_VALUES, "values")
    return [_parse(content, "JSON", partial(json.loads, object_pairs_hook=tuple))]


def parse_toml(content: str) -> list[Node]:
    check_size(content, 2, "TOML")
    check_toml_keys(content)
    return [_parse(content, "TOML", tomllib.loads)]


def check_toml_keys(content: str) -> None:
    """tomllib takes memory by the square of a dotted key's parts."""
    if _DEEP_KEY.search(content):
        raise NestedTooDeeply


def _parse(content: str, name: str, loads: Callable[[str], Any]) -> Node:
    try:
        loads(content)  # as it was written, for errors that point at the user's own text
        return _node(loads(_with_lines(content)), 1, 0)
    except RecursionError:
        raise NestedTooDeeply from None
    except ValueError as error:
        raise InputError(f"it is not valid {name}: {error}.") from None


def _with_lines(content: str) -> str:
    """On line 7, `"ada"` becomes `"7|ada"`, and `12` becomes `"7|12"`."""
    line = 1

    def tagged(token: re.Match[str]) -> str:
        nonlocal line
        text, tag = token[0], f"{line}|"
        line += text.count("\n")
        if token.lastgroup == "string":
            quotes = 3 if text.startswith(('"""', "'''")) else 1
            return text[:quotes] + tag + text[quotes:]
        return f'"{tag}{text.replace("_", "")}"' if token.lastgroup == "number" else text

    return _TOKEN.sub(tagged, content)


def _scalar(tagged: str, line: int) -> Scalar:
    """A bare key of TOML has no tag, and keeps the line that it is given."""
    tag, has_tag, text = tagged.partition("|")
    return Scalar(int(tag), text.strip()) if has_tag else Scalar(line, tagged)


def _node(value: Any, line: int, depth: int) -> Node:
    """`line` is the last one known, for what has none of its own, such as null."""
    if isinstance(value, str):
        return _scalar(value, line)
    if not isinstance(value, list | dict | tuple):
        return Scalar(line, "" if value is None else str(value).lower(), isinstance(value, bool))
    if depth >= MAX_DEPTH:
        raise NestedTooDeeply
    if isinstance(value, list):
        values = []
        for each in value:
            values.append(_node(each, line, depth + 1))
            line = values[-1].line
        return Items(values[0].line if values else line, values)
    pairs = []
    for tagged, each in value.items() if isinstance(value, dict) else value:
        key = _scalar(tagged, line)
        pairs.append((key.text, _node(each, key.line, depth + 1)))
        line = pairs[-1][1].line
    return Pairs(pairs[0][1].line if pairs else line, pairs)
