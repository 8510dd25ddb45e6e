"""Rows of cells, from delimited text, a workbook or Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files import words
from gitcontribute_server.inputs.roster_files.header import Row, heading_positions, refuse_doubtful_header
from gitcontribute_server.inputs.roster_files.limits import MAX_CELLS, MAX_COLUMNS, PastLimit, TooManyCells
from gitcontribute_server.inputs.roster_files.source import Source
from gitcontribute_server.model.wording import listed

_CAPITALIZED_WORD = re.compile(r"[A-Z](?:[a-z]{3,}|[A-Z]{3,})")
_SHORT_COMMENT = re.compile(r"#\W*+[^\W\d]++(?: [^\W\d]++){0,2}\W*+")
_END_OF_LINE_COMMENT = re.compile(r" #.*")


@dataclass(frozen=True)
class Layout:
    """Which cells of a row hold what."""

    names: list[str]
    """Of the columns. Empty where there is no header."""
    login: int | None
    id: int | None = None

    def add(self, source: Source, row: Row, section: str = "", *, emeritus: bool = False) -> None:
        columns = {
            name: [value] if (value := row.cell(index)) else []
            for index, name in enumerate(self.names)
            if name and index not in (self.login, self.id)
        }
        if section:
            columns.setdefault("section", [section])
        login = _END_OF_LINE_COMMENT.sub("", row.cell(self.login))
        if login.lower() in ("login", "username"):
            source.omit(row.line, f"'{login}' looks like a header. If it is an account, write @{login}.")
        else:
            source.add(row.line, login, columns, emeritus=emeritus, id_cell=row.cell(self.id))


def column_number(column: str | None) -> int | None:
    """The position that `--column 2` means."""
    return int(column) - 1 if column and re.fullmatch(r"[1-9][0-9]{0,3}", column) else None


def layout_under(header: Row, body: Sequence[Row], column: str | None, positions: Sequence[int]) -> Layout:
    """Tells the logins from the IDs among the columns at `positions`, and finds an ID beside a chosen column."""
    if len(header.cells) > MAX_COLUMNS:
        raise PastLimit(f"line {header.line} has", MAX_COLUMNS, "columns")
    if len(header.cells) * len(body) > MAX_CELLS:
        raise TooManyCells
    ids = [
        index
        for index, heading in enumerate(header.cells)
        if (words.heads_ids(heading) or (index in positions and words.folded(heading).endswith("id")))
        and _mostly_numbers([row.cell(index) for row in body])
    ]
    logins = [i for i in positions if i not in ids and (column or not words.folded(header.cells[i]).startswith("data"))]
    for choices, what in ((logins, "logins"), (ids, "IDs")):
        if len(choices) > 1 and not (column and what == "IDs"):
            names = listed(header.cells[index] for index in choices)
            raise InputError(f"several columns could hold the {what}: {names}. Choose one with --column.")
    if len(ids) > 1:
        ids = [index for index in ids if index in positions]
    if logins:
        _refuse_bare_numbers([row.cell(logins[0]) for row in body])
    return Layout(_distinct_names(header.cells), next(iter(logins), None), next(iter(ids), None))


def read_table(source: Source, header: Row, rows: Sequence[Row]) -> None:
    refuse_doubtful_header(header, rows, source.column)
    headings = list(map(words.folded, header.filled))

    def repeats_header(row: Row) -> bool:
        return (
            len(row.cells) == len(header.cells)
            and all(
                words.folded(cell) == heading for cell, heading in zip(row.uncommented().filled, headings, strict=False)
            )
            and len(row.filled) == len(headings)
        )

    kept = [row for row in rows if (row.line > header.line or row.is_comment) and not repeats_header(row)]
    body = list(with_emeritus(kept, below=header.line))
    layout = layout_under(header, [row for row, _ in body], source.column, heading_positions(header, source.column))
    for row, emeritus in body:
        if len(row.cells) > header.width:
            source.omit(row.line, f"it has more cells than the header on line {header.line}.")
        else:
            layout.add(source, row, source.sheet, emeritus=emeritus or words.says_emeritus(source.sheet))


def read_without_header(source: Source, rows: Sequence[Row], *, is_spreadsheet: bool) -> None:
    """A login a row, or the column that the user gave by its number."""
    body = list(with_emeritus(rows))
    if not body:
        return
    position = column_number(source.column)
    widest = max((row for row, _ in body), key=lambda row: len(row.filled))
    if position is None and (source.column or len(widest.filled) > 1):
        raise InputError(
            f"no column is headed '{source.column or 'login'}'. Line {widest.line} has: {listed(widest.filled, 10)}. "
            "Give the column of logins with --column, by its heading or its number, or list one login a line."
        )
    cells = [row.filled[0] if position is None else row.cell(position) for row, _ in body]
    if _may_be_heading(cells, is_spreadsheet and position is None):
        raise InputError(
            f"'{cells[0]}' on line {body[0][0].line} could be a header or a login. "
            f"If it is a header, pass --column '{cells[0]}'. If it is an account, write @{cells[0]}."
        )
    _refuse_bare_numbers(cells)
    if 2 * sum(map(words.is_ref, cells)) < len(cells) and position is None:
        row, cell = next((row, cell) for (row, _), cell in zip(body, cells, strict=True) if not words.is_ref(cell))
        raise InputError(f"it is no list of logins, nor any other format that is read. Line {row.line}: {cell[:60]}")
    for (row, emeritus), cell in zip(body, cells, strict=True):
        Layout([], 0).add(source, Row(row.line, [cell]), emeritus=emeritus)


def with_emeritus(rows: Sequence[Row], below: int = 0) -> Iterator[tuple[Row, bool]]:
    """The rows that are not comments, each with whether a comment such as `# Emeritus` heads it."""
    hashed = sum(row.is_comment and len(row.cells) > 1 and not row.cells[0].startswith("# ") for row in rows)
    hash_is_data = hashed > 1 and 2 * hashed > len(rows)  # such as a column of chat channels
    emeritus = False
    for row in rows:
        if row.is_comment and len(row.cells) == 1:
            emeritus = words.says_emeritus(row.cells[0]) if _SHORT_COMMENT.fullmatch(row.cells[0]) else emeritus
        elif row.line > below and (not row.is_comment or (hash_is_data and not row.cells[0].startswith("# "))):
            yield row, emeritus


def _may_be_heading(cells: Sequence[str], is_spreadsheet: bool) -> bool:
    """Whether the first cell stands out. A spreadsheet seldom lacks a heading, so there a capital is enough."""
    first, rest = cells[0], cells[1:]
    if words.is_common_heading(first) or words.heads_logins(first):
        return True
    if not rest or not re.fullmatch(r"[A-Za-z_]+", first) or words.is_placeholder(first):
        return False
    others_are_marked = len(rest) > 1 and all(cell.startswith(("@", "http", "github:")) for cell in rest)
    return others_are_marked or (is_spreadsheet and bool(_CAPITALIZED_WORD.fullmatch(first)))


def _mostly_numbers(cells: Sequence[str]) -> bool:
    """A slip in one cell must not turn a column of IDs into strangers' logins. An empty column counts too."""
    given = [cell for cell in cells if not words.is_placeholder(cell)]
    return 2 * sum(bool(words.NUMBER.fullmatch(cell)) for cell in given) > len(given) or not given


def _refuse_bare_numbers(cells: Sequence[str]) -> None:
    given = {cell for cell in cells if cell}
    if len(given) > 1 and all(cell.isdecimal() for cell in given):
        raise InputError(
            "its logins are all numbers. If they are IDs, head them github_id. If they are logins, write @ before them."
        )


def _distinct_names(headings: Sequence[str]) -> list[str]:
    """The headings, with repeats numbered so that no column hides another."""
    times: Counter[str] = Counter()
    names = []
    for heading in headings:
        times[heading] += 1
        names.append(f"{heading} {times[heading]}" if heading and times[heading] > 1 else heading)
    return names
