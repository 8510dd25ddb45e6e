"""Tables for people, JSON and CSV for programs. Whatever passes through here stays text.

Results go to standard output; notes, progress and errors to standard error.
"""

import csv
import json
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod, RenderableType
from rich.table import Column, Table
from rich.text import Text

from gitcontribute_server.model.spreadsheets import inert
from gitcontribute_server.model.wording import counted, label

if TYPE_CHECKING:
    from gitcontribute import Repository

Cell = str | int | Text | None

PRIVATE = "(private)"
UNKNOWN = Text("?", "yellow")

_PIPE_WIDTH = 100_000  # A pipe has no edge, and grep wants each row on one line.
_LONGEST_LOGIN = 39
_INVISIBLE_CATEGORIES = {"Cc", "Cf", "Cs", "Zl", "Zp"}
_JOINERS = "\u200c\u200d"  # Invisible, but emoji and several scripts are spelt with them.
_STATUS_STYLES = {
    "green": ("complete", "fresh", "yes", "ok"),
    "yellow": ("partial", "retryable", "undetermined", "renamed", "could_not_check", "not_a_user", "unanswered"),
    "red": ("failed", "not_found", "no", "gone", "taken_over", "unexpected"),
}


def visible(words: str) -> str:
    """Spells out the characters that would steer a terminal or reorder a line, and keeps the text on one line."""
    if words.isprintable():
        return words
    return "".join(
        ascii(char)[1:-1] if unicodedata.category(char) in _INVISIBLE_CATEGORIES and char not in _JOINERS else char
        for char in re.sub(r"[\t\r\n]+", " ", words)
    )


def text(value: Cell, style: str = "") -> Text:
    """Any value as styled text that is never read as markup."""
    if isinstance(value, Text):
        return value
    if value is None:
        return Text("-", style="dim")
    if isinstance(value, int):
        return Text(f"{value:,}", style=style)
    # GitHub Actions takes `##[` anywhere in a line of its log for a command.
    return Text(visible(value).replace("##[", "##\\["), style=style)


def status(name: str) -> Text:
    """The name of a status, a verdict or a finding, in its colour."""
    style = next((style for style, names in _STATUS_STYLES.items() if name in names), "dim")
    return text(label(name), style)


def shown_of(shown: int, total: int, noun: str) -> str:
    """The line under a list that --limit may have cut."""
    every = counted(total, noun)
    return f"{every}." if shown == total else f"{shown:,} of {every}. --limit 0 lists them all."


def moment(time: datetime | None) -> str | None:
    return None if time is None else f"{time.astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def with_retry_time(why: str, retry_at: datetime | None) -> str:
    """A reason, and the first whole minute at which GitHub allows another try."""
    return f"{why} Try again after {moment(retry_at + timedelta(seconds=59))}." if retry_at else why


def console(*, stderr: bool = False) -> Console:
    stream = sys.stderr if stderr else sys.stdout
    width = None if stream.isatty() else _PIPE_WIDTH
    return Console(file=stream, width=width, markup=False, emoji=False, highlight=False)


def say(*parts: Cell, style: str = "") -> None:
    """Prints one line of the result."""
    console().print(Text.assemble(*map(text, parts), style=style), soft_wrap=True)


def note(message: str, style: str = "dim") -> None:
    """Prints one line beside the result."""
    console(stderr=True).print(text(message, style), soft_wrap=True)


def draw(renderable: RenderableType) -> None:
    """Prints a table or a picture, without the spaces that pad its lines."""
    screen = console()
    with screen.capture() as drawn:
        screen.print(renderable, crop=False)
    print("\n".join(line.rstrip(" ") for line in drawn.get().splitlines()))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Cell]], *, right: Iterable[str] = ()) -> None:
    """Prints a table, with the columns named in `right` aligned as numbers."""
    numbers, cells = set(right), [list(map(text, row)) for row in (headers, *rows)]
    if not console().is_terminal:
        _print_plain_table([[cell.plain for cell in row] for row in cells], [name in numbers for name in headers])
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, column in zip(headers, zip(*cells, strict=True), strict=True):
        # A narrow terminal wraps between words, and breaks no login or number in two.
        longest_word = max((cell_len(word) for cell in column for word in cell.plain.split()), default=0)
        least = min(longest_word, _LONGEST_LOGIN)
        rigid = name in numbers or all(cell.cell_len <= least for cell in column)
        side: JustifyMethod = "right" if name in numbers else "left"
        table.add_column(column[0], justify=side, overflow="fold", min_width=least, no_wrap=rigid)
    for row in cells[1:]:
        table.add_row(*row)
    draw(table)


def _print_plain_table(rows: list[list[str]], is_number: Sequence[bool]) -> None:
    """The same layout for a pipe, which needs no wrapping or colour. Rich takes a millisecond a row over those."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def line(row: list[str]) -> str:
        pads = (" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (pad + cell if right else cell + pad for cell, pad, right in zip(row, pads, is_number, strict=True))
        return "  ".join(cells).rstrip(" ")

    print(line(rows[0]), "─" * (sum(widths) + 2 * len(widths) - 2), *map(line, rows[1:]), sep="\n")


def print_fields(fields: Iterable[tuple[str, Cell]]) -> None:
    """Prints names and their values, one pair a line."""
    grid = Table.grid(Column(style="dim", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for name, value in fields:
        grid.add_row(text(name), text(value))
    draw(grid)


def print_json(document: Any) -> None:
    """Prints exact values. Escaping all but ASCII keeps them harmless in a terminal too."""
    print(json.dumps(document, indent=2, default=_json_value))


def print_json_line(document: Any) -> None:
    print(json.dumps(document, default=_json_value))


def _json_value(value: object) -> str:
    return value.isoformat().replace("+00:00", "Z") if isinstance(value, datetime) else str(value)


def csv_cell(value: object) -> object:
    """A value that a spreadsheet will not run as a formula. Unknown is an empty cell."""
    return inert(visible(value)) if isinstance(value, str) else value


def print_csv(headers: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    print_csv_rows([headers])
    print_csv_rows(rows)


def print_csv_rows(rows: Iterable[Iterable[object]]) -> None:
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(csv_cell, row) for row in rows)


def repository_name(repository: Repository | None) -> str:
    if repository is None:
        return ""
    return repository.full_name or PRIVATE
