"""Finds the people in YAML, TOML and JSON, by the keys that they stand under."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Literal, NamedTuple

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster import Columns
from gitcontribute_server.inputs.roster_files import words
from gitcontribute_server.inputs.roster_files.limits import MAX_VALUES_FROM_ALIASES, AliasesTooLarge
from gitcontribute_server.inputs.roster_files.source import Source
from gitcontribute_server.inputs.roster_files.tree import Items, Node, Pairs, Scalar, count_values

type KeyPath = tuple[str, ...]


class Alias(NamedTuple):
    """What a name in a list of people stands for, and the file that says so."""

    file: str
    node: Node


def aliases_in(file: str, documents: Sequence[Node], key: str = "aliases") -> dict[str, Alias]:
    """The entries of a mapping at the top of a file, by their names in lower case."""
    tops = (pair for document in documents if isinstance(document, Pairs) for pair in document.pairs)
    tables = (value for name, value in tops if name.lower() == key and isinstance(value, Pairs))
    return {name.lower(): Alias(file, node) for table in tables for name, node in table.pairs}


def read_keyed(source: Source, documents: Sequence[Node], aliases: Mapping[str, Alias]) -> None:
    # Some MAINTAINERS files list people by their names in a table `people`, which has their logins.
    directory = {name: each for name, each in aliases_in(source.file, documents, "people").items() if _is_person(each)}
    walk = _Walk(source, {**directory, **aliases})
    for document in documents:
        if source.column:
            walk.chosen(document, ())
        else:
            walk.search(document, (), is_people=isinstance(document, Items))
    if source.column and not walk.keys_found:
        raise InputError(f"it has no key '{source.column}'.")
    walk.add_unlisted()


def _is_person(alias: Alias) -> bool:
    return isinstance(alias.node, Pairs) and any(_role(key) in ("login", "id") for key, _ in alias.node.pairs)


@lru_cache(maxsize=1024)
def _role(key: str) -> Literal["id", "login", "people", "elsewhere"] | None:
    if words.heads_ids(key):
        return "id"
    if words.heads_logins(key):
        return "login"
    return "people" if words.holds_people(key) else "elsewhere" if words.is_other_service(key) else None


@lru_cache(maxsize=1024)
def _says_emeritus(path: KeyPath) -> bool:
    return any(map(words.says_emeritus, path))


class _Walk:
    def __init__(self, source: Source, aliases: Mapping[str, Alias]) -> None:
        self._source, self._aliases = source, aliases
        self._directory = {id(alias.node): name for name, alias in aliases.items() if _is_person(alias)}
        self._listed: set[str] = set()
        self._deferred: list[tuple[Pairs, KeyPath]] = []
        self._values_from_aliases = 0
        self.keys_found = 0

    def chosen(self, node: Node, path: KeyPath) -> None:
        """Reads only under the key that the user chose, which may be a path such as `release.members`."""
        if isinstance(node, Items):
            for each in node.values:
                self.chosen(each, path)
        elif isinstance(node, Pairs):
            wanted = words.folded(f".{self._source.column}")
            for key, value in node.pairs:
                if not words.folded(".".join(("", *path, key))).endswith(wanted):
                    self.chosen(value, (*path, key))
                elif isinstance(value, Scalar):
                    self._add_record(node, path, key)
                else:
                    self.keys_found += 1
                    self.search(value, (*path, key), is_people=True)

    def search(self, node: Node, path: KeyPath, *, is_people: bool) -> None:
        """`is_people` says that the node is a person, or a list of them, by the key that it stands under."""
        if isinstance(node, Items):
            for each in node.values:
                if is_people and isinstance(each, Scalar):
                    self._add_name(each, path)
                else:
                    self.search(each, path, is_people=is_people)
        elif isinstance(node, Scalar):
            if is_people and node.text and not node.is_flag:
                self._add_name(node, path)
        elif id(node) in self._directory:
            self._deferred.append((node, path))
            self.keys_found += 1
        else:
            self._search_mapping(node, path, is_people)

    def add_unlisted(self) -> None:
        """Those of the table `people` whom no list names. The others are emeritus or not as their lists are."""
        for node, path in self._deferred:
            if self._directory[id(node)] not in self._listed:
                self._search_mapping(node, path, True)

    def _search_mapping(self, node: Pairs, path: KeyPath, is_people: bool) -> None:
        found_before = self.keys_found
        if login_key := _login_key(node, is_people):
            self._add_record(node, path, login_key)
        roles = [_role(key) for key, _ in node.pairs]
        has_groups = is_people and not login_key and _holds_groups(node, path, roles)
        has_records = is_people and not login_key and "people" not in roles
        for (key, value), role in zip(node.pairs, roles, strict=True):
            if role == "elsewhere" and not has_groups:
                continue
            if login_key and (key == "aliases" or isinstance(value, Scalar)):
                continue
            holds_people = has_groups or role == "people" or (role is not None and isinstance(value, Items))
            self.keys_found += holds_people
            self.search(value, (*path, key), is_people=holds_people or (has_records and isinstance(value, Pairs)))
        if is_people and self.keys_found == found_before and not _is_prose(node):
            self.keys_found += 1
            self._source.omit(node.line, "it has no key such as `login` or `github`. --column names another.")

    def _add_name(self, name: Scalar, path: KeyPath) -> None:
        if alias := self._aliases.get(name.text.lower()):
            self._listed.add(name.text.lower())
            self._values_from_aliases += count_values(alias.node)
            if self._values_from_aliases > MAX_VALUES_FROM_ALIASES:
                raise AliasesTooLarge
            within = _Walk(replace(self._source, file=alias.file), {})
            within.search(alias.node, path, is_people=True)
        elif path and _role(path[-1]) == "id" and name.text.isdecimal():
            self._source.add(name.line, "", _section(path), emeritus=_says_emeritus(path), id_cell=name.text)
        else:
            text = f"@{team[1]}" if (team := words.TEAM.fullmatch(name.text)) else name.text
            self._source.add(name.line, text, _section(path), emeritus=_says_emeritus(path))

    def _add_record(self, node: Pairs, path: KeyPath, login_key: str) -> None:
        self.keys_found += 1
        scalars = {key: value for key, value in node.pairs if isinstance(value, Scalar)}
        id_key = next((key for key, value in scalars.items() if _role(key) == "id" and value.text.isdecimal()), None)
        columns = {key: list(_texts(value)) for key, value in node.pairs if key not in (login_key, id_key)}
        columns = _section(path) | {key: texts for key, texts in columns.items() if texts}
        login = scalars[login_key]
        id_cell = scalars[id_key].text if id_key else ""
        cell = "" if login_key == id_key else login.text
        self._source.add(login.line, cell, columns, emeritus=_says_emeritus(path), id_cell=id_cell)


def _login_key(node: Pairs, is_people: bool) -> str | None:
    """The key of a person's account. One that says GitHub beats `handle`, and any login beats a numeric ID."""
    scalars = [(key, value) for key, value in node.pairs if isinstance(value, Scalar) and not value.is_flag]
    keys = [(key, value.text) for key, value in scalars if _role(key) in ("login", "id")]
    if not is_people:  # a project's own `github`, such as a repository's URL, is nobody
        keys = [(key, text) for key, text in keys if "/" not in text or words.is_ref(text)]

    def rank(candidate: tuple[str, str]) -> tuple[bool, bool]:
        key, text = candidate
        return _role(key) == "id" and (text.isdecimal() or not text), not key.lower().startswith(("github", "gh"))

    return min(keys, key=rank)[0] if keys else None


def _holds_groups(node: Pairs, path: KeyPath, roles: Sequence[str | None]) -> bool:
    """Whether the keys are the names of groups, each with its list of people."""
    only_lists = all(isinstance(each, Items) or (isinstance(each, Scalar) and not each.text) for _, each in node.pairs)
    return path[-1:] == ("aliases",) or (only_lists and "people" not in roles)


def _is_prose(node: Pairs) -> bool:
    """Whether it is about a role, as a `title` and a `text` under `maintainers` are, and not about a person."""
    return all(
        isinstance(value, Scalar) and " " in value.text and not words.heads_details(key) for key, value in node.pairs
    )


def _section(path: KeyPath) -> Columns:
    return {"section": [".".join(path)]} if path else {}


def _texts(node: Node) -> Iterator[str]:
    values = node.values if isinstance(node, Items) else [node]
    yield from dict.fromkeys(each.text for each in values if isinstance(each, Scalar) and each.text)
