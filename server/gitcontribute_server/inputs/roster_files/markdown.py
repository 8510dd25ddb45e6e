"""Markdown: the column of logins in each table, and list items that name a profile."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster import Columns
from gitcontribute_server.inputs.roster_files import words
from gitcontribute_server.inputs.roster_files.header import Row, heading_positions
from gitcontribute_server.inputs.roster_files.limits import MAX_DEPTH, NestedTooDeeply, PastLimit, check_size
from gitcontribute_server.inputs.roster_files.source import Source
from gitcontribute_server.inputs.roster_files.table import Layout, column_number, layout_under

MAX_BLOCKS = 100_000
"""Paragraphs, list items and tables' cells."""

_LABEL_LEVEL = 7  # of a line such as `Emeritus:`, which heads what follows it, under any real heading
_LABEL = re.compile(r"\*\*([^*\n]{1,60})\*\*:?|([^\n]{1,60}):")
_SUMMARY = re.compile(r"<summary>(?:<\w+>)*([^<]{1,60})")
_HTML_LINK = re.compile(r"""<a\s[^<>]*?href=["']([^"'<>]*)""", re.IGNORECASE)


class _Span(NamedTuple):
    """A run of text, with the address that it links to, if any."""

    line: int
    text: str
    link: str = ""
    is_code: bool = False

    @property
    def profile(self) -> str | None:
        """The login that it links to."""
        return self.link.split("?")[0].split("#")[0].rstrip("/").rpartition("/")[2] if _is_profile(self.link) else None


@dataclass
class _Item:
    line: int
    has_people: bool = False
    has_list: bool = False
    looks_like_person: bool = False


def read_markdown(source: Source, content: str) -> None:
    check_size(content, 1, "Markdown")
    # The parser drops what lies deeper than its limit, and a list takes two of its levels.
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_DEPTH + 3}).enable("table")
    parser.block.ruler.before("table", "count", _refuse_too_many_blocks)
    parser.core.ruler.after("block", "depth", _refuse_deep_nesting)
    _Document(source).read(iter(parser.parse(content)))


def _refuse_deep_nesting(state: StateCore) -> None:
    """Of blocks, and of brackets, each of which makes the parser look ahead through the others."""
    for token in state.tokens:
        brackets = re.findall(r"[\[\]]", token.content) if token.type == "inline" else ()
        depths = accumulate(brackets, lambda depth, each: depth + 1 if each == "[" else max(depth - 1, 0), initial=0)
        if token.level > 2 * MAX_DEPTH + 1 or max(depths) > MAX_DEPTH:
            raise NestedTooDeeply


def _refuse_too_many_blocks(state: StateBlock, _start: int, _end: int, _silent: bool) -> bool:
    """The parser fills up a table's short rows, so a small file can hold millions of cells. A block is three tokens."""
    if len(state.tokens) > 3 * MAX_BLOCKS:
        raise PastLimit("it has", MAX_BLOCKS, "paragraphs, list items and cells")
    return False


class _Document:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._headings: dict[int, str] = {}
        self._lists: list[list[_Item]] = []
        self._in_paragraphs: list[tuple[int, str, Columns, bool]] = []

    @property
    def _section(self) -> str:
        return self._headings[max(self._headings)] if self._headings else ""

    @property
    def _columns(self) -> Columns:
        return {"section": [self._section]} if self._section else {}

    @property
    def _is_emeritus(self) -> bool:
        return any(map(words.says_emeritus, self._headings.values()))

    def read(self, tokens: Iterator[Token]) -> None:
        """People in paragraphs count only where no table or list names any."""
        named_before = self._source.roster.named
        for token in tokens:
            match token.type:
                case "heading_open":
                    self._head(int(token.tag[1]), _text(_spans(next(tokens))))
                case "html_block" if _is_table_of_people(token.content):
                    self._source.omit(_line(token), "this table of people is HTML, which is not read.")
                case "html_block" if summary := _SUMMARY.search(token.content):
                    self._head(_LABEL_LEVEL, summary[1])
                case "html_block" if "</details>" in token.content:
                    self._headings.pop(_LABEL_LEVEL, None)
                case "table_open":
                    self._read_table(tokens)
                case "bullet_list_open" | "ordered_list_open":
                    if self._lists:
                        self._lists[-1][-1].has_list = True
                    self._lists.append([])
                case "list_item_open":
                    self._lists[-1].append(_Item(_line(token)))
                case "bullet_list_close" | "ordered_list_close":
                    self._end_list(self._lists.pop())
                case "inline" if self._lists:
                    self._read_item(token)
                case "inline":
                    self._read_paragraph(token)
        if self._source.roster.named == named_before and not self._source.column:
            for line, ref, columns, emeritus in self._in_paragraphs:
                self._source.add(line, ref, columns, emeritus=emeritus)

    def _head(self, level: int, text: str) -> None:
        self._headings = {above: heading for above, heading in self._headings.items() if above < level}
        self._headings[level] = " ".join(text.split()).rstrip(":")

    def _read_paragraph(self, token: Token) -> None:
        if _LABEL.fullmatch(token.content) and (label := _text(_spans(token)).rstrip(": ")):
            if words.holds_people(label) or words.says_emeritus(label):
                self._head(_LABEL_LEVEL, label)
            else:
                self._headings.pop(_LABEL_LEVEL, None)
        self._in_paragraphs += [
            (span.line, ref, self._columns, self._is_emeritus)
            for span in _spans(token)
            for ref in _refs([span])
            if not (span.is_code or token.content.startswith("|"))
        ]
        for line, text in enumerate(token.content.split("\n"), _line(token)):
            if text.startswith("|"):  # an empty line or a comment has ended its table
                self._source.omit(line, "this row is cut off from its table, so it has no header.")

    def _read_item(self, token: Token) -> None:
        if self._source.column:
            return
        item = self._lists[-1][-1]
        is_under_people = len(self._lists) == 1 and words.holds_people(self._section)
        item.looks_like_person |= bool(words.ADDRESS.search(token.content))
        item.looks_like_person |= is_under_people and _is_name(_text(_spans(token)))
        for line, ref in _people_in_item(_spans(token)):
            item.has_people = True
            self._source.add(line, ref, self._columns, emeritus=self._is_emeritus)

    def _end_list(self, items: Sequence[_Item]) -> None:
        """An item without a profile is somebody who has no login, if it looks like one or stands among people."""
        without = [item for item in items if not (item.has_people or item.has_list)]
        among_people = sum(item.has_people for item in items) >= len(without)
        for item in without:
            if among_people or item.looks_like_person:
                self._source.omit(item.line, "it has no @login and no link to a profile.")

    def _read_table(self, tokens: Iterator[Token]) -> None:
        rows: list[tuple[int, list[list[_Span]]]] = []
        while (token := next(tokens)).type != "table_close":
            if token.type == "tr_open":
                rows.append((_line(token), []))
            elif token.type == "inline":
                rows[-1][1].append(_spans(token))
        header, *body = (Row.of(line, map(_text, cells)) for line, cells in rows)
        spans = [cells for _, cells in rows[1:]]
        column, number = self._source.column, column_number(self._source.column)
        positions = heading_positions(header, column) or ([] if number is None else [number])
        if not positions and not column:
            positions = [index for index in range(len(header.cells)) if _links_people(header, index, spans)]
        if not positions or positions[0] >= len(rows[0][1]):
            if not column and _heads_people(header):
                self._source.omit(header.line, "this table has no column of logins.")
            return
        header = Row(header.line, header.cells + [""] * (len(rows[0][1]) - len(header.cells)))
        try:
            layout = layout_under(header, body, column, positions)
        except InputError as error:
            raise InputError(f"line {header.line}: {error}") from None
        emeritus = self._is_emeritus or words.says_emeritus(header.cell(0))
        for row, cells in zip(body, spans, strict=True):
            if row.cells and not row.cells[0].startswith("# "):
                self._add_row(layout, row, cells, emeritus)

    def _add_row(self, layout: Layout, row: Row, cells: Sequence[Sequence[_Span]], emeritus: bool) -> None:
        if layout.login is not None:
            cell = cells[layout.login]
            holds_logins = words.heads_logins(layout.names[layout.login])
            if why := next(filter(None, (_contradiction(span, holds_logins) for span in cell)), None):
                self._source.omit(row.line, why)
                return
            if refs := list(_refs(cell)):
                row = Row(row.line, [*row.cells, *[""] * (len(cells) - len(row.cells))])
                row.cells[layout.login] = " ".join(refs)
        layout.add(self._source, row, self._section, emeritus=emeritus)


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _spans(inline: Token) -> list[_Span]:
    spans, line, link = [], _line(inline), ""
    for token in inline.children or ():
        html = token.content.lower() if token.type == "html_inline" else ""
        if token.type == "link_open" or (anchor := html and _HTML_LINK.match(token.content)):
            link = str(token.attrs["href"]) if token.type == "link_open" else anchor[1] if anchor else ""
        elif token.type == "link_close" or html == "</a>":
            link = ""
        elif token.type in ("softbreak", "hardbreak") or html.startswith("<br"):
            spans.append(_Span(line, " "))
            line += not html
        elif token.type in ("text", "code_inline", "image"):
            spans.append(_Span(line, "" if token.type == "image" else token.content, link, token.type == "code_inline"))
    return spans


def _text(spans: Sequence[_Span]) -> str:
    return "".join(span.text for span in spans)


def _is_profile(link: str) -> bool:
    return "/" in link and words.is_ref(link)


def _is_name(text: str) -> bool:
    """A bare login, or a few capitalized words."""
    parts = text.split()
    return words.is_ref(text) or (1 < len(parts) <= 4 and all(part[0].isupper() for part in parts))


def _is_table_of_people(html: str) -> bool:
    return "<td" in html.lower() and any(map(_is_profile, _HTML_LINK.findall(html)))


def _refs(spans: Sequence[_Span]) -> Iterator[str]:
    for span in spans:
        if span.profile:
            yield f"@{span.profile}"
        elif not span.link:
            yield from words.mentions(span.text)


def _contradiction(span: _Span, holds_logins: bool) -> str | None:
    """A link that shows one login and leads to another: a row was copied, or only half mended after a rename."""
    shown = span.text.strip()
    shows_login = (holds_logins or shown.startswith("@")) and "/" not in shown and words.is_ref(shown)
    if span.profile and shows_login and shown.lstrip("@").lower() != span.profile.lower():
        return f"it shows '{shown}', but links to '{span.profile}'."
    return None


def _people_in_item(spans: Sequence[_Span]) -> Iterator[tuple[int, str]]:
    """An item is about its first link, and a later one is an employer. After a label such as `docs:` all are people."""
    before, is_first, has_label = "", True, False
    for span in spans:
        if span.profile:
            is_joined = before.rstrip().endswith((" and", "&"))
            if is_first or has_label or is_joined or span.text.startswith("@"):
                yield span.line, f"@{span.profile}"
            is_first = False
        elif not (span.link or span.is_code):
            for ref in words.mentions(span.text):
                is_first = False
                yield span.line, ref
            has_label |= is_first and span.text.rstrip().endswith(":")
        before = span.text or before


def _links_people(header: Row, index: int, rows: Sequence[Sequence[Sequence[_Span]]]) -> bool:
    """Whether a column that is not headed as logins mostly names profiles."""
    heading = header.cells[index]
    if words.heads_employers(heading) or words.is_other_service(heading):
        return False
    return 2 * sum(any(_refs(cells[index])) for cells in rows) >= max(len(rows), 1)


def _heads_people(header: Row) -> bool:
    has_names = any(words.folded(cell) in ("name", "fullname", "maintainer", "member") for cell in header.cells)
    return has_names and any(words.heads_employers(cell) or "mail" in cell.lower() for cell in header.cells)
