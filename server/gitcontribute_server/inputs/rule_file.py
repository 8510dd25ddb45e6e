"""Rule files. A mistake is named with its line and the likely mend."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import StrEnum
from pathlib import Path
from typing import Any

from gitcontribute.enums import ContributionKind, ReviewState, RuleMeasure, RuleNeeds
from gitcontribute.errors import GitContributeError
from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.files import read_text
from gitcontribute_server.inputs.periods import parse_period
from gitcontribute_server.inputs.roster_files.json_toml_tree import check_toml_keys
from gitcontribute_server.inputs.roster_files.limits import NestedTooDeeply
from gitcontribute_server.model.rule_people import EVERYONE, is_pattern, parse_selector
lazy from gitcontribute_server.model.projects import parse_project
lazy from gitcontribute_server.model.refs import parse_ref

FILE_PREFIX = "file:"
MAX_CHARACTERS = 4_000_000

_LARGEST = 10**9
_SYNONYMS = {
    "pr": "pull_request",
    "review": "pull_request_review",
    "tests": "test",
    "min": "at_least",
    "minimum": "at_least",
    "threshold": "at_least",
    "repos": "projects",
    "repositories": "projects",
    "members": "people",
    "name": "title",
}


@dataclass(frozen=True)
class RuleFile:
    path: Path
    rule: dict[str, Any]
    """As `evaluate_rule` takes it, but for the `file:` entries among its people."""
    _lines: _Lines = field(repr=False)

    def where(self, value: str) -> str:
        """The file and line of a value."""
        return f"{self.path}:{self._lines.of_value(value)}"

    def where_test(self, number: int) -> str:
        return f"{self.path}:{self._lines.of_key(('test', number - 1), '')}"


def read_rule(path: Path) -> RuleFile:
    content = read_text(path)
    if len(content) > MAX_CHARACTERS:
        raise InputError(f"{path} is longer than {MAX_CHARACTERS:,} characters. Keep a long list in a `file:` roster.")
    try:
        check_toml_keys(content)
        document = tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"{path}:{error.lineno}: this is not TOML. {error.msg}. Text goes in quotation marks."
        ) from None
    except ValueError:
        raise InputError(f"{path} has a number with too many digits.") from None
    except RecursionError, NestedTooDeeply:
        raise InputError(f"{path} is nested too deeply to be a rule.") from None
    lines = _Lines(content)
    rule = _Table(path, lines, ("", 0), document).rule()
    return RuleFile(path, rule, lines)


class _Lines:
    """Finds what tomllib has read in the text again, since it keeps no line numbers."""

    def __init__(self, content: str) -> None:
        self._lines = content.split("\n")
        self._keys: dict[tuple[tuple[str, int], str], int] = {}
        table, seen = ("", 0), dict[str, int]()
        for number, line in enumerate(self._lines, 1):
            if header := re.match(r"""\s*\[+\s*["']?([\w-]+)["']?\s*\]""", line):
                seen[header[1]] = seen.get(header[1], -1) + 1
                table = header[1], seen[header[1]]
                self._keys[table, ""] = number
                self._keys.setdefault((("", 0), header[1]), number)
            elif key := re.match(r"""\s*+["']?([\w -]*\w)["']?\s*[=.]""", line):
                self._keys.setdefault((table, key[1]), number)

    def of_key(self, table: tuple[str, int], key: str) -> int:
        """Failing that, the line of its table: that may be written inline."""
        return self._keys.get((table, key)) or self._keys.get((table, "")) or self._keys.get((("", 0), table[0]), 1)

    def of_value(self, value: str, first: int = 1) -> int:
        quoted = f'"{value}"', f"'{value}'"
        later = enumerate(self._lines[first - 1 :], first)
        return next((n for n, line in later if any(q in line for q in quoted) and line.strip()[:1] != "#"), first)


class _Table:
    def __init__(self, path: Path, lines: _Lines, place: tuple[str, int], values: Mapping[str, Any]) -> None:
        self._path, self._lines, self._place, self._values = path, lines, place, values

    def rule(self) -> dict[str, Any]:
        self._allow("title period projects except_projects people except_people needs test include exclude")
        tests = [table._test() for table in self._tables("test")]
        if not tests:
            raise self._mistake("test", "the rule has no test. Add one: [[test]], and on the next line at_least = 50")
        rule = {
            "title": self._text("title") or self._path.stem,
            **self._period(),
            "projects": self._list("projects", _project),
            "except_projects": self._list("except_projects", str),
            "people": self._list("people", _person, required='["org:ORG"]'),
            "except_people": self._list("except_people", lambda text: text if is_pattern(text) else _person(text)),
            "needs": next(iter(self._list("needs", _choice(RuleNeeds), single=True)), "all"),
            "tests": tests,
            **{name: [table._exception() for table in self._tables(name)] for name in ("include", "exclude")},
        }
        if "start" not in rule and not all("start" in test for test in tests):
            raise self._mistake("period", 'the rule has no period. Add one above the tests, such as period = "2026"')
        return rule

    def _test(self) -> dict[str, Any]:
        self._allow("at_least kinds period projects states measure in_repositories")
        if "at_least" not in self._values:
            raise self._mistake("", "the test has no at_least. Add the number to reach, such as at_least = 50")
        return {
            **{key: self._number(key) for key in ("at_least", "in_repositories") if key in self._values},
            **self._period(),
            "kinds": self._list("kinds", _choice(ContributionKind)),
            "projects": self._list("projects", _project),
            "states": self._list("states", _choice(ReviewState)),
            "measure": next(iter(self._list("measure", _choice(RuleMeasure), single=True)), "items"),
        }

    def _exception(self) -> dict[str, Any]:
        self._allow("people reason")
        if "people" not in self._values:
            raise self._mistake("", 'it has no people. Add them, such as people = ["team:ORG/SLUG"]')
        return {"people": self._list("people", _person), "reason": self._text("reason")}

    def _allow(self, keys: str) -> None:
        for key in self._values:
            if key not in keys.split():
                is_misplaced = self._place[0] and key in (
                    "title",
                    "people",
                    "except_people",
                    "except_projects",
                    "needs",
                )
                mend = "Move it above the first [[table]]." if is_misplaced else _mend(key, keys.split())
                raise self._mistake(
                    key, f"{key} is no key {f'of [[{self._place[0]}]]' if self._place[0] else 'of a rule'}. {mend}"
                )

    def _tables(self, key: str) -> Iterator[_Table]:
        found = self._values.get(key, [])
        for index, values in enumerate(found if isinstance(found, list) else [found]):
            if not isinstance(values, dict):
                raise self._mistake(key, f"{key} must be a table. Write [[{key}]], and its keys on the lines below")
            yield _Table(self._path, self._lines, (key, index), values)

    def _text(self, key: str) -> str:
        value = self._values.get(key, "")
        if isinstance(value, list | dict):
            raise self._mistake(key, f"{key} must be text in quotation marks")
        return str(value)

    def _number(self, key: str) -> int:
        value = self._values[key]
        if type(value) is not int or not 0 < value <= _LARGEST:
            raise self._mistake(key, f"{key} must be a whole number from 1 to {_LARGEST:,}, without quotation marks")
        return value

    def _period(self) -> dict[str, Any]:
        written = self._text("period")
        try:
            return vars(parse_period(written)) if "period" in self._values else {}
        except InputError as error:
            raise self._mistake("period", str(error)) from None

    def _list(self, key: str, read: Callable[[str], str], *, required: str = "", single: bool = False) -> list[str]:
        """A lone text is a list of one."""
        found = self._values.get(key, [])
        if required and not found:
            raise self._mistake(key, f"the rule has no {key}. Add them above the tests, such as {key} = {required}")
        entries = []
        for value in found if isinstance(found, list) and not (single and found) else [found]:
            if not isinstance(value, str):
                raise self._mistake(
                    key, f"{key} must be {'one text' if single else 'a list of texts'} in quotation marks"
                )
            try:
                entries.append(read(value.strip()))
            except (InputError, GitContributeError) as error:
                raise self._mistake(key, str(error), value) from None
        return entries

    def _mistake(self, key: str, problem: str, value: str = "") -> InputError:
        line = self._lines.of_key(self._place, key)
        stop = "" if problem.endswith((".", "?")) else "."
        return InputError(f"{self._path}:{self._lines.of_value(value, line) if value else line}: {problem}{stop}")


def likely(written: str, names: Iterable[str]) -> str | None:
    """The name that was probably meant."""
    plain = re.sub(r"[\s-]+", "_", written.lower())
    known = list(names)
    meant = _SYNONYMS.get(plain) or _SYNONYMS.get(plain.removesuffix("s"))
    return meant if meant in known else next(iter(get_close_matches(plain, known, 1)), None)


def _mend(written: str, names: list[str]) -> str:
    meant = likely(written, names)
    return f"Did you mean {meant}?" if meant else f"Give one of {', '.join(names)}."


def _choice(enum: type[StrEnum]) -> Callable[[str], str]:
    def read(text: str) -> str:
        names = [str(member) for member in enum]
        if text.lower() not in names:
            raise InputError(f"'{text[:60]}' is not known here. {_mend(text[:60], names)}")
        return text.lower()

    return read


def _project(text: str) -> str:
    parse_project(text)
    return text


def _person(text: str) -> str:
    if text.lower() == EVERYONE:
        return EVERYONE
    if group := parse_selector(text):
        parse_ref(group.organization)
    elif not text.startswith(FILE_PREFIX):
        if re.match(r"(?!github:|https?:)\w+:|@?[\w-]+/", text):
            raise InputError(f"'{text[:60]}' names no people. Write org:ORG, team:ORG/SLUG, file:PATH or a login.")
        parse_ref(text)
    return text
