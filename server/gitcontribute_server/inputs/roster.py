"""Rosters: a ref a line, or a table as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.files import read_text
from gitcontribute_server.model.wording import counted, listed
lazy from gitcontribute import InvalidRefError
lazy from gitcontribute_server.model.refs import parse_ref

_SEPARATORS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_BAD_ROWS_SHOWN = 10

# Both match a cell as `_folded` leaves it.
_LOGIN_HEADING = re.compile(r"((github|gh)?(login|username|handle)|github(user|account|id|name|profile|url)?)s?")
_OTHER_HEADING = re.compile(
    r"((github|gh|login|handle|name|nick|screen|user|account|profile|id|ref|email|role|member|maintainer|contributor"
    r"|committer|author|owner|reviewer|approver|assignee|person|people|team|roster|list)s?){1,4}"
)


@dataclass
class RosterEntry:
    """One account on a roster."""

    ref: str
    """As it was written."""
    login: str | None
    """In lower case. None if the ref is an ID."""
    identity: str
    """The same for every spelling of the ref."""
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The roster's other columns, with each distinct value that the member's rows hold."""

    @classmethod
    def parse(cls, ref: str) -> RosterEntry:

        try:
            parsed = parse_ref(ref)
        except InvalidRefError as error:
            raise InputError(str(error)) from None
        return cls(ref, parsed.login, parsed.identity)

    def absorb(self, repeat: RosterEntry) -> None:
        """Takes in another row about the same account."""
        for name, values in repeat.columns.items():
            self.columns[name] = list(dict.fromkeys([*self.columns.get(name, []), *values]))


class _Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def without_repeats(members: Iterable[RosterEntry]) -> list[RosterEntry]:
    distinct: dict[str, RosterEntry] = {}
    for member in members:
        distinct.setdefault(member.identity, member).absorb(member)
    return list(distinct.values())


def read_roster(path: Path, column: str | None = None) -> list[RosterEntry]:
    """The distinct members, in order. One bad row refuses the whole file, so that nobody is left out unnoticed."""
    content = read_text(path)
    try:
        members = _RosterReader(content, column).members()
    except InputError as error:
        raise InputError(f"{path}: {error}", *error.details) from None
    if not members:
        raise InputError(f"{path} lists no accounts.")
    return members


class _RosterReader:
    def __init__(self, content: str, column: str | None) -> None:
        self._content = content
        self._column = column
        self._problems: list[str] = []

    def members(self) -> list[RosterEntry]:
        found = self._find_header()
        members = without_repeats(self._table(*found) if found else self._list())
        if self._problems:
            raise InputError(f"{counted(len(self._problems), 'row')} cannot be read.", *self._first_problems())
        return members

    def _first_problems(self) -> list[str]:
        more = len(self._problems) - _BAD_ROWS_SHOWN
        return self._problems[:_BAD_ROWS_SHOWN] + ([f"and {more:,} more"] if more > 0 else [])

    def _rows(self, separator: str, *, strict: bool = False) -> Iterator[_Row]:
        lines = io.StringIO(self._content, newline=None)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        line = 1
        try:
            for cells in reader:
                row = _Row(line, [" ".join(unicodedata.normalize("NFC", cell).split()) for cell in cells])
                if row.filled and not row.cells[0].startswith(("# ", "```")):
                    yield row
                line = reader.line_num + 1
        except csv.Error as error:
            if strict:
                raise InputError(f"line {line} is not valid CSV ({error}). Check its quotation marks.") from None

    def _is_heading(self, cell: str) -> bool:
        if self._column:
            return _folded(cell) == _folded(self._column)
        return bool(_LOGIN_HEADING.fullmatch(_folded(cell)))

    def _find_header(self) -> tuple[str, _Row] | None:
        """The widest early row with a heading for logins: titles and export details above it are narrower."""
        candidates = [
            (separator, row)
            for separator in _SEPARATORS
            for _, row in zip(range(_HEADER_WITHIN_ROWS), self._rows(separator), strict=False)
            if any(map(self._is_heading, row.cells))
        ]
        return max(candidates, key=lambda found: (len(found[1].filled), len(found[1].cells)), default=None)

    def _table(self, separator: str, header: _Row) -> Iterator[RosterEntry]:
        position = self._login_position(header)
        names = _column_names(header.cells)
        for row in self._rows(separator, strict=True):
            cells = row.cells + [""] * (len(header.cells) - len(row.cells))
            if row.line < header.line:
                self._check_title(row, header, cells[position])
            elif _is_comment(row) or list(map(_folded, row.filled)) == list(map(_folded, header.filled)):
                continue
            elif any(cells[len(header.cells) :]):
                self._problems.append(f"line {row.line}: it has more cells than the header on line {header.line}.")
            elif member := self._member(row.line, cells[position]):
                others = [index for index in range(len(names)) if index != position and names[index]]
                member.columns = {names[index]: [cells[index]] if cells[index] else [] for index in others}
                yield member

    def _login_position(self, header: _Row) -> int:
        positions = [index for index, cell in enumerate(header.cells) if self._is_heading(cell)]
        if len(positions) > 1:
            names = listed(header.cells[index] for index in positions)
            raise InputError(f"several columns could hold the logins: {names}. Choose one with --column.")
        return positions[0]

    def _check_title(self, row: _Row, header: _Row, cell: str) -> None:
        """Refuses to skip what may be an account, above what may be no header."""
        if not self._column and len(row.filled) >= len(header.filled) and _is_ref(cell):
            heading = header.cells[self._login_position(header)]
            raise InputError(
                f"'{heading}' on line {header.line} looks like a header, but '{cell}' above it looks like a login. "
                f"If it is a header, pass --column '{heading}'. If it is an account, write @{heading}."
            )

    def _list(self) -> Iterator[RosterEntry]:
        lines = (re.sub(r"(^|\s)#.*|^```.*", "", line) for line in io.StringIO(self._content, newline=None))
        split = (re.split(f"[{_SEPARATORS}]", line) for line in lines)
        every = (_Row(number, [cell.strip().strip('"') for cell in cells]) for number, cells in enumerate(split, 1))
        rows = [row for row in every if row.filled and row.cells[0].lower() != "sep="]
        widest = max(rows, key=lambda row: len(row.filled), default=None)
        if widest and (self._column or len(widest.filled) > 1):
            raise InputError(
                f"no column is headed '{self._column or 'login'}'. Line {widest.line} has: "
                f"{listed(widest.filled, 10)}. Name the column of logins with --column, or list one login a line."
            )
        if rows and _OTHER_HEADING.fullmatch(_folded(first := rows[0].filled[0])):
            raise InputError(
                f"'{first}' on line {rows[0].line} could be a header or a login. "
                f"If it is a header, pass --column '{first}'. If it is an account, write @{first}."
            )
        return filter(None, (self._member(row.line, row.filled[0]) for row in rows))

    def _member(self, line: int, cell: str) -> RosterEntry | None:
        if not cell:
            self._problems.append(f"line {line}: the login is empty.")
        elif _folded(cell) in {"login", "username"}:
            self._problems.append(f"line {line}: '{cell}' looks like a header. If it is an account, write @{cell}.")
        else:
            try:
                return RosterEntry.parse(cell)
            except InputError as error:
                self._problems.append(f"line {line}: {error}")
        return None


def _folded(heading: str) -> str:
    return re.sub(r"[\s_\-:*?]", "", heading).casefold()


def _is_comment(row: _Row) -> bool:
    return len(row.filled) == 1 and row.cells[0].startswith("#")


def _is_ref(cell: str) -> bool:
    try:
        RosterEntry.parse(cell)
    except InputError:
        return False
    return True


def _column_names(headings: list[str]) -> list[str]:
    """The headings, with repeats numbered so that no column hides another."""
    earlier = (headings[:index].count(name) for index, name in enumerate(headings))
    return [f"{name} {count + 1}" if name and count else name for name, count in zip(headings, earlier, strict=True)]
