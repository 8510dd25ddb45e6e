"""Plain text: a delimited table, a login a line, or lines such as `Ada Example <ada@example.org> (@ada)`."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files import words
from gitcontribute_server.inputs.roster_files.header import HEADER_WITHIN_ROWS, Row, find_header
from gitcontribute_server.inputs.roster_files.limits import MAX_CELLS, MAX_LINES, PastLimit, TooManyCells
from gitcontribute_server.inputs.roster_files.source import Source
from gitcontribute_server.inputs.roster_files.table import column_number, read_table, read_without_header, with_emeritus

_SEPARATORS = ",;\t|"
_NOT_A_ROW = re.compile(r"```|sep=", re.IGNORECASE)
_BULLET_OR_COMMENT = re.compile(r"^[-*] | #.*")


def read_plain_text(source: Source, content: str, *, is_spreadsheet: bool) -> None:
    if max(map(content.count, "\n\r")) > MAX_LINES:
        raise PastLimit("it has", MAX_LINES, "lines")
    if max(map(content.count, _SEPARATORS)) > MAX_CELLS:
        raise TooManyCells
    early = {separator: list(islice(_rows(content, separator), HEADER_WITHIN_ROWS)) for separator in _SEPARATORS}
    headers = [(separator, header) for separator, rows in early.items() if (header := find_header(rows, source.column))]
    if headers:
        separator, header = max(headers, key=lambda found: len(found[1].cells))
        read_table(source, header, list(_rows(content, separator, strict=True)))
    elif column_number(source.column) is not None:
        separator = max(early, key=lambda separator: sum(len(row.cells) > 1 for row in early[separator]))
        read_without_header(source, list(_rows(content, separator, strict=True)), is_spreadsheet=is_spreadsheet)
    else:
        lines = list(_lines(content))
        if not source.column and not is_spreadsheet and any(map(_mentions_amid_text, lines)):
            _read_mentions(source, lines)
        else:
            rows = [row for row in map(_split, lines) if row.cells]
            read_without_header(source, rows, is_spreadsheet=is_spreadsheet)


def _rows(content: str, separator: str, *, strict: bool = False) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(content, newline=None), delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            row = Row.of(line, cells)
            if row.cells and not _NOT_A_ROW.match(row.cells[0]):
                yield row
            line = reader.line_num + 1
    except csv.Error as error:
        if strict:
            raise InputError(f"line {line} is not valid CSV ({error}). Check its quotation marks.") from None


def _lines(content: str) -> Iterator[Row]:
    """Each as a row of one cell."""
    for number, line in enumerate(io.StringIO(content, newline=None), 1):
        row = Row.of(number, [line.replace("\t", "|")])
        if row.cells and not _NOT_A_ROW.match(row.cells[0]):
            yield row if row.is_comment else Row(number, [_BULLET_OR_COMMENT.sub("", row.cells[0])])


def _split(line: Row) -> Row:
    cells = re.split(f"[{_SEPARATORS}]", line.cell(0))
    return line if line.is_comment else Row.of(line.line, (cell.strip().strip('"') for cell in cells))


def _mentions_amid_text(line: Row) -> bool:
    text = line.cell(0).strip(f'{_SEPARATORS}" ')
    return not line.is_comment and any(mention != text for mention in words.mentions(text))


def _read_mentions(source: Source, lines: Sequence[Row]) -> None:
    """Prose is passed over. A line with an address, or one among people's lines, is somebody who has no login."""
    under_emeritus = False
    marked = list(with_emeritus(lines))
    for _, numbered in groupby(enumerate(marked), key=lambda each: each[1][0].line - each[0]):
        paragraph = [(row.line, row.cell(0), emeritus) for _, (row, emeritus) in numbered]
        lists_people = any(any(words.mentions(text)) for _, text, _ in paragraph)
        is_record = _is_record([text for _, text, _ in paragraph])
        for line, text, emeritus in paragraph:
            if any(words.mentions(text)):
                source.add(line, text, {}, emeritus=emeritus or under_emeritus)
            elif _is_heading(text, is_alone=not lists_people):
                under_emeritus = words.says_emeritus(text)
            elif is_record or not text.strip("-=_"):
                continue
            elif lists_people or words.ADDRESS.search(text) or words.is_ref(text):
                source.omit(line, "it has no @login.")


def _is_record(paragraph: Sequence[str]) -> bool:
    """Whether it is about one person: a name, and then lines such as `Email: ...` and `GitHub: @ada`."""
    fields = [text.partition(": ") for text in paragraph[1:]]
    labels = [label for label, _, _ in fields]
    has_login = any(words.heads_logins(label) and any(words.mentions(value)) for label, _, value in fields)
    return has_login and all(colon for _, colon, _ in fields) and len(set(labels)) == len(labels)


def _is_heading(text: str, *, is_alone: bool) -> bool:
    names_a_group = len(text.split()) <= 4 and (words.holds_people(text) or words.says_emeritus(text))
    return not words.ADDRESS.search(text) and (text.endswith(":") or names_a_group or (is_alone and text.isupper()))
