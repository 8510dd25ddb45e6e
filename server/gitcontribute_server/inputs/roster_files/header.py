"""Finds the row that heads a table. A value such as the company `GitHub` must never be taken for a heading."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from gitcontribute_server.inputs.errors import InputError
from gitcontribute_server.inputs.roster_files import words
from gitcontribute_server.model.wording import listed

HEADER_WITHIN_ROWS = 50

# Not `#`, `#12` or a spreadsheet's `#N/A`, which are values.
_COMMENT = re.compile(r"#(?!$|[0-9]|N/A|[A-Z/0]+[!?])")


class Row(NamedTuple):
    line: int
    cells: list[str]
    width: int = 0
    """With the empty last cells, which `cells` leaves out."""

    @classmethod
    def of(cls, line: int, cells: Iterable[str]) -> Row:
        """Without the spaces and the empty last cells that differ from one program to the next."""
        tidy = [" ".join(unicodedata.normalize("NFC", cell).replace("\u200b", "").split()) for cell in cells]
        width = len(tidy)
        while tidy and not tidy[-1]:
            tidy.pop()
        return cls(line, tidy, width)

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_comment(self) -> bool:
        return self.cells == ["#"] or bool(_COMMENT.match(self.cell(0)))

    def cell(self, position: int | None) -> str:
        return self.cells[position] if position is not None and position < len(self.cells) else ""

    def uncommented(self) -> Row:
        return self._replace(cells=[self.cells[0].lstrip("# "), *self.cells[1:]]) if self.is_comment else self


def heading_positions(row: Row, column: str | None) -> list[int]:
    """Of the cells that could head the accounts: the column that the user chose, or else logins and IDs."""
    if column:
        return [index for index, cell in enumerate(row.cells) if cell and words.folded(cell) == words.folded(column)]
    cells = row.cells
    # An `@` marks a login, except in a header that shows the rows' form: `Name, <Email>, @GitHubHandle`.
    unmarked = [cell for cell in row.filled if not cell.startswith("@")]
    if unmarked and all(words.heads_details(cell) and words.is_common_heading(cell) for cell in unmarked):
        cells = [cell.lstrip("@") for cell in cells]
    return [index for index, cell in enumerate(cells) if words.heads_logins(cell) or words.heads_ids(cell)]


def find_header(early: Sequence[Row], column: str | None) -> Row | None:
    """The first of a file's early rows that can be a header, and is not a title above one. It may be a comment."""
    header = None
    for index, row in enumerate(early):
        if not heading_positions(row.uncommented(), column):
            continue
        if row.is_comment and not _heads_next_row(row, early[index + 1 :], column):
            continue
        if header is None:
            header = row.uncommented()
        elif len(row.cells) > len(header.cells) and not row.is_comment:
            is_set_apart = index > 0 and early[index - 1].line < row.line - 1
            if is_set_apart or not _may_be_values(row, column):
                header = row
    return header


def _heads_next_row(comment: Row, later: Sequence[Row], column: str | None) -> bool:
    row = next((row for row in later if not row.is_comment), None)
    if row is None or min(len(comment.cells), len(row.cells)) < 2:
        return False
    return not heading_positions(row, column) or _may_be_values(row, column)


def _may_be_values(row: Row, column: str | None) -> bool:
    """Whether nothing speaks for the row being a header but the word `GitHub`, which is also an employer."""
    headings = {words.folded(row.cells[index]) for index in heading_positions(row, column)}
    return not column and headings == {"github"} and not any(map(words.heads_details, row.cells))


def refuse_doubtful_header(header: Row, rows: Sequence[Row], column: str | None) -> None:
    """Stops where the header could as well be someone's row, rather than skip people or read the wrong column."""
    if column:
        return
    position = heading_positions(header, column)[0]
    heading = header.cells[position]
    as_wide = [row for row in rows if row.line < header.line and not row.is_comment]
    as_wide = [row for row in as_wide if len(row.cells) >= len(header.cells)]
    if len(header.cells) > 1 and _may_be_values(header, column):
        body = [header, *(row for row in rows if row.line > header.line and not row.is_comment)]
        others = (index for index in range(len(header.cells)) if index != position)
        if as_wide or any(all(words.is_ref(row.cell(index)) for row in body) for index in others):
            first = as_wide[0] if as_wide else header
            raise InputError(
                f"'{heading}' on line {header.line} could be a heading or a value. Line {first.line} has: "
                f"{listed(first.filled, 10)}. Give the column of logins with --column, by its heading or its number."
            )
    if above := next((row.cell(position) for row in as_wide if words.is_ref(row.cell(position))), None):
        raise InputError(
            f"'{heading}' on line {header.line} looks like a header, but '{above}' above it looks like a login. "
            f"If it is a header, pass --column '{heading}'. If it is an account, write @{heading}."
        )
