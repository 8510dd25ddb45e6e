"""Reads rosters, each by its format."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.files import STDIN, read_bytes, read_text
from gitcontribute_server.inputs.roster import Roster
from gitcontribute_server.inputs.roster_files.checkout import rosters_in
from gitcontribute_server.inputs.roster_files.codeowners import read_codeowners
from gitcontribute_server.inputs.roster_files.keyed import Alias, aliases_in, read_keyed
from gitcontribute_server.inputs.roster_files.plain_text import read_plain_text
from gitcontribute_server.inputs.roster_files.source import Source
lazy from gitcontribute_server.inputs.roster_files.json_toml_tree import parse_json, parse_toml
lazy from gitcontribute_server.inputs.roster_files.markdown import read_markdown
lazy from gitcontribute_server.inputs.roster_files.workbook import read_workbook
lazy from gitcontribute_server.inputs.roster_files.yaml_tree import parse_yaml

type TextFormat = Literal["codeowners", "json", "markdown", "plain", "toml", "yaml"]

_WORKBOOKS = (".xlsx", ".xlsm")
_SPREADSHEET_TEXT = (".csv", ".tsv")
_BY_SUFFIX: dict[str, TextFormat] = {
    ".json": "json",
    ".markdown": "markdown",
    ".md": "markdown",
    ".toml": "toml",
    ".yaml": "yaml",
    ".yml": "yaml",
}
_NOT_READ = (
    *(".adoc", ".doc", ".docx", ".gz", ".htm", ".html", ".ini", ".jsonl", ".ndjson", ".nix", ".numbers", ".ods"),
    *(".odt", ".parquet", ".pdf", ".rst", ".rtf", ".xls", ".xlsb", ".xml", ".zip"),
)

# For a file whose name does not tell, such as MAINTAINERS or standard input: how it begins, after any comments.
_COMMENTS = re.compile(r"^[ \t]*(?:#.*)?\r?\n", re.MULTILINE)
_BY_BEGINNING: dict[TextFormat, re.Pattern[str]] = {
    "toml": re.compile(r"\s*(\[\[?[A-Za-z][\w. \"-]*\]\]?\s*\n|[\w-]+ ?= ?[\[\"']\s*[^;,\s])"),
    "json": re.compile(r'\s*(\{|\[\s*["{\[])'),
    "yaml": re.compile(r"---\s*\n|[\w-]+:[ \t]*(\[|(#.*)?\r?\n\s*(- [^@]|[^\s:]+:\s))|[\w-]+: .*\n[\w-]+:\s*\n\s*- "),
}
_MARKDOWN_TABLE_RULE = re.compile(r"^[ |:]*+-[ :-]*+\|[ |:-]*+\r?$|^ *\|[ :]*+-[ :-]*+\r?$", re.MULTILINE)


def read_rosters(paths: Iterable[Path], column: str | None = None) -> Roster:
    """Each path is a file, `-` for standard input, or a checkout."""
    reader = _Reader(column)
    for path in paths:
        reader.read_checkout(path) if path != STDIN and path.is_dir() else reader.read_named(path)
    return reader.roster


class _Reader:
    def __init__(self, column: str | None) -> None:
        self.roster = Roster()
        self._column = column
        self._aliases_for = cache(self._nearest_aliases)

    def read_named(self, path: Path) -> None:
        named_before, omitted_before = self.roster.named, len(self.roster.omissions)
        self._read(path)
        if self.roster.named == named_before:
            rows = self.roster.omissions[omitted_before:][:10]
            raise InputError(f"{path} lists no accounts.", *(f"line {row.place.line}: {row.why}" for row in rows))

    def read_checkout(self, folder: Path) -> None:
        """A file that cannot be read is left out, and said to be, so that it does not stop the audit of the others."""
        paths = list(rosters_in(folder))
        if not paths:
            raise InputError(f"There is no CODEOWNERS, OWNERS or MAINTAINERS file in {folder}.")
        for path in paths:
            try:
                self._read(path)
            except InputError as error:
                Source(self.roster, str(path)).omit(1, str(error).removeprefix(f"{path}: "))

    def _read(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix in _NOT_READ:
            raise InputError(
                f"{path}: the format {suffix} is not read. "
                "Give a list, CSV, .xlsx, CODEOWNERS, YAML, TOML, JSON or Markdown."
            )
        source = Source(self.roster, str(path), self._column)
        content = read_bytes(path) if suffix in _WORKBOOKS else read_text(path)
        try:
            if isinstance(content, bytes):
                read_workbook(source, content)
            else:
                self._read_text(source, path, content)
        except InputError as error:
            raise InputError(f"{path}: {error}", *error.details) from None

    def _read_text(self, source: Source, path: Path, content: str) -> None:
        match _format_of(path, content):
            case "codeowners":
                read_codeowners(source, content)
            case "markdown":
                read_markdown(source, content)
            case "yaml":
                read_keyed(source, parse_yaml(content), self._aliases_for(path.parent) if path.stem == "OWNERS" else {})
            case "toml":
                read_keyed(source, parse_toml(content), {})
            case "json":
                read_keyed(source, parse_json(content), {})
            case "plain":
                read_plain_text(source, content, is_spreadsheet=path.suffix.lower() in _SPREADSHEET_TEXT)

    def _nearest_aliases(self, folder: Path) -> dict[str, Alias]:
        """From the OWNERS_ALIASES in the folder, or the nearest above it within the same checkout."""
        path = folder / "OWNERS_ALIASES"
        if path.is_file():
            try:
                return aliases_in(str(path), parse_yaml(read_text(path)))
            except InputError as error:
                raise InputError(f"its aliases are in {path}: {error}") from None
        if (folder / ".git").exists() or folder.resolve() == folder.resolve().parent:
            return {}
        return self._aliases_for(folder / ".." if folder.name in ("", "..") else folder.parent)


def _format_of(path: Path, content: str) -> TextFormat:
    if known := _BY_SUFFIX.get(path.suffix.lower()):
        return known
    if path.stem.upper() == "CODEOWNERS" and path.suffix.lower() not in _SPREADSHEET_TEXT:
        return "codeowners"
    beginning = _COMMENTS.sub("", content[:20_000])
    if path.name in ("OWNERS", "OWNERS_ALIASES") and re.match(r"\s*[\w-]+:(?!//)", beginning):
        return "yaml"
    if _MARKDOWN_TABLE_RULE.search(content):
        return "markdown"
    return next((name for name, start in _BY_BEGINNING.items() if start.match(beginning)), "plain")
